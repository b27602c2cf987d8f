"""Find the puzzle's art on a photo of the box."""
