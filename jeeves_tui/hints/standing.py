"""The evidence as it stands after the user's moves."""

import cv2
import numpy as np

from jeeves_tui.hints.beliefs import beside
from jeeves_tui.hints.fits import WRONG_KIND
from jeeves_tui.hints.growth import Growth, Settled
from jeeves_tui.hints.hint import Table
from jeeves_tui.hints.odds import against_stray
from jeeves_tui.hints.roster import Roster

NEAREST, SHAKIEST = 60, 40  # pieces taken up from the patches that moves contradict; more would make a move slow


class Standing:
    """The roster, less what the user has ruled out."""

    def __init__(self, roster: Roster, table: Table) -> None:
        self.roster, self.table = roster, table
        self.grid: tuple[int, int] = roster.evidence.lessons.lid.grid
        self.tilts, self.packed, self.fits = roster.tilts, roster.packed, roster.fits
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
        kinds, gaps = self.fits.kinds[: 4 * len(self.tilts)].reshape(-1, 4), dict[int, np.ndarray]()
        for (cell, side), kind in self.table.sides.items():
            worths = np.where(kinds == kind, 2, WRONG_KIND / 10)[:, (side - np.arange(4)) % 4]
            gaps[self.number(cell)] = gaps.get(self.number(cell), 1) * worths
        return gaps

    def odds(self, pieces: np.ndarray, cells: np.ndarray) -> np.ndarray:
        odds = against_stray(self.packed, pieces, cells)
        odds[self.rejected[pieces][:, cells]] = 0
        for column in np.flatnonzero(np.isin(cells, list(self.gaps))) if self.gaps else ():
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
        settled = self.roster.guesses[np.arange(len(self.tilts))]
        guesses, cells, laid = settled.ways.copy(), settled.ways // 4, np.flatnonzero(self.placed)
        settled.ways[laid] = [self._laid(number, guesses[number]) for number in laid.tolist()]
        denied = (
            np.isin(cells, settled.ways[laid] // 4) | ~self.open[cells] | self.rejected[np.arange(len(cells)), cells]
        )
        for number in np.flatnonzero(np.isin(cells, list(self.gaps))):
            denied[number] |= self.gaps[cells[number]][number, guesses[number] % 4] < 1
        denied = (guesses >= 0) & np.where(self.placed, settled.ways // 4 != cells, denied)
        settled.ways[self._in_doubt(denied) & ~self.placed] = -1
        return settled

    def _in_doubt(self, denied: np.ndarray) -> np.ndarray:
        """The denied pieces, and those that may have grown from them or into them."""
        guesses = self.roster.guesses
        if not denied.any():
            return denied
        cells, grown = guesses.ways // 4, (guesses.ways >= 0) & guesses.grown
        suspect, wrong = np.zeros((2, *self.grid), np.uint8)
        suspect.flat[cells[denied | grown]] = wrong.flat[cells[denied]] = True
        patches = np.where(denied | grown, cv2.connectedComponents(suspect, connectivity=4)[1].flat[cells], 0)
        against, in_favour = (np.bincount(patches, some)[patches] for some in (denied, grown & self.placed & ~denied))
        touched = np.flatnonzero((against > 0) & ~denied & ~self.placed)
        apart = cv2.distanceTransform(1 - wrong, cv2.DIST_L2, cv2.DIST_MASK_PRECISE).flat[cells[touched]]
        # A patch that the moves mostly contradict has probably slid as a whole.
        doubtful = denied | (against > in_favour + 1)
        doubtful[touched[np.argsort(apart, kind="stable")[:NEAREST]]] = True
        doubtful[touched[np.argsort(guesses.chances[touched], kind="stable")[:SHAKIEST]]] = True
        return doubtful

    def growth(self) -> Growth:
        growth = Growth(self.odds, self.fits, self.open.reshape(self.grid), self.settled(), self._rims())
        met, worths = self.roster.seen_seams
        growth.seen_seams = met.copy(), worths.copy()
        return growth

    def _rims(self) -> np.ndarray:
        """The rims that still face a gap. A side entered by hand overrules the photo."""
        standing = (self.roster.rims >= 0) & ~np.append(self.open, True)[beside(*self.grid)]
        for (cell, side), kind in self.table.sides.items():
            rim = self.roster.rims[side, self.number(cell)]
            standing[side, self.number(cell)] &= self.fits.kinds[rim] == -kind
        return np.where(standing, self.roster.rims, -1)
