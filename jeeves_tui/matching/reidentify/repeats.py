"""Know a piece seen before: which sightings in new photos are of pieces in earlier ones."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from jeeves_tui.matching.grid.features import PieceFeatures
from jeeves_tui.matching.reidentify.cuts import Cuts, Lookalike
from jeeves_tui.matching.reidentify.faces import FEW, Face, Likeness, compare, might_agree
from jeeves_tui.matching.rows import concatenated
from jeeves_tui.parallel import Tick, in_batches, unticked
from jeeves_tui.progress import Progress, stretch, unwatched

DOING = "Looking for pieces seen before"
AT_ONCE = 48  # sightings
SAMPLED, SAMPLED_FROM = 6, 200  # sightings that show whether a photo is a mirror image: half of the largest close-up
SHORTLIST = 4  # earlier sightings that get the close comparison; a twin is nearly always the first
AT_HAND = 2000  # sightings kept ready for comparing, at about 60 kB each
# The correlation of thumbnails below which aligning is a waste of time. It rises with the gap, in sides, between the
# second most alike of the four sides; a mis-tracing spoils the other two at most.
SIDE_GAPS, LEAST_GLANCES = (0.015, 0.035), (0.45, 0.8)
GLANCE_FOR_CROWD = 0.07  # more for each factor of e beyond FEW sightings, as the proof that is needed rises too
SAME_SIDE = 0.05  # added to that correlation for each side of the same kind
PLAIN_BULGE = 0.2  # of a side: a tab or blank this large is beyond doubt
LONELY = 20  # sightings for each repeat in a photo, beyond which it is of new pieces and a repeat needs more proof
LIKE_OUTLINE = 0.025  # of a side: the gap between two outlines that two fair tracings of a piece seldom pass
PLAIN_PROOF = 0.8  # agreement: the shading of two plain pieces from one die agrees as faint print does
# A like cut counts as that much agreement, unless the colours differ or clear print disagrees.
OTHER_TINT, OTHER_PRINT = 0.4, 0.2
CLEAR_LEAD = 0.05  # of likeness over a rival, without which the print repeats and neither is trusted
FEWEST_MIRRORED = 3  # pieces seen before in a mirror, from which the photo is a mirror image
CLEAR_MAJORITY = 2  # of those for each that is seen as it is: a plain piece may be its own mirror image

Claim = tuple[int, int]  # a piece, and a sighting that may be of it


class _Twin(NamedTuple):
    earlier: int
    sighting: int
    likeness: Likeness
    clipped: bool
    plain: bool

    def proved(self, crowd: float) -> bool:
        return self.likeness.proves(crowd, self.clipped) and (not self.plain or self.likeness.print > PLAIN_PROOF)


class _Gallery:
    """All the sightings, counted through the photos in order, and then their mirror images."""

    def __init__(self, features: PieceFeatures) -> None:
        self._plain = features.faces.plain
        self._face = face = lru_cache(AT_HAND)(lambda sighting: Face.of(features.faces.patches[sighting]))
        self._compared = cache(lambda one, other, turn: compare(face(one), face(other).turned(turn)))
        self._features, self._bulges = features, np.clip(features.sides.bulges / PLAIN_BULGE, -1, 1).astype(np.float32)

    def twins(self, earlier: np.ndarray, sample: bool, sightings: np.ndarray) -> list[_Twin]:
        """The earlier sightings that these are proved to repeat. A `sample` is of the likeliest with a like cut."""
        found, lookalikes = [], self._lookalikes(earlier, sightings)
        for other, sighting, turn, cut_alike in (
            [one for one in lookalikes if one[3]][:SAMPLED] if sample else lookalikes
        ):
            pair = [sighting, other]
            clipped, plain = bool(self._features.faces.clipped[pair].any()), bool(self._plain[pair].all())
            if cut_alike or clipped or might_agree(self._face(other), self._face(sighting).turned(turn)):
                found.append(_Twin(other, sighting, self._compared(other, sighting, turn), clipped, plain))
        return [twin for twin in found if twin.proved(len(earlier))]

    def allows(self, alike: Lookalike) -> bool:
        """Whether two sightings with one cut could have one face."""
        likeness = self._compared(alike.earlier, alike.sighting, alike.turn)
        printed = self._features[np.array(alike[:2])].detailed().all()  # glare can pass for print on one
        return likeness.tint < OTHER_TINT and (likeness.print > OTHER_PRINT or not printed)

    def _lookalikes(self, earlier: np.ndarray, sightings: np.ndarray) -> list[list[int]]:
        """The earlier sightings that look most like these at a glance, the likeliest first.

        Each comes with the later one, its turn, and whether their cuts are alike.
        """
        thumbnails, before = self._features.faces.thumbnails, earlier[-1] + 1
        turned = np.array([np.rot90(thumbnails[sightings], turn, (1, 2)) for turn in range(4)])
        glances = (turned.reshape(4, len(sightings), -1) @ thumbnails[:before].reshape(before, -1).T)[..., earlier]
        bulges = np.array([np.roll(self._bulges[sightings], -turn, 1) for turn in range(4)])
        promise = glances + SAME_SIDE * bulges @ self._bulges[earlier].T
        columns = np.argpartition(-promise.max(0), min(SHORTLIST, len(earlier)) - 1, 1)[:, :SHORTLIST]
        rows, columns = np.repeat(np.arange(len(sightings)), columns.shape[1]), columns.ravel()
        turns, others = promise[:, rows, columns].argmax(0), earlier[columns]

        mine = self._features.sides.rough_curves[sightings[rows, None], (np.arange(4) + turns[:, None]) % 4]
        mine, theirs = (
            sides / np.abs(sides[..., -1:] - sides[..., :1])
            for sides in (mine, self._features.sides.rough_curves[others])
        )
        gaps = np.sort(np.sqrt((np.abs(mine - theirs) ** 2).mean(2)))[:, 1]
        least = np.interp(gaps, SIDE_GAPS, LEAST_GLANCES)
        least = np.maximum(least, LEAST_GLANCES[0] + GLANCE_FOR_CROWD * np.log(len(earlier) / FEW))
        # A tab for the other's blank, which only a mis-tracing explains.
        least[(self._bulges[others] * bulges[turns, rows]).min(1) < -0.5] = LEAST_GLANCES[1]
        alike = glances[turns, rows, columns]
        order = np.argsort(-alike, kind="stable")
        return np.c_[others, sightings[rows], turns, gaps < SIDE_GAPS[0]][order[(alike > least)[order]]].tolist()


class _Search:
    """Among these photos' sightings, counted through them in order."""

    def __init__(self, features: Sequence[PieceFeatures]) -> None:
        self.starts = np.cumsum([0, *map(len, features)]).tolist()
        both = concatenated([*features, *(one.mirrored() for one in features)])
        self._gallery, self._cuts, self._count = _Gallery(both), Cuts(both, self.starts), self.starts[-1]

    def claims(
        self, sightings: np.ndarray, owners: Mapping[int, int], mirrored: bool, sample: bool, tick: Tick
    ) -> dict[Claim, float]:
        """The likeness of each (piece, sighting) that may be one. `owners` has each earlier sighting's piece."""
        if not owners or not len(sightings):
            return {}
        earlier, sought, claims = np.array(sorted(owners)), sightings + mirrored * self._count, dict[Claim, float]()
        batch = SAMPLED_FROM if sample else AT_ONCE
        twins = list(chain(*in_batches(partial(self._gallery.twins, earlier, sample), sought, batch, tick)))
        # Among new pieces, one print on another cut is a spare or a back. It is seldom a repeat that is mis-traced too.
        same_cut = [twin for twin in twins if twin.clipped or twin.likeness.outline < LIKE_OUTLINE]
        for twin in same_cut if len(sought) > LONELY * (len(same_cut) + 0.5) else twins:
            if twin.proved(len(earlier) * max(len(sought) / len(twins) / LONELY, 1) ** 2):
                claim = owners[twin.earlier], twin.sighting % self._count
                claims[claim] = max(twin.likeness.print, claims.get(claim, 0))
        by_cut = self._cuts.repeats(sought, earlier, np.array([owners[one] for one in earlier.tolist()]))
        # One like cut in a photo of new pieces is luck: among thousands, some two always agree.
        for alike in by_cut if claims or len(by_cut) > 1 or len(sought) <= LONELY else ():
            claim = owners[alike.earlier], alike.sighting % self._count
            if claims.get(claim, 0) < PLAIN_PROOF and self._gallery.allows(alike):
                claims[claim] = PLAIN_PROOF
        return claims


def _shows_mirror(claims: Mapping[Claim, float], sightings: int) -> bool:
    """Whether these claims in a mirror are more than luck. They need like cuts, as a picture may be symmetric."""
    by_print = {sighting for (_, sighting), likeness in claims.items() if likeness != PLAIN_PROOF}
    return len({sighting for _, sighting in claims}) >= FEWEST_MIRRORED or 2 * len(by_print) >= max(sightings, 1)


def mirror_images(features: Sequence[PieceFeatures], known: int = 1, tick: Tick = unticked) -> np.ndarray:
    """For each sighting, whether its photo shows earlier pieces in a mirror. The first `known` photos do not."""
    mirrored = np.zeros(sum(map(len, features)), bool)
    if len(features) <= known or not len(mirrored) or any(one.sides.tiles.any() for one in features):
        return mirrored
    search = _Search(features)
    for start, end in pairwise(search.starts[known:]):
        claims = partial(search.claims, np.arange(start, end), {one: one for one in range(start)}, tick=tick)
        turned = claims(mirrored=True, sample=True)
        if turned or mirrored.any():
            as_seen = claims(mirrored=False, sample=True)
            votes = {claim: likeness for claim, likeness in turned.items() if not mirrored[claim[0]]}
            votes |= {claim: likeness for claim, likeness in as_seen.items() if mirrored[claim[0]]}
            against = len(turned) + len(as_seen) - len(votes)
            mirrored[start:end] = _shows_mirror(votes, end - start) and len(votes) > CLEAR_MAJORITY * against
    return mirrored


def unrivalled(claims: dict[tuple[int, int], float], photos: dict[int, set[int]]) -> list[tuple[int, int]]:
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
    known: Sequence[PieceFeatures],
    pieces: Iterable[Sequence[int]],
    new: Sequence[PieceFeatures],
    progress: Progress = unwatched,
) -> list[tuple[int, int]]:
    """Pairs of a piece's first sighting and a new sighting of it, counted through all the photos in order.

    `pieces` are the known photos' sightings as they are grouped now. No two of them are ever joined, so what the user
    has parted stays apart.
    """
    features = [*known, *new]
    if not new or len(features) < 2:
        return []
    progress(DOING, 0)
    search = _Search(features)
    starts = search.starts
    owners: dict[int, int] = {}  # each sighting's piece
    photos: dict[int, set[int]] = defaultdict(set)  # that each piece is in
    for piece in pieces:
        owners |= dict.fromkeys(piece, piece[0])
        photos[piece[0]] = {bisect(starts, sighting) - 1 for sighting in piece}
    repeats, first = [], starts[len(known)]
    for photo in range(len(known), len(features)):
        sightings = range(starts[photo], starts[photo + 1])
        part = stretch(progress, *((start - first) / (starts[-1] - first) for start in starts[photo : photo + 2]))
        claims = search.claims(np.array(sightings), owners, False, False, partial(stretch(part, 0, 0.7), DOING))
        # Earlier photos may be mirrored or not, so one photo may repeat some pieces as they are and some in a mirror.
        rest, tick = np.setdiff1d(sightings, [one for _, one in claims]), partial(stretch(part, 0.7, 0.7), DOING)
        if _shows_mirror(search.claims(rest, owners, True, True, tick), len(sightings)):
            claims |= search.claims(rest, owners, True, False, partial(stretch(part, 0.7, 1), DOING))
        found = unrivalled(claims, photos)
        owners |= {sighting: sighting for sighting in sightings} | {sighting: piece for piece, sighting in found}
        for sighting in sightings:
            photos[owners[sighting]].add(photo)
        repeats += sorted(found)
    return repeats
