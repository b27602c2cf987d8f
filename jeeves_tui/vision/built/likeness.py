"""Find the box's cells in the photo, starting from a rough idea of where they are."""

from dataclasses import dataclass

import cv2
import numpy as np

from jeeves_tui.vision.built.view import MARGIN, carried, from_above

CELL = 16  # pixels: enough to tell a cell from those around it, and a blurred lid still has this much
REACH = 24  # pixels each way that a cell is sought
MOST_CELLS = 1200  # sought in one round; a homography needs no more
ALIKE = 0.55  # correlation of detail, under which a best place is most likely chance
FAINTEST = 1.0  # grey levels of detail, under which a cell is plain
AGREE = 0.13  # cells between a find and the fit; allows for a lens and a lid that is not flat
ROUNDS = 5
FEWEST = 8  # cells, twice what any homography fits


@dataclass(frozen=True)
class Match:
    to_lid: np.ndarray  # from the photo to places on the box
    places: np.ndarray  # (n, 2) of the cells that agree with it


def detail(pixels: np.ndarray) -> np.ndarray:
    """The print without its overall shade, which light changes, and without its grain and cut lines."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
    grey = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return cv2.GaussianBlur(grey, (0, 0), 0.8) - cv2.GaussianBlur(grey, (0, 0), CELL / 5)


def _summit(three: np.ndarray) -> float:
    return float((three[2] - three[0]) / (2 * (2 * three[1] - three[0] - three[2]) + 1e-6))


def find_cells(lid: np.ndarray, view: np.ndarray, seen: np.ndarray, rows: int, cols: int) -> np.ndarray:
    """(n, 4): the places of cells in the view, and where they are on the box."""
    cells = np.argwhere(seen[CELL // 2 :: CELL, CELL // 2 :: CELL][MARGIN:-MARGIN, MARGIN:-MARGIN])
    if len(cells) > MOST_CELLS:
        # The border is what people build first.
        inside = (cells > 0).all(1) & (cells < (rows - 1, cols - 1)).all(1)
        cells = cells[np.argsort(inside + np.random.default_rng(0).random(len(cells)))[:MOST_CELLS]]
    finds = []
    for row, col in cells:
        top, left = (row + MARGIN) * CELL, (col + MARGIN) * CELL
        patch = lid[top + 1 : top + CELL - 1, left + 1 : left + CELL - 1]
        if patch.std() < FAINTEST:
            continue
        around = view[top + 1 - REACH : top + CELL - 1 + REACH, left + 1 - REACH : left + CELL - 1 + REACH]
        scores = cv2.matchTemplate(around, patch, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        if best > ALIKE and 0 < x < 2 * REACH and 0 < y < 2 * REACH:
            across, down = x + _summit(scores[y, x - 1 : x + 2]) - REACH, y + _summit(scores[y - 1 : y + 2, x]) - REACH
            finds.append((col + across / CELL, row + down / CELL, col, row))
    return np.reshape(finds, (-1, 4)) + 0.5


def match_cells(photo: np.ndarray, lid: np.ndarray, guess: np.ndarray, rounds: int = ROUNDS) -> Match:
    """Improve a guess at the homography from the photo to the lid, which is flat and has CELL pixels to a cell."""
    rows, cols = (side // CELL - 2 * MARGIN for side in lid.shape[:2])
    match, wanted = Match(guess, np.zeros((0, 2))), detail(lid)
    for _ in range(rounds):
        view = from_above(photo, match.to_lid, rows, cols, CELL)
        finds = find_cells(wanted, detail(view.pixels), view.seen, rows, cols)
        if len(finds) < FEWEST:
            break
        step, agree = cv2.findHomography(finds[:, :2], finds[:, 2:], cv2.RANSAC, AGREE, maxIters=5000)
        if step is None or agree.sum() < max(FEWEST, len(match.places)):
            break
        places = finds[agree.ravel() > 0, 2:]
        match = Match(step @ match.to_lid, places)
        if np.abs(carried(places, step) - places).max() < AGREE:
            break
    return match
