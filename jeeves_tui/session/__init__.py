"""The facts: the puzzle, its pieces, the moves, undo and saving. No vision and no guesses."""
