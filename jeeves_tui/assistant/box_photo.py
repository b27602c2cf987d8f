"""The photo of the box, while the user settles where its art lies and what its grid is."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

import cv2
import numpy as np

from jeeves_tui import science
from jeeves_tui.assistant import cuts
from jeeves_tui.assistant.free.map import border_of
from jeeves_tui.assistant.grids.from_count import grid_odds, likely_grids
from jeeves_tui.assistant.photo_files import check_file
from jeeves_tui.errors import InputError, JeevesError, PhotoError
from jeeves_tui.matching.grid.evidence import Box
from jeeves_tui.parallel import meanwhile
from jeeves_tui.progress import Progress
from jeeves_tui.session.grid import Corners, Grid, Outline, check_corners, check_outline
from jeeves_tui.vision.box.art import find_art
from jeeves_tui.vision.box.outline import oval_in
from jeeves_tui.vision.box.quads import true_shape
from jeeves_tui.vision.outline import filled
from jeeves_tui.vision.photo import read_photo
from jeeves_tui.vision.pixels import flatten, scaled

LEAST_CELL = 16  # pixels across: pieces are matched at this size, so a smaller cell has detail missing
PREVIEW_SIDE = 1200  # pixels on the longer side: more than a terminal shows, and quick to redraw at every key
FLAT_SIDE = 600  # pixels on the longer side of the flattened preview
OUTSIDE = 0.25  # of its brightness, for what is no part of the puzzle
ANY_GRID = Grid(1, 1)  # square, so that the search neither favours a shape nor turns the art
LEAST_ON_PHOTO = 0.25  # share of the art: with less, the corners were measured on some other photo
Result = TypeVar("Result")


class BoxPhoto:
    """Corners are in the photo's own pixels. Reading it and `find` are slow, and the rest is quick."""

    def __init__(self, path: Path) -> None:
        check_file(path)
        self.path = path
        self._pixels = read_photo(path)
        self.height, self.width = self._pixels.shape[:2]
        self._scale = min(1, PREVIEW_SIDE / max(self.width, self.height))
        self.preview = scaled(self._pixels, self._scale)

    def find(self, grid: Grid | None = None, like: Corners | None = None) -> Corners:
        """Where the art seems to be. With `like`, it is the same way up as between those corners."""
        found = art_corners(self._pixels, grid or ANY_GRID, None)
        return found if like is None else way_up_like(found, like)

    def outline(self, corners: Corners) -> Outline:
        """Of a round or shaped puzzle between the corners."""
        return cuts.traced(self._pixels, corners)

    def oval(self, corners: Corners) -> Outline:
        return check_outline(oval_in(np.array(corners)))

    def check(self, corners: Corners) -> Corners:
        return art_corners(self._pixels, ANY_GRID, corners)

    def shape(self, corners: Corners) -> float:
        """The art's width over its height, allowing for perspective."""
        return art_shape(self._pixels, corners)

    def flat(self, corners: Corners, outline: Outline = ()) -> np.ndarray:
        """The art as RGB, in its own proportions, with what lies outside an outline in shade."""
        shape = self.shape(corners)
        width, height = (max(1, round(FLAT_SIDE * min(1, share))) for share in (shape, 1 / shape))
        flat = flatten(self.preview, np.array(corners) * self._scale, width, height)
        inside = filled(border_of(corners, outline) * (width, height), width, height)
        return cv2.copyTo(flat, inside, cv2.convertScaleAbs(flat, alpha=OUTSIDE)) if outline else flat


def art_shape(box: np.ndarray, corners: Corners) -> float:
    return float(true_shape(np.array([corners], float), np.array(box.shape[1::-1], float))[0][0])


_in_use: WeakValueDictionary[Path, np.ndarray] = WeakValueDictionary()


def read_box(path: Path) -> np.ndarray:
    """A session's, whose file names its content. It is decoded once for as long as anything holds it."""
    _in_use[path] = pixels = held if (held := _in_use.get(path)) is not None else read_photo(path)
    return pixels


def as_evidence(box: np.ndarray, corners: Corners, count: int | None) -> Box:
    """With a `count`, the grid is only a guess from it."""
    return Box(box, np.array(corners, float), grid_odds(count, art_shape(box, corners)) if count else None)


def turn_corners(corners: Corners, quarters: int) -> Corners:
    """The same art, turned clockwise."""
    a, b, c, d = (corners[(number - quarters) % 4] for number in range(4))
    return a, b, c, d


def way_up_like(corners: Corners, like: Corners) -> Corners:
    ways_up = [turn_corners(corners, quarters) for quarters in range(4)]
    return min(ways_up, key=lambda turned: float(np.square(np.subtract(turned, like)).sum()))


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


def art_corners(box: np.ndarray, grid: Grid, given: Corners | None) -> Corners:
    """Where the art lies on the box photo: as the user says, or else as it is found."""
    height, width = box.shape[:2]
    if given is None:
        try:
            return check_corners(find_art(box, *grid))
        except InputError:
            raise PhotoError(f"Found no picture on the box photo, which is {width}x{height} pixels.") from None
    corners = check_corners(given)
    art = np.array(corners, np.float32)
    shared, _ = cv2.intersectConvexConvex(art, np.array(whole(box), np.float32))
    if shared < LEAST_ON_PHOTO * cv2.contourArea(art):
        raise InputError(f"The corners lie mostly outside the box photo, which is {width}x{height} pixels.")
    return corners


def _art_and_grid(box: np.ndarray, size: Grid | int, given: Corners | None) -> tuple[Corners, Grid | None]:
    """From a piece count, the grid is the one that best suits the art, if any does."""
    if not isinstance(size, int):
        return art_corners(box, size, given), size
    corners = art_corners(box, ANY_GRID, given)
    grid = next(iter(likely_grids(size, art_shape(box, corners))), None)
    return corners if given or not grid else way_up_like(art_corners(box, grid, None), corners), grid


def beside_art(
    path: Path, size: Grid | int, given: Corners | None, work: Callable[[Progress], Result], progress: Progress
) -> tuple[np.ndarray, Corners, Grid | None, Result]:
    """The box photo, its art's corners and the grid, and the result of some work that is done while they are sought."""

    def seek(unwatched: Progress) -> tuple[np.ndarray, Corners, Grid | None]:
        _ = science.optimize  # while the photos are decoded, since their threads would all wait for the import
        box = read_photo(path)
        return box, *_art_and_grid(box, size, given)

    with meanwhile(seek) as art:

        def tell(doing: str, done: float) -> None:
            if art.done():
                art.result()  # a useless box photo is refused without waiting for the work
            progress(doing, done)

        try:
            result = work(tell)
        except JeevesError:
            art.result()  # the box's fault is named first, whichever was noticed first
            raise
        return *art.result(), result


def whole(picture: np.ndarray) -> Corners:
    """The corners of a picture that is all art."""
    height, width = picture.shape[:2]
    return (0, 0), (width, 0), (width, height), (0, height)
