import shlex
import subprocess
import sys
from unittest.mock import ANY

import pytest

from tests.disk import contents


def test_a_session_built_in_steps_gives_the_hints_of_the_hint_command(jeeves, small_demo, puzzle):
    name = "[red]../x"
    assert name in jeeves("new", name, small_demo.box, *puzzle)
    assert jeeves.json("show", name)["pieces"] == []
    assert jeeves("add", name, *small_demo.photos) == "Added 1 photo with 12 pieces.\n"
    shown = jeeves.json("show", name, "--top", 2)
    assert shown == jeeves.json("hint", small_demo.box, *small_demo.photos, *puzzle, "--top", 2)
    piece = shown["pieces"][0]
    assert (shown["rows"], shown["cols"], piece["id"], piece["photo"], piece["placed"]) == (3, 4, "A1", 1, None)
    assert piece["sightings"] == [{"photo": 1, "outline": piece["outline"]}]
    assert set(piece["hints"][0]) == {"at", "row", "col", "turn", "chance"}
    assert max(len(piece["hints"]) for piece in shown["pieces"]) <= 2


def test_moves_count_from_one_and_say_what_they_did(jeeves, small_session):
    assert jeeves("place", "Small", "a1", 3, 4) == "Placed A1 at row 3, column 4.\n"
    piece = jeeves.json("show", small_session.folder)["pieces"][0]
    assert (piece["placed"], piece["hints"]) == ({"at": ANY, "row": 3, "col": 4}, [])
    assert jeeves("show", "Small").splitlines()[3].split() == ["A1", "3", "4", "placed"]
    assert jeeves("reject", "Small", "A2", 1, 1) == "Ruled out row 1, column 1 for A2.\n"
    assert jeeves("lift", "Small", "A1") == "Lifted A1.\n"
    assert jeeves("undo", "Small") == "Undone: lifted A1.\n"
    (listed,) = jeeves.json("list")["sessions"]
    assert (listed["name"], listed["pieces"], listed["placed"]) == ("Small", 12, 1)
    assert jeeves("redo", "Small") == "Redone: lifted A1.\n"
    assert jeeves("list").split()[-4:] == ["3x4", "12", "0", "Small"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("add Small missing.jpg", "missing.jpg"),
        ("add Small 'two\nlines.jpg'", "two?lines.jpg"),
        ("add Small notes.jpg", "not a picture"),
        ("add Small .", "not a file"),
        ("add Small {empty}", "no pieces"),
        ("add Small {photo}", "as photo A"),
        ("new Small {box} --grid 3x4", "already a session"),
        ("new Other {box} --grid 12x", "not a grid"),
        ("hint {box} {box} --pieces 12 --tiles", "rows and columns"),
        ("new Other {box} --grid 3x4 --corners=9000,0,9400,0,9400,300,9000,300", "outside the box photo"),
        ("new Other {box} {empty} --grid 3x4", "no pieces"),
        ("new Other {box}", "--grid"),
        ("place Small A99 1 2", "no piece A99"),
        ("place Small A2 1 1", "A1 is already at row 1, column 1"),
        ("place Small A2 0 1", "no row 0"),
        ("place Small A2 one 1", "ROW"),
        ("redo Small", "nothing to redo"),
        ("show Small --top 0", "--top"),
        ("open Other", "no session named"),
        ("plaec", "No such command"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(
    jeeves, small_session, small_demo, empty_photo, home, tmp_path, monkeypatch, command, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.jpg").write_text("not a photo")
    small_session.place("A1", (0, 0))
    before = contents(home / "data")
    files = {"box": small_demo.box, "photo": small_demo.photos[0], "empty": empty_photo}
    assert message in jeeves.refuses(*(word.format(**files) for word in shlex.split(command)))
    assert contents(home / "data") == before


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "jeeves_tui", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "scramble" in done.stdout
    assert not loaded & {"numpy", "cv2", "scipy", "textual", "PIL"}


def test_the_count_on_the_lid_is_enough(jeeves, patterned_files):
    box, photo, corners, _ = patterned_files
    art = "--corners=" + ",".join(str(number) for corner in corners for number in corner)
    assert "6x8" in jeeves("new", "Count", box, photo, "--pieces", "45", art)
    answer = jeeves.json("hint", box, photo, "--grid", "45 pieces", art)
    assert (answer["rows"], answer["cols"]) == (6, 8)
