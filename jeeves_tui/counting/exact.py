"""Exact counts for boards."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from math import comb, factorial

from jeeves_tui.counting.board import Board, Cell
from jeeves_tui.errors import InputError
from jeeves_tui.progress import Progress, unwatched


def can_count(board: Board) -> bool:
    return len(board.cells) <= 30


def can_count_from(board: Board, seeds: Iterable[Cell]) -> bool:
    return can_count(board)


def _covered(board: Board, seeds: tuple[Cell, ...], y: int, progress: Progress) -> int:
    if not can_count(board):
        raise InputError("This board is too large to count exactly.")
    cells = [cell for cell in board.cells if cell not in seeds]
    bit = {cell: 1 << i for i, cell in enumerate(cells)}
    free = [cell for cell in cells if not set(board.neighbours(cell)) & set(seeds)]
    covers = [(bit[cell], bit[cell] + sum(bit[near] for near in board.neighbours(cell))) for cell in free]

    @cache
    def total(left: int) -> int:
        progress("Counting", 0.5)
        rests = [left & ~cover for own, cover in covers if left & own]
        return factorial(len(cells)) + y * sum(total(rest) // (len(cells) - rest.bit_count()) for rest in rests)

    return total((1 << len(cells)) - 1)


def by_extra_islands(board: Board, progress: Progress = unwatched, *, cached: bool = True) -> list[int]:
    bits = factorial(len(board.cells)).bit_length()
    total = _covered(board, (), (1 << bits) - 1, progress)
    return [total >> shift & ((1 << bits) - 1) for shift in range(bits, total.bit_length(), bits)]


def from_seeds(board: Board, seeds: Iterable[Cell], progress: Progress = unwatched, *, cached: bool = True) -> int:
    chosen = board.checked(seeds)
    return factorial(len(chosen)) * _covered(board, chosen, -1, progress)


def ordering_polynomial(counts: Sequence[int]) -> list[Fraction]:
    """The coefficients of P, lowest power first: P(x) is the sum of A_k (x + 1)^k / n!."""
    orders = sum(counts)
    return [Fraction(sum(comb(k, j) * a for k, a in enumerate(counts)), orders) for j in range(len(counts))]


def from_each_cell(board: Board, progress: Progress = unwatched, *, cached: bool = True) -> dict[Cell, int]:
    return {cell: from_seeds(board, [cell], progress, cached=cached) for cell in board.cells}
