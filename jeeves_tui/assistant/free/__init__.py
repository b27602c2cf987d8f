"""A puzzle that is not cut in rows and columns: its map, its layout, and its solver's answers."""
