"""Everything that the photos say about a free cut's pieces. Slow to find, and the same after every move."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from jeeves_tui.matching.alignment import Prints
from jeeves_tui.matching.free.contacts import piece_windows
from jeeves_tui.matching.free.cutouts import Cutouts
from jeeves_tui.matching.free.picture import Art, Picture, read_at
from jeeves_tui.matching.free.poses import Poses, aligned, matched
from jeeves_tui.matching.free.room import PLAY, Room
from jeeves_tui.matching.free.scale import measured, to_scale, unslanted
from jeeves_tui.matching.free.sweep import Sweep
from jeeves_tui.matching.free.tones import Tones
from jeeves_tui.matching.rows import concatenated
from jeeves_tui.parallel import Tick, in_batches
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.vision.outline import outward

CROWD = 8  # pieces in a photo, from which their mean size is near enough the puzzle's
SCALES = tuple(1.11**step for step in range(-3, 4))  # tried for fewer: a piece may be half or twice the mean area
GIVE, GIVE_UNSCALED = 0.035, 0.07  # shares by which a print may swell or squeeze
FIRST, FIRST_SHARE = 30, 0.25  # a photo's most detailed pieces, which show its slant: so many, or such a share
ALL_LOOKS, LOOKS_EACH = 20_000, (32, 1000)  # places that are aligned: about a second's work, and the range for a piece
HIDDEN = -6.0  # log odds that the lid does not show a piece's print, as under a badge or glare
TRIMMED, BEYOND = 0.02, -10.0  # of its longer side that a lid may trim; log odds of a piece that lies all beyond that
MOVED = 0.1  # widths from a pose, within which print that agrees speaks for it
TOUCH, FEW_TOUCH = 0.06, 200  # widths within which two outlines meet; points that do, which are half believed
AT_ONCE = 300  # poses


@dataclass(frozen=True)
class Matches:
    """The fields are as in FreeEvidence."""

    cutouts: Cutouts
    scaled: np.ndarray
    poses: Poses


@dataclass(frozen=True)
class FreeEvidence:
    """One row for each piece, by the sighting that it was matched in."""

    picture: Picture
    photos: np.ndarray
    cutouts: Cutouts  # at the lid's scale, and as seen from above
    scaled: np.ndarray  # whether that is so: a piece alone in a close-up has no known size
    poses: Poses  # the best by print
    tones: Tones

    @cached_property
    def plays(self) -> np.ndarray:
        return np.where(self.scaled, PLAY, 2 * PLAY)

    @cached_property
    def prints(self) -> Prints:
        return _prints(self.cutouts, self.scaled)

    @cached_property
    def windows(self) -> np.ndarray:
        return piece_windows(self.cutouts.rings)

    @cached_property
    def by_spot(self) -> np.ndarray:
        """(pieces, the picture's spots) likelihood ratios by colour."""
        return self.tones.near(self.picture.spots)

    def with_print(self, poses: Poses) -> Poses:
        """The same poses, each with its fit."""

        def fits(some: np.ndarray) -> np.ndarray:
            own = poses[some]
            seen = aligned(prints, self.picture.lid, own.pieces, own.places[:, None], own.spins[:, None])
            return seen.fits - np.square(np.abs(seen.places - own.places) / MOVED) / 2

        prints = self.prints
        return replace(poses, fits=np.concatenate([np.zeros(0), *in_batches(fits, np.arange(len(poses)), AT_ONCE)]))

    def by_picture(self, poses: Poses) -> np.ndarray:
        """Log odds against a pose taken at random: by print, by colour, and by keeping within the border."""
        size = self.picture.size
        depths = read_at(self.picture.depths, poses.laid(self.cutouts.samples))
        beyond = np.clip(-depths / (TRIMMED * max(size.real, size.imag) + 2 * MOVED), 0, 1) ** 2
        return np.logaddexp(poses.fits + self.tones.of(poses, self.cutouts), HIDDEN) + BEYOND * beyond.mean(1)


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
    cutouts, _ = unslanted(cutouts, photos, anchors)
    scaled |= np.bincount(photos[anchors.pieces], minlength=len(counts))[photos] > 1
    everything = np.arange(len(photos))
    poses = _matched(cutouts, scaled, everything, picture, sweep, scaled, partial(stretch(progress, 0.3, 1), doing))
    # All the anchors tell the slant more finely, and contacts need that.
    cutouts, swells = unslanted(cutouts, photos, measured(cutouts, picture.lid, poses.anchors()))
    sizes = np.where(scaled[poses.pieces], np.abs(poses.spins), swells[poses.pieces])
    return Matches(cutouts, scaled, replace(poses, spins=poses.spins / sizes))


def _meeting(cutouts: Cutouts, picture: Picture, anchors: Poses) -> Cutouts:
    """With outlines grown or shrunk until the anchors' meet. Shadows and the cardboard's side shift them all alike."""
    room = Room(picture.lid.art.shape)
    for piece, ring in enumerate(anchors.laid(cutouts.rings)):
        room.lay(piece, ring)
    gaps = np.concatenate([np.zeros(1), *(one for around in room.neighbours().values() for one in around.values())])
    gaps = gaps[np.abs(gaps) < TOUCH]
    growth = np.median(gaps) / 2 * len(gaps) / (len(gaps) + FEW_TOUCH)
    return replace(cutouts, rings=(cutouts.rings + growth * outward(cutouts.rings)).astype(np.complex64))


def compare(art: Art, cutouts: Cutouts, photos: np.ndarray, progress: Progress) -> FreeEvidence:
    picture = to_scale(art, cutouts, partial(stretch(progress, 0, 0.15), "Finding the scale"))
    matches = match_photos(picture, cutouts, photos, stretch(progress, 0.15, 1))
    anchors = matches.poses.anchors()
    cutouts = _meeting(matches.cutouts, picture, anchors)
    return FreeEvidence(
        picture, photos, cutouts, matches.scaled, matches.poses, Tones.learn(picture, cutouts, photos, anchors)
    )
