"""Orders that lay the whole border, connected, and then the inside, each piece touching an earlier one.

The two halves do not depend on each other, so the count is the border's connected orders times the inside's orders
with the border as its seeds.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from jeeves_tui.counting.board import Board, Start
from jeeves_tui.counting.error_bars import Estimate
from jeeves_tui.counting.wording import Count, doubt, log10, unordered


class BorderFirst(NamedTuple):
    orders: Count
    inside: Count  # without the border's own orders


def starts(board: Board) -> list[Start]:
    """The counts that `of` needs."""
    if board.frame == board:
        return [None]
    return [board.frame.cells] if _is_ring(board.frame) else [board.frame.cells, board.frame]


def of(board: Board, counts: Mapping[Start, Count]) -> BorderFirst | None:
    """None until the counts have all of `starts`."""
    if not all(start in counts for start in starts(board)):
        return None
    frame, pieces = board.frame, len(board.frame.cells)
    if frame == board:
        return BorderFirst(counts[None], 1)
    inside = unordered(counts[frame.cells], pieces)
    # A ring starts anywhere, and grows at either end until one piece is left.
    border = pieces * 2 ** (pieces - 2) if _is_ring(frame) else counts[frame]
    return BorderFirst(_product(border, inside), inside)


def _is_ring(frame: Board) -> bool:
    return all(len(frame.neighbours(cell)) == 2 for cell in frame.cells)


def _product(one: Count, other: Count) -> Count:
    if isinstance(one, int) and isinstance(other, int):
        return one * other
    bar = math.hypot(doubt(one), doubt(other))
    return Estimate(log10(one) + log10(other), bar if math.isfinite(bar) else None)
