import shutil

import pytest

from jeeves_tui.errors import InputError, SessionError, StorageError
from jeeves_tui.session import shelf
from jeeves_tui.session.events import Place
from tests.disk import contents
from tests.session.facts import BOX, record, saved

PLACE = (Place(piece="A1", cell=(0, 0)),)


def test_any_name_is_just_a_name(home):
    names = ["[red]../x", "..", "/etc", "CON", "lake", "Lake", "湖", "海", "x" * 200]
    assert {saved(name).folder.parent for name in names} == {home / "data" / "sessions"}
    assert [shelf.open_session(name).record.name for name in names] == names


@pytest.mark.parametrize("name", ["", "  ", "two\nlines", "\x1b[2J", "\udcff", "x" * 201])
def test_a_name_is_one_line(name):
    with pytest.raises(InputError, match="one line"):
        shelf.check_new_name(name)


@pytest.mark.parametrize("name", ["Sea", "", "x" * 5000])
def test_an_unknown_name_is_refused(name):
    saved()
    with pytest.raises(SessionError, match="no session named"):
        shelf.open_session(name)


def test_a_name_is_not_taken_twice(home):
    saved().move(PLACE)
    before = contents(home)
    with pytest.raises(SessionError, match="already a session"):
        saved()
    assert contents(home) == before


def test_a_session_that_cannot_be_written_leaves_nothing(home):
    def unreadable():
        raise OSError(5, "Input/output error")

    with pytest.raises(StorageError):
        shelf.create(record(), {BOX: unreadable})
    assert not list((home / "data" / "sessions").iterdir())


def test_a_moved_folder_opens_by_its_path_and_on_the_shelf_by_its_name(tmp_path):
    session = saved()
    moved = shutil.move(session.folder, tmp_path / "moved")
    assert shelf.open_session(str(moved)).state == session.state
    shutil.move(moved, session.folder.with_name("anything"))
    assert shelf.open_session("Lake").state == session.state


def test_the_list_has_the_latest_first_and_is_not_stopped_by_damage():
    first, broken, _ = saved("First"), saved("Broken"), saved("Third")
    first.move(PLACE)
    for path in broken.folder.glob("*.json"):
        path.write_bytes(b"\xff{")
    one, two, three = shelf.list_sessions()
    assert (one.name, one.pieces, one.placed, two.name) == ("First", 8, 1, "Third")
    assert "damaged" in three.problem


def test_the_last_session_is_forgotten_when_it_is_deleted():
    session = saved()
    shelf.remember(session)
    assert shelf.last_session() == str(session.folder)
    shutil.rmtree(session.folder)
    assert shelf.last_session() is None


def test_an_example_is_played_in_one_copy_that_spares_a_namesake(tmp_path):
    example = shutil.move(saved(example=True).folder, tmp_path / "example")
    namesake = shelf.create(record().model_copy(update={"opening": ()}), {BOX: lambda: b"box"})
    before = contents(example), contents(namesake.folder)
    shelf.open_session(str(example)).move(PLACE)
    again = shelf.open_session(str(example))
    assert (again.record.name, again.state.board) == ("Lake 2", {(0, 0): "A1"})
    assert (contents(example), contents(namesake.folder)) == before
