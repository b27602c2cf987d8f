"""What each piece alone says of each cell and turn, before any seam counts."""

from dataclasses import dataclass, field

import numpy as np

from jeeves_tui.matching.grid.odds import STEP, against_stray, at_best, over_turns
from jeeves_tui.matching.grid.picture.frame import borderings

PINNED = 1e6  # odds of a piece in the cell where the user put it


@dataclass(frozen=True)
class CellOdds:
    """The photos' evidence, and what the user has said against it."""

    packed: np.ndarray  # these three as in Evidence
    frames: np.ndarray
    vague: np.ndarray
    grid: tuple[int, int]
    rejected: np.ndarray | None = None  # (pieces, cells)
    gaps: dict[int, np.ndarray] = field(default_factory=dict)  # by cell with a known side: (pieces, turns) ratios
    pinned: dict[int, int] = field(default_factory=dict)  # by piece, the cell where it is placed at an unknown turn

    def of(self, pieces: np.ndarray, cells: np.ndarray) -> np.ndarray:
        """(pieces, cells, turns) odds against being a stray."""
        return self._as_said(against_stray(self.packed, pieces, cells), pieces, cells)

    def tempered(self, pieces: np.ndarray, cells: np.ndarray, belief: float) -> tuple[np.ndarray, np.ndarray]:
        """The same against a cell taken at random, with the picture's part raised to a power.

        What it says of a vague piece alike at every turn is colour. That comes apart, as log odds for all the cells.
        """
        frame = self.frames[pieces].take(borderings(*self.grid), 1)
        picture = (self.packed[pieces] * np.float32(STEP) - frame) * np.float32(belief)
        colour = -at_best(-picture) * self.vague[pieces, None]
        logs = frame + picture - colour[..., None]
        odds = np.exp(logs - logs.max((1, 2), keepdims=True))
        odds /= odds.mean((1, 2), keepdims=True)
        colour -= np.log((over_turns(odds) / 4 * np.exp(colour)).mean(1, keepdims=True))
        return self._as_said(odds.take(cells, 1), pieces, cells), colour

    def rules_out(self, pieces: np.ndarray, placements: np.ndarray) -> np.ndarray:
        """Whether the user has said that each piece is not in its placement's cell."""
        pieces, cells = np.broadcast_arrays(pieces, placements // 4)
        ruled_out = np.zeros(cells.shape, bool) if self.rejected is None else self.rejected[pieces, cells]
        for piece, cell in self.pinned.items():
            ruled_out |= (pieces == piece) != (cells == cell)
        return ruled_out

    def _as_said(self, odds: np.ndarray, pieces: np.ndarray, cells: np.ndarray) -> np.ndarray:
        if self.rejected is not None:
            odds[self.rejected[pieces][:, cells]] = 0
        for column in np.flatnonzero(np.isin(cells, list(self.gaps))) if self.gaps else ():
            odds[:, column] *= self.gaps[cells[column]][pieces]
        for piece, cell in self.pinned.items():
            row, column = pieces == piece, cells == cell
            own = odds[np.ix_(row, column)]
            odds[row] = odds[:, column] = 0
            odds[np.ix_(row, column)] = PINNED * (own + 1e-20) / (own + 1e-20).sum()
        return odds
