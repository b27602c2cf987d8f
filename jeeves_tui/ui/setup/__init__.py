"""What comes before and around play: the box, the grid, and photos of pieces."""
