import os
import subprocess
import sys
import time
from collections import Counter

import cv2
import numpy as np
import pytest

from jeeves_tui.demo import save_photo


@pytest.fixture
def picture(tmp_path):
    """Patches of colour, at a size that is no multiple of the grid."""
    patches = np.random.default_rng(0).integers(0, 256, (12, 15, 3), np.uint8)
    return save_photo(tmp_path / "picture.jpg", cv2.resize(patches, (403, 302), interpolation=cv2.INTER_CUBIC))


def cell(answer):
    return answer["row"], answer["col"]


@pytest.mark.parametrize("method", ["default", "classic"])
def test_scrambled_tiles_are_put_back(jeeves, picture, tmp_path, method):
    out, text = tmp_path / "out.png", tmp_path / "matches.txt"
    key = jeeves.json("scramble", picture, out, "--grid", "4x5", "--seed", 3)["pieces"]
    answer = jeeves.json("hint", picture, out, "--grid", "4x5", "--tiles", "--method", method, "--text", text)
    firsts = [piece["hints"][0] for piece in answer["pieces"]]
    assert list(map(cell, firsts)) == list(map(cell, key))
    assert {(hint["turn"], "score" in hint) for hint in firsts} == {(0, method == "classic")}
    row, col = cell(key[0])
    assert text.read_text().startswith(f"Cell (0, 0) best matches:\n  -> ({row - 1}, {col - 1}) (score=")


def test_the_classic_method_names_shared_regions_for_loose_pieces(jeeves, small_demo, puzzle):
    answer = jeeves.json("hint", small_demo.box, *small_demo.photos, "--grid", "3x1", puzzle[2], "--method", "classic")
    assert Counter(cell(piece["hints"][0]) for piece in answer["pieces"]) == {(1, 1): 4, (2, 1): 4, (3, 1): 4}


def test_scan_numbers_the_photos_as_given_and_saves_nothing(jeeves, small_demo, empty_photo, home):
    pieces = jeeves.json("scan", empty_photo, *small_demo.photos)["pieces"]
    assert [(piece["id"], piece["photo"]) for piece in pieces] == [(f"B{n}", 2) for n in range(1, 13)]
    assert set(pieces[0]) == {"id", "photo", "outline"}
    assert not list(home.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_note_on_a_file_whose_name_is_not_unicode_is_still_json(jeeves, small_demo, puzzle, empty_photo, tmp_path):
    odd = tmp_path / os.fsdecode(b"caf\xe9.jpg")
    odd.write_bytes(empty_photo.read_bytes())
    answer = jeeves.json("hint", small_demo.box, *small_demo.photos, odd, *puzzle)
    assert len(answer["pieces"]) == 12
    assert any(odd.name in note for note in answer["notes"])


def test_scan_leaves_nothing_in_the_users_folders(small_demo, tmp_path):
    """A library with telemetry would put a device id or a store of events there."""
    (user := tmp_path / "user").mkdir()
    setting = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "CI"))}
    command = [sys.executable, "-m", "jeeves_tui", "scan", small_demo.photos[0]]
    subprocess.run(command, env=setting | {"HOME": str(user)}, check=True, capture_output=True)
    assert not list(user.iterdir())


def test_a_box_without_a_picture_stops_the_search_for_pieces(jeeves, small_demo, monkeypatch):
    def search_until_stopped(photo, progress):
        for _ in range(3000):
            progress("Looking for pieces", 0)
            time.sleep(0.01)
        pytest.fail("never stopped")

    monkeypatch.setattr("jeeves_tui.assistant.box_photo.find_art", lambda *_: np.zeros((4, 2)))
    monkeypatch.setattr("jeeves_tui.assistant.photo_files.find_pieces", search_until_stopped)
    for command in (["hint"], ["new", "Lake"]):
        assert "no picture on the box" in jeeves.refuses(*command, small_demo.box, *small_demo.photos, "--grid", "3x4")


def test_the_same_photo_twice_is_read_once(jeeves, small_demo, puzzle):
    answer = jeeves.json("hint", small_demo.box, small_demo.photos[0], small_demo.photos[0], *puzzle)
    assert [len(piece["sightings"]) for piece in answer["pieces"]] == [1] * 12
    assert "same as photo A" in answer["notes"][0]


def test_a_last_file_that_is_no_photo_is_refused_before_any_is_searched(jeeves, small_demo, puzzle, monkeypatch):
    monkeypatch.setattr("jeeves_tui.assistant.photo_files.find_pieces", lambda *_: pytest.fail("searched"))
    for command in (["hint"], ["new", "Lake"]):
        assert "not a picture" in jeeves.refuses(*command, small_demo.box, *small_demo.photos, __file__, *puzzle)


def test_scan_says_when_there_are_no_pieces(jeeves, empty_photo):
    assert "no pieces" in jeeves.refuses("scan", empty_photo)


def test_an_input_is_never_written_over_under_any_name(jeeves, picture, tmp_path):
    before, link = picture.read_bytes(), tmp_path / "link.jpg"
    link.symlink_to(picture)
    for out in picture, link:
        assert "inputs" in jeeves.refuses("scramble", picture, out, "--grid", "2x2")
        assert "inputs" in jeeves.refuses("hint", picture, picture, "--grid", "2x2", "--tiles", "--text", out)
    assert picture.read_bytes() == before


@pytest.mark.parametrize(
    ("out", "grid", "message"),
    [("out.txt", "2x2", "must end in"), ("no/out.png", "2x2", "Cannot write"), ("out.png", "303x2", "limit")],
)
def test_a_scramble_that_cannot_be_made_writes_nothing(jeeves, picture, tmp_path, out, grid, message):
    assert message in jeeves.refuses("scramble", picture, tmp_path / out, "--grid", grid)
    assert list(tmp_path.iterdir()) == [picture]


def test_the_classic_options_need_the_classic_method(jeeves, picture):
    assert "--method classic" in jeeves.refuses("hint", picture, picture, "--grid", "2x2", "--table-mask")


def test_a_picture_with_fewer_pixels_than_tiles_is_refused(jeeves, tmp_path):
    picture = save_photo(tmp_path / "speck.png", np.zeros((5, 5, 3), np.uint8))
    assert "too small" in jeeves.refuses("scramble", picture, tmp_path / "out.png", "--grid", "6x2")
