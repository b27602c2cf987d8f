"""Find the sections in a photo: large blocks, which were built aside from the frame.

The network sees too little way round to know so much print from a table, so it only says where to look by colour.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from jeeves_tui.progress import Progress
from jeeves_tui.vision.outline import filled, signed_area
from jeeves_tui.vision.pieces.blocks import Block, parted
from jeeves_tui.vision.pieces.flawed_lattice import COUNTS, PIECES, WHOLE_SIDE, read_flawed_lattice, side_along
from jeeves_tui.vision.pieces.network import BEST_SIDE, read_maps
from jeeves_tui.vision.pieces.patches import Patch, patches
from jeeves_tui.vision.pieces.silhouettes import MARGIN, colour_bins, colour_shares, silhouettes
from jeeves_tui.vision.pixels import resized, scaled

ALONG = 1400  # pixels of the photo, at which things are told by colour
TRIED = 6  # things in a photo, to bound the time
TABLE = 0.1, 0.35  # of a thing's breadth from it, between which the table's colours are read
SECTORS, ON_SEVERAL = 8, 3  # of the way round: a colour on fewer is some neighbour's, or a part that was missed
LIGHTS = (1, 0), (1.15, 0), (0.85, 0), (1, 12), (1, 24)  # gain and glare, as the light changes under the thing
RARE = 6e-4  # share of a sector in one bin of colour, under which it is not the table's
ROUNDS = 3  # of reading the table round what was found
DEEP = 0.08  # of its breadth within what the network saw, beyond which there is no table
HOLLOW = 0.35  # share of what the network saw that is unlike the table, under which it saw the inside of a frame
THICK = 0.17  # of the root of its area, from its deepest point to the table: a strip of 2 by 17 pieces has as much
RIM = 0.15  # sides within the rough outline that may still be table or shadow
SEEMING_GAPS = 0.15  # share of the joins at which print in the table's colour may look like a gap
NEARER, QUICK_COUNTS = 480, (25, 60, 150)  # pixels across what may be a section, and pieces that it is tried as
LEAST_SIDE = 24  # pixels in the photo, under which no cut shows


@dataclass(frozen=True)
class Section:
    """In the photo's pixels."""

    side: float
    block: Block | None  # unless it could not be parted


def _unlike_table(bins: Sequence[np.ndarray], own: np.ndarray, bare: np.ndarray) -> np.ndarray:
    """The thing that `own` is some of. `bins` are the image's colours in each of the LIGHTS."""
    for _ in range(ROUNDS):
        hull = cv2.fillPoly(np.ones(own.shape, np.uint8), [cv2.convexHull(cv2.findNonZero(own.view(np.uint8)))], 0)
        away = cv2.distanceTransform(hull, cv2.DIST_L2, 3) / np.count_nonzero(hull == 0) ** 0.5
        rows, cols = (one[::3] for one in np.nonzero((away > TABLE[0]) & (away < TABLE[1]) & bare))
        if len(rows) < SECTORS:
            break
        around = np.array_split(np.argsort(np.arctan2(rows - rows.mean(), cols - cols.mean())), SECTORS)
        sectors = [np.concatenate([shade[rows[some], cols[some]] for shade in bins]) for some in around]
        shares = np.sort([colour_shares(sector) for sector in sectors], 0)[-ON_SEVERAL]
        unlike = cv2.GaussianBlur((RARE / (RARE + shares))[bins[0]], (0, 0), 1) > 0.5
        if not (unlike & own).any():
            break
        parts = cv2.connectedComponents((unlike & (away < TABLE[1])).view(np.uint8))[1]
        own = np.isin(parts, np.unique(parts[unlike & own]))
    return own


def _is_solid(thing: Patch) -> bool:
    """And not a frame, or some of one."""
    depth = cv2.distanceTransform(thing.own.view(np.uint8), cv2.DIST_L2, 3).max()
    return bool(depth > THICK * thing.own.sum() ** 0.5)


def _things(photo: np.ndarray, faces: Sequence[np.ndarray], least: float) -> Iterator[np.ndarray]:
    """The rough outlines of solid things over `least` in area, in the photo's pixels."""
    image = scaled(photo, ALONG / max(photo.shape[:2]))
    size, stretch = image.shape[1::-1], photo.shape[1] / image.shape[1]
    bins = [colour_bins(cv2.convertScaleAbs(image, None, *light)) for light in LIGHTS]
    faces, seen = [resized(face, *size) > 0.5 for face in faces], np.zeros(size[::-1], bool)
    faces = [np.any(faces, 0), faces[0]]  # a coarse map has all of a section, but may take a frame for one
    seeds = (patch for face in faces for patch in patches(face, max(size), least / stretch**2 / 2))
    for seed in islice((one for one in seeds if one.whole and seen[one.own].mean() < 0.5), TRIED):
        own = _unlike_table(bins, seed.own, ~faces[-1])
        seen |= own
        if own[seed.own].mean() > HOLLOW:
            # Print in the table's colour may run right across it.
            depth = cv2.distanceTransform(seed.own.view(np.uint8), cv2.DIST_L2, 3)
            own = own | (depth > DEEP * seed.own.sum() ** 0.5)
            seen |= own
            # At the table's edge the floor is unlike the table too, and then the network knows better.
            things = (thing for mask in (own, seed.own) for thing in islice(patches(mask, 1, least / stretch**2), 1))
            if thing := next((one for one in things if one.whole and _is_solid(one)), None):
                yield (thing.outline()[::-1] + 0.5) * stretch - 0.5


def _around(
    photo: np.ndarray, outline: np.ndarray, margin: float, zoom: float
) -> tuple[np.ndarray, np.ndarray, Patch, np.ndarray]:
    """A crop, the same zoomed, the outline's patch in that, and where its first pixel lies in the photo."""
    low, high = np.maximum(outline.min(0) - margin, 0).astype(int), (outline.max(0) + margin).astype(int)
    crop = photo[low[1] : high[1], low[0] : high[0]]
    image, origin = scaled(crop, zoom), low + 0.5 / zoom - 0.5
    own = filled((outline - origin) * zoom, *image.shape[1::-1]) > 0
    return crop, image, Patch(np.s_[0 : len(own), 0 : own.shape[1]], own, True), origin


def may_be_section(photo: np.ndarray, outline: np.ndarray) -> bool:
    """From afar one can pass for a piece. From nearer, its outline is many small sides."""
    zoom = NEARER / abs(signed_area(outline)) ** 0.5
    _, image, patch, _ = _around(photo, outline, NEARER / zoom / 4, zoom)
    face = cv2.blur(patch.own.astype(np.float32), (NEARER // 8, NEARER // 8))
    return any(side_along(one, QUICK_COUNTS) for one in islice(silhouettes(image, face, patch, NEARER), 1))


def _parted(photo: np.ndarray, rough: np.ndarray, side: float) -> Block | None:
    """By the silhouette that leaves most sides whole."""
    crop, image, patch, origin = _around(photo, rough, MARGIN * side, zoom := BEST_SIDE / side)
    face = read_maps(image).face
    face[cv2.distanceTransform(patch.own.view(np.uint8), cv2.DIST_L2, 3) > RIM * BEST_SIDE] = 1
    lattices = [
        one
        for outline in silhouettes(image, face, patch, BEST_SIDE)
        if (one := read_flawed_lattice(outline, BEST_SIDE))
    ]
    best = max(lattices, key=lambda one: len(one.sides) * (WHOLE_SIDE - one.misfit), default=None)
    block = best and parted(crop, image, face, patch, best, SEEMING_GAPS)
    return block.moved(1 / zoom, origin) if block else None


def find_sections(
    photo: np.ndarray, faces: Sequence[np.ndarray], side: float | None, progress: Progress
) -> Iterator[Section]:
    """`faces` are the network's maps of the whole photo, the finest first. `side` is the pieces', if it is known."""
    for rough in _things(photo, faces, PIECES[0] * (side or LEAST_SIDE) ** 2):
        progress("Looking for pieces", 0.5)
        own = side_along(rough, [signed_area(rough) / side**2] if side else COUNTS)
        if own and own > LEAST_SIDE and signed_area(rough) > PIECES[0] * own**2:
            yield Section(own, _parted(photo, rough, own))
