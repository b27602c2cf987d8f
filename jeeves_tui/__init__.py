"""Jeeves, a terminal companion for physical jigsaw puzzles."""
