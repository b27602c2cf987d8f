"""Paints practice scenes and trains the network that tells pieces from the table. See docs/method.md."""
