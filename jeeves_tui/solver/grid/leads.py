"""One sighting stands for each piece, or its others would be rivals for the same cell and the same mates."""

from collections.abc import Iterable, Sequence

import numpy as np

from jeeves_tui.matching.grid.evidence import Evidence
from jeeves_tui.solver.grid.seam_ratios import SeamRatios


def _lead(evidence: Evidence, sightings: Sequence[int]) -> int:
    """The clearest. But one in a block comes first, the latest, as only it shows by which sides the piece is joined."""
    if len(sightings) == 1:
        return sightings[0]
    joined = [one for one in sightings if evidence.inner[one].any()]
    return joined[-1] if joined else min(sightings, key=evidence.misfits.__getitem__)


class Leads:
    """The evidence's seams, with pieces and sides numbered as these pieces are. Each is its sightings, oldest first."""

    def __init__(self, evidence: Evidence, pieces: Iterable[Sequence[int]]) -> None:
        self.sightings = leads = np.array([_lead(evidence, sightings) for sightings in pieces])
        count, built = len(evidence.odds), evidence.built_sides.sides
        self.sides = np.append(4 * leads[:, None] + np.arange(4), np.arange(4 * count, len(evidence.seams.kinds)))
        self.seams = SeamRatios.among(evidence.seams, self.sides)
        self.built_sides = np.where(built >= 0, built - 4 * (count - len(leads)), -1)  # as BuiltSides.sides
        numbers = np.full(count, -1)
        numbers[leads] = np.arange(len(leads))
        self.joined = numbers[evidence.joined[np.isin(evidence.joined, leads).all(1)]]  # as in Evidence
