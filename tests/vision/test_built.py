from functools import cache

import numpy as np
import pytest

from jeeves_tui.demo import bare_table
from jeeves_tui.errors import PhotoError
from jeeves_tui.matching.patch import to_lab
from jeeves_tui.progress import Stopped
from jeeves_tui.vision.built import line_up_by_print, lining_up, read_built
from jeeves_tui.vision.built.view import carried, grid_corners
from jeeves_tui.vision.pieces.shape import TAB
from tests.built import lined_up, photograph_built, trace_errors
from tests.puzzles import CELL, painted, patterned

ROWS, COLS = 8, 11
GAPS = {(row, col) for row in (0, 1, 2) for col in range(3, 8)} | {(5, 2), (6, 8)}
SKY = 3  # plain rows


@cache
def standing():
    """The photo, with a loose piece of sky in the big gap, and its true homography."""
    return photograph_built(painted(ROWS, COLS, SKY), GAPS, [((0, 4), 5.4, 1.3, 30)], turn=110, slant=0.04)


@cache
def read():
    puzzle = painted(ROWS, COLS, SKY)
    box = np.uint8(puzzle.picture * (0.8, 0.9, 1))
    box[5 * CELL : 7 * CELL, 4 * CELL : 7 * CELL] = (220, 30, 30)  # a logo
    corners = puzzle.corners + CELL * np.array([(0.5, 0.2), (-0.2, 0.6), (-0.4, -0.2), (0.1, -0.5)])
    to_grid = lined_up(standing()[0], box, corners, ROWS, COLS)
    return to_grid, read_built(standing()[0], box, corners, ROWS, COLS, to_grid)


def open_cells(built):
    return set(map(tuple, np.argwhere(built.cells == 0).tolist()))


def test_the_grid_is_the_puzzles_own_though_the_boxs_corners_are_off():
    corners = grid_corners(ROWS, COLS)
    assert np.abs(carried(corners, read()[0] @ np.linalg.inv(standing()[1])) - corners).max() < 0.12


def test_plain_sky_a_logo_and_a_loose_piece_do_not_hide_the_gaps():
    assert open_cells(read()[1]) == GAPS
    assert (read()[1].cells >= 0).all()


def test_the_sides_round_the_gaps_are_traced():
    to_grid, built = read()
    outlines = {cell: outline / CELL for cell, outline in painted(ROWS, COLS, SKY).outlines.items()}
    assert len(built.gaps) >= 17  # of 19
    assert np.median(trace_errors(built, outlines, standing()[1] @ np.linalg.inv(to_grid))) < 0.02


def test_sides_run_clockwise_round_the_built_piece_and_tabs_reach_into_the_gap():
    built = read()[1]
    rows, cols = np.divmod(built.gaps, COLS)
    # Turned so that the gap's middle is at 0 and the built piece lies above it.
    curves = (built.curves - (cols + 0.5 + 1j * (rows + 0.5))[:, None]) * (-1j) ** built.directions[:, None]
    assert np.abs(curves[:, [0, -1]] - (0.5 - 0.5j, -0.5 - 0.5j)).max() < 0.16
    assert ((curves[:, 18].imag > -0.5) == (built.kinds == TAB)).all()
    sky = to_lab(painted(ROWS, COLS, SKY).picture[0, 0])
    assert np.abs(np.median(built.colours[rows < 2], axis=(0, 1)) - sky).max() < 4


def test_cells_outside_the_photo_are_not_seen():
    puzzle = painted(ROWS, COLS, SKY)
    photo = photograph_built(puzzle, GAPS, slant=0)[0][:, : round(7.5 * CELL)]
    photos = photo, puzzle.picture, puzzle.corners, ROWS, COLS
    built = read_built(*photos, lined_up(*photos))
    assert (built.cells[:, 6:] == -1).all()
    assert open_cells(built) == {(row, col) for row, col in GAPS if col < 6}


def test_a_frame_alone_is_built():
    puzzle = painted(ROWS, COLS)
    inside = {(row, col) for row in range(1, ROWS - 1) for col in range(1, COLS - 1)}
    photos = photograph_built(puzzle, inside, turn=185)[0], puzzle.picture, puzzle.corners, ROWS, COLS
    assert open_cells(read_built(*photos, lined_up(*photos))) == inside


def test_a_frame_with_print_is_lined_up_by_its_outline_alone(monkeypatch):
    puzzle = patterned(3, 9, 12)
    photo, truth = photograph_built(puzzle, {(row, col) for row in range(1, 8) for col in range(1, 11)}, turn=95)
    monkeypatch.setattr(lining_up, "by_print", lambda *_: pytest.fail("features were sought"))
    to_grid, corners = line_up_by_print(photo, puzzle.picture, puzzle.corners, 9, 12), grid_corners(9, 12)
    assert carried(corners, to_grid @ np.linalg.inv(truth)) == pytest.approx(corners, abs=0.2)


def test_a_finished_puzzle_has_no_sides():
    puzzle = painted()
    photo, to_grid = photograph_built(puzzle, set())
    built = read_built(photo, puzzle.picture, puzzle.corners, puzzle.rows, puzzle.cols, to_grid)
    assert (built.cells == 1).all()
    assert built.curves.shape == (0, 36)


@pytest.mark.parametrize("shown", ["table", "speck", "loose pieces"])
def test_a_photo_of_something_else_is_refused(shown):
    puzzle = painted()
    photo = {
        "table": lambda: bare_table(640, 480),
        "speck": lambda: np.zeros((1, 1, 3), np.uint8),
        "loose pieces": lambda: puzzle.photograph(list(puzzle.outlines)[::-3])[0],
    }[shown]()
    with pytest.raises(PhotoError, match="Cannot line this photo up"):
        lined_up(photo, puzzle.picture, puzzle.corners, puzzle.rows, puzzle.cols)


def test_reading_can_be_stopped():
    def stop(doing, done):
        if done > 0:
            raise Stopped

    puzzle, (photo, to_grid) = painted(ROWS, COLS, SKY), standing()
    with pytest.raises(Stopped):
        read_built(photo, puzzle.picture, puzzle.corners, ROWS, COLS, to_grid, stop)
