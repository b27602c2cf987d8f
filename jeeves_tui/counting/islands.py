"""How many extra islands a random order starts. A piece starts an island when it touches no earlier piece."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import perm

import numpy as np

from jeeves_tui.counting.board import Board, Cell
from jeeves_tui.progress import Progress

SAMPLES = 20_000  # orders: every share is then right to within about one point in a hundred
BATCH = 500_000  # cells between looks at the stop signal: about 5 ms


@lru_cache(maxsize=8)
def moments(board: Board) -> tuple[Fraction, Fraction]:
    """The exact mean and variance of the number of extra islands, over all orders."""
    around = {cell: {cell, *board.neighbours(cell)} for cell in board.cells}
    starts = sum((Fraction(pieces, size) for size, pieces in _neighbourhoods(board).items()), Fraction())
    # Pieces more than two steps apart start islands independently, and so add nothing to the variance.
    pairs = Counter(
        (len(near), len(around[other]), 0 if other in near else len(near | around[other]))
        for near in around.values()
        for other in set().union(*(around[cell] for cell in near))
    )
    variance = starts  # from pairing each piece with itself
    for (one, other, together), number in pairs.items():
        both = Fraction(one + other, one * other * together) if together else 0
        variance += number * (both - Fraction(1, one * other))
    return starts - 1, variance


def expected_after(board: Board, placed_count: int) -> float:
    """The mean number of extra islands that a random order has started after this many pieces."""
    pieces = len(board.cells)
    left = pieces - placed_count
    # A piece has started an island if it or a neighbour is placed, and it was the first of them.
    starts = sum(
        Fraction(number, size) * (1 - Fraction(perm(left, size), perm(pieces, size)))
        for size, number in _neighbourhoods(board).items()
    )
    return float(max(starts - 1, 0))


def extra_islands(board: Board, order: Iterable[Cell]) -> int:
    """How many pieces after the first touched no earlier piece, in a whole order or the start of one."""
    placed: set[Cell] = set()
    starts = 0
    for cell in order:
        starts += placed.isdisjoint(board.neighbours(cell))
        placed.add(cell)
    return max(starts - 1, 0)


def sampled(board: Board, progress: Progress, placed_count: int | None = None) -> list[float]:
    """The share of random orders that start 0, 1, 2... extra islands, in all or within their first pieces."""
    pieces = len(board.cells)
    placed = pieces if placed_count is None else placed_count
    if not placed:
        return [1.0]
    place = {cell: at for at, cell in enumerate(board.cells)}
    # A missing neighbour is stood in for by the piece itself, which is never earlier.
    sides = np.array([[place[near] for near in (*board.neighbours(cell), *[cell] * 4)[:4]] for cell in board.cells])
    random = np.random.default_rng(0)  # so that the same board always draws the same chart
    tally = np.zeros(pieces, dtype=np.int64)
    batch = BATCH // pieces
    for done in range(0, SAMPLES, batch):
        progress("Sampling orders", done / SAMPLES)
        times = random.random((pieces, min(batch, SAMPLES - done)))
        starts = times <= (np.partition(times, placed - 1, axis=0)[placed - 1] if placed < pieces else 1)
        for side in sides.T:
            starts &= times <= times[side]
        tally += np.bincount(starts.sum(axis=0) - 1, minlength=pieces)
    return [int(orders) / SAMPLES for orders in np.trim_zeros(tally, "b")]


def _neighbourhoods(board: Board) -> Counter[int]:
    """How many pieces have each size of neighbourhood, themselves included."""
    return Counter(1 + len(board.neighbours(cell)) for cell in board.cells)
