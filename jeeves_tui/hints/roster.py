"""The evidence by piece instead of by sighting. Only merging, parting or removing pieces changes it."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from jeeves_tui.hints.batches import share_cores, unticked
from jeeves_tui.hints.evidence import Evidence
from jeeves_tui.hints.fits import Fits
from jeeves_tui.hints.growth import Growth
from jeeves_tui.hints.hint import Piece
from jeeves_tui.hints.odds import against_stray, by_likeness


def _turned(odds: np.ndarray, quarters: int) -> np.ndarray:
    return odds.take((np.arange(4) + quarters) % 4, 1)


def _quarters_between(evidence: Evidence, sighting: int, lead: int) -> int:
    """How many quarter turns more than `lead` another sighting of the same piece needs."""
    cells = evidence.likeliest[[lead, sighting]].ravel()
    mine, theirs = (evidence.odds[one, cells].astype(np.int16) for one in (lead, sighting))
    return int(np.argmax([(mine + _turned(theirs, turn)).max() for turn in range(4)]))


class Roster:
    """Each piece as in its clearest sighting, with the odds of all its sightings together."""

    def __init__(self, evidence: Evidence, pieces: Sequence[Piece]) -> None:
        share_cores()
        self.evidence, self.sightings = evidence, [piece.sightings for piece in pieces]
        seams, count = evidence.seams, len(evidence.odds)
        leads = np.array([min(piece.sightings, key=evidence.misfits.__getitem__) for piece in pieces])
        self.tilts, self.packed = evidence.tilts[leads], evidence.odds[leads]
        for number, sightings in enumerate(self.sightings):
            if len(sightings) > 1:
                turns = {one: _quarters_between(evidence, one, leads[number]) for one in sightings}
                views = [_turned(evidence.odds[one], turn) for one, turn in turns.items()]
                self.packed[number] = np.mean(views, 0, np.float32).round()
                self.tilts[number] = evidence.tilts[sightings[-1]] + 90 * turns[sightings[-1]]
        self.likeliest = by_likeness(self.packed, np.arange(len(leads)), evidence.likeliest[leads])
        sides = np.append(4 * leads[:, None] + np.arange(4), np.arange(4 * count, len(seams.kinds)))
        self.fits = Fits.among(seams.kinds, seams.mates, seams.worths, seams.others, sides)
        # As Rims.sides, numbered as in `fits`.
        self.rims = np.where(evidence.rims.sides >= 0, evidence.rims.sides - 4 * (count - len(leads)), -1)
        # Sightings of one piece were rivals until now, and close-ups have had no turn yet.
        self.guesses = evidence.settled[leads]
        growth = Growth(partial(against_stray, self.packed), self.fits, evidence.rims.open, self.guesses, self.rims)
        growth.grow(np.zeros(len(leads), bool), [], unticked)
        self.seen_seams = growth.seen_seams

    def suits(self, evidence: Evidence, pieces: Sequence[Piece]) -> bool:
        return evidence is self.evidence and [piece.sightings for piece in pieces] == self.sightings
