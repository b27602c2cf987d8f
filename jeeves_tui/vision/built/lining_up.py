"""Find where the puzzle lies in a photo."""

from dataclasses import dataclass

import cv2
import numpy as np

from jeeves_tui import science
from jeeves_tui.errors import PhotoError
from jeeves_tui.progress import Progress, unwatched
from jeeves_tui.vision.built.cover import Cover, read_cover
from jeeves_tui.vision.built.guesses import COARSE, FINE, by_outline, by_print
from jeeves_tui.vision.built.lattice import onto_puzzle
from jeeves_tui.vision.built.likeness import FEWEST, MOST_CELLS, match_cells
from jeeves_tui.vision.built.view import CELL, CUT_CELL, MARGIN, carried, flat_lid, from_above, grid_corners, warped

DOING = "Lining the photo up with the box"
ENOUGH, ENOUGH_SHARE = 15, 0.01  # cells found, plus a share of those sought: chance finds up to 15 of 1,000
ENOUGH_IF_SMALL = 0.4  # of the cells, for a puzzle in which that is fewer
PLENTY = 4  # times enough, or half of all the cells, makes other guesses needless
OUTLINES = 3  # the most promising, which are tried in full
LUCKY_BORDER = 11  # cells that chance finds along an outline that is no frame
RIVAL = 0.5  # of the border cells along the best of those, with which another may be the same frame, turned
ROUNDS = 3  # of fitting the grid to the border and cuts, at most
CONVERGED = 0.2  # cells of slip across the whole grid, too little to blur a block of cut lines
SMALLEST_CELL = 6  # pixels of the photo
STEEPEST = 3  # a cell's longer side over its shorter in the photo


class NotLinedUp(PhotoError):
    """No built part was found."""


@dataclass(frozen=True)
class OnLid:
    """A photo as it lies on the box's picture. It serves any grid, since no cut has been fitted yet."""

    grid: tuple[int, int]  # that its places are counted in
    to_lid: np.ndarray
    cover: Cover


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


def _outlines(photo: np.ndarray, lid: np.ndarray, progress: Progress) -> list[tuple[np.ndarray, int]]:
    """Those along which the box's border is best found, each with how many of its cells are."""
    rows, cols = (side // CELL - 2 * MARGIN for side in lid.shape[:2])
    outlines, found = [one for one in by_outline(photo, rows, cols) if _possible(one, rows, cols)], list[int]()
    for guess in outlines:
        progress(DOING, 0.3 * len(found) / len(outlines))
        found.append(match_cells(photo, lid, guess, border_only=True, rounds=1)[1])
    return sorted(zip(outlines, found, strict=True), key=lambda outline: -outline[1])[:OUTLINES]


def _by_frame(photo: np.ndarray, lid: np.ndarray, outlines: list[np.ndarray], plenty: float) -> np.ndarray:
    """What lies inside counts only where there is plenty: one chance match in an empty frame bends the whole fit."""
    borders = [match_cells(photo, lid, guess, border_only=True)[0] for guess in outlines]
    border, whole, inliers = max(((one, *match_cells(photo, lid, one)) for one in borders), key=lambda fit: fit[2])
    return whole if inliers > plenty else border


def line_up_by_print(
    photo: np.ndarray,
    box: np.ndarray,
    corners: np.ndarray,
    rows: int,
    cols: int,
    progress: Progress = unwatched,
    quick: bool = False,
) -> np.ndarray:
    """The homography from the photo's x, y to (column, row), in cells from the puzzle's top left corner.

    It goes by a frame, or else by features, from coarse to fine. A `quick` search gives up if the coarse find nothing.
    """
    progress(DOING, 0)
    lid, cells = flat_lid(box, corners, rows, cols, CELL), rows * cols
    enough = min(ENOUGH + int(ENOUGH_SHARE * min(cells, MOST_CELLS)), max(int(ENOUGH_IF_SMALL * cells), FEWEST))
    outlines, plenty = _outlines(photo, lid, progress), min(PLENTY * enough, max(cells / 2, enough))
    if outlines and (most := outlines[0][1]) >= enough:
        to_grid = _by_frame(photo, lid, [guess for guess, found in outlines if found > RIVAL * most], plenty)
        if _possible(to_grid, rows, cols):
            return to_grid / to_grid[2, 2]
    to_grid, most = np.eye(3), 0
    for sizes in COARSE, FINE:
        progress(DOING, 0.3 if sizes is COARSE else 0.5)
        also = [guess for guess, found in outlines if (found > LUCKY_BORDER) == (sizes is COARSE)]
        for guess in by_print(photo, box, corners, rows, cols, sizes) + also:
            to_lid, inliers = match_cells(photo, lid, guess) if _possible(guess, rows, cols) else (guess, 0)
            if inliers > most and _possible(to_lid, rows, cols):
                to_grid, most = to_lid, inliers
            if most > plenty:
                return to_grid / to_grid[2, 2]
        if quick and most < enough:
            break
    if most < enough:
        raise NotLinedUp(
            "Cannot line this photo up with the box. "
            "Take it from above, without glare, and take in the whole frame or a built part that has some detail."
        )
    return to_grid / to_grid[2, 2]


def lay_on_lid(
    photo: np.ndarray,
    box: np.ndarray,
    corners: np.ndarray,
    rows: int,
    cols: int,
    progress: Progress = unwatched,
    quick: bool = False,
) -> OnLid:
    """The same, and then told from the table."""
    to_lid = line_up_by_print(photo, box, corners, rows, cols, progress, quick)
    progress(DOING, 0.8)
    cover = read_cover(from_above(photo, to_lid, rows, cols, CUT_CELL), flat_lid(box, corners, rows, cols, CELL))
    return OnLid((rows, cols), to_lid, cover)


def line_up(photo: np.ndarray, on_lid: OnLid, rows: int, cols: int, progress: Progress = unwatched) -> np.ndarray:
    """The homography, fitted to the border and the cuts of a puzzle that has these rows and columns."""
    step, grid = np.diag([cols / on_lid.grid[1], rows / on_lid.grid[0], 1]), grid_corners(rows, cols)
    to_grid, odds = step @ on_lid.to_lid, on_lid.cover.odds
    # Each view is more nearly square to the cut lines than the last, so it shows them more sharply.
    for done in range(ROUNDS):
        progress(DOING, done / ROUNDS)
        view, odds = from_above(photo, to_grid, rows, cols, CUT_CELL), warped(odds, step, (rows, cols))
        step = onto_puzzle(view, science.special.expit(2 * cv2.resize(odds, view.seen.shape[::-1])), rows, cols)
        to_grid = step @ to_grid
        if np.abs(carried(grid, step) - grid).max() < CONVERGED:
            break
    return to_grid / to_grid[2, 2]
