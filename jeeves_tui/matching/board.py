"""Cells, numbered in reading order, and the pieces whose place is clear.

A direction is 0 to 3, clockwise from the top. A turn is clockwise quarters. A placement is 4 * cell + turn.
"""

from dataclasses import dataclass

import numpy as np

from jeeves_tui.matching.rows import Rows


@dataclass(frozen=True)
class Anchors(Rows):
    """Pieces whose place is clear. What is learnt from them helps to place the rest."""

    pieces: np.ndarray
    cells: np.ndarray  # in reading order
    turns: np.ndarray  # clockwise quarters
    places: np.ndarray  # complex, in cells: where the piece's middle lies on the lid

    @classmethod
    def none(cls) -> "Anchors":
        return cls(*4 * [np.zeros(0, int)])

    @classmethod
    def at(cls, placements: np.ndarray, cols: int) -> "Anchors":
        """The pieces that have a placement, as in Settled, each in the middle of its cell."""
        pieces = np.flatnonzero(placements >= 0)
        cells, turns = np.divmod(placements[pieces], 4)
        return cls(pieces, cells, turns, cells % cols + 1j * (cells // cols) + 0.5 + 0.5j)


def upright(per_side: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """(n, 4) values by the patch's side, as top, right, bottom, left after each piece's turn."""
    return np.take_along_axis(per_side, (np.arange(4) - turns[:, None]) % 4, 1)


def borders(rows: int, cols: int) -> np.ndarray:
    """(cells, 4): whether each cell's top, right, bottom and left lie on the puzzle's border."""
    row, col = np.divmod(np.arange(rows * cols), cols)
    return np.column_stack([row == 0, col == cols - 1, row == rows - 1, col == 0])


def beside(rows: int, cols: int) -> np.ndarray:
    """(4, cells): the cell above, right of, below and left of each; rows * cols where there is none."""
    numbers = np.pad(np.arange(rows * cols).reshape(rows, cols), 1, constant_values=rows * cols)
    return np.array([numbers[:-2, 1:-1], numbers[1:-1, 2:], numbers[2:, 1:-1], numbers[1:-1, :-2]]).reshape(4, -1)


@dataclass(frozen=True)
class Settled(Rows):
    """Each piece's placement, where it is as good as certain."""

    placements: np.ndarray  # -1 for a piece in doubt
    chances: np.ndarray
    grown: np.ndarray  # whether it took the seams to settle it

    @classmethod
    def none(cls, count: int) -> "Settled":
        return cls(np.full(count, -1), np.zeros(count), np.zeros(count, bool))
