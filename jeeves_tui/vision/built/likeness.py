"""Find the box's cells in the photo, starting from a rough idea of where they are."""

import cv2
import numpy as np

from jeeves_tui.vision.built.view import CELL, MARGIN, carried, from_above

REACH = 24  # pixels each way that a cell is sought
MOST_CELLS = 1200  # sought in one round; a homography needs no more
ALIKE = 0.55  # correlation of detail, under which a best place is most likely chance
FAINTEST = 1.0  # grey levels of detail, under which a cell is plain
AGREE = 0.13  # cells between a match and the fit; allows for a lens and a lid that is not flat
ROUNDS = 5  # of seeking cells and fitting to them, at most
FEWEST = 8  # cells, twice what any homography fits
TRIALS = 5000  # of RANSAC, at most: enough when one match in six is right
DETAIL_BLURS = 0.8, 3.2  # pixels: the Gaussians that take out the grain, and that give the shade


def detail(pixels: np.ndarray) -> np.ndarray:
    """The print without its overall shade, which light changes, and without its grain and cut lines."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
    grey = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return np.subtract(*(cv2.GaussianBlur(grey, (0, 0), blur) for blur in DETAIL_BLURS))


def _vertex(three: np.ndarray) -> float:
    """How far from the middle one a parabola through three values peaks."""
    return float((three[2] - three[0]) / (2 * (2 * three[1] - three[0] - three[2]) + 1e-6))


def find_cells(lid: np.ndarray, view: np.ndarray, seen: np.ndarray, border_only: bool = False) -> np.ndarray:
    """(n, 4): the places of cells in the view, and where they are on the box."""
    in_photo = seen[CELL // 2 :: CELL, CELL // 2 :: CELL][MARGIN:-MARGIN, MARGIN:-MARGIN]
    cells = np.argwhere(in_photo)
    inside = (cells > 0).all(1) & (cells + 1 < in_photo.shape).all(1)
    if border_only:
        cells = cells[~inside]
    elif len(cells) > MOST_CELLS:  # the border is what people build first
        cells = cells[np.argsort(inside + np.random.default_rng(0).random(len(cells)))[:MOST_CELLS]]
    matches = []
    for row, col in cells:
        top, left = (row + MARGIN) * CELL, (col + MARGIN) * CELL
        patch = lid[top + 1 : top + CELL - 1, left + 1 : left + CELL - 1]
        if patch.std() < FAINTEST:
            continue
        around = view[top + 1 - REACH : top + CELL - 1 + REACH, left + 1 - REACH : left + CELL - 1 + REACH]
        scores = cv2.matchTemplate(around, patch, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        if best > ALIKE and 0 < x < 2 * REACH and 0 < y < 2 * REACH:
            across, down = x + _vertex(scores[y, x - 1 : x + 2]) - REACH, y + _vertex(scores[y - 1 : y + 2, x]) - REACH
            matches.append((col + across / CELL, row + down / CELL, col, row))
    return np.reshape(matches, (-1, 4)) + 0.5


def match_cells(
    photo: np.ndarray, lid: np.ndarray, to_lid: np.ndarray, border_only: bool = False, rounds: int = ROUNDS
) -> tuple[np.ndarray, int]:
    """Improve a guess at the homography from the photo to a flat lid's places. Also, how many cells agree with it."""
    rows, cols = (side // CELL - 2 * MARGIN for side in lid.shape[:2])
    wanted, inliers = detail(lid), 0
    for _ in range(rounds):
        view = from_above(photo, to_lid, rows, cols, CELL)
        matches = find_cells(wanted, detail(view.pixels), view.seen, border_only)
        if len(matches) < FEWEST:
            break
        step, agree = cv2.findHomography(matches[:, :2], matches[:, 2:], cv2.RANSAC, AGREE, maxIters=TRIALS)
        if step is None or agree.sum() < max(FEWEST, inliers):
            break
        places = matches[agree.ravel() > 0, 2:]
        to_lid, inliers = step @ to_lid, len(places)
        if np.abs(carried(places, step) - places).max() < AGREE:
            break
    return to_lid, inliers
