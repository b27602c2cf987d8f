"""Puzzles cut in rows and columns: four sides, cells and the die."""
