"""A piece against the box's cells."""
