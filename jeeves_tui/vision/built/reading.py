"""What a lined-up photo says of the puzzle."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from jeeves_tui.errors import PhotoError
from jeeves_tui.progress import Progress, stretch, unwatched
from jeeves_tui.vision.built.cells import BUILT, OPEN, read_area, read_cells, read_squares
from jeeves_tui.vision.built.cover import read_cover
from jeeves_tui.vision.built.cut_lines import is_cut
from jeeves_tui.vision.built.islands import find_islands, slid_into_place
from jeeves_tui.vision.built.lattice import MOST_SLIP
from jeeves_tui.vision.built.likeness import match_cells
from jeeves_tui.vision.built.sides import OUTWARD, SIDE, trace_sides
from jeeves_tui.vision.built.view import CELL, CUT_CELL, carried, flat_lid, from_above, grid_corners, warped
from jeeves_tui.vision.pieces.shape import SEAM_POINTS, SIDE_POINTS

DOING = "Finding what is built"
PLAINLY_OPEN = 1 / 3  # of the cells seen: more than any logo or glare makes a box seem to lack


@dataclass(frozen=True)
class Built:
    """The cells, and one row for each readable side where an open cell meets a built one."""

    cells: np.ndarray  # (rows, cols): 1 built, 0 open, -1 not seen
    gaps: np.ndarray  # (n,) the open cell, as row * cols + col
    directions: np.ndarray  # (n,) its side: 0 top, 1 right, 2 bottom, 3 left
    kinds: np.ndarray  # (n,) what the built neighbour shows there: TAB or BLANK
    curves: np.ndarray  # (n, SIDE_POINTS) column + 1j * row, corner to corner, clockwise round the built neighbour
    colours: np.ndarray  # (n, SEAM_POINTS, 3) Lab just inside the built neighbour, along the same run
    # For a free cut: each pixel of the picture, at CELL to a square, as the cells are.
    area: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), np.int8))


def read_built(
    photo: np.ndarray,
    box: np.ndarray,
    corners: np.ndarray,
    rows: int,
    cols: int,
    to_grid: np.ndarray,
    progress: Progress = unwatched,
) -> Built:
    """Read a photo, given the homography that `line_up` found for it."""
    progress(DOING, 0)
    lid, grid = flat_lid(box, corners, rows, cols, CELL), grid_corners(rows, cols)
    from_lid = to_grid @ np.linalg.inv(match_cells(photo, lid, to_grid)[0])
    # A plain picture can match far from its few details, and then the box is better left as it is.
    plausible = np.abs(carried(grid, from_lid) - grid).max() < MOST_SLIP
    progress(DOING, 0.1)
    view = from_above(photo, to_grid, rows, cols, CUT_CELL)
    cover = read_cover(view, warped(lid, from_lid) if plausible else lid)
    if islands := find_islands(view, cover, lid):
        progress(DOING, 0.4)
        cover = read_cover(slid_into_place(view, islands), lid)
    cells = read_cells(cover)

    built = np.pad(cells == BUILT, 1)
    gaps = [
        (row, col, direction)
        for row, col in np.argwhere(cells == OPEN).tolist()
        for direction, step in enumerate(OUTWARD)
        if built[row + 1 + int(step.imag), col + 1 + int(step.real)]
    ]
    view = slid_into_place(from_above(photo, to_grid, rows, cols, SIDE), islands)
    sides = trace_sides(view, cover, gaps, stretch(progress, 0.6, 1))
    row, col, directions = np.array([side.gap for side in sides], int).reshape(-1, 3).T
    return Built(
        cells,
        row * cols + col,
        directions,
        np.array([side.kind for side in sides], np.int8),
        np.array([side.curve for side in sides], np.complex64).reshape(-1, SIDE_POINTS),
        np.array([side.colours for side in sides], np.float32).reshape(-1, SEAM_POINTS, 3),
    )


def read_built_area(
    photo: np.ndarray,
    box: np.ndarray,
    corners: np.ndarray,
    rows: int,
    cols: int,
    to_grid: np.ndarray,
    progress: Progress = unwatched,
) -> Built:
    """The same for a free cut, where the cells are only squares of a map, and have no sides."""
    progress(DOING, 0)
    cover = read_cover(from_above(photo, to_grid, rows, cols, CUT_CELL), flat_lid(box, corners, rows, cols, CELL))
    area = read_area(cover)
    none, curves = np.zeros(0, int), np.zeros((0, SIDE_POINTS), np.complex64)
    return Built(read_squares(area), none, none, none, curves, np.zeros((0, SEAM_POINTS, 3), np.float32), area)


def is_plainly_open(cells: np.ndarray) -> bool:
    """Whether so many have no print that the photo cannot be of the box."""
    return bool((cells == OPEN).sum() >= PLAINLY_OPEN * (cells >= 0).sum())


def check_is_puzzle(built: Built, photo: np.ndarray, box: np.ndarray, corners: np.ndarray, to_grid: np.ndarray) -> None:
    """Refuse a photo of the box, in which every cell looks built. A puzzle shows gaps with tabs round them, or cuts."""
    cells, (rows, cols) = built.cells, built.cells.shape
    borders = sum((one[1:] + one[:-1] == BUILT + OPEN).sum() for one in (cells, cells.T))
    if len(built.gaps) >= max(2, borders / 2) or is_plainly_open(cells):
        return
    to_lid = match_cells(photo, flat_lid(box, corners, rows, cols, CELL), to_grid)[0]
    box_to_lid = cv2.getPerspectiveTransform(np.float32(corners), np.float32(grid_corners(rows, cols)))
    views = ((photo, to_grid), (box, to_grid @ np.linalg.inv(to_lid) @ box_to_lid))
    of_photo, of_box = (from_above(image, homography, rows, cols, CUT_CELL) for image, homography in views)
    if not is_cut(of_photo, of_box, cells == BUILT):
        raise PhotoError(
            "This looks like the box and not the puzzle: it shows no gaps and no cuts. "
            "Photograph what you have built, with the box out of view."
        )
