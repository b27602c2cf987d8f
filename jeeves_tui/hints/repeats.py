"""Know a piece seen before: which sightings in new photos are of pieces in earlier ones."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from jeeves_tui.hints.faces import Face, Likeness, compare
from jeeves_tui.hints.looks import Looks, joined
from jeeves_tui.progress import Progress, unwatched

SHORTLIST = 4  # earlier sightings that get the close comparison; a twin is nearly always the first
AT_HAND = 2000  # sightings kept ready for comparing, at about 60 kB each
LEAST_GLANCE = 0.45  # correlation of thumbnails, below which aligning is a waste of time
LEAST_GLANCE_IF_CLASHING = 0.8  # where one has a tab for the other's blank, which only a mis-tracing explains
SAME_SIDE = 0.05  # added to that correlation for each side of the same kind
PLAIN_BULGE = 0.2  # of a side: a tab or blank this large is beyond doubt
CLEAR_LEAD = 0.05  # of likeness over a rival, without which the print repeats and neither is trusted


class _Gallery:
    """All the sightings, counted through the photos in order."""

    def __init__(self, looks: Looks) -> None:
        self._face = lru_cache(AT_HAND)(lambda sighting: Face.of(looks.patches[sighting]))
        self._thumbnails = looks.thumbnails
        self.clipped = looks.clipped
        self._bulges = np.clip(looks.bulges / PLAIN_BULGE, -1, 1)

    def likenesses(self, sighting: int, earlier: np.ndarray) -> dict[int, Likeness]:
        """The close comparison with those of the earlier sightings that look most like this one at a glance."""
        turns = np.array([np.rot90(self._thumbnails[sighting], turn).ravel() for turn in range(4)])
        bulges = np.array([np.roll(self._bulges[sighting], -turn) for turn in range(4)])
        before = earlier[-1] + 1
        glances = (self._thumbnails[:before].reshape(before, -1) @ turns.T)[earlier]
        promise = glances + SAME_SIDE * (self._bulges[earlier] @ bulges.T)
        found = {}
        for row in np.argsort(-promise.max(1), kind="stable")[:SHORTLIST]:
            turn, other = int(promise[row].argmax()), int(earlier[row])
            clashing = (self._bulges[other] * bulges[turn]).min() < -0.5
            if glances[row, turn] > (LEAST_GLANCE_IF_CLASHING if clashing else LEAST_GLANCE):
                found[other] = compare(self._face(other), self._face(sighting).turned(turn))
        return found


def _unrivalled(claims: dict[tuple[int, int], float], photos: dict[int, set[int]]) -> list[tuple[int, int]]:
    """The (piece, sighting) claims that clearly beat any other that cannot be true as well."""
    of_piece, of_sighting = defaultdict(list), defaultdict(list)
    for (piece, sighting), likeness in claims.items():
        of_piece[piece].append((likeness, sighting))
        of_sighting[sighting].append((likeness, piece))
    return [
        (piece, sighting)
        for (piece, sighting), likeness in claims.items()
        if max(of_sighting[sighting])[1] == piece
        and all(rival < likeness - CLEAR_LEAD for rival, other in of_piece[piece] if other != sighting)
        and all(
            rival < likeness - CLEAR_LEAD
            for rival, other in of_sighting[sighting]
            if other != piece and photos[other] & photos[piece]
        )
    ]


def find_repeats(
    known: Sequence[Looks], pieces: Iterable[Sequence[int]], new: Sequence[Looks], progress: Progress = unwatched
) -> list[tuple[int, int]]:
    """Pairs of a piece's first sighting and a new sighting of it, counted through all the photos in order.

    `pieces` are the known photos' sightings as they are grouped now. No two of them are ever joined, so what the user
    has parted stays apart.
    """
    looks = [*known, *new]
    if not new or len(looks) < 2:
        return []
    progress("Looking for pieces seen before", 0)
    gallery, starts = _Gallery(joined(looks)), np.cumsum([0, *map(len, looks)]).tolist()
    owners: dict[int, int] = {}  # each sighting's piece
    photos: dict[int, set[int]] = defaultdict(set)  # that each piece is in
    for piece in pieces:
        owners |= dict.fromkeys(piece, piece[0])
        photos[piece[0]] = set((np.searchsorted(starts, piece, "right") - 1).tolist())
    repeats, first = [], starts[len(known)]
    for photo in range(len(known), len(looks)):
        earlier, sightings = np.array(sorted(owners)), range(starts[photo], starts[photo + 1])
        claims: dict[tuple[int, int], float] = {}
        for sighting in sightings if owners else ():
            progress("Looking for pieces seen before", (sighting - first) / (starts[-1] - first))
            for other, likeness in gallery.likenesses(sighting, earlier).items():
                if likeness.proves(len(earlier), gallery.clipped[sighting] or gallery.clipped[other]):
                    claim = owners[other], sighting
                    claims[claim] = max(likeness.print, claims.get(claim, 0))
        found = _unrivalled(claims, photos)
        owners |= {sighting: sighting for sighting in sightings} | {sighting: piece for piece, sighting in found}
        for sighting in sightings:
            photos[owners[sighting]].add(photo)
        repeats += found
    return repeats
