"""Find the pieces in a photo, and say what was left out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from jeeves_tui.progress import Progress, unwatched
from jeeves_tui.vision.outline import as_complex, reading_order
from jeeves_tui.vision.pieces.blobs import CLEAN, OUTSIDE, PLAINLY_A_PIECE, Blob, beside
from jeeves_tui.vision.pieces.blocks import Block, find_blocks
from jeeves_tui.vision.pieces.faults import what_to_change
from jeeves_tui.vision.pieces.look import best_look, with_second_looks
from jeeves_tui.vision.pieces.network import Maps
from jeeves_tui.vision.pieces.plain import with_plain_pieces
from jeeves_tui.vision.pieces.rectangles import find_rectangles
from jeeves_tui.vision.pieces.shape import read_shapes
from jeeves_tui.vision.pieces.slant import unslanted
from jeeves_tui.vision.pieces.unlike_table import completed, with_completed

WORST_MISFIT = 22.0  # above this a blob is no single piece
SIZES = (0.4, 2.2)  # of the usual piece's area, from four blanks to four tabs and a thick rim
CLUMPED = 1.6  # of the usual piece's area, above which a misshapen blob is a heap
# Length over breadth, and area in usual pieces, above which a blob is two joined pieces, however clean. Real single
# pieces reach 1.65 in both.
PAIR = 1.5, 1.75
HEMMED_IN = 0.4, 0.2  # shares of the way round a clean blob, and any other, that are built if it is joined itself
TINY = 30  # pixels a side in the photo, under which the print cannot be read

UNCLEAR = "If a piece is missing, lay it on a plain surface of another colour, in even light."
BUILT_PART = "Left out pieces that are already joined. `jeeves table` takes them in."


@dataclass(frozen=True)
class Finds:
    outlines: list[np.ndarray]  # in reading order, in the photo's pixels
    notes: list[str]
    joins: Sequence[tuple[int, int]] = ()  # the outlines that interlock, the lower index first
    left_out: Sequence[np.ndarray] = ()  # outlines of the cut pieces, heaps and unclear things in the notes


def _some(count: int, one: str, many: str) -> str:
    return f"1 {one}" if count == 1 else f"{count} {many}"


def _usual_areas(blobs: list[Blob], likely: list[Blob], maps: Maps) -> np.ndarray:
    """The area that a piece would have where each blob lies: at a slant, the near ones are larger."""
    corners = as_complex(np.array([blob.shape.corners for blob in likely]))
    middles = as_complex(np.array([blob.shape.outline.mean(0) for blob in (*blobs, *likely)]))
    here, right, below = unslanted(middles[:, None] + (0, 1, 1j), corners, (maps.face.shape[1], maps.face.shape[0])).T
    scales = np.abs(((right - here).conj() * (below - here)).imag)
    areas = np.array([blob.area for blob in likely])
    usual = np.median(areas * scales[len(blobs) :]) / (scales[: len(blobs)] + 1e-18)
    return np.clip(usual, 0.75 * areas.min(), 1.35 * areas.max())


def _sift(blobs: list[Blob], joined: list[Blob], maps: Maps) -> tuple[list[Blob], list[Blob], list[str]]:
    """The blobs that are whole pieces, those worth a note, and the notes. The `joined` pieces help to tell."""
    amid = (beside(maps.built, blobs, OUTSIDE) > 0.5).mean(1) if blobs else []
    # A stretch of the built part can look loose. It is neither a piece nor worth a note of its own.
    blobs = [blob for blob, built in zip(blobs, amid, strict=True) if built < HEMMED_IN[int(blob.shape.misfit > CLEAN)]]
    likely = joined + [blob for blob in blobs if blob.likeness > PLAINLY_A_PIECE[blob.tabs]]
    if not likely:  # then the rest is a picture or clutter
        return [], [], []
    areas = _usual_areas(blobs, likely, maps)
    pieces, cut, clumps, others = [], [], [], []
    for blob, area in zip(blobs, areas, strict=True):
        share, edge, misfit = blob.area / area, blob.cut_off(maps), blob.shape.misfit
        pair = blob.oblong > PAIR[0] and blob.shape.size**2 > PAIR[1] * area  # by its corners, which bold print spares
        if edge > 0.1 and (edge > 1.2 or share < 0.65 or misfit > WORST_MISFIT):
            cut += [blob] if share < SIZES[1] else []
        elif share < 8 and (pair or (share > CLUMPED and misfit > CLEAN and blob.belief > 0.8)):
            clumps.append(blob)
        elif (
            SIZES[0] < share < SIZES[1]
            and misfit < WORST_MISFIT * (1.6 if blob.belief > 0.9 and 0.7 < share < 1.4 else 1)
            and blob.belief > 0.5
            and blob.tabs > (edge > 0.1)
        ):
            pieces.append(blob)
        elif share > SIZES[0]:
            others.append(blob)
    notes = []
    if cut:
        notes.append(f"Left out {_some(len(cut), 'piece', 'pieces')} cut by the photo's edge. Step back a little.")
    if clumps:
        notes.append(f"Left out {_some(len(clumps), 'heap', 'heaps')} of pieces. Spread them so that none overlap.")
    if others:
        notes.append(f"Left out {_some(len(others), 'thing', 'things')} with no clear piece's outline. {UNCLEAR}")
    if (maps.built > 0.6).sum() > 6 * np.median([*areas] or [blob.area for blob in joined]):
        notes.append(BUILT_PART)
    return pieces, cut + clumps + others, notes


def _elsewhere(doubts: list[Blob], found: list[Blob], maps: Maps) -> list[Blob]:
    """The blobs that these pieces do not explain. The pieces are struck from the map of what is built, too."""
    middles = np.array([piece.shape.outline.mean(0) for piece in found])
    for piece, middle in zip(found, middles.astype(int).tolist(), strict=True):
        cv2.circle(maps.built, middle, round(1.5 * piece.shape.size), 0, -1)
    return [one for one in doubts if np.linalg.norm(middles - one.shape.outline.mean(0), axis=1).min() > one.shape.size]


def _outside(blocks: list[Block], blobs: list[Blob]) -> list[Blob]:
    return [blob for blob in blobs if not any(block.holds(blob) for block in blocks)]


def _interlocking(photo: np.ndarray, progress: Progress) -> Finds:
    look = best_look(photo, progress)
    if look is None:
        return Finds([], [])
    maps, blocks, joins = look.maps, list[Block](), list[tuple[int, int]]()
    joined: list[Blob] = []
    progress("Tracing the pieces", 0.7)
    fuller = None if look.quick else completed(look.image, maps, look.side)
    for block in find_blocks(photo, look.image, [maps, fuller] if fuller else [maps], look.blobs, look.side):
        progress("Tracing the pieces", 0.8)
        blocks.append(block)
        joins += [(len(joined) + one, len(joined) + other) for one, other in block.joins]
        joined += [Blob(shape, 1.0) for shape in read_shapes(block.pieces)]
    blobs = _outside(blocks, with_second_looks(photo, look, _outside(blocks, look.blobs), progress))
    for block in blocks:
        cv2.fillPoly(maps.built, [block.outline.astype(np.int32)], 0)
    pieces, left_out, notes = _sift(blobs, joined, maps)
    rest = [blob for blob in blobs if not any(blob is piece for piece in pieces)]
    pieces, more = with_completed(fuller, pieces, look.side)
    pieces, plain = with_plain_pieces(look.image, pieces + _outside(blocks, more), look.side)
    if more := _outside(blocks, more + plain):
        again = pieces + _outside(blocks, plain) + _elsewhere(rest, more, maps)
        pieces, left_out, notes = _sift(again, joined, maps)
    pieces, stretch = joined + pieces, np.divide(photo.shape[1::-1], maps.face.shape[::-1])
    if pieces and look.side * stretch.mean() < TINY:
        notes.append("The pieces are very small in this photo. Move closer, with fewer pieces in each photo.")
    outlines, others = ([(blob.shape.outline + 0.5) * stretch - 0.5 for blob in some] for some in (pieces, left_out))
    return Finds(outlines, notes, joins, others)


def find_pieces(photo: np.ndarray, progress: Progress = unwatched) -> Finds:
    """The outlines of the whole pieces in an RGB photo, loose or in small blocks."""
    finds = _interlocking(photo, progress)
    # The network finds a blank in the print of the odd rectangle, but never many tabs.
    some = read_shapes(finds.outlines[:8])
    if sum(np.count_nonzero(shape.kinds) > 1 for shape in some) <= len(some) / 2:
        rectangles = find_rectangles(photo)
        finds = Finds(rectangles, []) if len(rectangles) > len(finds.outlines) else finds
    if (not finds.outlines or any(UNCLEAR in note for note in finds.notes)) and (advice := what_to_change(photo)):
        finds = replace(finds, notes=[*finds.notes, advice])
    order = reading_order(finds.outlines)
    ranks = np.argsort(order).tolist()
    joins = sorted((min(ranks[one], ranks[other]), max(ranks[one], ranks[other])) for one, other in finds.joins)
    return replace(finds, outlines=[finds.outlines[index] for index in order], joins=joins)
