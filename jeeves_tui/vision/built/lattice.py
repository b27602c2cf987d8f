"""Move the box's grid onto the puzzle's own border and cut lines, since a lid is trimmed and its corners are off."""

from dataclasses import dataclass

import cv2
import numpy as np

from jeeves_tui import science
from jeeves_tui.vision.built.cells import SAG
from jeeves_tui.vision.built.view import MARGIN, View, carried, grid_corners
from jeeves_tui.vision.outline import smoothed

SLIP = 0.6  # cells that a corner of the box's grid is usually off
MOST_SLIP = 1.8  # cells: a trimmed lid and a misplaced corner together
BLOCK = 3  # cells to a side of the blocks in which cut lines are averaged, so that tabs and print cancel
WOBBLE = 0.05  # cells that a block's cut lines, or a stretch of border, stray from the grid
STEP = 0.5  # rise in the chance of a face across the border, under which the border is not there
SHORTEST_BORDER = 3  # cells
KINK = 0.1  # cells by which the border may shift from one piece to the next
RIM = 8  # makes the rim of a gap count as much as the clearest groove
STARTS = 12
CLEAR = 0.35  # mean cosine of the blocks' phases, under which no lattice was seen


@dataclass(frozen=True)
class Marks:
    """Places whose column (axis 0) or row (axis 1) is known: exactly on the border, up to a whole number on a cut."""

    places: np.ndarray
    axes: np.ndarray
    shifts: np.ndarray  # cells to add
    weights: np.ndarray

    @classmethod
    def of(cls, rows: list[tuple[float, ...]]) -> "Marks":
        table = np.reshape(rows, (-1, 5))
        return cls(table[:, :2], table[:, 2].astype(int), table[:, 3], table[:, 4])

    def terms(self, rows: int, cols: int) -> np.ndarray:
        """(n, 8): how each mark moves with the grid's four corners."""
        corners = np.float32(grid_corners(rows, cols))
        nudges = np.eye(8, dtype=np.float32).reshape(8, 4, 2) / 8
        moved = [carried(self.places, cv2.getPerspectiveTransform(corners, corners + nudge)) for nudge in nudges]
        return 8 * (np.array(moved) - self.places)[:, np.arange(len(self.axes)), self.axes].T


def _border(view: View, face: np.ndarray, rows: int, cols: int) -> Marks:
    cell, marks = view.cell, []
    reach, near = round(MOST_SLIP * cell), max(cell // 8, 2)
    for axis, far in np.ndindex(2, 2):
        length, depth = (rows, cols) if axis == 0 else (cols, rows)
        strips = []
        for image in (face, view.seen):
            image = (image if axis == 0 else image.T)[MARGIN * cell : -MARGIN * cell, :: -1 if far else 1]
            strips.append(image[:, : (2 * MARGIN + 1) * cell].reshape(length, cell, -1).mean(1))
        strip, seen = strips
        at = np.arange(-reach, reach + 1) + MARGIN * cell
        sums = np.pad(np.cumsum(strip, 1), ((0, 0), (1, 0)))
        steps = (sums[:, at + near] - 2 * sums[:, at] + sums[:, at - near]) / near
        # Tabs and blanks break the step along a gap's side, but never along the border.
        steps = np.maximum(steps * (seen[:, at - near] > 0.99) - STEP, 0)
        ends = np.arange(0, 2 * reach + 1, 2)
        along = (np.arange(length) + 0.5) / length
        lines = np.rint(ends[:, None, None] * (1 - along) + ends[None, :, None] * along).astype(int).reshape(-1, length)
        lenient = science.ndimage.gaussian_filter1d(steps**2, SAG * cell / 2, axis=1, mode="constant")
        line = lines[lenient[np.arange(length), lines].sum(1).argmax()]
        close = steps * (np.abs(np.arange(len(at)) - line[:, None]) <= SAG * cell)
        there = close.max(1) > (1 - STEP) / 2
        # Loose pieces have straight stretches too, but not in line with each other.
        runs = np.cumsum(np.r_[True, ~there[1:] | ~there[:-1] | (np.abs(np.diff(close.argmax(1))) > KINK * cell)])
        for index in np.flatnonzero(there & (np.bincount(runs)[runs] >= min(SHORTEST_BORDER, length))):
            inward = (close[index].argmax() - reach) / cell
            place = (depth - inward if far else inward, index + 0.5)
            marks.append((*place[:: -1 if axis else 1], axis, inward if far else -inward, 1))
    return Marks.of(marks)


def _cuts(view: View, face: np.ndarray, rows: int, cols: int) -> Marks:
    cell, marks = view.cell, []
    grey = np.log(cv2.cvtColor(view.pixels, cv2.COLOR_RGB2GRAY).astype(np.float32) + 12)
    solid = cv2.erode(((face > 0.3) & view.seen).astype(np.uint8), np.ones((5, 5), np.uint8))
    for axis in range(2):
        across = cv2.blur(grey if axis == 0 else np.ascontiguousarray(grey.T), (1, cell // 5 | 1))
        groove = cv2.morphologyEx(across, cv2.MORPH_BLACKHAT, np.ones((1, cell // 7 | 1), np.uint8))
        # Against the local level, so that busy print does not drown the plain parts, where cuts show best.
        groove = np.minimum(groove / (cv2.blur(groove, (cell, cell)) + 0.004), 5) - 1
        # The rim of a gap is a cut line too, and the plainest of all.
        rim = RIM * np.abs(np.gradient(face, axis=1 - axis)) * view.seen
        groove = (groove * solid + rim) if axis == 0 else (groove * solid.T + rim.T)
        groove = groove[MARGIN * cell :, MARGIN * cell :]
        down, wide = (rows, cols) if axis == 0 else (cols, rows)
        for top in np.unique(np.minimum(np.arange(0, down, BLOCK), max(down - BLOCK, 0))):
            band = groove[top * cell : (top + BLOCK) * cell].mean(0)
            for left in np.unique(np.minimum(np.arange(0, wide, BLOCK), max(wide - BLOCK, 0))):
                folded = band[left * cell : (left + BLOCK) * cell].reshape(BLOCK, cell)
                folded = smoothed(folded, 0.035 * cell)
                # A line in the print may be stronger than any cut, but it does not come again in every cell.
                folded = np.sort(folded, axis=0)[:-1].mean(0)
                rise = folded.max() - np.quantile(folded, 0.7)
                if rise > 0.08:
                    place = (left + BLOCK / 2, top + BLOCK / 2)
                    marks.append(
                        (*place[:: -1 if axis else 1], axis, -(folded.argmax() + 0.5) / cell, min(rise, 1) ** 2)
                    )
    return Marks.of(marks)


def _wrapped(cells: np.ndarray) -> np.ndarray:
    return (cells + 0.5) % 1 - 0.5


def _fit(border: Marks, cuts: Marks, rows: int, cols: int) -> np.ndarray:
    """How far each corner of the grid moves."""
    edge, inner = border.terms(rows, cols), cuts.terms(rows, cols)
    trust = border.weights
    for _ in range(4):
        firmness = np.eye(8) * (WOBBLE / SLIP) ** 2 + (edge.T * trust) @ edge
        pull = (edge.T * trust) @ border.shifts
        by_border = np.linalg.solve(firmness, pull)
        misses = np.abs(border.shifts - edge @ by_border)
        # A frame that sags all over is fitted through its middle, and a stray mark by a firm one is dropped.
        trust = 1 / (1 + (misses / (WOBBLE + 2 * np.sum(misses) / max(len(misses), 1))) ** 4)
    if len(inner) < 8:
        return by_border
    # Cut lines repeat, so each is counted from those already fitted: first where the grid is best known.
    fits = []
    for first in np.argsort(-cuts.weights, kind="stable")[:STARTS]:
        moves, known = by_border, firmness
        distance = np.linalg.norm(cuts.places - cuts.places[first], axis=1)
        for share in (0.03, 0.06, 0.1, 0.15, 0.25, 0.4, 0.6, 0.8, 1, 1, 1, 1):
            doubt = WOBBLE * np.sqrt(((inner @ np.linalg.inv(known)) * inner).sum(1))
            misses = _wrapped(cuts.shifts - inner @ moves)
            weights = cuts.weights * (distance <= np.quantile(distance, share))
            weights = weights / (1 + (misses / (1.5 * WOBBLE + doubt)) ** 2) ** 2
            known = firmness + (inner.T * weights) @ inner
            moves = np.linalg.solve(known, pull + (inner.T * weights) @ (inner @ moves + misses))
        agreement = cuts.weights @ np.cos(2 * np.pi * (cuts.shifts - inner @ moves))
        fits.append((agreement - cuts.weights.mean() * ((moves / SLIP) ** 2).sum() / 4, moves))
    agreement, moves = max(fits, key=lambda fit: fit[0])
    return moves if agreement > CLEAR * cuts.weights.sum() else by_border


def onto_puzzle(view: View, face: np.ndarray, rows: int, cols: int) -> np.ndarray:
    """The homography from the view's places to the puzzle's own."""
    moves = _fit(_border(view, face, rows, cols), _cuts(view, face, rows, cols), rows, cols)
    corners = grid_corners(rows, cols)
    return cv2.getPerspectiveTransform(np.float32(corners), np.float32(corners + moves.reshape(4, 2)))
