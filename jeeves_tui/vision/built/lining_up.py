"""Find where the puzzle lies in a photo."""

from collections.abc import Iterator

import cv2
import numpy as np

from jeeves_tui import science
from jeeves_tui.errors import PhotoError
from jeeves_tui.progress import Progress, unwatched
from jeeves_tui.vision.built.cover import read_cover
from jeeves_tui.vision.built.guesses import by_outline, by_print
from jeeves_tui.vision.built.lattice import onto_puzzle
from jeeves_tui.vision.built.likeness import FEWEST, MOST_CELLS, match_cells
from jeeves_tui.vision.built.view import CELL, CUT_CELL, MARGIN, carried, flat_lid, from_above, grid_corners, warped

DOING = "Lining the photo up with the box"
ENOUGH, ENOUGH_SHARE = 15, 0.01  # cells found, plus a share of those sought: chance finds up to 15 of 1,000
ENOUGH_IF_SMALL = 0.4  # of the cells, for a puzzle in which that is fewer
PLENTY = 4  # times enough, or half of all the cells, makes other guesses needless
OUTLINES = 3  # the most promising, which are tried in full
ROUNDS = 3  # of fitting the grid to the border and cuts, at most
CONVERGED = 0.2  # cells of slip across the whole grid, too little to blur a block of cut lines
SMALLEST_CELL = 6  # pixels of the photo
STEEPEST = 3  # a cell's longer side over its shorter in the photo


def _possible(to_grid: np.ndarray, rows: int, cols: int) -> bool:
    """Whether a camera could see the puzzle so: not mirrored, folded or edge on."""
    if not np.isfinite(to_grid).all() or np.linalg.cond(to_grid) > 1e12:
        return False
    to_photo, middle = np.linalg.inv(to_grid), np.array([cols, rows]) / 2
    depths = grid_corners(rows, cols) @ to_photo[2, :2] + to_photo[2, 2]
    if depths.min() * depths.max() <= 0:
        return False
    steps = carried(middle + np.eye(2), to_photo) - carried(middle, to_photo)
    longer, shorter = np.linalg.svd(steps, compute_uv=False)
    return bool(np.linalg.det(steps) > 0 and shorter > max(SMALLEST_CELL, longer / STEEPEST))


def _guesses(
    photo: np.ndarray, box: np.ndarray, corners: np.ndarray, lid: np.ndarray, progress: Progress
) -> Iterator[np.ndarray]:
    """By the print, and then the outlines along which the box's border is best found."""
    rows, cols = (side // CELL - 2 * MARGIN for side in lid.shape[:2])
    yield from (one for one in by_print(photo, box, corners, rows, cols) if _possible(one, rows, cols))
    outlines, found = [one for one in by_outline(photo, rows, cols) if _possible(one, rows, cols)], list[int]()
    for guess in outlines:
        progress(DOING, 0.3 + 0.3 * len(found) / len(outlines))
        found.append(match_cells(photo, lid, guess, border_only=True)[1])
    yield from (outlines[one] for one in np.argsort(-np.array(found), kind="stable")[:OUTLINES])


def line_up_by_print(
    photo: np.ndarray,
    box: np.ndarray,
    corners: np.ndarray,
    rows: int,
    cols: int,
    progress: Progress = unwatched,
    near: np.ndarray | None = None,
) -> np.ndarray:
    """The homography from the photo's x, y to (column, row), in cells from the puzzle's top left corner.

    `near` is one that was found on another grid, and spares the search.
    """
    progress(DOING, 0)
    lid, cells = flat_lid(box, corners, rows, cols, CELL), rows * cols
    enough = min(ENOUGH + int(ENOUGH_SHARE * min(cells, MOST_CELLS)), max(int(ENOUGH_IF_SMALL * cells), FEWEST))
    to_grid, most = match_cells(photo, lid, near) if near is not None else (np.eye(3), 0)
    for guess in () if most >= enough else _guesses(photo, box, corners, lid, progress):
        to_lid, inliers = match_cells(photo, lid, guess)
        if inliers > most and _possible(to_lid, rows, cols):
            to_grid, most = to_lid, inliers
        if most > min(PLENTY * enough, max(cells / 2, enough)):
            break
    if most < enough:
        raise PhotoError(
            "Cannot line this photo up with the box. "
            "Take it from above, without glare, and take in the whole frame or a built part that has some detail."
        )
    return to_grid / to_grid[2, 2]


def line_up(
    photo: np.ndarray,
    box: np.ndarray,
    corners: np.ndarray,
    rows: int,
    cols: int,
    progress: Progress = unwatched,
    near: np.ndarray | None = None,
) -> np.ndarray:
    """The same, and then fitted to the border and the cuts of a puzzle that has rows and columns."""
    to_grid, lid = (
        line_up_by_print(photo, box, corners, rows, cols, progress, near),
        flat_lid(box, corners, rows, cols, CELL),
    )
    progress(DOING, 0.6)
    view = from_above(photo, to_grid, rows, cols, CUT_CELL)
    odds, grid = read_cover(view, lid).odds, grid_corners(rows, cols)
    # Each view is more nearly square to the cut lines than the last, so it shows them more sharply.
    for done in range(ROUNDS):
        progress(DOING, 0.8 + 0.2 * done / ROUNDS)
        step = onto_puzzle(view, science.special.expit(2 * cv2.resize(odds, view.seen.shape[::-1])), rows, cols)
        to_grid = step @ to_grid
        if np.abs(carried(grid, step) - grid).max() < CONVERGED:
            break
        view, odds = from_above(photo, to_grid, rows, cols, CUT_CELL), warped(odds, step)
    return to_grid / to_grid[2, 2]
