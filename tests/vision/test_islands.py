import numpy as np
import pytest

from jeeves_tui.demo import bare_table, lay_piece, middle_of
from jeeves_tui.vision.built import read_built
from tests.puzzles import CELL, patterned


@pytest.mark.parametrize("drift", [(0, 0), (-0.35, 0.5)])
def test_a_part_that_floats_inside_the_frame_is_read_where_it_belongs(drift):
    puzzle, built = patterned(1, 12, 14), np.ones((12, 14), int)
    built[1:-1, 1:-1], built[4:8, 4:10] = 0, 1
    table = bare_table(18 * CELL, 16 * CELL)
    for row, col in np.argwhere(built).tolist():
        outline, floating = puzzle.outlines[row, col], 0 < row < 11 and 0 < col < 13
        lay_piece(table, puzzle.picture, outline, *(middle_of(outline) + CELL * (2 + floating * np.array(drift))))
    to_grid = np.array([[1 / CELL, 0, -2], [0, 1 / CELL, -2], [0, 0, 1]])
    assert read_built(table, puzzle.picture, puzzle.corners, 12, 14, to_grid).cells.tolist() == built.tolist()
