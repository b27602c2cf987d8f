import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from jeeves_tui import storage
from jeeves_tui.errors import MoveError, SessionError, StorageError
from jeeves_tui.session.events import Lift, Place, Reject
from jeeves_tui.session.record import RECORD
from jeeves_tui.session.session import Session
from tests.disk import contents
from tests.session.facts import BOX, any_event, photo, saved

PLACE = Place(piece="A1", cell=(0, 0))


def edit(session, **changes):
    path = session.folder / RECORD
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize("seed", range(3))
def test_resume_undo_and_redo_all_give_the_states_that_were_played(seed):
    rng, session = random.Random(seed), saved()
    states = [session.state]
    while len(states) < 30:
        with suppress(MoveError):
            session.move((any_event(rng),))
            states.append(session.state)
            assert Session(session.folder).state == session.state
    for state in reversed(states[:-1]):
        session.undo()
        assert session.state == state
    session = Session(session.folder)
    for state in states[1:]:
        session.redo()
        assert session.state == state


def test_undo_never_takes_away_the_opening_photos():
    with pytest.raises(MoveError, match="nothing to undo"):
        saved().undo()


def test_a_step_happens_whole_or_not_at_all():
    session = saved()
    start, before = session.state, contents(session.folder)
    with pytest.raises(MoveError):
        session.move((PLACE, Lift(piece="A2")))
    assert (session.state, contents(session.folder)) == (start, before)
    session.move((PLACE, Place(piece="A2", cell=(0, 1))))
    session.undo()
    assert session.state == start


def test_an_undone_photo_is_kept_until_it_can_no_longer_be_redone():
    session, (event, files) = saved(), photo("ccc")
    session.move((event,), files)
    session.undo()
    assert session.album.read(event.file) == b"ccc"
    session.move((PLACE,))
    assert {path.name for path in contents(session.folder / "photos")} == session.record.files()
    assert not session.album.path(event.file).exists()
    with pytest.raises(MoveError, match="nothing to redo"):
        session.redo()


def test_settings_are_saved_and_undo_leaves_them_alone():
    session = saved()
    session.move((PLACE,))
    session.change_settings(hint_step="part")
    session.change_settings(watched_folder="Camera")
    session.undo()
    assert Session(session.folder).record.settings.model_dump() == {"hint_step": "part", "watched_folder": "Camera"}


def test_two_openers_never_overwrite_each_other():
    folder = saved().folder

    def play(piece):
        session = Session(folder)
        for cell in range(12):
            session.move((Reject(piece=piece, cell=divmod(cell, 4)),))

    with ThreadPoolExecutor() as pool:
        list(pool.map(play, ["A1", "A2", "A3"]))
    assert len(Session(folder).record.steps) == 36


def test_a_move_is_judged_by_what_the_other_opener_did():
    session = saved()
    Session(session.folder).move((PLACE,))
    with pytest.raises(MoveError, match="A1 is already"):
        session.move((Place(piece="A2", cell=(0, 0)),))


def test_a_full_disk_leaves_the_last_good_state(monkeypatch):
    session, (event, files) = saved(), photo("ccc")
    start, before, rename = session.state, contents(session.folder), storage.rename

    def no_room_for_the_record(source, target):
        if target.name == RECORD:
            raise OSError(28, "No space left on device")
        rename(source, target)

    monkeypatch.setattr(storage, "rename", no_room_for_the_record)
    with pytest.raises(StorageError, match="No space"):
        session.move((event,), files)
    assert (session.state, contents(session.folder)) == (start, before)


def test_a_newer_format_is_refused_untouched():
    session = saved()
    edit(session, format=2, steps="anything")
    before = contents(session.folder)
    for attempt in (lambda: Session(session.folder), lambda: session.move((PLACE,))):
        with pytest.raises(SessionError, match="newer Jeeves"):
            attempt()
    assert contents(session.folder) == before


@pytest.mark.parametrize(
    "damage",
    [
        {"box": "../../box.jpg"},
        {"box": f"{BOX}/.."},
        {"grid": [0, 4]},
        {"position": 1},
        {"position": 1, "steps": [[{"do": "lift", "piece": "A1"}]]},
        {"steps": [[{"do": "dance"}]]},
        {"format": None},
    ],
)
def test_damage_is_named(damage):
    session = saved()
    edit(session, **damage)
    with pytest.raises(SessionError, match=r"session\.json is damaged"):
        Session(session.folder)


def test_outlines_that_changed_or_are_links_are_refused(tmp_path):
    session = saved()
    first = session.state.photos[0]
    path = session.album.path(first.outlines)
    assert len(session.album.outlines(first)) == 4
    path.write_bytes(path.read_bytes().replace(b"90", b"91"))
    with pytest.raises(SessionError, match="damaged"):
        session.album.outlines(first)
    path.symlink_to(path.rename(tmp_path / "elsewhere"))
    with pytest.raises(SessionError, match="link"):
        session.album.outlines(first)
