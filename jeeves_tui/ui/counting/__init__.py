"""The assembly counter's screen."""
