"""The edge-matching board: the game, and the solvers at work."""
