"""Nothing that the user did not do may cost them the moves that they could redo."""

import zipfile

import pytest

from jeeves_tui.assistant import Assistant, Grid
from jeeves_tui.assistant.shelf import export_session, import_session
from jeeves_tui.demo import save_photo
from jeeves_tui.errors import JeevesError
from tests.puzzles import painted


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """A box; three photos of two pieces each; and the first two pieces again."""
    folder, puzzle = tmp_path_factory.mktemp("undone"), painted()
    cells = {
        "first": [(4, 1), (4, 2)],
        "secret": [(5, 3), (5, 4)],
        "third": [(3, 5), (3, 6)],
        "again": [(4, 1), (4, 2)],
    }
    shots = {name: puzzle.photograph(some, seed)[0] for seed, (name, some) in enumerate(cells.items())}
    return {name: save_photo(folder / f"{name}.jpg", shot) for name, shot in (shots | {"box": puzzle.picture}).items()}


@pytest.fixture
def puzzle(photos):
    """With three moves undone: a placing, a photo, and a placing of one of its pieces."""
    puzzle = Assistant.create("Mine", photos["box"], [photos["first"]], Grid(6, 8), painted().corners.tolist())
    puzzle.place("A1", (0, 0), 90)
    puzzle.add_photos([photos["secret"]])
    puzzle.place("B2", (1, 1), 180)
    for _ in range(3):
        puzzle.undo()
    return puzzle


def test_a_photo_that_comes_unasked_goes_in_before_the_undone_moves(puzzle, photos):
    puzzle.add_in_background([photos["third"]])
    puzzle = Assistant.open("Mine")
    for _ in range(3):
        puzzle.redo()
    state = puzzle.state
    assert [photo.name for photo in state.photos] == ["first.jpg", "third.jpg", "secret.jpg"]
    assert state.board == {(0, 0): "A1", (1, 1): "C2"}
    assert (state.pieces["A1"].turn, state.pieces["C2"].turn) == (90, 180)


def test_an_undone_turn_is_not_applied_to_a_newer_sighting(puzzle, photos):
    puzzle.add_in_background([photos["again"]])
    puzzle.redo()
    piece = puzzle.state.pieces["A1"]
    assert (len(piece.sightings), piece.placed, piece.turn) == (2, (0, 0), None)


def test_an_undone_photo_does_not_come_back_unasked(puzzle, photos):
    assert puzzle.has_photo(photos["secret"])
    with pytest.raises(JeevesError, match="already"):
        puzzle.add_in_background([photos["secret"]])
    assert "A1" in puzzle.redo()


def test_an_export_leaves_out_an_undone_photo_and_its_name(puzzle, tmp_path):
    export_session("Mine", tmp_path)
    with zipfile.ZipFile(tmp_path / "mine.jeeves") as archive:
        assert b"secret" not in archive.read("session.json")
        assert sum(name.endswith(".png") for name in archive.namelist()) == 2
    import_session(tmp_path / "mine.jeeves")
    copy = Assistant.open("Mine 2")
    assert ("A1" in copy.redo(), copy.can_redo) == (True, False)
