"""From the evidence and the state of play to ranked hints, with one piece at most assigned to each cell."""

from functools import partial

import numpy as np
from scipy import ndimage
from scipy.optimize import linear_sum_assignment

from jeeves_tui.hints.beliefs import WRONG_KIND, Fits
from jeeves_tui.hints.evidence import Evidence
from jeeves_tui.hints.growth import Doubts, Growth, Settled
from jeeves_tui.hints.hint import Hint, Table
from jeeves_tui.hints.odds import against_stray
from jeeves_tui.progress import Progress, unwatched

MOST_SURE = 0.999  # a hint is never a certainty


def _quarters_between(evidence: Evidence, sighting: int, lead: int) -> int:
    """How many quarter turns more than `lead` another sighting of the same piece needs."""
    mine, theirs = (evidence.odds[one].astype(np.int16) for one in (lead, sighting))
    return int(np.argmax([(mine + np.roll(theirs, -turn, -1)).max() for turn in range(4)]))


class _Puzzle:
    """The evidence by piece, each seen as in its clearest sighting, less what the user has ruled out."""

    def __init__(self, evidence: Evidence, table: Table) -> None:
        self.evidence, self.table = evidence, table
        self.grid = evidence.odds.shape[1:3]
        self.leads = np.array([min(piece.sightings, key=evidence.misfits.__getitem__) for piece in table.pieces])
        self.tilts = evidence.tilts[self.leads]
        self.packed = evidence.odds[self.leads].reshape(len(self.leads), -1, 4)
        for number, piece in enumerate(table.pieces):
            if len(piece.sightings) > 1:
                turns = {one: _quarters_between(evidence, one, self.leads[number]) for one in piece.sightings}
                views = [np.roll(evidence.odds[one], -turn, -1) for one, turn in turns.items()]
                self.packed[number] = np.mean(views, 0).round().reshape(-1, 4)
                self.tilts[number] = evidence.tilts[piece.sightings[-1]] + 90 * turns[piece.sightings[-1]]
        self.fits = Fits.among(evidence.kinds, evidence.mates, evidence.worths, evidence.others, self.leads)
        self.placed = np.array([piece.placed is not None for piece in table.pieces])
        self.rejected = np.zeros(self.packed.shape[:2], bool)
        for number, piece in enumerate(table.pieces):
            if piece.rejected:
                self.rejected[number, [self.number(cell) for cell in piece.rejected]] = True
        self.open = np.ones(self.packed.shape[1], bool)
        self.open[[self.number(cell) for cell in table.closed]] = False
        self.gaps = self._gaps()

    def number(self, cell: tuple[int, int]) -> int:
        return cell[0] * self.grid[1] + cell[1]

    def _gaps(self) -> dict[int, np.ndarray]:
        """For each open cell with a known side, the (pieces, turns) worth of laying each piece there."""
        kinds, gaps = self.fits.kinds.reshape(-1, 4), dict[int, np.ndarray]()
        for (cell, side), kind in self.table.sides.items():
            worths = np.where(kinds == kind, 2, WRONG_KIND / 10)[:, (side - np.arange(4)) % 4]
            gaps[self.number(cell)] = gaps.get(self.number(cell), 1) * worths
        return gaps

    def odds(self, pieces: np.ndarray, cells: np.ndarray) -> np.ndarray:
        odds = against_stray(self.packed, pieces, cells)
        odds[self.rejected[pieces][:, cells]] = 0
        for column in np.flatnonzero(np.isin(cells, list(self.gaps))):
            odds[:, column] *= self.gaps[cells[column]][pieces]
        return odds

    def _laid(self, number: int, guess: int) -> int:
        """A placed piece's cell * 4 + turn. Without a turn from the user, it lies as it fits best."""
        piece = self.table.pieces[number]
        cell = self.number(piece.placed or (0, 0))
        if piece.turn is not None:
            return 4 * cell + round((piece.turn - self.tilts[number]) / 90) % 4
        return guess if guess // 4 == cell else 4 * cell + int(self.packed[number, cell].argmax())

    def settled(self) -> Settled:
        """What the photos alone settled, less all that the user's moves call into doubt, plus the placed pieces."""
        evidence = self.evidence
        settled = Settled(evidence.ways[self.leads], evidence.chances[self.leads], evidence.grown[self.leads])
        guesses, cells, laid = settled.ways.copy(), settled.ways // 4, np.flatnonzero(self.placed)
        settled.ways[laid] = [self._laid(number, guesses[number]) for number in laid.tolist()]
        denied = (
            np.isin(cells, settled.ways[laid] // 4) | ~self.open[cells] | self.rejected[np.arange(len(cells)), cells]
        )
        for number in np.flatnonzero(np.isin(cells, list(self.gaps))):
            denied[number] |= self.gaps[cells[number]][number, guesses[number] % 4] < 1
        denied = (guesses >= 0) & np.where(self.placed, settled.ways // 4 != cells, denied)
        # What grew from a wrong piece, or grew into it, is as doubtful.
        suspect = np.zeros(len(self.open), bool)
        suspect[cells[denied | ((guesses >= 0) & settled.grown & ~self.placed)]] = True
        patches = ndimage.label(suspect.reshape(self.grid))[0].ravel()
        settled.ways[np.isin(patches[cells], patches[cells[denied]]) & ~self.placed] = -1
        return settled


def _ranked(chances: np.ndarray, first: np.ndarray, top: int) -> list[list[int]]:
    """For each row, the column in `first` unless that is -1, then the others from the likeliest down."""
    order = chances.copy()
    order[np.flatnonzero(first >= 0), first[first >= 0]] = 2
    top = min(top, order.shape[1])
    best = np.sort(np.argpartition(-order, top - 1, 1)[:, :top], 1)
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(order, best, 1), 1, kind="stable"), 1).tolist()


def _hint(puzzle: _Puzzle, piece: int, cell: int, turn: int, chance: float) -> Hint:
    row, col = divmod(int(cell), puzzle.grid[1])
    return Hint(row, col, float(puzzle.tilts[piece] + 90 * turn) % 360, min(float(chance), MOST_SURE))


def _doubtful_hints(puzzle: _Puzzle, doubts: Doubts, top: int) -> dict[int, list[Hint]]:
    """The first hints are the assignment with the most pieces expected right."""
    if not doubts.chances.size:
        return {}
    chances = doubts.chances @ np.ones(4, np.float32)
    allowed = ~puzzle.rejected[doubts.pieces][:, doubts.cells]
    chances = np.where(allowed, chances + 1e-30, -1)
    pieces, cells = linear_sum_assignment(np.where(allowed, chances + 0.01 * np.log(np.abs(chances)), -9), True)
    first = np.full(len(chances), -1)
    first[pieces] = np.where(allowed[pieces, cells], cells, -1)
    return {
        piece: [
            _hint(puzzle, piece, doubts.cells[cell], doubts.chances[row, cell].argmax(), chances[row, cell])
            for cell in cells
            if allowed[row, cell]
        ]
        for row, (piece, cells) in enumerate(zip(doubts.pieces.tolist(), _ranked(chances, first, top), strict=True))
    }


def _runners_up(puzzle: _Puzzle, pieces: np.ndarray, settled: Settled, top: int) -> dict[int, list[Hint]]:
    """A piece's settled cell if it has one, then the open cells that look most like it, with what chance is left."""
    free = puzzle.open.copy()
    free[settled.ways[puzzle.placed] // 4] = False
    packed = puzzle.packed[pieces]
    likeness = np.maximum(np.maximum(packed[..., 0], packed[..., 1]), np.maximum(packed[..., 2], packed[..., 3]))
    allowed = free & ~puzzle.rejected[pieces]
    ranked = _ranked(np.where(allowed, likeness.astype(np.int16) - 128, -999), settled.ways[pieces] // 4, top)
    hints = {}
    for row, (piece, cells) in enumerate(zip(pieces.tolist(), ranked, strict=True)):
        own, turn = divmod(int(settled.ways[piece]), 4)
        sure = min(settled.chances[piece], MOST_SURE)
        left = 1 - sure if own >= 0 else 1 - MOST_SURE
        hints[piece] = [
            _hint(
                puzzle,
                piece,
                cell,
                *((turn, sure) if cell == own else (packed[row, cell].argmax(), left / 2**rank / 2)),
            )
            for rank, cell in enumerate(cells)
            if allowed[row, cell]
        ]
    return hints


def solve(evidence: Evidence, table: Table, top: int, progress: Progress = unwatched) -> list[list[Hint]]:
    """Up to `top` hints for each of the table's pieces, the assigned cell first; none for a placed piece."""
    if not table.pieces:
        return []
    puzzle = _Puzzle(evidence, table)
    settled, footholds = puzzle.settled(), np.isin(np.arange(len(puzzle.open)), list(puzzle.gaps))
    growth = Growth(puzzle.odds, puzzle.fits, puzzle.open.reshape(puzzle.grid), settled)
    doubts = growth.with_hope(growth.grow(puzzle.placed, footholds, partial(progress, "Solving")))
    doubtful = _doubtful_hints(puzzle, doubts, top)
    short = np.array([len(doubtful.get(piece, ())) < top for piece in range(len(table.pieces))])
    hints = [doubtful.get(piece, []) for piece in range(len(table.pieces))]
    for piece, more in _runners_up(puzzle, np.flatnonzero(short & ~puzzle.placed), settled, top).items():
        named = {(hint.row, hint.col) for hint in hints[piece]}
        hints[piece] = [*hints[piece], *(hint for hint in more if (hint.row, hint.col) not in named)][:top]
    return hints
