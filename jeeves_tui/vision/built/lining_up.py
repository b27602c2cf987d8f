"""Find where the puzzle lies in a photo."""

from itertools import chain, islice

import cv2
import numpy as np

from jeeves_tui import science
from jeeves_tui.errors import PhotoError
from jeeves_tui.progress import Progress, stretch, unwatched
from jeeves_tui.vision.built.cover import read_cover
from jeeves_tui.vision.built.guesses import by_outline, by_print
from jeeves_tui.vision.built.lattice import onto_puzzle
from jeeves_tui.vision.built.likeness import CELL, FEWEST, MOST_CELLS, Match, match_cells
from jeeves_tui.vision.built.view import GLANCE, carried, flat_lid, from_above, grid_corners, moved

DOING = "Lining the photo up with the box"
MOST_GUESSES = 12
PLENTY = 4  # times ENOUGH, or half of all the cells, makes other guesses needless
ENOUGH = 15  # cells found, and one more in every hundred: chance finds up to 15 of 1,000 in another puzzle's photo
LOOKS = 3
SETTLED = 0.2  # cells of slip across the whole grid, too little to blur a block of cut lines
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


def line_up(
    photo: np.ndarray, box: np.ndarray, corners: np.ndarray, rows: int, cols: int, progress: Progress = unwatched
) -> np.ndarray:
    """The homography from the photo's x, y to (column, row), in cells from the puzzle's top left corner."""
    progress(DOING, 0)
    lid, best = flat_lid(box, corners, rows, cols, CELL), Match(np.eye(3), np.zeros((0, 2)))
    enough = min(ENOUGH + min(rows * cols, MOST_CELLS) // 100, max(2 * rows * cols // 5, FEWEST))
    guesses = chain(by_print(photo, box, corners, rows, cols), by_outline(photo, rows, cols))
    for tried, guess in enumerate(islice((one for one in guesses if _possible(one, rows, cols)), MOST_GUESSES)):
        progress(DOING, 0.3 + 0.3 * tried / MOST_GUESSES)
        match = match_cells(photo, lid, guess)
        if len(match.places) > len(best.places) and _possible(match.to_lid, rows, cols):
            best = match
        if len(best.places) > min(PLENTY * enough, max(rows * cols / 2, enough)):
            break
    if len(best.places) < enough:
        raise PhotoError(
            "Cannot line this photo up with the box. "
            "Take it from above, without glare, and take in the whole frame or a built part that has some detail."
        )
    to_grid = best.to_lid
    view = from_above(photo, to_grid, rows, cols, GLANCE)
    maps = view.maps(stretch(progress, 0.6, 0.7), DOING)
    cover, grid = read_cover(view, maps, lid).odds, grid_corners(rows, cols)
    # Each look is more nearly square to the cut lines than the last, so it sees them more sharply.
    for look in range(LOOKS):
        progress(DOING, 0.8 + 0.2 * look / LOOKS)
        step = onto_puzzle(view, science.special.expit(2 * cv2.resize(cover, view.seen.shape[::-1])), rows, cols)
        to_grid, slip = step @ to_grid, np.abs(carried(grid, step) - grid).max()
        if slip < SETTLED:
            break
        view, cover = from_above(photo, to_grid, rows, cols, GLANCE), moved(cover, step, CELL)
    return to_grid / to_grid[2, 2]
