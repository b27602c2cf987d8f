import shutil

import numpy as np
import pytest
from PIL import Image

from jeeves_tui.assistant import Assistant, Grid, last_session, list_sessions
from jeeves_tui.assistant.photo_files import PhotoFile
from jeeves_tui.errors import PhotoError
from jeeves_tui.progress import Stopped
from tests.disk import contents


def first_cells(advice):
    return {name: (hints[0].row, hints[0].col) for name, hints in advice.hints.items() if hints}


def test_the_hints_are_right(small_session, small_demo):
    cells = first_cells(small_session.hints())
    middles = {name: small_session.outline(one.newest).mean(axis=0) for name, one in small_session.state.pieces.items()}
    for answer in small_demo.answers:
        nearest = min(middles, key=lambda name: np.linalg.norm(middles[name] - (answer.x, answer.y)))
        assert cells[nearest] == (answer.row, answer.col)


def test_moves_change_the_hints_and_undo_brings_them_back(small_session):
    before = small_session.hints()
    cells = first_cells(before)
    small_session.place("a1", cells["A2"])
    small_session.reject("a3", cells["A3"])
    after = small_session.hints()
    assert after.hints["A1"] == []
    assert cells["A2"] not in first_cells(after).values()
    assert first_cells(after).get("A3") != cells["A3"]
    assert small_session.hints(before.state) == before
    assert small_session.undo().startswith("Undone: ruled out row")
    small_session.undo()
    assert (small_session.can_undo, small_session.can_redo, small_session.hints()) == (False, True, before)


def test_resuming_gives_the_same_hints_and_pictures_without_the_cache(small_session, home):
    small_session.place("A1", (0, 0))
    advice, picture = small_session.hints(), small_session.cut_out("A2")
    shutil.rmtree(home / "cache")
    resumed = Assistant.open(last_session())
    assert resumed.hints() == advice
    assert np.array_equal(resumed.cut_out("A2"), picture)


def test_moves_hints_and_cut_outs_decode_no_photo(small_session, monkeypatch):
    monkeypatch.setattr("jeeves_tui.vision.photo._opened", lambda path: pytest.fail(f"{path} was decoded"))
    resumed = Assistant.open("Small")
    resumed.place("A1", (0, 0))
    assert len(first_cells(resumed.hints())) == 11
    assert resumed.cut_out("A2").any()
    with pytest.raises(pytest.fail.Exception):
        resumed.photo(0)


def test_a_cut_out_turns_clockwise_and_stays_inside_its_square(small_session):
    flat, turned = (small_session.cut_out("A1", turn, 48) for turn in (0, 90))
    assert (flat.shape, flat[24, 24, 3]) == ((48, 48, 4), 255)
    assert np.abs(np.rot90(flat, -1).astype(int) - turned).mean() < 1
    assert small_session.cut_out("A1", 45, 48)[..., 3].mean() == pytest.approx(flat[..., 3].mean(), rel=0.02)


def test_the_box_picture_is_the_art_alone(small_session):
    height, width, _ = small_session.box_picture().shape
    assert width / height == pytest.approx(4 / 3, rel=0.15)
    assert small_session.box_picture((40, 20)).shape == (20, 40, 3)


def test_adding_is_one_move_and_skips_a_photo_that_is_there(small_session, small_demo, tmp_path):
    again = tmp_path / "again.PNG"
    Image.open(small_demo.photos[0]).save(again, compress_level=1)
    added, repeat, *_ = small_session.add_photos([small_demo.photos[0], again])
    assert (added, repeat[-11:]) == ("Added 1 photo with 12 pieces, 12 of them seen before.", "as photo A.")
    assert "B12" in small_session.state.aliases
    assert small_session.undo() == "Undone: added again.PNG with 12 pieces."
    assert len(small_session.state.pieces) == 12


def test_stopping_leaves_no_session(small_demo):
    def stop_at_the_photos(doing, done):
        if done > 0:
            raise Stopped

    with pytest.raises(Stopped):
        Assistant.create("New", small_demo.box, small_demo.photos, Grid(3, 4), small_demo.corners, stop_at_the_photos)
    assert list_sessions() == []


def test_one_bad_photo_adds_none(small_session, small_demo, empty_photo, tmp_path):
    before = contents(small_session.folder)
    Image.open(small_demo.photos[0]).save(tmp_path / "good.jpg")
    with pytest.raises(PhotoError, match="no pieces"):
        small_session.add_photos([tmp_path / "good.jpg", empty_photo])
    assert contents(small_session.folder) == before


def test_a_file_that_grows_while_it_is_read_is_not_kept(tmp_path):
    path = tmp_path / "arriving.jpg"
    path.write_bytes(b"half")
    original = PhotoFile(path)
    path.write_bytes(b"half and the rest")
    with pytest.raises(PhotoError, match="changed"):
        original.fetch()


def test_a_group_is_placed_as_one_move_and_the_hint_step_is_no_move(small_session):
    small_session.place_group({"A1": ((0, 0), 90), "a2": ((0, 1), None)})
    small_session.set_hint_step("part")
    resumed = Assistant.open("Small")
    assert resumed.state.board == {(0, 0): "A1", (0, 1): "A2"}
    resumed.undo()
    assert (resumed.state.board, resumed.hint_step) == ({}, "part")
