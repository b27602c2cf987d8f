"""Exact counts for boards: which can be counted, by which method, and the cache of answers."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from math import comb, factorial

from jeeves_tui.counting import cache
from jeeves_tui.counting.board import Board, Cell
from jeeves_tui.counting.methods import components, covering, network, strips
from jeeves_tui.errors import InputError
from jeeves_tui.progress import Progress, unwatched

MOST_PIECES = 50  # 5x10: each piece more takes half as much again of time and memory
MOST_WITH_HOLES = 45  # pieces: holes spoil the symmetry, and some boards of 49 need six times the memory of 7x7
SIDE = 7  # cells: a board no longer than this can have any holes
MOST_WORK = 6e10  # of a strip's whole distribution: 3x30, about three minutes of one core

TOO_LARGE = (
    f"This board is too large to count exactly. The limit is {MOST_PIECES} pieces, or {MOST_WITH_HOLES} with holes "
    f"in a board longer than {SIDE}. Strips up to {strips.WIDEST} wide can be longer, such as 3x30."
)


def can_count(board: Board) -> bool:
    """A count from seeds is cheaper than every A_k, but a heat map of them is not, so the limit is the same."""
    awkward = board.holes and max(board.rows, board.cols) > SIDE
    return len(board.cells) <= (MOST_WITH_HOLES if awkward else MOST_PIECES) or _is_strip(board)


def by_extra_islands(board: Board, progress: Progress = unwatched, *, cached: bool = True) -> list[int]:
    """A_k, the orders that start k extra islands, from k = 0 to the most possible. A_0 is sigma."""
    return _counts(board, (), progress, cached)[1:]


def from_seeds(board: Board, seeds: Iterable[Cell], progress: Progress = unwatched, *, cached: bool = True) -> int:
    """Tau: the orders that place the seeds first, in any order, and then start no island."""
    chosen = board.checked(seeds)
    return factorial(len(chosen)) * _counts(board, chosen, progress, cached)[0]


def ordering_polynomial(counts: Sequence[int]) -> list[Fraction]:
    """The coefficients of P, lowest power first: P(x) is the sum of A_k (x + 1)^k / n!."""
    orders = sum(counts)
    return [Fraction(sum(comb(k, j) * a for k, a in enumerate(counts)), orders) for j in range(len(counts))]


def _is_strip(board: Board) -> bool:
    """Whether the board is narrow and short enough for the rank method."""
    width = min(max(along) - min(along) + 1 for along in zip(*board.cells, strict=True))
    return width <= strips.WIDEST and strips.Strip(board).work <= MOST_WORK


def _counts(board: Board, seeds: tuple[Cell, ...], progress: Progress, cached: bool) -> list[int]:
    """Orders of the unplaced pieces by islands started: without seeds for every number, with them only for none."""
    if not can_count(board):
        raise InputError(TOO_LARGE)
    count = partial(_worked_out, board, seeds, progress)
    return cache.remembered(_question(board, seeds), count) if cached else count()


def _worked_out(board: Board, seeds: tuple[Cell, ...], progress: Progress) -> list[int]:
    if len({*seeds, *(near for seed in seeds for near in board.neighbours(seed))}) == len(board.cells):
        return [factorial(len(board.cells) - len(seeds))]  # every piece touches a seed
    small = len(board.cells) <= covering.MOST_PIECES
    if small and (counts := covering.counts(network.of_board(board, seeds), progress)):
        return counts
    if _is_strip(board):
        return strips.Strip(board, seeds).counts(progress)
    if counts := components.counts(network.of_board(board, seeds), progress):
        return counts
    raise InputError("This board breaks into too many parts to count exactly in the memory allowed.")


def _question(board: Board, seeds: tuple[Cell, ...]) -> str:
    """The same words for a board and its seeds, however they are turned or mirrored."""
    chosen = set(seeds)
    seeded = [cell in chosen for cell in board.cells]
    return repr(min(sorted(zip(image, seeded, strict=True)) for image in network.turned(board.cells)))
