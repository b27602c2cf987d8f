"""The photo of the box, while the user settles where its art lies and what its grid is."""

from pathlib import Path

import cv2
import numpy as np

from jeeves_tui.assistant.intake import art_corners, check_file
from jeeves_tui.session.grid import Corners, Grid
from jeeves_tui.vision.box import flatten
from jeeves_tui.vision.photo import read_photo
from jeeves_tui.vision.quads import true_shape

LEAST_CELL = 16  # pixels across: pieces are matched at this size, so a smaller cell has detail missing
PREVIEW_SIDE = 1200  # pixels on the longer side: more than a terminal shows, and quick to redraw at every key
FLAT_SIDE = 600  # pixels on the longer side of the flattened preview
ANY_GRID = Grid(1, 1)  # square, so that the search neither favours a shape nor turns the art


class BoxPhoto:
    """Corners are in the photo's own pixels. Reading it and `find` are slow, and the rest is quick."""

    def __init__(self, path: Path) -> None:
        check_file(path)
        self.path = path
        self._pixels = read_photo(path)
        self.height, self.width = self._pixels.shape[:2]
        self._scale = min(1, PREVIEW_SIDE / max(self.width, self.height))
        size = max(1, round(self.width * self._scale)), max(1, round(self.height * self._scale))
        self.preview = cv2.resize(self._pixels, size, interpolation=cv2.INTER_AREA)

    def find(self, grid: Grid | None = None, like: Corners | None = None) -> Corners:
        """Where the art seems to be. With `like`, it is the same way up as between those corners."""
        found = art_corners(self._pixels, grid or ANY_GRID, None)
        return found if like is None else way_up_like(found, like)

    def check(self, corners: Corners) -> Corners:
        return art_corners(self._pixels, ANY_GRID, corners)

    def shape(self, corners: Corners) -> float:
        """The art's width over its height, allowing for perspective."""
        return float(true_shape(np.array([corners], float), np.array([self.width, self.height], float))[0][0])

    def flat(self, corners: Corners) -> np.ndarray:
        """The art as RGB, in its own proportions."""
        shape = self.shape(corners)
        width, height = (max(1, round(FLAT_SIDE * min(1, share))) for share in (shape, 1 / shape))
        return flatten(self.preview, np.array(corners) * self._scale, width, height)


def turn_corners(corners: Corners, quarters: int) -> Corners:
    """The same art, turned clockwise."""
    a, b, c, d = (corners[(number - quarters) % 4] for number in range(4))
    return a, b, c, d


def way_up_like(corners: Corners, like: Corners) -> Corners:
    ways_up = [turn_corners(corners, quarters) for quarters in range(4)]
    return min(ways_up, key=lambda way: float(np.square(np.subtract(way, like)).sum()))


def too_small(corners: Corners, grid: Grid) -> list[str]:
    """A warning, if the photo shows too little of each piece."""
    top, right, bottom, left = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    cell = np.sqrt((top + bottom) * (left + right) / 4 / grid.cells)
    if cell >= LEAST_CELL:
        return []
    return [
        f"The box photo is too small for {grid}: a piece is {int(cell)} pixels across in it, and good hints need "
        f"{LEAST_CELL}. Use a closer or full-size photo."
    ]


def turned_to_fit(found: Corners, grid: Grid) -> list[str]:
    """A warning, if the search for the art turned it: then its top is not the side that runs most nearly rightward."""
    sides = np.roll(found, -1, axis=0) - found
    rightward = sides[:, 0] / np.linalg.norm(sides, axis=1)
    if (rightward - np.roll(rightward, 2)).argmax() == 0:
        return []
    return [
        f"The art was turned a quarter to fit {grid}. Rows come first: if the box photo is upright, the grid is "
        f"{Grid(grid.cols, grid.rows)}."
    ]
