"""Decide which cells are built."""

import numpy as np

from jeeves_tui import science
from jeeves_tui.vision.built.cover import Cover
from jeeves_tui.vision.built.view import CELL, MARGIN

BUILT, OPEN, UNSEEN = 1, 0, -1

BARE = -1.5  # log odds under which a part of a cell is surely table
SMALLEST_BLOCK = 4  # cells: fewer, on their own, may be loose pieces
SAG = 0.6  # cells that a stretch of frame may lie off the border while nothing inside holds it
IN_PHOTO = 0.9  # of each part of a cell, for the cell to count as seen
# Bands along a flat side, in pixels from it inwards, and the shares of print that they have at most or at least.
OUTSIDE, RIM, WITHIN = (-4, -1), (1, 4), (1, 11)
MOST_OUTSIDE, LEAST_RIM, LEAST_WITHIN = 0.25, 0.85, 0.7
CORE, LOOSE = (4, 12), 0.3  # the band in which a loose piece's core would lie, and its mean chance if one does

_DOWN, _ACROSS = (np.indices((CELL, CELL)) + 0.5) / CELL - 0.5


def _spots(out: float, radius: float) -> list[np.ndarray]:
    """Four discs on a cell's diagonals, in cells from its middle each way."""
    return [np.hypot(_ACROSS - x, _DOWN - y) < radius for x in (-out, out) for y in (-out, out)]


MIDDLE = np.hypot(_ACROSS, _DOWN) < 0.17  # cells: the disc that no blank reaches
BODY = [MIDDLE, *_spots(0.28, 0.11)]  # what a piece covers, and its neighbours do not, whatever their tabs and blanks
CORNERS = _spots(0.375, 0.06)  # a loose piece, lying anyhow, hardly ever covers all four


def _means(image: np.ndarray, parts: list[np.ndarray]) -> np.ndarray:
    """(parts, rows, cols)"""
    inner = image[MARGIN * CELL : -MARGIN * CELL, MARGIN * CELL : -MARGIN * CELL]
    cells = inner.reshape(len(inner) // CELL, CELL, -1, CELL).swapaxes(1, 2)
    return np.array([cells[..., part].mean(-1) for part in parts])


def _sagging_frame(odds: np.ndarray, core: np.ndarray) -> np.ndarray:
    """The cells along the top that have a piece of frame near: print under a flat side as wide as the cell."""
    odds, core = (image.reshape(len(image), -1, CELL)[:, MARGIN:-MARGIN] for image in (odds, core))
    printed, core = (odds[..., 2:-2] > 0).mean(2), core.mean(2)
    tops = np.arange(round((MARGIN - SAG) * CELL), round((MARGIN + SAG) * CELL) + 1)[:, None]
    outside, rim, within = (printed[tops + np.arange(*band)].mean(1) for band in (OUTSIDE, RIM, WITHIN))
    loose = core[tops + np.arange(*CORE)].mean(1) > LOOSE
    return ((outside < MOST_OUTSIDE) & (rim > LEAST_RIM) & (within > LEAST_WITHIN) & ~loose).any(0)


def read_cells(cover: Cover) -> np.ndarray:
    """BUILT, OPEN or UNSEEN for each cell."""
    in_photo = _means(cover.seen, BODY).min(0) > IN_PHOTO
    body, square = _means(cover.odds, BODY), _means(cover.odds, CORNERS).min(0) > 0
    same, loose = (_means(image, [MIDDLE])[0] > 0.5 for image in (cover.same, cover.core))
    built = (body.mean(0) > 0) & (same | (body.min(0) > BARE) & (square | ~loose))
    for turn in range(4):
        np.rot90(built, turn)[0] |= _sagging_frame(np.rot90(cover.odds, turn), np.rot90(cover.core, turn))
    blocks = science.ndimage.label(built & in_photo)[0]
    built &= (np.bincount(blocks.ravel()) >= SMALLEST_BLOCK)[blocks] | square
    return np.where(in_photo, built, UNSEEN).astype(np.int8)


def read_area(cover: Cover) -> np.ndarray:
    """The same for each pixel of the picture, as a free cut has no cells."""
    built = (cover.odds > 0) & (cover.same | (cover.core < 0.5)) & cover.seen
    parts = science.ndimage.label(science.ndimage.binary_opening(built, iterations=CELL // 8))[0]
    built &= (np.bincount(parts.ravel()) >= SMALLEST_BLOCK * CELL**2)[parts] & (parts > 0)
    return np.where(cover.seen, built, UNSEEN).astype(np.int8)[(slice(MARGIN * CELL, -MARGIN * CELL),) * 2]


def read_squares(area: np.ndarray) -> np.ndarray:
    """Those of a free cut's map. One is built if most of it is."""
    built, seen = (
        one.reshape(len(area) // CELL, CELL, -1, CELL).mean((1, 3)) for one in (area == BUILT, area != UNSEEN)
    )
    return np.where(seen > IN_PHOTO, built > 0.5, UNSEEN).astype(np.int8)
