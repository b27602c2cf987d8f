"""For puzzles cut in rows and columns: propagation, clusters and landing."""
