"""The chances of every piece in every cell, for one state of play."""

from functools import partial

import numpy as np

from jeeves_tui.hints.growth import Doubts, Settled
from jeeves_tui.hints.hint import Cell, Hint, Table
from jeeves_tui.hints.odds import STEP
from jeeves_tui.hints.roster import Roster
from jeeves_tui.hints.standing import Standing
from jeeves_tui.progress import Progress, unwatched

MOST_SURE = 0.999  # a hint is never a certainty


class Solution:
    """Pieces are numbered as in the table, which must have some."""

    def __init__(
        self, roster: Roster, table: Table, progress: Progress = unwatched, last: "Solution | None" = None
    ) -> None:
        """Most moves agree with what was settled. Then the `last` solution's growth is taken as it is."""
        self.puzzle = Standing(roster, table)
        growth = self.puzzle.growth()
        self._start: np.ndarray = growth.settled.ways.copy()
        self._concerned: np.ndarray
        self.doubts: Doubts
        self.settled: Settled
        if last and self._grows_like(last):
            self._concerned, self.doubts, self.settled = last._concerned, last.doubts, last.settled
        else:
            doubts = growth.grow(self.puzzle.placed, list(self.puzzle.gaps), partial(progress, "Solving"))
            self._concerned, self.doubts, self.settled = growth.concerned, growth.with_hope(doubts), growth.settled
        self.free = self.puzzle.open.copy()
        self.free[self.settled.ways[self.puzzle.placed] // 4] = False

    def _grows_like(self, other: "Solution") -> bool:
        mine, theirs = self.puzzle.table, other.puzzle.table
        return (
            self.puzzle.roster is other.puzzle.roster
            and (mine.closed, mine.sides) == (theirs.closed, theirs.sides)
            and np.array_equal(self._start, other._start)
            and all(mine.pieces[one] == theirs.pieces[one] for one in np.flatnonzero(other._concerned).tolist())
        )

    def hint(self, piece: int, cell: int, turn: int, chance: float) -> Hint:
        row, col = divmod(int(cell), self.puzzle.grid[1])
        return Hint(row, col, float(self.puzzle.tilts[piece] + 90 * turn) % 360, min(float(chance), MOST_SURE))

    def ways(self, piece: int) -> np.ndarray:
        """(cells, turns) chances of one piece."""
        chances, way = np.zeros((len(self.free), 4)), self.settled.ways[piece]
        if way < 0:
            chances[self.doubts.cells] = self.doubts.chances[np.searchsorted(self.doubts.pieces, piece)]
        else:
            chances.flat[way] = 1 if self.puzzle.placed[piece] else min(self.settled.chances[piece], MOST_SURE)
        return chances

    def heat(self, piece: int) -> np.ndarray:
        """(rows, cols) chances of one piece."""
        return self.ways(piece).sum(1).reshape(self.puzzle.grid)

    def fillers(self, cell: Cell, top: int) -> list[tuple[int, Hint]]:
        """The loose pieces for an open cell, likeliest first. Those with no chance to speak of follow by likeness."""
        number, puzzle = self.puzzle.number(cell), self.puzzle
        if not self.free[number]:
            return []
        likeness = np.exp(STEP * puzzle.packed[:, number].astype(float))
        chances = likeness / likeness.sum() * (1 - MOST_SURE) / 2
        for column in np.flatnonzero(self.doubts.cells == number):
            chances[self.doubts.pieces] = self.doubts.chances[:, column]
        for piece in np.flatnonzero(self.settled.ways // 4 == number):
            chances[piece] = self.ways(int(piece))[number]
        loose = np.flatnonzero(~puzzle.placed & ~puzzle.rejected[:, number])
        best = loose[np.argsort(-chances[loose].sum(1), kind="stable")[:top]].tolist()
        return [(piece, self.hint(piece, number, int(chances[piece].argmax()), chances[piece].sum())) for piece in best]
