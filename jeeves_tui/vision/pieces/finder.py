"""Find the pieces in a photo, and say what was left out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from jeeves_tui.progress import Progress, unwatched
from jeeves_tui.vision.outline import reading_order
from jeeves_tui.vision.pieces.blobs import CLEAN, Blob, same_as
from jeeves_tui.vision.pieces.blocks import Block
from jeeves_tui.vision.pieces.faults import what_to_change
from jeeves_tui.vision.pieces.look import AROUND, Look, best_look, with_second_looks
from jeeves_tui.vision.pieces.plain import with_plain_pieces
from jeeves_tui.vision.pieces.rectangles import find_rectangles
from jeeves_tui.vision.pieces.relief import in_relief
from jeeves_tui.vision.pieces.shape import read_shapes
from jeeves_tui.vision.pieces.sifting import UNCLEAR, Sifted, sift
from jeeves_tui.vision.pieces.unlike_table import with_completed

TINY = 30  # pixels a side in the photo, under which the print cannot be read
FEW, CLEAN_ENOUGH = 2, 0.4  # outlines, and their cleanness, under which the photo is tried in relief too
CLEANER = 1.3  # times as clean that it must then be, as relief swells an outline by its shadow
SAMPLED = 8  # outlines that say whether a photo's pieces have tabs


@dataclass(frozen=True)
class Finds:
    outlines: list[np.ndarray]  # in reading order, in the photo's pixels
    notes: list[str]
    joins: Sequence[tuple[int, int]] = ()  # the outlines that interlock, the lower index first
    left_out: Sequence[np.ndarray] = ()  # outlines of the cut pieces, heaps and unclear things in the notes


def find_pieces(photo: np.ndarray, progress: Progress = unwatched) -> Finds:
    """The outlines of the whole pieces in an RGB photo, loose or in small blocks."""
    finds = _interlocking(photo, progress)
    if len(finds.outlines) <= FEW and _cleanness(finds) < CLEAN_ENOUGH and (relief := in_relief(photo)) is not None:
        again = _interlocking(relief, progress, photo.shape[1::-1])
        finds = again if _cleanness(again) > CLEANER * _cleanness(finds) else finds
    # The network finds a blank in the print of the odd rectangle, but never many tabs.
    some = read_shapes(finds.outlines[:SAMPLED])
    if sum(np.count_nonzero(shape.kinds) > 1 for shape in some) <= len(some) / 2:
        rectangles = find_rectangles(photo)
        finds = Finds(rectangles, []) if len(rectangles) > len(finds.outlines) else finds
    if (not finds.outlines or any(UNCLEAR in note for note in finds.notes)) and (advice := what_to_change(photo)):
        finds = replace(finds, notes=[*finds.notes, advice])
    order = reading_order(finds.outlines)
    ranks = np.argsort(order).tolist()
    joins = sorted((min(ranks[one], ranks[other]), max(ranks[one], ranks[other])) for one, other in finds.joins)
    return replace(finds, outlines=[finds.outlines[index] for index in order], joins=joins)


def _cleanness(finds: Finds) -> float:
    """From 0 to 1, how like pieces the outlines are."""
    return float(np.exp(-np.mean([shape.misfit for shape in read_shapes(finds.outlines)] or np.inf) / CLEAN))


def _interlocking(photo: np.ndarray, progress: Progress, size: Sequence[int] = ()) -> Finds:
    """First the blocks, and then the loose pieces around them. Outlines are for a photo of `size`, if that is given."""
    if (look := best_look(photo, progress)) is None:
        return Finds([], [])
    blocks, joined, joins = look.blocks, list[Blob](), list[tuple[int, int]]()
    for block in blocks:
        joins += [(len(joined) + one, len(joined) + other) for one, other in block.joins]
        joined += [Blob(shape, 1.0) for shape in read_shapes(block.pieces)]

    blobs = _outside(blocks, with_second_looks(photo, look, _outside(blocks, look.blobs), progress))
    cv2.fillPoly(look.maps.built, [block.outline.astype(np.int32) for block in blocks], 0)
    loose = _sifted_by_colour_too(blobs, joined, look)

    stretch = np.divide(size or photo.shape[1::-1], look.image.shape[1::-1])
    outlines, left_out = (
        [(blob.outline + 0.5) * stretch - 0.5 for blob in some]
        for some in (joined + loose.pieces, loose.cut + loose.heaps + loose.unclear)
    )
    tiny = ["The pieces are very small in this photo. Move closer, with fewer pieces in each photo."]
    return Finds(outlines, loose.notes + tiny * bool(outlines and look.side * stretch.mean() < TINY), joins, left_out)


def _sifted_by_colour_too(blobs: list[Blob], joined: list[Blob], look: Look) -> Sifted:
    """The network's pieces show this photo's colours, which then mend their outlines and find those that it missed."""
    sifted = sift(blobs, joined, look.maps)
    rest = [blob for blob in blobs if blob not in sifted.pieces]
    pieces, printed = with_completed(look.image, look.fuller, sifted.pieces, look.side)
    printed = _outside(look.blocks, printed)
    if look.is_free:  # the rest goes by corners
        found = pieces + printed
        middles = np.array([one.middle for one in found])
        unclear = [blob for blob in sifted.unclear if not found or same_as(blob, found, middles) is None]
        return replace(sifted, pieces=found, unclear=unclear)
    pieces, plain = with_plain_pieces(look.image, pieces + printed, look.side)
    plain = _outside(look.blocks, plain)
    if not printed and not plain:
        return replace(sifted, pieces=pieces)
    # What the network made of those pieces, as scraps or as built, is now explained.
    middles = np.array([piece.middle for piece in printed + plain])
    for piece in printed + plain:
        cv2.circle(look.maps.built, piece.middle.astype(int).tolist(), round(AROUND * piece.shape.size), 0, -1)
    rest = [blob for blob in rest if np.linalg.norm(middles - blob.middle, axis=1).min() > blob.shape.size]
    return sift(pieces + plain + rest, joined, look.maps)


def _outside(blocks: Sequence[Block], blobs: list[Blob]) -> list[Blob]:
    return [blob for blob in blobs if not any(block.holds(blob) for block in blocks)]
