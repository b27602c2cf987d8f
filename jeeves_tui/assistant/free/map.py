"""A free cut's map: squares of about one piece, laid over the picture to point with."""

from functools import lru_cache

import cv2
import numpy as np

from jeeves_tui.hint import Spot
from jeeves_tui.session.grid import LONGEST_SIDE, MOST_CELLS, Corners, Grid, Outline
from jeeves_tui.session.state import State

UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
LEAST_FILL = 0.2  # share of the map that a puzzle is taken to cover, whatever its outline
EDGE = 0.499  # squares from the middle of the outermost one, within which a spot is kept


@lru_cache(4)
def to_box(corners: Corners) -> np.ndarray:
    """The homography from x, y shares of the picture to the box photo's pixels."""
    return cv2.getPerspectiveTransform(UNIT_SQUARE, np.array(corners, np.float32))


@lru_cache(4)
def border_of(corners: Corners, outline: Outline) -> np.ndarray:
    """As x, y shares of the picture."""
    if not outline:
        return UNIT_SQUARE
    return cv2.perspectiveTransform(np.array([outline], np.float32), np.linalg.inv(to_box(corners)))[0]


def map_for(corners: Corners, outline: Outline, count: int) -> Grid:
    top, right, bottom, left = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    squares = min(count / np.clip(cv2.contourArea(border_of(corners, outline)), LEAST_FILL, 1), MOST_CELLS)
    rows = int(np.clip(round(np.sqrt(squares * (left + right) / (top + bottom))), 1, LONGEST_SIDE))
    return Grid(rows, int(np.clip(round(squares / rows), 1, min(LONGEST_SIDE, MOST_CELLS // rows))))


def pieces_on(state: State) -> float:
    """About the count. The solver goes by this, so that to learn the true count changes no hint."""
    return state.grid.cells * max(cv2.contourArea(border_of(state.box_and_corners()[1], state.outline)), LEAST_FILL)


def shares_of(spots: np.ndarray, grid: Grid) -> np.ndarray:
    """(..., 2) spots as x, y shares of the picture."""
    return (spots[..., ::-1] + 0.5) / grid[::-1]


def spots_of(shares: np.ndarray, grid: Grid) -> list[Spot]:
    """The other way. One beyond a trimmed lid is put at its edge."""
    spots = np.clip(shares[:, ::-1] * grid - 0.5, -EDGE, np.subtract(grid, 1 - EDGE)).round(3)
    return [(row, col) for row, col in spots.tolist()]
