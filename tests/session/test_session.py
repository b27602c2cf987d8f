import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest

from jeeves_tui.errors import MoveError, SessionError
from jeeves_tui.session import history
from jeeves_tui.session.events import Lift, Place, Reject
from jeeves_tui.session.record import RECORD
from jeeves_tui.session.session import Session
from tests.disk import contents
from tests.session.facts import BOX, any_event, photo, saved

PLACE = Place(piece="A1", cell=(0, 0))


def edit(session, **changes):
    path = session.folder / RECORD
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_resume_undo_and_redo_all_give_the_states_that_were_played():
    rng, session = random.Random(0), saved()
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
    assert session.album.names() == session.record.files()
    assert not session.album.path(event.file).exists()
    with pytest.raises(MoveError, match="nothing to redo"):
        session.redo()


def test_settings_are_saved_and_undo_leaves_them_alone():
    session = saved()
    session.move((PLACE,))
    session.change_settings(hint_step="part")
    session.change_settings(watched_folder="Camera")
    session.undo()
    assert Session(session.folder).record.settings.model_dump(exclude_defaults=True) == {
        "hint_step": "part",
        "watched_folder": "Camera",
    }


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


def test_a_newer_format_is_refused_untouched():
    session = saved()
    edit(session, format=4, steps="anything")
    before = contents(session.folder)
    for attempt in (lambda: Session(session.folder), lambda: session.move((PLACE,)), session.catch_up):
        with pytest.raises(SessionError, match="newer Jeeves"):
            attempt()
    assert contents(session.folder) == before


def test_undo_and_redo_cross_the_kept_states(monkeypatch):
    monkeypatch.setattr(history, "STRIDE", 3)
    monkeypatch.setattr(history, "KEPT", 2)
    rng, session = random.Random(0), saved()
    for _ in range(70):
        with suppress(MoveError):
            rng.choice([session.undo, session.redo, *[lambda: session.move((any_event(rng),))] * 4])()
    assert session.record.position > 9
    while session.record.position:
        assert list(session.state.pieces.values()) == sorted(session.state.pieces.values(), key=lambda p: p.sightings)
        assert session.state == session.record.replay()
        session.undo()


def test_the_next_move_sweeps_away_a_photo_whose_move_was_never_saved():
    session, (event, files) = saved(), photo("ccc")
    session.album.keep(files)
    session.move((PLACE,))
    assert not list(session.folder.rglob(f"{event.outlines[:32]}*"))
    assert session.album.names() == session.record.files()


def test_outlines_that_changed_or_are_links_are_refused(tmp_path):
    session = saved()
    first = session.state.photos[0]
    path, outlines = session.album.path(first.outlines), session.album.outlines(first)
    path.write_bytes(b"[]")
    assert session.album.outlines(first) == outlines
    path.with_suffix(".spare").write_bytes(b"[]")
    with pytest.raises(SessionError, match="damaged"):
        session.album.outlines(first)
    path.symlink_to(path.rename(tmp_path / "elsewhere"))
    with pytest.raises(SessionError, match="link"):
        session.album.outlines(first)


@pytest.mark.parametrize("name", [RECORD, "photos"])
def test_a_link_out_of_the_session_is_not_followed(tmp_path, name):
    path = saved().folder / name
    path.symlink_to(path.rename(tmp_path / "elsewhere"))
    with pytest.raises(SessionError, match="link"):
        Session(path.parent).album.read(BOX)


def test_a_session_whose_folder_has_gone_says_so_and_does_not_bring_it_back(tmp_path):
    session = saved()
    session.folder.rename(tmp_path / "elsewhere")
    for act in session.catch_up, partial(session.move, (PLACE,)):
        with pytest.raises(SessionError, match="was renamed, moved or deleted"):
            act()
    assert not session.folder.exists()
