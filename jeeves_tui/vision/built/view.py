"""The photo as if taken from straight above. Places are (column, row) in cells from the puzzle's top left corner."""

from dataclasses import dataclass

import cv2
import numpy as np

from jeeves_tui.vision.pixels import flatten

MARGIN = 2  # cells around the grid: room for a trimmed lid and corners that are off, and for some table
CELL = 16  # pixels to a cell for comparing print: enough to tell it from its neighbours, and a blurred lid has as many
CUT_CELL = 32  # pixels to a cell at which cut lines still show, and the network is quick
SHRINK_FROM = 1.7  # pixels of the photo to one of a view, from which sampling it would alias


def carried(points: np.ndarray, homography: np.ndarray) -> np.ndarray:
    """Points of shape (..., 2), mapped by a homography."""
    rays = points @ homography[:, :2].T + homography[:, 2]
    return rays[..., :2] / rays[..., 2:]


def grid_corners(rows: int, cols: int) -> np.ndarray:
    return np.array([(0, 0), (cols, 0), (cols, rows), (0, rows)], float)


def to_pixels(cell: int) -> np.ndarray:
    """From places to the pixels of a view with `cell` pixels to a cell."""
    return np.array([[cell, 0, MARGIN * cell - 0.5], [0, cell, MARGIN * cell - 0.5], [0, 0, 1]])


def flat_lid(box: np.ndarray, corners: np.ndarray, rows: int, cols: int, cell: int) -> np.ndarray:
    """The art, framed as a view is. Its rim is drawn outwards: the best guess at what the lid trims off."""
    art = flatten(box, corners, cols * cell, rows * cell)[2:-2, 2:-2]
    return cv2.copyMakeBorder(art, *[MARGIN * cell + 2] * 4, cv2.BORDER_REPLICATE)


def warped(image: np.ndarray, step: np.ndarray, grid: tuple[int, int] | None = None) -> np.ndarray:
    """An image that is framed as a view is, with CELL pixels to a cell, after a homography of its places.

    `grid` is the rows and columns to frame it for, if they are not its own.
    """
    step = to_pixels(CELL) @ step @ np.linalg.inv(to_pixels(CELL))
    size = [(count + 2 * MARGIN) * CELL for count in grid] if grid else image.shape[:2]
    return cv2.warpPerspective(image, step, size[::-1], borderMode=cv2.BORDER_REPLICATE)


@dataclass(frozen=True)
class View:
    pixels: np.ndarray
    seen: np.ndarray  # whether each pixel is in the photo
    cell: int  # pixels


def from_above(photo: np.ndarray, to_grid: np.ndarray, rows: int, cols: int, cell: int) -> View:
    size = (cols + 2 * MARGIN) * cell, (rows + 2 * MARGIN) * cell
    to_view = to_pixels(cell) @ to_grid
    height, width = photo.shape[:2]
    middle = carried(np.array([cols, rows]) / 2, np.linalg.inv(to_grid)).clip(0, (width, height))
    steps = carried(middle + np.eye(2), to_view) - carried(middle, to_view)
    # A warp only samples, so the photo is first averaged down, by a whole factor since that is fast.
    factor = int(np.clip(1 / np.sqrt(abs(np.linalg.det(steps)) + 1e-9) + 2 - SHRINK_FROM, 1, min(height, width)))
    if factor > 1:
        whole = photo[: height // factor * factor, : width // factor * factor]
        photo = cv2.resize(whole, (width // factor, height // factor), interpolation=cv2.INTER_AREA)
        to_view = to_view @ np.array([[factor, 0, (factor - 1) / 2], [0, factor, (factor - 1) / 2], [0, 0, 1]])
    pixels = cv2.warpPerspective(photo, to_view, size, borderMode=cv2.BORDER_REPLICATE)
    seen = cv2.warpPerspective(np.ones(photo.shape[:2], np.uint8), to_view, size, flags=cv2.INTER_NEAREST)
    return View(pixels, seen > 0, cell)
