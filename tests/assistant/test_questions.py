import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from jeeves_tui.assistant import Advice, Grid, Hint, Piece, State
from jeeves_tui.assistant.hint_steps import area_of
from jeeves_tui.assistant.questions import board, showing, sorting
from jeeves_tui.assistant.questions.board import first_hints, promising, suggestions
from jeeves_tui.assistant.questions.joined import SEAM, TAB_ROOM, JoinedPictures
from jeeves_tui.assistant.questions.table_photos import TablePhotos
from jeeves_tui.errors import JeevesError
from jeeves_tui.session.state import Sighting

SPECK = np.zeros((4, 4, 3), np.uint8)


def advice_for(rows, cols, built=(), chances=None):
    """A piece for every open cell, all equally sure but for `chances`."""
    cells = [cell for cell in np.ndindex(rows, cols) if cell not in built]
    pieces = [Piece((Sighting(0, number),)) for number in range(len(cells))]
    marks = dict.fromkeys(built, "built")
    state = State("", Grid(rows, cols), (), pieces={piece.id: piece for piece in pieces}, marks=marks)
    hints = [[Hint(*cell, 0, (chances or {}).get(cell, 0.9))] for cell in cells]
    return Advice(state, dict(zip(state.pieces, hints, strict=True)))


def cells_of(offered):
    return [(one.hint.row, one.hint.col) for one in offered]


def test_with_nothing_built_corners_come_first_and_then_edges():
    offered = suggestions(advice_for(50, 100), "exact")
    assert cells_of(offered[:4]) == [(0, 0), (0, 99), (49, 0), (49, 99)]
    assert {one.reason for one in offered[4:]} == {"is an edge"}


def test_the_surest_pieces_that_touch_come_first_but_never_a_long_shot():
    advice = advice_for(20, 30, [(9, 9)], {(9, 10): 0.99, (8, 9): 0.1})
    offered = cells_of(suggestions(advice, "exact"))
    assert offered[:3] == [(9, 10), (9, 8), (10, 9)]
    assert (8, 9) not in offered


@pytest.mark.parametrize("step", ["part", "neighbourhood", "candidates"])
def test_a_vague_step_does_not_single_out_the_neighbours_of_a_lone_piece(step):
    advice = advice_for(20, 30, [(2, 2)])
    offered = suggestions(advice, step)
    assert all(cell in area_of(advice.state.grid, (2, 2), step) for cell in cells_of(offered))
    assert {one.reason for one in offered} == {"goes near what is built"}


def test_the_promising_region_is_by_what_is_built():
    promise = promising(advice_for(20, 30, [(17, 27)]), "exact")
    assert (17, 27) in promise.area
    assert promise.touches


def test_gaps_touch_what_is_built():
    assert advice_for(3, 3, [(0, 0)]).layout.gaps() == [(0, 1), (1, 0)]
    assert len(advice_for(3, 3).layout.gaps()) == 9


def test_fillers_are_ranked_only_at_the_last_step(small_session):
    advice = small_session.hints()
    hint = advice.hints["A9"][0]
    assert board.fillers(advice, (hint.row, hint.col), "exact")[0][0] == "A9"
    few = [int(piece[1:]) for piece, _ in board.fillers(advice, (hint.row, hint.col), "candidates")]
    assert few == sorted(few)
    assert len(few) == 4
    assert 9 in few


def test_each_way_of_sorting_takes_every_loose_piece_once(small_session):
    hint = small_session.hints().hints["A1"][0]
    small_session.place("A1", (hint.row, hint.col))
    advice = small_session.hints()
    for way in (
        sorting.edge_trays(advice),
        sorting.region_trays(advice, "exact"),
        sorting.colour_trays(small_session, advice),
    ):
        assert sorted(piece for tray in way for piece in tray.pieces) == sorted(set(advice.state.pieces) - {"A1"})


def test_trays_of_a_large_puzzle():
    advice = advice_for(50, 100, chances={(20, 50): 0.1})
    assert [len(tray.pieces) for tray in sorting.edge_trays(advice)] == [4, 292, 4704]
    names = [tray.name for tray in sorting.region_trays(advice, "exact")]
    assert (len(names), names[0], names[-1]) == (10, "Top left", "Could go anywhere")


def test_region_trays_keep_to_the_step():
    assert [tray.name for tray in sorting.region_trays(advice_for(10, 15), "part")] == ["Left half", "Right half"]


@pytest.mark.parametrize("name", sorting.NAMES)
def test_each_swatch_is_of_its_own_family(name):
    assert sorting.commonest(sorting.families(np.full((2, 2, 3), sorting.FAMILIES[name], np.uint8))) == name


def test_no_corner_is_offered_once_all_four_are_built(small_session):
    small_session.mark([(0, 0), (0, 3), (2, 0), (2, 3)], "built")
    assert "Corners" not in [tray.name for tray in sorting.edge_trays(small_session.hints())]


def test_the_whole_puzzle_drawn_joined_is_the_picture_on_the_box(small_session):
    advice = small_session.hints()
    joined = JoinedPictures(small_session).of_group(advice, first_hints(advice))
    top, left = (
        round(side * TAB_ROOM / (cells + 2 * TAB_ROOM)) for side, cells in zip(joined.shape, (3, 4), strict=False)
    )
    body = joined[top:-top, left:-left]
    covered = body[..., 3] == 255
    box = small_session.box_picture(body.shape[1::-1])
    assert covered.mean() > 0.8 * SEAM**2
    assert np.corrcoef(body[covered][:, :3].ravel(), box[covered].ravel())[0, 1] > 0.7


def test_the_numbered_photo_is_full_size_and_lights_only_the_chosen_piece(small_session):
    photo, numbered = small_session.photo(0), TablePhotos(small_session).numbered(0, ["A3"])
    assert numbered.shape == photo.shape
    for number, lit in (2, True), (5, False):
        x, y = small_session.outline(Sighting(0, number)).mean(0).astype(int)
        assert (numbered[y, x] == photo[y, x]).all() == lit


def test_an_export_never_writes_over_a_file(tmp_path):
    showing.export(SPECK, tmp_path / "tray.png")
    with pytest.raises(JeevesError, match="already exists"):
        showing.export(SPECK + 9, tmp_path / "tray.png")
    assert not np.asarray(Image.open(tmp_path / "tray.png")).any()


@pytest.mark.parametrize(("name", "reason"), [("tray.txt", "must end in"), ("nowhere/tray.jpg", "Cannot write")])
def test_a_bad_name_for_an_export_is_explained(tmp_path, name, reason):
    with pytest.raises(JeevesError, match=reason):
        showing.export(SPECK, tmp_path / name)


@pytest.mark.parametrize(
    ("system", "desktop", "status", "run", "opened"),
    [
        ("darwin", "", 0, ["open"], True),
        ("linux", ":0", 0, ["xdg-open"], True),
        ("linux", ":0", 3, ["xdg-open"], False),
        ("linux", "", 0, [], False),
        ("win32", "", 0, ["startfile"], True),
    ],
)
def test_each_system_has_its_viewer(monkeypatch, tmp_path, system, desktop, status, run, opened):
    started = []

    class Opener:
        def __init__(self, command, **_):
            started.append(command[0])

        def wait(self, _):
            return status

    with monkeypatch.context() as patch:
        patch.setenv("DISPLAY", desktop)
        patch.delenv("WAYLAND_DISPLAY", raising=False)
        patch.setattr(subprocess, "Popen", Opener)
        patch.setattr("shutil.which", lambda name: None if name == "wslview" else name)
        patch.setattr("os.startfile", lambda _: started.append("startfile"), raising=False)
        patch.setattr(sys, "platform", system)
        outcome = showing.launch(tmp_path / "photo.jpg")
    assert (outcome, started) == (opened, run)
