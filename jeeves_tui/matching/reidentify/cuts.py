"""Know a piece again by its cut alone.

Dies repeat, so a like cut is proof only as far as this puzzle's pieces differ. Two pieces in one photo are surely two,
and how often those look alike says how often a stranger will.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from jeeves_tui.matching.grid.features import PieceFeatures
from jeeves_tui.matching.grid.sides.die import learn_die
from jeeves_tui.parallel import in_batches
from jeeves_tui.vision.pieces.shape import BLANK, FLAT, TAB, kinds_of

BEND, LENGTH = 0.04, 0.025  # radians at a corner, and share of a side's length, by which two tracings may differ
# A gap is the mean over the sides of the log square miss in their traits. Two tracings of a piece are about -1.5
# apart, and the nearest of a few hundred strangers +1.5.
GAPS = 0.2, -0.4, -1.0  # tried in turn as the limit for one piece
CLEAR_LEAD = 0.7  # of the gap to any other piece
MOST_WRONG = 0.02  # share of the pairs that are taken for one piece
UNSEEN_TWINS = 0.1  # pairs of lookalikes assumed where none is seen
OTHER_KIND = 30.0  # square miss of a tab for a blank or a flat side
SHORTLIST = 6  # nearest in all traits together, of which a mis-traced side is then forgiven
AT_ONCE = 64  # sightings


class Lookalike(NamedTuple):
    earlier: int
    sighting: int
    turn: int  # sides by which the later one's are numbered ahead


class Cuts:
    """Of all the sightings, counted through the photos in order, and then of their mirror images.

    `starts` has each photo's first, and then the end.
    """

    def __init__(self, features: PieceFeatures, starts: Sequence[int]) -> None:
        self._kinds, self._count = kinds_of(features.sides.bulges), starts[-1]
        cut = TAB in self._kinds and BLANK in self._kinds
        self._traits = _traits(features, self._kinds, self._count) if cut else np.zeros((len(features), 4, 1))
        self._photos = [np.arange(start, end) for start, end in pairwise(starts) if end > start + 1]
        self._twin_rates = cache(self._rates)

    def _rates(self, shift: int) -> list[float]:
        """Half of a die may be the other half's mirror image, so twins in the mirror are counted apart."""
        photos = self._photos
        gaps = np.concatenate([np.zeros(0), *(self._nearest(photo + shift, photo)[2].ravel() for photo in photos)])
        pairs = 1 + sum(len(photo) * (len(photo) - 1) for photo in photos)
        return [((gaps < limit).sum() + 2 * UNSEEN_TWINS) / pairs for limit in GAPS]

    def repeats(self, sightings: np.ndarray, earlier: np.ndarray, owners: np.ndarray) -> list[Lookalike]:
        """Among one photo's sightings, or their mirror images. `owners` says which earlier ones are of one piece."""
        if not len(sightings):
            return []
        columns, turns, gaps = self._nearest(sightings, earlier)
        rivals = np.where(owners[columns] != owners[columns[:, :1]], gaps, np.inf).min(1)
        if gaps.min() >= GAPS[0]:
            return []
        for limit, rate in zip(GAPS, self._twin_rates(self._count * int(sightings[0] >= self._count)), strict=True):
            found, by_luck = (gaps[:, 0] < limit).mean(), 1 - np.exp(-rate * len(set(owners.tolist())))
            # Of those that are new to the puzzle, a share `by_luck` finds a twin; the rest of them find nothing.
            new = (len(sightings) * (1 - found) + 1) / (len(sightings) + 1) / max(1 - by_luck, 1e-9)
            if new * by_luck < MOST_WRONG * found:
                rows = np.flatnonzero((gaps[:, 0] < limit) & (rivals > gaps[:, 0] + CLEAR_LEAD))
                return [Lookalike(*one) for one in np.c_[earlier[columns[:, 0]], sightings, turns[:, 0]][rows].tolist()]
        return []

    def _nearest(self, sightings: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each sighting, nearest first: some columns of `others`, with their turns and gaps."""
        theirs = self._traits[others].reshape(len(others), -1)
        squares, count = np.square(theirs).sum(1), min(SHORTLIST, len(others))

        def search(some: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            mine = np.array([np.roll(self._traits[some], -turn, 1) for turn in range(4)])
            apart = squares - 2 * mine.reshape(4, len(some), -1) @ theirs.T
            rows, columns = np.arange(len(some))[:, None], np.argpartition(apart.min(0), count - 1, 1)[:, :count]
            turns, near = apart[:, rows, columns].argmin(0), others[columns]
            kinds = self._kinds[some[:, None, None], (np.arange(4) + turns[..., None]) % 4]
            misses = np.square(mine[turns, rows] - self._traits[near]).mean(3)
            logs = np.log(np.where(kinds == self._kinds[near], misses + 0.1, OTHER_KIND))
            gaps = np.where((kinds == FLAT) & (logs < 0), 0, logs).mean(2)  # any two flat sides agree
            gaps[near == some[:, None] % self._count] = np.inf
            order = np.argsort(gaps, 1, kind="stable")
            return columns[rows, order], turns[rows, order], gaps[rows, order]

        columns, turns, gaps = map(np.concatenate, zip(*in_batches(search, sightings, AT_ONCE), strict=True))
        return columns, turns, gaps


def _traits(features: PieceFeatures, kinds: np.ndarray, seen: int) -> np.ndarray:
    """(sightings, sides, some), each at its own scale, as a close-up has no other. The first `seen` teach the die."""
    lengths, none = np.abs(features.sides.curves[..., -1] - features.sides.curves[..., 0]), np.zeros(0, int)
    sizes = lengths.mean(1, keepdims=True) + 1e-9
    curves = (features.sides.curves / sizes[..., None]).reshape(kinds.size, -1)
    die = learn_die(curves[: 4 * seen], kinds[:seen].ravel(), none, none)
    traits = die.traits(curves, kinds.ravel()) * np.sqrt(np.clip(1 - 0.5 / die.spreads, 0.05, 1))
    traits = traits.reshape(*kinds.shape, -1) * (kinds != FLAT)[..., None]
    # The kinds are there for the shortlist: a blank's traits are those of the tab that fills it.
    return np.dstack([traits, features.sides.bends / BEND, lengths / sizes / LENGTH, 10 * kinds]).astype(np.float32)
