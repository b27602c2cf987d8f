"""One rule for every command that writes: a file that exists is replaced only with --force."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from jeeves_tui.assistant.shelf import export_session
from jeeves_tui.errors import JeevesError
from tests.disk import contents

COMMANDS = {
    "matches.txt": "hint box.jpg box.jpg --grid 2x2 --tiles --method classic --text matches.txt",
    "tiles.png": "scramble box.jpg tiles.png --grid 2x2",
    "small.jeeves": "export Small small.jeeves",
    "edges.txt": "edges generate edges.txt",
}


@pytest.fixture
def here(small_demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "box.jpg", "a.jpg", "b.jpg":
        shutil.copy(small_demo.box, name)
    return tmp_path


@pytest.mark.parametrize("name", COMMANDS)
def test_a_file_is_replaced_only_by_force(jeeves, small_session, here, name):
    (here / name).write_text("mine")
    before = contents(here)
    assert "--force" in jeeves.refuses(*COMMANDS[name].split())
    assert contents(here) == before
    jeeves(*COMMANDS[name].split(), "--force")
    assert contents(here).keys() == before.keys()
    assert (here / name).read_bytes() != b"mine"


@pytest.mark.parametrize("rest", ["--text a.jpg b.jpg", "--force --text a.jpg b.jpg", "b.jpg --text --json"])
def test_a_forgotten_name_for_the_listing_costs_nothing(jeeves, here, rest):
    before = contents(here)
    assert "--text needs" in jeeves.refuses("hint", "box.jpg", "--grid", "4x3", "--tiles", *rest.split())
    assert contents(here) == before


def test_force_does_not_write_over_the_session_itself(jeeves, small_session):
    assert "inputs" in jeeves.refuses("export", "Small", small_session.folder / "session.json", "--force")


def test_of_two_exports_to_one_name_the_slower_is_refused(small_session, tmp_path):
    both_packed = Barrier(2, timeout=60)

    def export(_):
        try:
            return export_session("Small", tmp_path / "out.jeeves", lambda _, done: done == 1 and both_packed.wait())
        except JeevesError as error:
            return str(error)

    with ThreadPoolExecutor(2) as pool:
        said = list(pool.map(export, range(2)))
    assert sorted("already exists" in one for one in said) == [False, True]
    assert [path.name for path in tmp_path.iterdir()] == ["out.jeeves"]
