"""Look again for pieces, and parts of them, by the colours that this table lacks.

The network sees only a little way round, and can take bold print for a piece's edge, or a piece for a pattern in the
cloth. The whole photo shows what the table is like, and a colour that it never has is print.
"""

from functools import partial

import cv2
import numpy as np

from jeeves_tui.vision.pieces.blobs import Blob, are_free, beside, find_blobs, free_blobs, loose_pieces, same_as
from jeeves_tui.vision.pieces.network import Maps
from jeeves_tui.vision.pieces.silhouettes import colour_bins, colour_shares

TABLE = 0.3, 2.0  # sides from a piece, between which the table's colours are read
SHADES = 1.0, 0.85, 0.7, 0.55, 0.4  # of those, in the pieces' shadows
SAMPLED = 40_000  # pixels of table
RARE = 3e-4  # share of the table in one bin of colour, under which it is a missed piece's and not the table's
MISSED_SHARE = 0.1  # of the table, that may be odd shapes which the network missed, in the others' colours
GROWN = 0.08  # of a side: an outline that grows further has gained print, and not just the cardboard's edge
LARGEST = 1.4  # of its side, to which a piece may be mended: anything larger is what lies round it, such as the frame
MISSED = 0.3, 2.5  # of the usual area, between which a thing among a free cut's pieces is one of them
SURER = 4  # the power of the face's chance on a free cut, where a gap between two pieces is as good a shape as they
ACROSS, FAINT = 0.04, 10.0  # sides each way from an outline, and levels of 255 between them that are no edge
OFF_EDGE, GAINED = 0.015, 1.2  # share of an outline that must come onto an edge, unless its area grows so many times
BETTER = 2.0  # misfit by which an outline must otherwise improve to be replaced, or may worsen if it has grown


def completed(image: np.ndarray, maps: Maps, side: float, free: bool) -> Maps | None:
    """The maps, with all that is unlike the table added to the pieces. None if too little table shows."""
    away = cv2.distanceTransform((maps.face < 0.5).view(np.uint8), cv2.DIST_L2, 3) / side
    bare = np.flatnonzero((away > TABLE[0]) & (away < TABLE[1]) & (maps.face < 0.1))
    if len(bare) < side**2:
        return None
    table = image.reshape(-1, 3)[bare[:: -(-len(bare) // SAMPLED)]]
    shares = np.max([colour_shares(colour_bins((table * shade).astype(np.uint8))) for shade in SHADES], 0)
    faces = image[maps.face > 0.9] if free else table[:0]
    rare = RARE + (MISSED_SHARE * colour_shares(colour_bins(faces[:: 1 + len(faces) // SAMPLED])) if len(faces) else 0)
    unlike = cv2.GaussianBlur((rare / (rare + shares))[colour_bins(image)], (0, 0), 0.7) * (away < TABLE[1])
    face = np.maximum(maps.face**SURER if free else maps.face, unlike)
    # Print that the network missed is core too, but not so near its edge that touching pieces would run together.
    return Maps(face, np.maximum(maps.core, cv2.erode(face, None, iterations=2) * (maps.face < 0.9)), maps.built)


def _off_edge(image: np.ndarray, blob: Blob) -> float:
    step = np.linalg.norm(beside(image, [blob], ACROSS).astype(float) - beside(image, [blob], -ACROSS), axis=2)
    return float(np.mean(FAINT**2 / (FAINT**2 + step**2)))


def _follows_edge(image: np.ndarray, new: Blob, old: Blob) -> bool:
    """In place of `_is_better`, where pieces may have any shape."""
    return _off_edge(image, new) < _off_edge(image, old) + (OFF_EDGE if new.area > GAINED * old.area else -OFF_EDGE)


def _is_better(new: Blob, old: Blob) -> bool:
    before = old.outline.astype(np.float32)
    reach = -min(cv2.pointPolygonTest(before, point, True) for point in new.outline[::2].tolist())
    return new.shape.misfit < old.shape.misfit + (BETTER / 2 if reach > GROWN * old.shape.size else -BETTER)


def with_completed(
    image: np.ndarray, fuller: Maps | None, pieces: list[Blob], side: float
) -> tuple[list[Blob], list[Blob]]:
    """The pieces, mended where the completed maps know better, and those that only they show."""
    if fuller is None or not pieces:
        return pieces, []
    middles = np.array([piece.shape.corners.mean(0) for piece in pieces])
    mended, more, usual, free = list(pieces), [], np.median([piece.area for piece in pieces]), are_free(pieces)
    is_better = partial(_follows_edge, image) if free else _is_better
    for new in free_blobs(fuller, pieces) if free else find_blobs(fuller, side):
        if (old := same_as(new, pieces, middles)) is None:
            more.append(new)
        elif new.shape.size < LARGEST * max(pieces[old].shape.size, side) and is_better(new, pieces[old]):
            mended[old] = new
    more = [one for one in more if not free or (MISSED[0] < one.area / usual < MISSED[1] and not one.cut_off(fuller))]
    return mended, loose_pieces(more, fuller.face, any_shape=free)
