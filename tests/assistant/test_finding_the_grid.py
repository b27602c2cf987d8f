"""A puzzle with a box, whose grid is not given, or is given wrongly."""

import pytest

from jeeves_tui.assistant import Assistant, Grid, likely_grids
from tests.puzzles import cell_of, nearest


def test_the_pieces_overrule_the_grid_that_the_count_suggests(patterned_files):
    box, photo, corners, answers = patterned_files
    assert likely_grids(48, 8 / 6)[0] == Grid(6, 8) != likely_grids(45, 8 / 6)[0]
    puzzle = Assistant.create("Count", box, [], 45, corners)
    assert puzzle.state.grid != Grid(6, 8)
    puzzle.add_photos([photo])
    advice = puzzle.hints()
    assert Assistant.open("Count").state.grid == Grid(6, 8)
    assert advice.notes == ()
    for name, piece in puzzle.state.pieces.items():
        assert cell_of(advice.hints[name][0]) == cell_of(nearest(answers, puzzle.outline(piece.newest)))
        assert advice.hints[name][0].chance > 0.9
    puzzle.undo()
    assert puzzle.state.grid != Grid(6, 8)


def test_a_wrong_typed_grid_stays_but_nothing_is_sure_and_placed_pieces_follow_to_the_right_one(patterned_files):
    box, photo, corners, answers = patterned_files
    puzzle = Assistant.create("Typed", box, [photo], Grid(6, 9), corners)
    advice = puzzle.hints()
    assert (puzzle.state.grid, advice.better_grid) == ((6, 9), (6, 8))
    assert max(hints[0].chance for hints in advice.hints.values()) < 0.1
    for name in "A1", "A20", "A33":
        puzzle.place(name, cell_of(advice.hints[name][0]))
    before = puzzle.state
    assert puzzle.regrid(Grid(6, 8)) == "Changed the grid to 6x8, and carried over 3 of 3 placed pieces."
    for cell, name in puzzle.state.board.items():
        assert cell == cell_of(nearest(answers, puzzle.outline(puzzle.state.pieces[name].newest)))
    puzzle.undo()
    assert puzzle.state == before


@pytest.mark.parametrize("size", [45, Grid(6, 9)])
def test_a_placed_piece_is_never_moved_unasked(patterned_files, size):
    box, photo, corners, _ = patterned_files
    puzzle = Assistant.create("Placed", box, [photo], size, corners)
    puzzle.place("A1", (0, 0))
    before = puzzle.state
    assert puzzle.hints().better_grid == Grid(6, 8)
    assert puzzle.state == before
