"""How plain backtracking's work grows with the board, measured on generated puzzles."""

import math
import statistics
from collections.abc import Iterator
from typing import NamedTuple

from jeeves_tui.edge_puzzle import plain
from jeeves_tui.edge_puzzle.generator import generate
from jeeves_tui.edge_puzzle.puzzle import Puzzle
from jeeves_tui.progress import Progress

SIZES = (2, 3, 4, 5, 6)  # cells a side: these take about a second, and each further one ten times as long
SAMPLES = 5  # puzzles of each size: an odd number, so that the median is one of them
STEPS_BETWEEN_REPORTS = 500  # a few milliseconds


class Point(NamedTuple):
    size: int  # cells a side
    attempts: int  # the median to a first solution
    arrangements: int  # n! x 4^n: every order of the pieces, in every turn


def measure(progress: Progress) -> Iterator[Point]:
    """A point for each size as soon as it is known, with turning and the frame rule. Slow: call it from a worker."""
    for done, size in enumerate(SIZES):
        puzzles = (generate(size, size, size, seed, turns=True, frame=True) for seed in range(SAMPLES))
        attempts = [_attempts(puzzle, progress, done / len(SIZES)) for puzzle in puzzles]
        yield Point(size, statistics.median_low(attempts), math.factorial(size**2) * 4 ** (size**2))


def _attempts(puzzle: Puzzle, progress: Progress, done: float) -> int:
    for number, step in enumerate(plain.steps(puzzle)):
        if step.kind == "solved":
            break
        if number % STEPS_BETWEEN_REPORTS == 0:
            progress(f"Measuring {puzzle.rows}x{puzzle.cols}", done)
    return step.attempts
