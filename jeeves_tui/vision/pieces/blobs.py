"""From the network's maps to outlines, parting pieces that touch."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import cv2
import numpy as np

from jeeves_tui.vision.outline import POINTS, as_complex, as_points, filled, outward, sample, signed_area, smoothed
from jeeves_tui.vision.pieces.network import Maps
from jeeves_tui.vision.pieces.patches import patches
from jeeves_tui.vision.pieces.regularity import ENOUGH, free_odds
from jeeves_tui.vision.pieces.shape import Shape, read_shapes

FINER = 3  # outlines are traced on maps enlarged this many times, for a precision finer than a pixel
CLEAN = 9.0  # misfit under which a blob is a whole piece and needs no second look
CRUMB = 0.25  # of a piece's area: a smaller core is a tab that lost its neck, or dirt
FAR = 0.12  # of a piece's area: the least for one that lies alone, at the far side of a slanted photo
CLUMP = 1.45  # of a piece's area: a larger blob may be two
PLAINLY_A_PIECE = (1, 0.42, 0.22, 0.14, 0.1)  # likeness, by the number of tabs and blanks; more need less besides
OUTSIDE = 0.12  # sides from an outline, at which what lies round it is read
ALONE = 0.7  # share of the way round a loose piece at which table is seen; joined pieces have none between them
SAME_PLACE = 0.7  # sides between two middles, within which they cannot be of two pieces
TORN = 2  # patches in a glance, the largest, that may be one piece with several cores
EDGE = 0.42  # the face's chance at which an outline runs: a shade outside a half, where the cardboard ends
STRICTER = 0.75, 0.9, 0.97  # the core's chances at which a clump is tried again
WAIST, LEAST_PART, NOTCH_CUTS = 0.7, 0.55, 10  # to cut a clump: the most sides across, the least area left, the tries
BELIEVED = 0.9  # the network's belief from which a blob needs no four corners to be a piece
FREE_ODDS = 0.8  # log odds of a free cut, from which a photo's pieces may have any shape
FEWEST_FREE = 5  # pieces that can tell, by twice those odds
ONE_PIECE, TOUCHING = 1.6, 0.25  # of the usual area: a smaller patch is one piece, unless its parts share fewer sides
BY_FACE = 8  # the power of the face's chance that stands in for a belief
SMOOTHING = 1.5  # points along a contour, to take out the steps of its pixels

Tracing = tuple[np.ndarray, float]  # a Blob's outline and belief, before its shape is read


@dataclass(frozen=True, eq=False)
class Blob:
    """Something that may be a piece, in the pixels of the maps."""

    shape: Shape
    belief: float  # the network's mean chance that it is a loose piece

    @property
    def outline(self) -> np.ndarray:
        return self.shape.outline

    @property
    def middle(self) -> np.ndarray:
        return self.outline.mean(0)

    @cached_property
    def area(self) -> float:
        return signed_area(self.shape.outline)

    @property
    def oblong(self) -> float:
        """Its length over its breadth, from corner to corner."""
        pairs = np.abs(np.diff(as_complex(self.shape.corners), append=complex(*self.shape.corners[0]))).reshape(2, 2)
        return float(pairs.sum(0).max() / (pairs.sum(0).min() + 1e-9))

    @property
    def tabs(self) -> int:
        """How many tabs and blanks it has."""
        return int(np.count_nonzero(self.shape.kinds))

    @property
    def likeness(self) -> float:
        """From 0 to 1, how surely this is a piece."""
        return np.exp(-self.shape.misfit / CLEAN) * self.belief**2 * (self.tabs > 0)

    def cut_off(self, maps: Maps) -> float:
        """How much of the outline lies along the photo's edge, in sides."""
        outline = self.shape.outline
        along = ((outline < 0.5) | (outline > np.array(maps.face.shape[::-1]) - 1.5)).any(1)
        return float(along.mean() * cv2.arcLength(outline.astype(np.float32), True) / self.shape.size)


def are_free(blobs: list[Blob]) -> bool:
    """Whether they are a crowd of pieces from a free cut."""
    believed = [blob.shape for blob in blobs if blob.belief > BELIEVED]
    return len(believed) >= FEWEST_FREE and free_odds([believed]) > FREE_ODDS * (1 if len(believed) >= ENOUGH else 2)


def beside(image: np.ndarray, blobs: list[Blob], sides: float) -> np.ndarray:
    """(blobs, points, ...) of the image, this far outside each outline."""
    rings = as_complex(np.array([blob.outline for blob in blobs]))
    return sample(image, rings + outward(rings) * sides * np.array([[blob.shape.size] for blob in blobs]))


def loose_pieces(blobs: list[Blob], face: np.ndarray, any_shape: bool = False) -> list[Blob]:
    """Of blobs that were found by colour, those with a piece's shape and with table round them."""
    blobs = [one for one in blobs if any_shape or (one.shape.misfit < 2 * CLEAN and one.tabs >= 2)]
    alone = (beside(face, blobs, OUTSIDE) < 0.5).mean(1) > ALONE if blobs else []
    return [blob for blob, loose in zip(blobs, alone, strict=True) if loose]


def same_as(new: Blob, pieces: list[Blob], middles: np.ndarray) -> int | None:
    """Which of the pieces, with these middles, a blob shows again, whole or in part."""
    middle = new.shape.corners.mean(0)
    apart = np.linalg.norm(middles - middle, axis=1)
    nearest = int(apart.argmin())
    within = cv2.pointPolygonTest(pieces[nearest].outline.astype(np.float32), middle.tolist(), False) > 0
    return nearest if within or apart[nearest] < SAME_PLACE * new.shape.size else None


def _read(groups: list[list[Tracing]]) -> list[list[Blob]]:
    """Groups of tracings as blobs. Shapes are read far sooner together."""
    shapes = iter(read_shapes([outline for group in groups for outline, _ in group]))
    return [[Blob(next(shapes), belief) for _, belief in group] for group in groups]


def trace(face: np.ndarray, core: np.ndarray, own: np.ndarray, origin: np.ndarray) -> Tracing:
    """The pixels marked `own`, with their edge where the face's chance falls off."""
    x, y, width, height = cv2.boundingRect(own.view(np.uint8))
    window = np.s_[max(y - 2, 0) : y + height + 2, max(x - 2, 0) : x + width + 2]
    face, core, own = face[window], core[window], own[window]
    level = cv2.copyMakeBorder(face * (own | (face < 0.5)), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    fine = cv2.resize(level, None, fx=FINER, fy=FINER, interpolation=cv2.INTER_LINEAR) > EDGE
    contour = max(cv2.findContours(fine.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)
    smooth = as_points(smoothed(as_complex(contour[:, 0]), SMOOTHING))
    outline = smooth / FINER + (0.5 / FINER - 1.5 + origin + (window[1].start, window[0].start))
    return outline, float(np.sort(core[own])[np.count_nonzero(own) // 2])


def _grown(seeds: np.ndarray, within: np.ndarray) -> np.ndarray:
    """Numbered seeds, spread through `within` until they meet."""
    seeds = seeds.astype(np.uint16)
    while (fresh := within & (seeds == 0) & ((wider := cv2.dilate(seeds, None)) > 0)).any():
        seeds[fresh] = wider[fresh]
    return seeds


def _parted(
    face: np.ndarray, core: np.ndarray, own: np.ndarray, origin: np.ndarray, area: float, level: float
) -> list[Tracing]:
    """One tracing for each core that stands above `level`."""
    _, cores, stats, _ = cv2.connectedComponentsWithStats((own & (core > level)).view(np.uint8), connectivity=4)
    kept = np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > CRUMB * area) + 1
    if len(kept) < 2:
        return [trace(face, core, own, origin)] if stats[1:, cv2.CC_STAT_AREA].sum() > FAR * area else []
    owners = _grown(np.where(np.isin(cores, kept), cores, 0), own)
    return [trace(face, core, owners == number, origin) for number in kept]


def _notch_cuts(shape: Shape, area: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Ways to cut a clump across a narrow waist, narrowest first, that leave a piece's worth on each side."""
    ring = as_complex(shape.outline)
    gap = np.abs(ring[:, None] - ring)
    least_near = cv2.erode(np.pad(gap, 2, "wrap"), np.ones((5, 5), np.uint8))[2:-2, 2:-2]
    waists = (gap == least_near) & (gap < WAIST * area**0.5)
    starts, ends = np.nonzero(np.triu(waists, POINTS // 12))
    for start, end in sorted(zip(starts, ends, strict=True), key=lambda pair: gap[pair]):
        halves = shape.outline[start : end + 1], np.vstack([shape.outline[end:], shape.outline[: start + 1]])
        areas = [signed_area(half) for half in halves]
        if min(areas) > LEAST_PART * area and max(areas) < signed_area(shape.outline):
            yield halves


def _piece_likeness(blobs: list[Blob]) -> float:
    return sum(np.exp(-blob.shape.misfit / CLEAN) for blob in blobs)


def _unclumped(blob: Blob, face: np.ndarray, core: np.ndarray, origin: np.ndarray, area: float) -> list[Blob]:
    """The blob, or the pieces in it if a stricter look at the cores or a cut from notch to notch finds better."""
    if blob.area < CLUMP * area or blob.shape.misfit < CLEAN / 2:
        return [blob]
    own = (filled(blob.outline - origin, *face.shape[::-1]) > 0) & (face > 0.5)
    partings = [_parted(face, core, own, origin, area, level) for level in STRICTER]
    partings += [
        [(half, blob.belief) for half in halves] for halves in islice(_notch_cuts(blob.shape, area), NOTCH_CUTS)
    ]
    best = max([[blob], *_read(partings)], key=_piece_likeness)
    if len(best) < 2:
        return [blob]
    return [piece for part in best for piece in _unclumped(part, face, core, origin, area)]


def _patches(maps: Maps, least: float) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
    """Each connected patch of loose face, largest first: its face and core maps, own pixels and origin."""
    loose = (maps.face > 0.5) & (maps.built < 0.5 + maps.core)
    for patch in patches(loose, 2, least):
        yield maps.face[patch.window], maps.core[patch.window], patch.own, patch.origin


def free_blobs(maps: Maps, like: list[Blob]) -> list[Blob]:
    """The network learnt its cores from four-sided pieces. A sliver has none, and bold print can halve an odd one's."""
    tracings, area = [], float(np.median([blob.area for blob in like]))
    for patch in patches(maps.face > 0.5, 2, FAR * area):
        face, core, built = (one[patch.window] for one in (maps.face, maps.core, maps.built))
        parts = _parted(face, core, patch.own & (built < 0.5 + core), patch.origin, area, 0.5)
        if patch.own.sum() < ONE_PIECE * area:
            outline, belief = trace(face, core, patch.own, patch.origin)
            lengths = [cv2.arcLength(one.astype(np.float32), True) for one, _ in [(outline, belief), *parts]]
            if len(parts) < 2 or (sum(lengths[1:]) - lengths[0]) / 2 > TOUCHING * area**0.5:
                parts = [(outline, max(belief, float(np.median(face[patch.own])) ** BY_FACE))]
        tracings += parts
    return _read([tracings])[0]


def find_blobs(maps: Maps, side: float) -> list[Blob]:
    """Everything in the maps that is about the size of a piece whose side is `side` pixels, or larger."""
    loose, found = list(_patches(maps, FAR * side**2)), list[Blob]()
    parted = _read([_parted(*patch, side**2, 0.5) for patch in loose])
    if are_free(whole := [blob for blobs in parted for blob in blobs]):  # then a waist is no sign of two pieces
        return free_blobs(maps, whole)
    for (face, core, _, origin), blobs in zip(loose, parted, strict=True):
        found += [piece for blob in blobs for piece in _unclumped(blob, face, core, origin, side**2)]
    return found


def sample_blobs(maps: Maps, least: float, most: int) -> tuple[list[Blob], int]:
    """Up to `most` blobs over `least` pixels in area, spread over the sizes, and how many there are in all."""
    cores, traced = list(patches(maps.core > 0.5, 4, least))[::-1], []
    for core in cores[:: max(-(-len(cores) // most), 1)]:
        face = maps.face[core.window]
        if (own := (cv2.dilate(core.own.view(np.uint8), None, iterations=2) > 0) & (face > 0.5)).any():
            traced.append(trace(face, maps.core[core.window], own, core.origin))
    # Bold print can tear the core of a piece in a close-up, so where there are few, each is also tried whole.
    largest = islice(_patches(maps, least), TORN if len(cores) <= most else 0)
    torn = [trace(*patch) for patch in largest if len(_parted(*patch, least / CRUMB, 0.5)) > 1]
    return _read([traced + torn])[0], len(cores) + len(torn)
