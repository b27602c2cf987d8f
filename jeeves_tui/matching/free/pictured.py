"""What the lid says about a free cut's pieces. Slow to find, and the same after every move."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from jeeves_tui import science
from jeeves_tui.matching.alignment import Prints
from jeeves_tui.matching.free.cutouts import Cutouts
from jeeves_tui.matching.free.evidence import CROWD, POSES_A_PLACE, FreeEvidence, first_plays
from jeeves_tui.matching.free.picture import Art, Picture, read_at
from jeeves_tui.matching.free.poses import Poses, aligned, matched
from jeeves_tui.matching.free.scale import measured, to_scale, unslanted
from jeeves_tui.matching.free.sweep import Sweep
from jeeves_tui.matching.free.tones import Tones
from jeeves_tui.matching.rows import concatenated
from jeeves_tui.parallel import Tick, in_batches
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.vision.outline import as_points

SCALES = tuple(1.11**step for step in range(-3, 4))  # tried for fewer: a piece may be half or twice the mean area
GIVE, GIVE_UNSCALED = 0.035, 0.07  # shares by which a print may swell or squeeze
FIRST, FIRST_SHARE = 30, 0.25  # a photo's most detailed pieces, which show its slant: so many, or such a share
ALL_LOOKS, LOOKS_EACH = 20_000, (32, 1000)  # places that are aligned: about a second's work, and the range for a piece
HIDDEN = -6.0  # log odds that the lid does not show a piece's print, as under a badge or glare
TRIMMED, BEYOND = 0.02, -10.0  # of its longer side that a lid may trim; log odds of a piece that lies all beyond that
MOVED = 0.1  # widths from a pose, within which print that agrees speaks for it
DETAILED = 1.0  # as from Faces.details: from here a print fixes a place both ways
STRAYS = 0.004  # share of the pieces that have no place in the room that is left
PLAIN_PRINT = 3.0  # log odds that no print at all can score
FEW_MATCH, FEWEST_DETAILED = 0.1, 12  # share of such pieces that find their place on their own lid, and of how many
BY_LUCK, APART = 8.0, 0.5  # log odds that a false place may reach, and its widths from the true one
AT_ONCE = 300  # poses


@dataclass(frozen=True)
class Matches:
    """The fields are as in PictureEvidence."""

    cutouts: Cutouts
    scaled: np.ndarray
    poses: Poses


@dataclass(frozen=True)
class PictureEvidence(FreeEvidence):
    """The cutouts are at the lid's scale, and as seen from above."""

    picture: Picture
    poses: Poses  # the best by print
    tones: Tones

    @cached_property
    def prints(self) -> Prints:
        return _prints(self.cutouts, self.scaled)

    @cached_property
    def by_spot(self) -> np.ndarray:
        """(pieces, the picture's spots) likelihood ratios by colour."""
        return self.tones.near(self.picture.spots)

    @cached_property
    def _spots(self) -> Any:
        return science.spatial.KDTree(as_points(self.picture.spots))

    @cached_property
    def details(self) -> np.ndarray:
        return self.cutouts.faces.details()

    @cached_property
    def _tempers(self) -> np.ndarray:
        """By how much each piece's fits count. A star or a stripe fits well in many places, and best in one by luck."""
        seconds, rivals = np.zeros(len(self.photos)), self.poses[self.poses.ranks() > 0]
        firsts = self.poses.places[np.searchsorted(self.poses.pieces, rivals.pieces)]
        np.maximum.at(seconds, rivals.pieces, rivals.fits * (np.abs(rivals.places - firsts) > APART))
        return BY_LUCK / np.maximum(seconds, BY_LUCK)

    @property
    def is_of_another_puzzle(self) -> bool:
        """Whether the pieces have print, and too few find it on the lid."""
        known = np.isin(np.flatnonzero(self.details > DETAILED), self.poses.anchors().pieces)
        return len(known) >= FEWEST_DETAILED and bool(known.mean() < FEW_MATCH)

    def open_spots(self, gaps: np.ndarray) -> np.ndarray:
        """Which of the picture's spots no laid piece covers."""
        return read_at(gaps, self.picture.spots[:, None])[:, 0] > 0

    def frame(self, places: np.ndarray) -> tuple[complex, tuple[int, int]]:
        return 0, self.picture.lid.art.shape[:2]

    def holds(self, windows: np.ndarray) -> np.ndarray:
        return read_at(self.picture.depths, windows).mean(1) > 0

    def elsewhere(self, gaps: np.ndarray, laid: int) -> np.ndarray:
        # What a piece's print scores wherever its colour is: a plain one suits all of the sky.
        anywhere = np.zeros(len(self.photos))
        anywhere[self.poses.pieces] = self.poses.fits.clip(0)  # each piece's last is its worst
        anywhere = np.minimum(anywhere, (anywhere * self._tempers + PLAIN_PRINT) / 2)
        odds = self.by_spot @ self.open_spots(gaps).astype(np.float32) * self.count / len(self.picture.spots)
        return np.log(POSES_A_PLACE * (odds * np.exp(anywhere) + STRAYS * self.count + 1))

    def by_print(self, pieces: np.ndarray) -> Poses:
        return self.poses[np.isin(self.poses.pieces, pieces)]

    def firmness(self, poses: Poses) -> np.ndarray:
        """A gradient agrees all along its contours."""
        return np.minimum(self.details[poses.pieces] / DETAILED, 1) ** 2

    def by_colour(self, pieces: np.ndarray, places: np.ndarray) -> np.ndarray:
        return np.log(self.by_spot[pieces[:, None], self._spots.query(as_points(places))[1]] + 1e-9)

    def with_print(self, poses: Poses) -> tuple[Poses, np.ndarray]:
        def align(rows: np.ndarray) -> Poses:
            own = poses[rows]
            return aligned(prints, self.picture.lid, own.pieces, own.places[:, None], own.spins[:, None])

        prints = self.prints
        seen = concatenated([poses[:0], *in_batches(align, np.arange(len(poses)), AT_ONCE)])
        return replace(poses, fits=seen.fits - np.square(np.abs(seen.places - poses.places) / MOVED) / 2), seen.places

    def by_picture(self, poses: Poses) -> np.ndarray:
        """By print, by colour, and by keeping within the border."""
        size = self.picture.size
        depths = read_at(self.picture.depths, poses.laid(self.cutouts.samples))
        beyond = np.clip(-depths / (TRIMMED * max(size.real, size.imag) + 2 * MOVED), 0, 1) ** 2
        fits = poses.fits * self._tempers[poses.pieces]
        return np.logaddexp(fits + self.tones.of(poses, self.cutouts), HIDDEN) + BEYOND * beyond.mean(1)


def _prints(cutouts: Cutouts, scaled: np.ndarray) -> Prints:
    return Prints.of(cutouts.faces.patches, np.where(scaled, GIVE, GIVE_UNSCALED))


def _matched(
    cutouts: Cutouts, scaled: np.ndarray, some: np.ndarray, picture: Picture, sweep: Sweep, give: np.ndarray, tick: Tick
) -> Poses:
    looks, parts = int(np.clip(ALL_LOOKS // max(len(some), 1), *LOOKS_EACH)), [Poses.none()]
    for scales, pieces in ((1.0,), some[scaled[some]]), (SCALES, some[~scaled[some]]):
        if len(pieces):
            own = cutouts[pieces]
            poses = matched(_prints(own, give[pieces]), own.faces.patches, picture.lid, sweep, scales, looks, tick)
            parts.append(replace(poses, pieces=pieces[poses.pieces]))
    both = concatenated(parts)
    return both[np.argsort(both.pieces, kind="stable")]


def match_photos(picture: Picture, cutouts: Cutouts, photos: np.ndarray, progress: Progress) -> Matches:
    sweep, counts, doing = Sweep(picture.lid), np.bincount(photos), "Matching the pieces"
    order = np.lexsort((-cutouts.faces.details(), photos))
    ranks = np.arange(len(photos)) - np.searchsorted(photos[order], photos[order])
    first = np.sort(
        order[(ranks < np.maximum(FIRST, FIRST_SHARE * counts)[photos[order]]) & (counts[photos[order]] > 1)]
    )
    scaled, loose = counts[photos] >= CROWD, np.zeros(len(photos), bool)
    poses = _matched(cutouts, scaled, first, picture, sweep, loose, partial(stretch(progress, 0, 0.3), doing))
    anchors = measured(cutouts, picture.lid, poses.anchors())
    cutouts, swells = unslanted(cutouts, photos, anchors)
    scaled |= np.bincount(photos[anchors.pieces], minlength=len(counts))[photos] > 1
    # An anchor has been found, and is only aligned again.
    kept, rest = poses[np.isin(poses.pieces, anchors.pieces)], np.setdiff1d(np.arange(len(photos)), anchors.pieces)
    poses = _matched(cutouts, scaled, rest, picture, sweep, scaled, partial(stretch(progress, 0.3, 1), doing))
    if len(kept):
        own, sizes = anchors.pieces, np.where(scaled[kept.pieces], np.abs(kept.spins), swells[kept.pieces])
        starts = np.searchsorted(own, kept.pieces), kept.places[:, None], (kept.spins / sizes)[:, None]
        poses += replace(aligned(_prints(cutouts[own], scaled[own]), picture.lid, *starts), pieces=kept.pieces)
        poses = poses[poses.distinct(poses.fits)]
    # All the anchors tell the slant more finely, and contacts need that.
    cutouts, swells = unslanted(cutouts, photos, measured(cutouts, picture.lid, poses.anchors()))
    sizes = np.where(scaled[poses.pieces], np.abs(poses.spins), swells[poses.pieces])
    return Matches(cutouts, scaled, replace(poses, spins=poses.spins / sizes))


def compare(art: Art, cutouts: Cutouts, photos: np.ndarray, progress: Progress) -> PictureEvidence:
    picture = to_scale(art, cutouts, partial(stretch(progress, 0, 0.15), "Finding the scale"))
    matches = match_photos(picture, cutouts, photos, stretch(progress, 0.15, 1))
    cutouts, scaled, poses = matches.cutouts, matches.scaled, matches.poses
    tones = Tones.learn(picture, cutouts, photos, poses.anchors())
    return PictureEvidence(photos, cutouts, scaled, np.array(picture.area), first_plays(scaled), picture, poses, tones)
