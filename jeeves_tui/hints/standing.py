"""The evidence as it stands after the user's moves."""

import numpy as np
from scipy import ndimage

from jeeves_tui.hints.beliefs import WRONG_KIND, Fits, beside
from jeeves_tui.hints.evidence import Evidence
from jeeves_tui.hints.growth import Growth, Settled
from jeeves_tui.hints.hint import Table
from jeeves_tui.hints.odds import against_stray


def _quarters_between(evidence: Evidence, sighting: int, lead: int) -> int:
    """How many quarter turns more than `lead` another sighting of the same piece needs."""
    mine, theirs = (evidence.odds[one].astype(np.int16) for one in (lead, sighting))
    return int(np.argmax([(mine + np.roll(theirs, -turn, -1)).max() for turn in range(4)]))


class Standing:
    """The evidence by piece, each seen as in its clearest sighting, less what the user has ruled out."""

    def __init__(self, evidence: Evidence, table: Table) -> None:
        self.evidence, self.table = evidence, table
        self.grid: tuple[int, int] = evidence.odds.shape[1:3]
        self.leads = np.array([min(piece.sightings, key=evidence.misfits.__getitem__) for piece in table.pieces])
        self.tilts = evidence.tilts[self.leads]
        self.packed = evidence.odds[self.leads].reshape(len(self.leads), -1, 4)
        for number, piece in enumerate(table.pieces):
            if len(piece.sightings) > 1:
                turns = {one: _quarters_between(evidence, one, self.leads[number]) for one in piece.sightings}
                views = [np.roll(evidence.odds[one], -turn, -1) for one, turn in turns.items()]
                self.packed[number] = np.mean(views, 0).round().reshape(-1, 4)
                self.tilts[number] = evidence.tilts[piece.sightings[-1]] + 90 * turns[piece.sightings[-1]]
        sides = np.append(
            4 * self.leads[:, None] + np.arange(4), np.arange(4 * len(evidence.tilts), len(evidence.kinds))
        )
        self.fits = Fits.among(evidence.kinds, evidence.mates, evidence.worths, evidence.others, sides)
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
        kinds, gaps = self.fits.kinds[: 4 * len(self.leads)].reshape(-1, 4), dict[int, np.ndarray]()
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

    def growth(self) -> Growth:
        return Growth(self.odds, self.fits, self.open.reshape(self.grid), self.settled(), self._rims())

    def _rims(self) -> np.ndarray:
        """The rims that still face a gap, numbered as in `fits`. A side entered by hand overrules the photo."""
        standing = (self.evidence.rims >= 0) & ~np.append(self.open, True)[beside(*self.grid)]
        for (cell, side), kind in self.table.sides.items():
            rim = self.evidence.rims[side, self.number(cell)]
            standing[side, self.number(cell)] &= self.evidence.kinds[rim] == -kind
        return np.where(standing, self.evidence.rims - 4 * (len(self.evidence.tilts) - len(self.leads)), -1)
