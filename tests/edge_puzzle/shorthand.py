"""Short ways to read a puzzle, list its solutions and find its save."""

from jeeves_tui import storage
from jeeves_tui.edge_puzzle import files, plain


def parse(text, sides=None, turns=None, frame=None, note=lambda line: None, halves=None):
    return files.parse(text, files.Stated(sides, turns, frame, halves), note)[0]


def read(source, sides=None, turns=None):
    return files.read(source, files.Stated(sides, turns), lambda line: None)[0]


def solutions(puzzle, keep=None):
    return (step for step in plain.steps(puzzle, keep) if step.kind == "solved")


def saved_game():
    return storage.data_folder() / "edge-matching.json"
