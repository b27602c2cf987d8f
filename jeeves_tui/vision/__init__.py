"""Pixels to things: read a photo, flatten the box, find pieces, their corners and their sides."""
