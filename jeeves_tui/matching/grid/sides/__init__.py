"""A side against other sides."""
