"""A lid that shows several puzzles."""

import cv2
import numpy as np
import pytest

from jeeves_tui.assistant import Assistant, Grid, Question, ask
from jeeves_tui.demo import paint_countryside, photograph_lid, save_photo
from jeeves_tui.progress import unwatched
from tests.puzzles import cell_of, nearest, painted, patterned

GUTTER = 24


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """The box, a photo of the pieces of its bottom left picture, and their answers."""
    folder, puzzle = tmp_path_factory.mktemp("several"), painted()
    others = patterned(2).picture, paint_countryside(576, 432, 5)[::-1, :, ::-1], patterned(3).picture
    tiles = [cv2.copyMakeBorder(one, *4 * [GUTTER], cv2.BORDER_CONSTANT, value=(246, 239, 223)) for one in others]
    own = cv2.copyMakeBorder(puzzle.picture, *4 * [GUTTER], cv2.BORDER_CONSTANT, value=(246, 239, 223))
    lid, _ = photograph_lid(np.vstack([np.hstack(tiles[:2]), np.hstack([own, tiles[2]])]), "4 PUZZLES")
    photo, _, answers = puzzle.photograph()
    return save_photo(folder / "box.jpg", lid), save_photo(folder / "pieces.jpg", photo), answers


def test_hints_are_for_the_picture_that_the_pieces_match(files):
    box, photo, answers = files
    report = ask(Question(box, [photo], 48, None, 1, False), unwatched)
    assert report.grid == Grid(6, 8)
    assert any("several pictures" in note for note in report.notes)
    for entry in report.entries:
        assert cell_of(entry.hints[0]) == cell_of(nearest(answers, entry.sightings[0][1]))
        assert entry.hints[0].chance > 0.9


def test_a_session_takes_up_that_picture_with_the_photo_and_gives_it_up_on_undo(files):
    box, photo, answers = files
    puzzle = Assistant.create("Several", box, [], Grid(6, 8))
    whole = puzzle.state.corners
    puzzle.add_photos([photo])
    advice = puzzle.hints()
    assert Assistant.open("Several").state.corners == advice.state.corners != whole
    for name, piece in puzzle.state.pieces.items():
        assert cell_of(advice.hints[name][0]) == cell_of(nearest(answers, puzzle.outline(piece.newest)))
    puzzle.undo()
    assert puzzle.state.corners == whole
