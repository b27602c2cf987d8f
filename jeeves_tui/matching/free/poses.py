"""Ways that pieces may lie on the picture, and what their print says of each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from jeeves_tui.matching.alignment import Prints, compared, eased
from jeeves_tui.matching.free.sweep import Sweep
from jeeves_tui.matching.lid import Lid
from jeeves_tui.matching.rows import Rows, concatenated
from jeeves_tui.parallel import Tick, in_batches

SAME_PLACE, SAME_TURN = 0.2, 0.35  # widths and radians within which two poses of a piece are one
KEPT = 12  # poses of each piece that are aligned a second time
LOOKS = 400  # alignments in a batch, sized to stay in the processor's cache
LEAD, CLEAR = 4.0, 10.0  # log odds over its next best pose, and in all, from which a piece's best is an anchor


@dataclass(frozen=True)
class Poses(Rows):
    pieces: np.ndarray
    places: np.ndarray
    spins: np.ndarray
    squeezes: np.ndarray  # what alignment added to the spin, for the conjugate of each point
    fits: np.ndarray  # log of how much likelier the print is there than at a place taken at random

    @classmethod
    def at(cls, pieces: np.ndarray, places: np.ndarray, spins: np.ndarray) -> "Poses":
        return cls(pieces, places, spins, np.zeros(len(pieces), complex), np.zeros(len(pieces)))

    @classmethod
    def none(cls) -> "Poses":
        return cls.at(np.zeros(0, int), np.zeros(0, complex), np.zeros(0, complex))

    def laid(self, points: np.ndarray) -> np.ndarray:
        """(poses, some) places, from (pieces, some) points about each piece's middle."""
        return (
            self.places[:, None].astype(np.complex64) + self.spins[:, None].astype(np.complex64) * points[self.pieces]
        )

    def distinct(self, scores: np.ndarray) -> np.ndarray:
        """The indices of those that no better pose of the same piece nearly equals, by piece and best first."""
        order = np.lexsort((-scores, self.pieces))
        pieces, places, spins, kept = (
            self.pieces[order],
            self.places[order],
            self.spins[order],
            np.ones(len(order), bool),
        )
        later = np.arange(len(order))
        for step in range(1, len(order)):
            later = later[later >= step]
            if not len(later := later[pieces[later] == pieces[later - step]]):
                break
            near = later[np.abs(places[later] - places[later - step]) < SAME_PLACE]
            kept[near[np.abs(np.angle(spins[near] / spins[near - step])) < SAME_TURN]] = False
            later = later[kept[later]]
        return order[kept]

    def ranks(self) -> np.ndarray:
        """Of each among its piece's, if they are in that order."""
        return np.arange(len(self)) - np.searchsorted(self.pieces, self.pieces)

    def anchors(self) -> "Poses":
        """The best of each piece whose print alone leaves no doubt, if they are in that order."""
        rivals = np.append(np.where(self.pieces[1:] == self.pieces[:-1], self.fits[1:], -np.inf), -np.inf)
        return self[(self.ranks() == 0) & (self.fits > np.maximum(rivals[: len(self)] + LEAD, CLEAR))]


def aligned(prints: Prints, lid: Lid, pieces: np.ndarray, places: np.ndarray, spins: np.ndarray) -> Poses:
    """From (pieces, some) starts."""
    starts = places.astype(np.complex64), spins.astype(np.complex64)
    own = prints.only(pieces)
    moves = eased(own, lid, *starts)
    seen = compared(own, lid, *starts, moves)
    _, spin, squeeze = np.moveaxis(np.ascontiguousarray(moves, float).view(complex), 2, 0)
    fields = seen.places, spins * (1 + spin), spins * squeeze, seen.fits
    return Poses(pieces.repeat(places.shape[1]), *(one.ravel() for one in fields))


def matched(
    prints: Prints, patches: np.ndarray, lid: Lid, sweep: Sweep, scales: Sequence[float], looks: int, tick: Tick
) -> Poses:
    """Each piece's best poses by its print, in order. So many `looks` of the sweep are aligned for each."""

    def match(pieces: np.ndarray) -> Poses:
        first = aligned(prints, lid, pieces, *sweep.best(patches[pieces], scales, looks))
        best = (
            np.argsort(-first.fits.reshape(len(pieces), looks), 1)[:, :KEPT] + looks * np.arange(len(pieces))[:, None]
        )
        # The sweep's angle is rough, and to have mended it is no strain. A scale is only known if there is just one.
        sizes = np.abs(first.spins[best]).clip(min(scales), max(scales))
        again = aligned(prints, lid, pieces, first.places[best], sizes * np.exp(1j * np.angle(first.spins[best])))
        return again[again.distinct(again.fits)]

    return concatenated(in_batches(match, np.arange(len(patches)), max(LOOKS // looks, 1), tick))
