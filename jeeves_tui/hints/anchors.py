"""Anchors are the pieces whose place is clear. What is learnt from them helps to place the rest."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Anchors:
    pieces: np.ndarray
    cells: np.ndarray  # in reading order
    turns: np.ndarray  # clockwise quarters
    places: np.ndarray  # complex, in cells: where the piece's middle lies on the lid

    @classmethod
    def none(cls) -> "Anchors":
        return cls(*4 * [np.zeros(0, int)])

    def __len__(self) -> int:
        return len(self.pieces)

    def __add__(self, more: "Anchors") -> "Anchors":
        return Anchors(*map(np.append, vars(self).values(), vars(more).values()))


def upright(per_side: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """(n, 4) values by the patch's side, as top, right, bottom, left after each piece's turn."""
    return np.take_along_axis(per_side, (np.arange(4) - turns[:, None]) % 4, 1)


def borders(rows: int, cols: int) -> np.ndarray:
    """(cells, 4): whether each cell's top, right, bottom and left lie on the puzzle's border."""
    row, col = np.divmod(np.arange(rows * cols), cols)
    return np.column_stack([row == 0, col == cols - 1, row == rows - 1, col == 0])
