"""The chances of every piece in every cell, for one state of play."""

from functools import partial

import numpy as np

from jeeves_tui.hint import Hint
from jeeves_tui.matching.board import Settled
from jeeves_tui.matching.grid.odds import STEP
from jeeves_tui.parallel import Tick
from jeeves_tui.progress import Progress, unwatched
from jeeves_tui.solver.grid.belonging import belonging
from jeeves_tui.solver.grid.growth import Doubts, Growth, only_joined
from jeeves_tui.solver.grid.problem import Cell, Facts, PieceEvidence, Problem

MOST_SURE = 0.999  # a hint is never a certainty


def _tempered(chances: np.ndarray, power: np.ndarray) -> np.ndarray:
    """With their odds raised to a power."""
    chances = chances.clip(0, 1)
    return chances**power / (chances**power + (1 - chances) ** power)


class Solution:
    """Pieces are numbered as in the facts, which must have some."""

    def __init__(
        self, by_piece: PieceEvidence, facts: Facts, progress: Progress = unwatched, last: "Solution | None" = None
    ) -> None:
        """Most moves agree with what was settled. Then the `last` solution's growth is taken as it is."""
        self.problem = Problem(by_piece, facts)
        growth = self.problem.growth()
        self._start: np.ndarray = growth.settled.placements.copy()
        self._active: np.ndarray
        self.doubts: Doubts
        self.settled: Settled
        self._lying: dict[int, np.ndarray] = {}  # the chances of the turns of each placed piece whose turn is in doubt
        if last and self._grows_like(last):
            self._active, self.doubts, self.settled = last._active, last.doubts, last.settled
            self._lying = last._lying
        else:
            self.doubts = self._solve(growth, partial(progress, "Solving"))
            self._active, self.settled = growth.active, growth.settled
        # By piece: the solver's chances take the grid for granted, and that the piece is of the puzzle on the lid.
        self.belonging, self.own_print = belonging(self.problem, self.likeliest())
        self.trust = float(by_piece.evidence.calibration.trust) * self.belonging
        self.free = self.problem.open & bool(by_piece.evidence.grid_known)
        self.free[self.problem.cells[self.problem.placed]] = False

    def _solve(self, growth: Growth, tick: Tick) -> Doubts:
        problem = self.problem
        if problem.by_piece.evidence.grid_known:
            doubts = growth.solve(tick)
        else:
            doubts = only_joined(problem.seams, len(problem.placed), problem.grid, problem.confirmed, tick)
        if (powers := problem.by_piece.powers).min() < 1:
            by_cell = doubts.chances.sum(2, keepdims=True) + 1e-30
            # Loops of guessed seams echo each other up to certainty, which no power would bring down.
            most = np.where(np.isin(np.arange(len(powers)), problem.confirmed), 1, MOST_SURE)
            growth.settled.chances[:] = _tempered(np.minimum(growth.settled.chances, most), powers)
            doubts.chances[:] *= np.minimum(_tempered(by_cell, powers[doubts.pieces, None, None]) / by_cell, 1)
        # A placed piece whose turn is still in doubt lies as it fits best.
        placed = problem.placed[doubts.pieces]
        if not placed.any():
            return doubts
        pieces = doubts.pieces[placed]
        turns = doubts.chances[placed].sum(1)
        self._lying = dict(zip(pieces.tolist(), turns, strict=True))
        growth.settled.placements[pieces] = 4 * problem.cells[pieces] + turns.argmax(1)
        free = ~np.isin(doubts.cells, problem.cells[pieces])
        return Doubts(doubts.pieces[~placed], doubts.cells[free], doubts.chances[~placed][:, free], doubts.clusters)

    def likeliest(self) -> np.ndarray:
        """Each piece's placement, if it is likelier than not, or else -1."""
        placements, doubts = self.settled.placements.copy(), self.doubts
        row, column, turn = np.nonzero(doubts.chances > 0.5)
        placements[doubts.pieces[row]] = 4 * doubts.cells[column] + turn
        return placements

    def _grows_like(self, other: "Solution") -> bool:
        mine, theirs = self.problem.facts, other.problem.facts
        return (
            self.problem.by_piece is other.problem.by_piece
            and (mine.closed, mine.sides, mine.joins) == (theirs.closed, theirs.sides, theirs.joins)
            and np.array_equal(self._start, other._start)
            and all(mine.pieces[one] == theirs.pieces[one] for one in np.flatnonzero(other._active).tolist())
        )

    def hint(self, piece: int, cell: int, turn: int, chance: float) -> Hint:
        row, col = divmod(int(cell), self.problem.grid[1])
        return Hint(
            row,
            col,
            float(self.problem.tilts[piece] + 90 * turn) % 360,
            min(float(chance), MOST_SURE) * float(self.trust[piece]),
        )

    def placements(self, piece: int) -> np.ndarray:
        """(cells, turns) chances of one piece."""
        chances, placement = np.zeros((len(self.free), 4)), self.settled.placements[piece]
        if placement < 0:
            chances[self.doubts.cells] = self.doubts.chances[np.searchsorted(self.doubts.pieces, piece)]
        else:
            chances.flat[placement] = 1 if self.problem.placed[piece] else min(self.settled.chances[piece], MOST_SURE)
        return chances

    def settled_surely(self) -> Settled:
        """Less the placed pieces whose turn is in doubt."""
        settled = self.settled[np.arange(len(self.problem.placed))]
        settled.placements[list(self._lying)] = -1
        return settled

    def turns_in(self, piece: int, cell: int) -> np.ndarray:
        """The chances of a piece lying in this cell at each turn, were the user to put it there."""
        problem = self.problem
        if problem.placed[piece] and problem.cells[piece] != cell:
            likeness = np.exp(STEP * problem.packed[piece].astype(float))
            return likeness[cell] / likeness.sum()
        if piece in self._lying:
            return self._lying[piece]
        chances, (rows, cols) = self.placements(piece), problem.grid
        if not problem.any_way_up or problem.placed.any():
            return chances[cell]
        # The first piece to be placed may turn the whole board.
        cells, quarters = np.arange(rows * cols).reshape(rows, cols), range(0, 4, 1 if rows == cols else 2)
        before = {int(np.rot90(cells, -turn).flat[cell]): turn for turn in reversed(quarters)}
        return np.sum([np.roll(chances[one], turn) for one, turn in before.items()], 0)

    def heat(self, piece: int) -> np.ndarray:
        """(rows, cols) chances of one piece."""
        return self.placements(piece).sum(1).reshape(self.problem.grid) * self.trust[piece]

    def fillers(self, cell: Cell, top: int) -> list[tuple[int, Hint]]:
        """The loose pieces for an open cell, likeliest first. Those with no chance to speak of follow by likeness."""
        number, problem = self.problem.number(cell), self.problem
        if not self.free[number]:
            return []
        likeness = np.exp(STEP * problem.packed[:, number].astype(float))
        chances = likeness / likeness.sum() * (1 - MOST_SURE) / 2
        for column in np.flatnonzero(self.doubts.cells == number):
            chances[self.doubts.pieces] = self.doubts.chances[:, column]
        for piece in np.flatnonzero(self.settled.placements // 4 == number):
            chances[piece] = self.placements(int(piece))[number]
        loose = np.flatnonzero(~problem.placed & ~problem.rejected[:, number])
        best = loose[np.argsort(-chances[loose].sum(1), kind="stable")[:top]].tolist()
        return [(piece, self.hint(piece, number, int(chances[piece].argmax()), chances[piece].sum())) for piece in best]
