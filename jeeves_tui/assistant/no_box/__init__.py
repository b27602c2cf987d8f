"""What takes the place of the box: the pieces show the grid, and make the picture."""
