import shutil
from unicodedata import normalize

import pytest

from jeeves_tui.assistant import Assistant, last_session, list_sessions
from jeeves_tui.cli import run
from tests.disk import contents


def test_rename_export_import_and_delete(jeeves, small_session, tmp_path):
    jeeves("rename", "Small", "[b]../Big")
    assert Assistant.open(last_session()).name == "[b]../Big"
    jeeves("export", "[b]../Big", tmp_path)
    assert "already exists" in jeeves.refuses("export", "[b]../Big", tmp_path)
    assert "'[b]../Big 2'" in jeeves("import", tmp_path / "b-big.jeeves")
    assert "already a session" in jeeves.refuses("rename", "[b]../Big 2", "[b]../Big")
    assert "--yes" in jeeves.refuses("delete", "[b]../Big")
    jeeves("delete", "[b]../Big", "--yes")
    assert [one.name for one in list_sessions()] == ["[b]../Big 2"]


def test_a_folder_of_the_users_own_is_never_deleted(jeeves, small_session, tmp_path):
    copy = shutil.copytree(small_session.folder, tmp_path / "copy")
    assert "will not delete" in jeeves.refuses("delete", copy, "--yes")
    assert Assistant.open(str(copy)).state == small_session.state


def test_new_and_hint_say_when_the_art_was_turned(small_demo, capsys):
    box, photo = str(small_demo.box), str(small_demo.photos[0])
    for command in (["new", "Sideways", box], ["hint", box, photo, "--method", "classic"]):
        assert run([*command, "--grid", "4x3"]) == 0
        assert "WARNING: The art was turned a quarter to fit 4x3" in capsys.readouterr().err


def test_delete_leaves_no_picture_of_the_puzzle_and_spares_the_others(jeeves, small_session, small_demo, puzzle, home):
    small_session.box_picture()
    jeeves("rename", "Small", "Kept")
    kept = set(home.rglob("*.arrays"))
    jeeves("new", "Gone", small_demo.box, *small_demo.photos, *puzzle)
    for leftover in "guesses/crops-of-an-older-jeeves.arrays", "shown/table.jpg":
        (home / "cache" / leftover).parent.mkdir(exist_ok=True)
        (home / "cache" / leftover).touch()
    jeeves("delete", "Gone", "--yes")
    assert {*(home / "cache").rglob("*.arrays"), *(home / "cache").rglob("*.jpg")} == kept
    jeeves("delete", "Kept", "--yes")
    assert sum(map(len, contents(home).values())) < 1000


@pytest.mark.parametrize(("made", "typed"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_name_is_found_however_its_accents_are_spelt(jeeves, small_session, small_demo, puzzle, made, typed):
    jeeves("rename", "Small", normalize(made, "Été"))
    assert "Placed" in jeeves("place", normalize(typed, "Été"), "A1", 1, 1)
    assert "already" in jeeves.refuses("new", normalize(typed, "Été"), small_demo.box, *puzzle)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_session_saved_by_a_text_editor_opens_as_it_was(jeeves, small_session, capsys, encoding):
    jeeves("place", "Small", "A1", 1, 1)
    before = jeeves.json("show", "Small")
    (small_session.folder / "spare.json").unlink()
    path = small_session.folder / "session.json"
    path.write_text(path.read_text("utf-8") + "\n", encoding, newline="\r\n")
    assert Assistant.open("Small").news() == []
    assert jeeves.json("show", "Small") == before
