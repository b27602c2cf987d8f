"""Part the blocks of joined pieces in a photo into their pieces."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice, pairwise

import cv2
import numpy as np

from jeeves_tui.parallel import Tick, in_batches, unticked
from jeeves_tui.vision.outline import as_complex, as_points, evenly
from jeeves_tui.vision.pieces.blobs import CLEAN, CLUMP, Blob
from jeeves_tui.vision.pieces.cuts import SIDE, Cuts, trace_cuts
from jeeves_tui.vision.pieces.lattice import ROUND_A_CELL, UNITS, Lattice, Node, between, read_lattice
from jeeves_tui.vision.pieces.network import READABLE, Maps
from jeeves_tui.vision.pieces.patches import Patch
from jeeves_tui.vision.pieces.silhouettes import large_patches, silhouettes, table_within
from jeeves_tui.vision.pixels import scaled

MOST_PIECES = 50  # in a block that is read by its outline alone
AREAS = 1.2, 1.5 * MOST_PIECES  # of a block's patch, in usual pieces: at a slant, the near ones are larger
LONGEST = 1.5 * (2 * MOST_PIECES + 2)  # sides round such a block in one row, tabs and all: a longer patch is a frame
OTHER_SIZES = 0.78, 1.28  # of the usual side, which are tried for the same reason
WELL_READ = 1.3, 3.0  # the mean misfit of the outer sides and the worst, under which no other reading is tried
READ = 2.2, 7.0  # the same, above which the patch is no block
FINER = 0.8, 0.66  # of a reading's side: five pieces pass for four, and three for two
STRETCH = 1.5  # misfit for each unit of the log of a cell's oblong, which is how a miscounted row hides
BELIEVED = 1.9, 2.3  # misfit with that, up to which a block is parted: where its cuts do not show, and where they do
CLEAR_LEAD = 0.25  # of the same over a reading with another count, without which only cuts that show can decide
COUNTS = 2, 3, 4.5, 7, 11, 17, 26, 40  # pieces that a block of unknown scale is tried as; each stands for those near it
SAMPLED = 3  # patches that are tried at an unknown scale, to bound the time
AROUND = 9  # pieces that tell the size of one among them
NOT_BUILT = 0.1  # the network's mean chance, under which it sees no block
MEETING = 0.2  # sides within which two pieces' corners are one
BETWEEN = np.array([0.2 - 0.15j, 0.8 - 0.15j, 0.8 + 0.15j, 0.2 + 0.15j])  # where a tab lies, from middle to middle
GAP = 0.12  # share of the way between two pieces that shows table, from which a blank there is empty
MISSING = 0.6  # share of a surrounded cell that has the table's colour, from which it is a hole


@dataclass(frozen=True)
class Block:
    """In the pixels of the maps."""

    outline: np.ndarray
    pieces: list[np.ndarray]
    joins: list[tuple[int, int]]  # indices into the pieces

    def moved(self, zoom: float, origin: np.ndarray | float) -> "Block":
        return Block(self.outline * zoom + origin, [piece * zoom + origin for piece in self.pieces], self.joins)

    def holds(self, blob: Blob) -> bool:
        middle = blob.middle.tolist()
        return cv2.pointPolygonTest(self.outline.astype(np.float32), middle, True) > -MEETING * blob.shape.size / 2


def _within(lattice: Lattice, misfits: tuple[float, float]) -> bool:
    return lattice.misfit < misfits[0] and lattice.misfits.max() < misfits[1]


def _best_reading(trials: Iterable[tuple[np.ndarray, float]]) -> tuple[np.ndarray, Lattice] | None:
    """Of some silhouettes, each with a side to try."""
    readings = []
    for silhouette, side in trials:
        lattice = read_lattice(silhouette, side)
        if lattice and _within(lattice, READ):
            readings.append((silhouette, lattice))
            if _within(lattice, WELL_READ):
                break
    best = min(readings, key=lambda reading: reading[1].misfit, default=None)
    return best if best and 1 < len(best[1].cells) <= MOST_PIECES else None


def _strain(lattice: Lattice) -> float:
    return lattice.misfit + STRETCH * lattice.oblong


def _recounted(silhouette: np.ndarray, lattice: Lattice) -> tuple[Lattice, float]:
    """The best of this reading and those with more and smaller pieces, and its lead over any with another count."""
    finer = (read_lattice(silhouette, lattice.size * size) for size in FINER)
    rivals = [one for one in finer if one and len(one.cells) > len(lattice.cells) and _within(one, READ)]
    best = min([lattice, *rivals], key=_strain)
    others = [_strain(one) for one in (lattice, *rivals) if len(one.cells) != len(best.cells)]
    return best, min(others, default=np.inf) - _strain(best)


def _trials(image: np.ndarray, maps: Maps, patch: Patch, side: float) -> Iterator[tuple[np.ndarray, float]]:
    tried = []
    for silhouette in silhouettes(image, maps.face, patch, side):
        tried.append(silhouette)
        yield silhouette, side
    yield from ((silhouette, side * size) for silhouette in tried[:1] for size in OTHER_SIZES)


def block_side(image: np.ndarray, maps: Maps) -> float | None:
    """The side of the pieces in the largest blocks, where no loose piece gives it."""
    (least, most), readings = READABLE, []
    for patch in islice(large_patches(maps.face, most / 2, 4 * least**2, MOST_PIECES * most**2), SAMPLED):
        sides = [side for count in COUNTS if least < (side := (patch.own.sum() / count) ** 0.5) < most]
        outlines = silhouettes(image, maps.face, patch, sides[len(sides) // 2]) if sides else ()
        if reading := _best_reading((silhouette, side) for silhouette in outlines for side in sides):
            readings.append(_recounted(*reading)[0])
            if _within(reading[1], WELL_READ):
                break
    return min(readings, key=lambda lattice: lattice.misfit).size if readings else None


def may_be_block(blob: Blob) -> bool:
    """Four pieces in a square can pass for one, of twice their side."""
    return _best_reading([(blob.outline, blob.shape.size / 2)]) is not None


def _only_loose(patch: Patch, blobs: list[Blob], middles: np.ndarray) -> bool:
    """Whether the patch is clean pieces, no two of which lie corner to corner."""
    x, y = (middles - patch.origin).T
    near = np.flatnonzero((x >= 0) & (y >= 0) & (x < patch.own.shape[1]) & (y < patch.own.shape[0]))
    own = [blobs[one] for one in near if patch.own[y[one], x[one]] and blobs[one].shape.misfit < CLEAN]
    for one, other in combinations([blob.shape for blob in own], 2):
        if (np.abs(as_complex(one.corners)[:, None] - as_complex(other.corners)) < MEETING * one.size).sum() > 1:
            return False
    return bool(own) and patch.own.sum() - sum(blob.area for blob in own) < own[0].area / 3


def _one_of_a_crowd(patch: Patch, maps: Maps, middles: np.ndarray, areas: np.ndarray) -> bool:
    """Whether it is no larger than one of the pieces around it, which at a slant are not the usual size."""
    if len(areas) < 2 * AROUND or maps.built[patch.window][patch.own].mean() > NOT_BUILT:
        return False
    apart = np.linalg.norm(middles - patch.origin - np.divide(patch.own.shape[::-1], 2), axis=1)
    return bool(patch.own.sum() < CLUMP * np.median(areas[np.argsort(apart)[:AROUND]]))


def _pieces(lattice: Lattice, cuts: Cuts) -> dict[Node, np.ndarray]:
    """Each cell's complex outline."""
    ring = lattice.ring
    sides = cuts.curves | {(end, start): curve[::-1] for (start, end), curve in cuts.curves.items()}
    for edge in lattice.sides:
        first, last = (np.abs(ring - cuts.corners[node]).argmin() for node in edge)
        sides[edge] = between(ring, int(first), int(last))
    return {
        cell: np.concatenate([sides[edge][:-1] for edge in pairwise(cell + step for step in ROUND_A_CELL)])
        for cell in lattice.cells
    }


def _close_up(
    photo: np.ndarray, image: np.ndarray, outline: np.ndarray, side: float
) -> tuple[np.ndarray, complex, float]:
    """The photo around an outline at SIDE pixels a side, where its first pixel lies in the image, and its zoom."""
    stretch, zoom = np.divide(photo.shape[1::-1], image.shape[1::-1]), SIDE / side
    low = np.maximum((outline.min(0) - side / 4) * stretch, 0).astype(int)
    high = np.minimum((outline.max(0) + side / 4) * stretch, photo.shape[1::-1]).astype(int)
    crop = scaled(photo[low[1] : high[1], low[0] : high[0]], zoom / stretch.mean())
    return crop, complex(*(low / stretch + 0.5 / zoom - 0.5)), zoom


def _table_between(one: np.ndarray, other: np.ndarray, patch: Patch, gaps: np.ndarray) -> float:
    """How much of the way from one piece's middle to the other's shows table, over the width of a tab."""
    start, end = as_complex(np.array([one.mean(0), other.mean(0)]))
    strip = start + (end - start) * BETWEEN
    return float(
        gaps[patch.mask(as_points(strip)) & (patch.mask(one) | patch.mask(other))].sum()
        / patch.mask(as_points(strip)).sum()
    )


def parted(
    photo: np.ndarray,
    image: np.ndarray,
    face: np.ndarray,
    patch: Patch,
    lattice: Lattice,
    most_gaps: float = 0,
    believed: Callable[[Cuts], bool] = lambda _: True,
) -> Block | None:
    """None where the pieces lie as if joined but do not interlock, or the reading is in doubt: joins become facts.

    `most_gaps` is the share of the joins that may seem to show table.
    """
    silhouette = as_points(lattice.ring)
    crop, origin, zoom = _close_up(photo, image, silhouette, lattice.size)
    close = lattice.moved(origin, zoom)
    cuts = trace_cuts(crop, close)
    if not believed(cuts):
        return None
    pieces = {cell: evenly(as_points(ring / zoom + origin)) for cell, ring in _pieces(close, cuts).items()}
    bare, gaps = table_within(image, face, patch, silhouette)
    for cell in [cell for cell in pieces if all(cell + unit in pieces for unit in UNITS)]:
        if bare[patch.mask(pieces[cell])].mean() > MISSING:
            del pieces[cell]
    joins = [(a, b) for (a, one), (b, other) in combinations(enumerate(pieces), 2) if abs(one - other) == 1]
    outlines = list(pieces.values())
    gapped = sum(_table_between(outlines[a], outlines[b], patch, gaps) > GAP for a, b in joins)
    if cuts.straight or gapped > most_gaps * len(joins):
        return None
    return Block(silhouette, outlines, joins)


def _by_outline(photo: np.ndarray, image: np.ndarray, maps: Maps, patch: Patch, side: float) -> Block | None:
    if not (reading := _best_reading(_trials(image, maps, patch, side))):
        return None
    lattice, lead = _recounted(*reading)
    if len(lattice.cells) > MOST_PIECES:
        return None

    def believed(cuts: Cuts) -> bool:
        return _strain(lattice) <= BELIEVED[cuts.seen] and (lead >= CLEAR_LEAD or cuts.seen)

    return parted(photo, image, maps.face, patch, lattice, believed=believed)


def find_blocks(
    photo: np.ndarray,
    image: np.ndarray,
    opinions: list[Maps],
    blobs: list[Blob],
    side: float,
    known: Sequence[Block] = (),
    tick: Tick = unticked,
) -> list[Block]:
    """`image` is the photo at the size of its maps, where `side` is the usual piece's and the `blobs` were found.

    Each of the `opinions` is asked about what the earlier ones and the `known` blocks leave unread.
    """
    crowd = np.array([blob.middle for blob in blobs]), np.array([blob.area for blob in blobs])
    # Two joined pieces can read as one clean, long one, and four as a square one.
    blobs = [blob for blob in blobs if blob.area < CLUMP * side**2]
    middles = np.array([blob.shape.corners.mean(0) for blob in blobs], int).reshape(-1, 2)
    taken = cv2.fillPoly(np.zeros(image.shape[:2], np.uint8), [one.outline.astype(np.int32) for one in known], 1) > 0

    def is_wanted(patch: Patch, maps: Maps) -> bool:
        if taken[patch.window][patch.own].any() or _only_loose(patch, blobs, middles):
            return False
        return not _one_of_a_crowd(patch, maps, *crowd) and cv2.arcLength(patch.outline(), True) < LONGEST * side

    def read(maps: Maps, wanted: list[Patch], rows: np.ndarray) -> Block | None:
        return _by_outline(photo, image, maps, wanted[rows[0]], side)

    blocks = []
    for maps in opinions:
        large = large_patches(maps.face, side, AREAS[0] * side**2, AREAS[1] * side**2)
        wanted = [patch for patch in large if is_wanted(patch, maps)]
        readings = in_batches(partial(read, maps, wanted), np.arange(len(wanted)), 1, tick)
        for patch, block in zip(wanted, readings, strict=True):
            if block and not taken[patch.window][patch.own].any():
                taken[patch.window] |= patch.mask(block.outline)
                blocks.append(block)
    return blocks
