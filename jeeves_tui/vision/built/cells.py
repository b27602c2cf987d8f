"""Decide which cells are built."""

import numpy as np

from jeeves_tui import science
from jeeves_tui.vision.built.cover import Cover
from jeeves_tui.vision.built.likeness import CELL
from jeeves_tui.vision.built.view import MARGIN

BUILT, OPEN, UNSEEN = 1, 0, -1

BARE = -1.5  # log odds under which a part of a cell is surely table
SMALLEST_BLOCK = 4  # cells: fewer, on their own, may be loose pieces
SAG = 0.6  # cells that a stretch of frame may lie off the border while nothing inside holds it

_DOWN, _ACROSS = (np.indices((CELL, CELL)) + 0.5) / CELL - 0.5


def _spots(out: float, radius: float) -> list[np.ndarray]:
    return [np.hypot(_ACROSS - x, _DOWN - y) < radius for x in (-out, out) for y in (-out, out)]


MIDDLE = np.hypot(_ACROSS, _DOWN) < 0.17
BODY = [MIDDLE, *_spots(0.28, 0.11)]  # what a piece covers, and its neighbours do not, whatever their tabs and blanks
CORNERS = _spots(0.375, 0.06)  # a loose piece, lying anyhow, hardly ever covers all four


def _means(image: np.ndarray, parts: list[np.ndarray]) -> np.ndarray:
    """(parts, rows, cols)"""
    inner = image[MARGIN * CELL : -MARGIN * CELL, MARGIN * CELL : -MARGIN * CELL]
    cells = inner.reshape(len(inner) // CELL, CELL, -1, CELL).swapaxes(1, 2)
    return np.array([cells[..., part].mean(-1) for part in parts])


def _sagging_frame(cover: Cover) -> np.ndarray:
    """The cells along the top that have a piece of frame near: print under a flat side as wide as the cell."""
    odds, core = (image[:, MARGIN * CELL : -MARGIN * CELL] for image in (cover.odds, cover.core))
    printed = (odds[: (MARGIN + 2) * CELL] > 0).reshape((MARGIN + 2) * CELL, -1, CELL)[..., 2:-2]
    found = np.zeros(printed.shape[1], bool)
    for top in range(round((MARGIN - SAG) * CELL), round((MARGIN + SAG) * CELL) + 1):
        outside, rim, body = (
            printed[top + start : top + end].mean((0, 2)) for start, end in ((-4, -1), (1, 4), (1, 11))
        )
        loose = core[top + 4 : top + 12].reshape(8, -1, CELL).mean((0, 2)) > 0.3
        found |= (outside < 0.25) & (rim > 0.85) & (body > 0.7) & ~loose
    return found


def read_cells(cover: Cover) -> np.ndarray:
    """BUILT, OPEN or UNSEEN for each cell."""
    in_photo = _means(cover.seen, BODY).min(0) > 0.9
    body, square = _means(cover.odds, BODY), _means(cover.odds, CORNERS).min(0) > 0
    same, loose = (_means(image, [MIDDLE])[0] > 0.5 for image in (cover.same, cover.core))
    built = in_photo & (body.mean(0) > 0) & (same | (body.min(0) > BARE) & (square | ~loose))
    for turn in range(4):
        turned = Cover(*(np.rot90(image, turn) for image in (cover.odds, cover.same, cover.core, cover.seen)))
        np.rot90(built, turn)[0] |= _sagging_frame(turned) & np.rot90(in_photo, turn)[0]

    blocks = science.ndimage.label(built)[0]
    sizes, proofs = np.bincount(blocks.ravel()), np.bincount(blocks.ravel(), same.ravel())
    built &= ((sizes >= SMALLEST_BLOCK) | (proofs > 1))[blocks] | square
    return np.where(in_photo, built, UNSEEN).astype(np.int8)
