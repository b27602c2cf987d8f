"""The puzzle's rows and columns: guessed from the count, shown by the pieces, or corrected by the user."""
