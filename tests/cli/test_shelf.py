import shutil

from jeeves_tui.assistant import Assistant, last_session, list_sessions
from jeeves_tui.cli import run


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
