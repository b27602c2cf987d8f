"""Photos of a painted puzzle as it stands, part built."""

import cv2
import numpy as np

from jeeves_tui.demo import bare_table, lay_piece, middle_of
from jeeves_tui.vision.built import lay_on_lid, line_up
from jeeves_tui.vision.built.view import carried
from jeeves_tui.vision.outline import as_points


def photograph_built(puzzle, gaps, loose=(), turn=0, slant=0.02, seed=0):
    """A photo of a `tests.puzzles.Puzzle` built but for the cells in `gaps`, and the true homography to its grid.

    `loose` lists pieces lying about, as (cell, column, row, degrees). The camera is turned by `turn` degrees.
    """
    height, width = puzzle.picture.shape[:2]
    cell = width / puzzle.cols, height / puzzle.rows
    margin = round(1.5 * cell[0])
    table = bare_table(width + 2 * margin, height + 2 * margin, seed)
    cuts = np.zeros(table.shape[:2], np.uint8)
    for at, outline in puzzle.outlines.items():
        if at not in gaps:
            lay_piece(table, puzzle.picture, outline, *(middle_of(outline) + margin))
            cv2.polylines(cuts, [np.int32((outline + margin) * 16)], True, 255, 1, cv2.LINE_AA, 4)
    table = np.uint8(table * (1 - 0.3 / 255 * cuts[..., None]))
    for at, col, row, degrees in loose:
        lay_piece(table, puzzle.picture, puzzle.outlines[at], col * cell[0] + margin, row * cell[1] + margin, degrees)

    frame = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * table.shape[1::-1]
    seen = frame + np.random.default_rng(seed).uniform(-slant, slant, (4, 2)) * frame[2]
    seen = seen @ cv2.getRotationMatrix2D((0, 0), turn, 1)[:, :2].T
    seen -= seen.min(0)
    camera = cv2.getPerspectiveTransform(np.float32(frame), np.float32(seen))
    photo = cv2.warpPerspective(table, camera, np.int32(seen.max(0)).tolist(), borderMode=cv2.BORDER_REPLICATE)
    to_table = np.array([[cell[0], 0, margin], [0, cell[1], margin], [0, 0, 1]])
    return photo, np.linalg.inv(camera @ to_table)


def lined_up(photo, box, corners, rows, cols):
    return line_up(photo, lay_on_lid(photo, box, corners, rows, cols), rows, cols)


def trace_errors(built, outlines, to_truth):
    """Each traced side's mean distance from its built piece's true outline, which is given in cells."""
    errors = []
    for gap, way, curve in zip(built.gaps, built.directions, built.curves, strict=True):
        row, col = np.add(divmod(gap, built.cells.shape[1]), [(-1, 0), (0, 1), (1, 0), (0, -1)][way])
        outline = np.float32(outlines[row, col] * 100)
        points = carried(as_points(curve), to_truth) * 100
        errors.append(np.mean([abs(cv2.pointPolygonTest(outline, point.tolist(), True)) for point in points]) / 100)
    return np.array(errors)
