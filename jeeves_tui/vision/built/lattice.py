"""Move the box's grid onto the puzzle's own border and cut lines, since a lid is trimmed and its corners are off."""

from itertools import product

import cv2
import numpy as np

from jeeves_tui import science
from jeeves_tui.vision.built.cells import SAG
from jeeves_tui.vision.built.cut_lines import grooves
from jeeves_tui.vision.built.view import MARGIN, View, carried, grid_corners
from jeeves_tui.vision.outline import smoothed

SLIP = 0.6  # cells that a corner of the box's grid is usually off
MOST_SLIP = 1.8  # cells: a trimmed lid and a misplaced corner together
STEP_WIDTH = 4  # pixels each side of the border over which the chance of print is averaged
STEP = 0.5  # rise in that chance across the border, under which the border is not there
SHORTEST_BORDER = 3  # cells
KINK = 0.1  # cells by which the border may shift from one piece to the next
PRINTED, INSET = 0.3, 5  # grooves count only where the chance of print is above this over so many pixels square
DEEPEST = 5  # times the usual depth, above which a groove counts for no more
RIM = 8  # makes the rim of a gap count as much as the clearest groove
BLOCK = 3  # cells to a side of the blocks in which cut lines are averaged, so that tabs and print cancel
CUT_BLUR = 0.035  # cells: the Gaussian over a block's profile of grooves
BACKGROUND, LEAST_RISE = 0.7, 0.08  # a cut tops this quantile of that profile by this many usual depths
WOBBLE = 0.05  # cells that a block's cut lines, or a stretch of border, stray from the grid
REFITS = 4  # times that the border is fitted, each with less weight on the marks that missed the last
STARTS = 12  # clearest blocks, from each of which the cuts are counted afresh
OUTLIER = 0.075  # cells off the fit, beyond its own doubt, at which a cut keeps a quarter of its weight
GROWTH = 0.03, 0.06, 0.1, 0.15, 0.25, 0.4, 0.6, 0.8, 1, 1, 1, 1  # shares of the cuts that each refit takes in
LEAST_AGREEMENT = 0.35  # mean cosine of the blocks' phases, under which no cuts were seen and the border alone counts

# One measurement of an upright line: its column and row, the cells to add to that column, and a weight.
Mark = tuple[float, float, float, float]


def _border_marks(printed: np.ndarray, seen: np.ndarray, cell: int, rows: int) -> list[Mark]:
    """A mark for each row in which the left border shows."""
    printed, seen = (
        image[MARGIN * cell : -MARGIN * cell, : (2 * MARGIN + 1) * cell].reshape(rows, cell, -1).mean(1)
        for image in (printed, seen)
    )
    reach = round(MOST_SLIP * cell)
    at, sums = np.arange(-reach, reach + 1) + MARGIN * cell, np.pad(np.cumsum(printed, 1), ((0, 0), (1, 0)))
    steps = (sums[:, at + STEP_WIDTH] - 2 * sums[:, at] + sums[:, at - STEP_WIDTH]) / STEP_WIDTH
    # Tabs and blanks break the step along a gap's side, but never along the border.
    steps = np.maximum(steps * (seen[:, at - STEP_WIDTH] == 1) - STEP, 0)

    # Of all the straight lines from top to bottom, take the one with most of a step near it.
    ends, along = np.arange(0, len(at), 2), (np.arange(rows) + 0.5) / rows
    lines = np.rint(ends[:, None, None] * (1 - along) + ends[None, :, None] * along).astype(int).reshape(-1, rows)
    blurred = science.ndimage.gaussian_filter1d(steps**2, SAG * cell / 2, axis=1, mode="constant")
    line = lines[blurred[np.arange(rows), lines].sum(1).argmax()]
    steps *= np.abs(np.arange(len(at)) - line[:, None]) <= SAG * cell
    found, inward = steps.max(1) > (1 - STEP) / 2, (steps.argmax(1) - reach) / cell

    # Loose pieces have straight stretches too, but not in line with each other.
    runs = np.cumsum(np.r_[True, ~found[1:] | ~found[:-1] | (np.abs(np.diff(inward)) > KINK)])
    found &= np.bincount(runs)[runs] >= min(SHORTEST_BORDER, rows)
    return [(inward[row], row + 0.5, -inward[row], 1) for row in np.flatnonzero(found).tolist()]


def _cut_marks(view: View, printed: np.ndarray, rows: int, cols: int) -> list[Mark]:
    """A mark for each block in which upright cuts show. It is right only up to a whole number of cells."""
    cell, marks = view.cell, []
    solid = cv2.erode(np.uint8((printed > PRINTED) & view.seen), np.ones((INSET, INSET), np.uint8))
    # The rim of a gap is a cut line too, and the plainest of all.
    rim = RIM * np.abs(np.gradient(printed, axis=1)) * view.seen
    cuts = ((np.minimum(grooves(view.pixels), DEEPEST) - 1) * solid + rim)[MARGIN * cell :, MARGIN * cell :]
    tops, lefts = (np.arange(0, count, BLOCK).clip(0, max(count - BLOCK, 0)) for count in (rows, cols))
    for top, left in product(tops, lefts):
        block = cuts[top * cell : (top + BLOCK) * cell, left * cell : (left + BLOCK) * cell]
        profiles = smoothed(block.mean(0).reshape(BLOCK, cell), CUT_BLUR * cell)
        # A line in the print may be stronger than any cut, but it does not come again in every cell.
        profile = np.sort(profiles, axis=0)[:-1].mean(0)
        if (rise := profile.max() - np.quantile(profile, BACKGROUND)) > LEAST_RISE:
            marks.append((left + BLOCK / 2, top + BLOCK / 2, -(profile.argmax() + 0.5) / cell, min(rise, 1) ** 2))
    return marks


def _marks(view: View, printed: np.ndarray, rows: int, cols: int) -> tuple[list[Mark], list[Mark]]:
    """Those of the left and right borders, and those of the upright cuts."""
    left, right = (_border_marks(printed[:, ::way], view.seen[:, ::way], view.cell, rows) for way in (1, -1))
    return left + [(cols - x, y, -shift, weight) for x, y, shift, weight in right], _cut_marks(
        view, printed, rows, cols
    )


def _equations(upright: list[Mark], transposed: list[Mark], corners: np.ndarray) -> tuple[np.ndarray, ...]:
    """The marks' places, shifts and weights, and (n, 8): how each moves with the x and y of the grid's corners."""
    marks, is_level = np.reshape(upright + transposed, (-1, 4)), np.arange(len(upright + transposed)) >= len(upright)
    places = np.where(is_level[:, None], marks[:, 1::-1], marks[:, :2])
    nudges = np.eye(8, dtype=np.float32).reshape(8, 4, 2) / 8
    moves = 8 * (
        np.array([carried(places, cv2.getPerspectiveTransform(corners, corners + n)) for n in nudges]) - places
    )
    return places, marks[:, 2], marks[:, 3], np.where(is_level, moves[..., 1], moves[..., 0]).T


def _fit_border(shifts: np.ndarray, weights: np.ndarray, jacobian: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The normal equations for the corners' moves, from the border and a prior that they are small."""
    for _ in range(REFITS):
        matrix = np.eye(8) * (WOBBLE / SLIP) ** 2 + (jacobian.T * weights) @ jacobian
        vector = (jacobian.T * weights) @ shifts
        misses = np.abs(shifts - jacobian @ np.linalg.solve(matrix, vector))
        # A frame that sags all over is fitted through its middle, and a stray mark by a firm one is dropped.
        weights = 1 / (1 + (misses / (WOBBLE + 2 * misses.sum() / max(len(misses), 1))) ** 4)
    return matrix, vector


def onto_puzzle(view: View, printed: np.ndarray, rows: int, cols: int) -> np.ndarray:
    """The homography from the view's places to the puzzle's own, given the chance of print at each pixel."""
    corners = grid_corners(rows, cols).astype(np.float32)
    transposed = View(view.pixels.swapaxes(0, 1), view.seen.T, view.cell)
    (sides, upright), (ends, level) = _marks(view, printed, rows, cols), _marks(transposed, printed.T, cols, rows)
    border_matrix, border_vector = _fit_border(*_equations(sides, ends, corners)[1:])
    by_border = np.linalg.solve(border_matrix, border_vector)

    # Cut lines repeat, so each is counted from those already fitted, outwards from a clear one.
    places, shifts, weights, jacobian = _equations(upright, level, corners)
    fits = [(LEAST_AGREEMENT, by_border)]
    for start in places[np.argsort(-weights, kind="stable")[: STARTS if len(places) >= corners.size else 0]]:
        moves, matrix, distance = by_border, border_matrix, np.linalg.norm(places - start, axis=1)
        for radius in np.quantile(distance, GROWTH):
            doubt = WOBBLE * np.sqrt((jacobian @ np.linalg.inv(matrix) * jacobian).sum(1))
            misses = (shifts - jacobian @ moves + 0.5) % 1 - 0.5
            weighted = jacobian.T * weights * (distance <= radius) / (1 + (misses / (OUTLIER + doubt)) ** 2) ** 2
            matrix = border_matrix + weighted @ jacobian
            moves = np.linalg.solve(matrix, border_vector + weighted @ (jacobian @ moves + misses))
        agreement = np.average(np.cos(2 * np.pi * (shifts - jacobian @ moves)), weights=weights)
        fits.append((agreement - ((moves / SLIP) ** 2).sum() / 4 / len(places), moves))
    _, best = max(fits, key=lambda fit: fit[0])
    return cv2.getPerspectiveTransform(corners, np.float32(corners + best.reshape(4, 2)))
