"""What the photos say about a free cut's pieces, with no picture to lay them on."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeVar

import numpy as np

from jeeves_tui.matching.free.contacts import PLAY
from jeeves_tui.matching.free.cutouts import Cutouts
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.free.windows import Windows
from jeeves_tui.matching.lid import MARGIN
from jeeves_tui.matching.patch import CELL

CROWD = 8  # pieces in a photo, from which their mean size is near enough the puzzle's
UNSCALED_PLAY = 0.04  # widths, for a piece of unknown size
POSES_A_PLACE = 12.0  # poses of a piece in the room of one that print or contact would take for different
ELBOW_ROOM = 3.0  # widths round a cluster, into which it can grow before it is framed again
PALETTE = 64  # colours that stand for all the pieces' rims


def first_plays(scaled: np.ndarray) -> np.ndarray:
    return np.where(scaled, PLAY, UNSCALED_PLAY)


@dataclass(frozen=True)
class FreeEvidence:
    """One row for each piece, by the sighting that it was matched in. PictureEvidence adds the lid."""

    photos: np.ndarray
    cutouts: Cutouts
    scaled: np.ndarray  # whether its size is known, as it is not for a piece alone in a close-up
    count: np.ndarray  # () how many pieces there is room for
    plays: np.ndarray  # as PLAY, for each

    @classmethod
    def of_pieces(cls, cutouts: Cutouts, photos: np.ndarray, count: float) -> "FreeEvidence":
        scaled = np.bincount(photos)[photos] >= CROWD
        return FreeEvidence(photos, cutouts, scaled, np.array(count), first_plays(scaled))

    @cached_property
    def windows(self) -> Windows:
        return Windows.of_pieces(self.cutouts)

    @cached_property
    def palette(self) -> np.ndarray:
        colours = self.cutouts.rims.reshape(-1, 3)
        return colours[np.linspace(0, len(colours) - 1, PALETTE).astype(int)]

    def with_more(self, more: "FreeEvidence") -> "FreeEvidence":
        photos, scaled, plays = (np.r_[vars(self)[name], vars(more)[name]] for name in ("photos", "scaled", "plays"))
        return FreeEvidence(photos, self.cutouts + more.cutouts, scaled, self.count, plays)

    def mended(self, cutouts: Cutouts, plays: np.ndarray) -> Self:
        """With better outlines. What is known of the faces is kept."""
        evidence = copy(self)
        windows = self.windows if cutouts is self.cutouts else self.windows.along(cutouts)
        vars(evidence).update(cutouts=cutouts, plays=plays, windows=windows)
        return evidence

    def frame(self, places: np.ndarray) -> tuple[complex, tuple[int, int]]:
        """What to add to these places of laid pieces, and the height and width in pixels of a room for them."""
        low, high = (complex(extreme(places.real), extreme(places.imag)) for extreme in (np.min, np.max))
        rows, cols = (int((side + 2 * (ELBOW_ROOM + MARGIN)) * CELL) for side in ((high - low).imag, (high - low).real))
        return ELBOW_ROOM * (1 + 1j) - low, (rows, cols)

    def holds(self, windows: np.ndarray) -> np.ndarray:
        """Whether each row of places lies within the puzzle."""
        return np.ones(len(windows), bool)

    def elsewhere(self, gaps: np.ndarray, laid: int) -> np.ndarray:
        """Each piece's log odds of lying in none of its poses, when so many are laid and leave these gaps."""
        return np.full(len(self.photos), np.log(POSES_A_PLACE * max(self.count - laid, 1)))

    def by_print(self, pieces: np.ndarray) -> Poses:
        """The poses that their print suggests."""
        return Poses.none()

    def firmness(self, poses: Poses) -> np.ndarray:
        """From 0 to 1, how firmly the print holds each in its place."""
        return np.zeros(len(poses))

    def by_colour(self, pieces: np.ndarray, places: np.ndarray) -> np.ndarray:
        """(pieces, places) log odds of lying near each."""
        return np.zeros((len(pieces), len(places)), np.float32)

    def with_print(self, poses: Poses) -> tuple[Poses, np.ndarray]:
        """The same poses, each with its fit, and the places near them that the print would rather take."""
        return replace(poses, fits=np.zeros(len(poses))), poses.places

    def by_picture(self, poses: Poses) -> np.ndarray:
        """Log odds against a pose taken at random."""
        return np.zeros(len(poses))


Evidence = TypeVar("Evidence", bound=FreeEvidence)
