"""Look again for plain pieces, by the colour that they share.

The network knows nothing of this photo. Under a lamp's glare it can miss a white piece, and on a dark table it can add
some shadow to one. Where the pieces that it found are of one colour, that colour tells them from the table far better.
"""

import cv2
import numpy as np

from jeeves_tui.parallel import in_batches
from jeeves_tui.vision.outline import as_complex, filled
from jeeves_tui.vision.pieces.blobs import CLEAN, OUTSIDE, Blob, beside, find_blobs, loose_pieces, same_as
from jeeves_tui.vision.pieces.network import Maps
from jeeves_tui.vision.pieces.patches import patches
from jeeves_tui.vision.pixels import resized

FEWEST = 5  # plain pieces: fewer say too little of the colours across the photo
MOSTLY = 0.5  # share of the pieces that are plain, from which colour is a second opinion
INSIDE = 0.07  # sides from an outline, at which the piece's colour is read
UNEVEN = 0.3  # of the contrast between piece and table: how far a colour may stray and be the same
GRAIN = 25  # levels of 255 within which a plain piece keeps to its colour
LEAST_CONTRAST = 25  # levels of 255
LARGEST = 3.5  # pieces in area: a larger patch of the colour is a mat, or joined pieces
BARE, GUESSED = 0.6, 0.02  # a colour so much nearer the table's than the pieces' is table; the weight of a guess at it
LOST = 0.25, 0.01  # shares of what a new outline loses, and of the piece, that need not be table
COARSE = 4  # samples to a side in the maps of colour, which change only with the light
ROWS_AT_ONCE = 32  # of pixels, to stay in the processor's cache


def _apart(colours: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.linalg.norm(colours - others, axis=-1)


def _dot(colours: np.ndarray, others: np.ndarray) -> np.ndarray:
    return cv2.transform(colours * others, np.ones((1, 3), np.float32))


def _spread_out(blobs: list[Blob], colours: np.ndarray, size: tuple[int, int], step: float) -> np.ndarray:
    """A coarse picture in which each place has the colours of the nearest blobs."""
    places = (np.arange(size[0]) + 0.5 + 1j * (np.arange(size[1])[:, None] + 0.5)).astype(np.complex64) * step
    middles = as_complex(np.array([blob.outline.mean(0) for blob in blobs])).astype(np.complex64)
    total, weights = np.zeros((*places.shape, 3), np.float32), np.zeros(places.shape, np.float32)
    for some in np.array_split(np.arange(len(blobs)), -(-len(blobs) // 64)):
        near = 1 / np.square(np.square(np.abs(places[..., None] - middles[some]) / step) + COARSE**2)
        total, weights = total + near @ colours[some].astype(np.float32), weights + near.sum(2)
    return total / weights[..., None]


def _likeness(image: np.ndarray, plain: list[Blob], side: float) -> tuple[np.ndarray, np.ndarray]:
    """For each pixel, from 0 for the table's colour to 1 for the pieces', and whether it is near the table's."""
    full, step = image.shape[1::-1], side / COARSE
    size = max(round(full[0] / step), 1), max(round(full[1] / step), 1)
    own, table = (
        _spread_out(plain, np.median(beside(image, plain, reach), 1), size, step) for reach in (-INSIDE, OUTSIDE)
    )
    small = resized(image, *size).astype(np.float32)
    for _ in range(2):  # glare changes the table faster than the pieces around it tell
        bare = (_apart(small, table) < BARE * _apart(small, own)).astype(np.float32)[..., None]
        seen = cv2.GaussianBlur(np.dstack([small * bare, bare]), (0, 0), COARSE / 1.5)
        table = (seen[..., :3] + GUESSED * table) / (seen[..., 3:] + GUESSED)
    towards = (own - table) / (np.square(own - table).sum(2, keepdims=True) + LEAST_CONTRAST**2 / 4)
    likeness, like_table = np.empty(full[::-1], np.float32), np.empty(full[::-1], bool)
    table, towards = (cv2.resize(one, (full[0], size[1])) for one in (table, towards))

    def compare(rows: np.ndarray) -> None:
        at = np.clip((rows + 0.5) * size[1] / full[1] - 0.5, 0, size[1] - 1)
        above, below, part = at.astype(int), np.ceil(at).astype(int), (at % 1).astype(np.float32)[:, None, None]
        bare, way = (one[above] + part * (one[below] - one[above]) for one in (table, towards))
        off = image[rows] - bare
        along, apart = _dot(off, way), _dot(off, off) * _dot(way, way)
        # A shadow on a pale table is darker, as a piece is, but off the line between the two colours.
        astray = np.maximum(np.sqrt(np.maximum(apart - along**2, 0)) - UNEVEN / 2, 0)
        likeness[rows], like_table[rows] = along - 2 * astray, apart < UNEVEN**2

    in_batches(compare, np.arange(full[1]), ROWS_AT_ONCE)
    return likeness, like_table


def _by_colour(likeness: np.ndarray, side: float) -> list[Blob]:
    face = np.clip(2 * likeness - 0.5, 0, 1)
    for patch in patches(face > 0.5, 0, LARGEST * side**2):
        face[patch.window][patch.own] = 0
    return loose_pieces(find_blobs(Maps(face, face, np.zeros_like(face)), side), likeness)


def _is_better(new: Blob, old: Blob, like_table: np.ndarray) -> bool:
    """Whether it reads as well, and loses only table: a tab with print on it must stay."""
    both = np.vstack([old.outline, new.outline])
    (left, top), (right, bottom) = np.maximum(both.min(0), 0).astype(int), both.max(0).astype(int) + 1
    window = like_table[top:bottom, left:right]
    before, after = (filled(one.outline - (left, top), *window.shape[::-1]) for one in (old, new))
    lost = before > cv2.dilate(after, None, iterations=2)
    sound = new.shape.misfit < old.shape.misfit + CLEAN / 2
    return bool(sound and (lost & ~window).sum() <= LOST[0] * lost.sum() + LOST[1] * old.area)


def with_plain_pieces(image: np.ndarray, pieces: list[Blob], side: float) -> tuple[list[Blob], list[Blob]]:
    """The network's pieces, mended where colour knows better, and those that colour alone finds."""
    if len(pieces) < FEWEST:
        return pieces, []
    inside, outside = (beside(image, pieces, reach).astype(np.float32) for reach in (-INSIDE, OUTSIDE))
    own, table = np.median(inside, 1), np.median(outside, 1)
    contrast = _apart(own, table)
    even = (np.percentile(_apart(inside, own[:, None]), 75, 1) < np.minimum(UNEVEN * contrast, GRAIN)) & (
        contrast > LEAST_CONTRAST
    )
    even &= _apart(own, np.median(own, 0)) < 1.5 * UNEVEN * np.median(contrast)
    if even.sum() < FEWEST or even.mean() < MOSTLY:
        return pieces, []
    plain = [piece for piece, is_plain in zip(pieces, even, strict=True) if is_plain]
    likeness, like_table = _likeness(image, plain, side)
    middles = np.array([piece.shape.corners.mean(0) for piece in pieces])
    mended, more = list(pieces), []
    for new in _by_colour(likeness, side):
        if (old := same_as(new, pieces, middles)) is None:
            more.append(new)
        elif _is_better(new, pieces[old], like_table):
            mended[old] = new
    return mended, more
