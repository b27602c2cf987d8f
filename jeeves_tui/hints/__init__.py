"""Things to chances: picture match, outline fit, assignment and the classic method."""
