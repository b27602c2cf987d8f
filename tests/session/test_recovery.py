import json
import random
from contextlib import suppress

import pytest

from jeeves_tui.errors import MoveError, SessionError
from jeeves_tui.session import shelf
from jeeves_tui.session.events import Place, Reject
from jeeves_tui.session.record import RECORD, SPARE
from jeeves_tui.session.session import Session
from tests.disk import contents
from tests.session.facts import BOX, any_event, photo, saved


@pytest.fixture
def played():
    """Six moves stand, of which the third adds photo C, and a seventh is undone."""
    session, (event, files) = saved(), photo("ccc")
    for number, piece in enumerate(["A1", "A2", None, "C1", "B1", "B2", "B3"]):
        session.move((Place(piece=piece, cell=divmod(number, 4)) if piece else event,), {} if piece else files)
    session.undo()
    return session


def swap(old, new):
    return lambda content: content.replace(old, new, 1)


def edit(**changes):
    """As by hand, without the check."""
    return lambda content: json.dumps(json.loads(content) | {"check": None} | changes).encode()


def spoil(session, damage, names=(RECORD, SPARE)):
    for name in names:
        (session.folder / name).write_bytes(damage((session.folder / name).read_bytes()))
    return (session.folder / names[0]).read_bytes()


def mended(session):
    again = Session(session.folder)
    again.mend()
    assert (Session(session.folder).problem, Session(session.folder).state) == (None, again.state)
    return again


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[: len(content) // 2],
        lambda content: bytes(len(content)),
        lambda content: b"[" * 100_000,
        swap(b'"grid"', b"\xff\xfe"),
        swap(b'"pieces":4', b'"pieces":5'),
        swap(b'"cell":[0,1]', b'"cell":[2,1]'),
        edit(box="../../box.jpg"),
        edit(box=f"{BOX}/.."),
        edit(grid=[0, 4]),
        edit(position=99),
        edit(position=1, steps=[[{"do": "lift", "piece": "A1"}]]),
        edit(steps=[[{"do": "dance"}]]),
        edit(format=None),
    ],
)
def test_a_damaged_file_is_kept_and_named_and_no_move_is_lost(played, damage):
    damaged = spoil(played, damage, [RECORD])
    before = contents(played.folder)
    (listed,) = shelf.list_sessions()
    assert (listed.name, listed.placed, contents(played.folder)) == ("Lake", 5, before)
    assert "session.json is damaged" in listed.problem
    again = mended(played)
    (kept,), (news,) = played.folder.glob("damaged-*"), again.news
    assert (again.state, again.record.steps, kept.read_bytes()) == (played.state, played.record.steps, damaged)
    assert f"{played.folder / RECORD} is damaged" in news and kept.name in news


@pytest.mark.parametrize("name", [RECORD, SPARE])
@pytest.mark.parametrize("lose", [lambda path: path.unlink(), lambda path: path.write_bytes(b"")])
def test_either_copy_brings_back_the_other(played, name, lose):
    lose(played.folder / name)
    assert shelf.find(str(played.folder)) == played.folder
    assert mended(played).state == played.state
    assert (played.folder / RECORD).read_bytes() == (played.folder / SPARE).read_bytes()


def test_an_edit_by_hand_stands(played):
    spoil(played, edit(position=1), [RECORD])
    again = mended(played)
    assert (again.news, again.state.board) == ([], {(0, 0): "A1"})


@pytest.mark.parametrize(
    ("damage", "placed"),
    [
        (lambda content: content[: content.index(b'"B1"')], "A1 A2 C1"),
        (lambda content: content[: content.index(b'"position"')], ""),
        (lambda content: content[:-5], "A1 A2 C1 B1 B2"),
        (swap(b'"A2"', b"\0\0\0\0"), "A1 C1 B1 B2"),
        (swap(b'],\n[{"do":"place","piece":"A2"', bytes(30)), "A1 C1 B1 B2"),
        (swap(b'"name":"ccc"', b"?"), "A1 A2 C1 B1 B2"),
        (swap(b'"name":"a"', b"?"), "A1 A2 C1 B1 B2"),
        (swap(b'"name":"bb"', b"?"), "A1 A2 C1 B1 B2"),
        (swap(b'"position"', b"?"), "A1 A2 C1 B1 B2"),
        (lambda content: bytes(200) + content[200:], "A1 A2 C1 B1 B2"),
    ],
)
def test_with_both_copies_damaged_only_the_ruined_moves_are_lost(played, damage, placed):
    damaged = spoil(played, damage)
    again = mended(played)
    assert again.state.board == {cell: name for cell, name in played.state.board.items() if name in placed}
    assert [one.file for one in again.state.photos] == [one.file for one in played.state.photos]
    assert [path.read_bytes() for path in played.folder.glob("damaged-*")] == [damaged]
    assert "check the board" in again.news[0]


def test_each_copy_fills_the_gaps_of_the_other(played):
    spoil(played, lambda content: content.replace(b'"A1"', b"????").replace(b"Lake", b'"???'), [RECORD])
    spoil(played, lambda content: content.replace(b'"B1"', b"????").replace(b"grid", b"????"), [SPARE])
    again = mended(played)
    assert (again.state, again.record.steps) == (played.state, played.record.steps)


def test_a_photo_never_takes_the_letter_of_a_lost_one(played):
    spoil(played, lambda content: content.replace(b'"name":"bb"', b"?").replace(b'"A2"', b"?"))
    again = mended(played)
    assert ([one.name for one in again.state.photos], again.state.board) == (["a"], {(0, 0): "A1"})
    assert {b"bb", b"ccc"} < {path.read_bytes() for path in played.folder.glob("damaged-*")}


def test_an_open_session_outlives_the_loss_of_both_files(played):
    spoil(played, lambda content: b"")
    played.move((Reject(piece="A3", cell=(2, 2)),))
    assert Session(played.folder).record.position == 7
    assert "is damaged" in played.news[0]


@pytest.mark.parametrize(("content", "message"), [(b"\xff", "left as they are"), (b'{"format":4,"na', "newer")])
def test_what_cannot_be_recovered_is_left_untouched(played, content, message):
    spoil(played, lambda _: content)
    before = contents(played.folder)
    with pytest.raises(SessionError, match=message):
        shelf.open_session("Lake")
    assert contents(played.folder) == before


def test_no_garbling_does_worse_than_a_message(played):
    rng = random.Random(0)
    for _ in range(60):
        with suppress(MoveError):
            played.move((any_event(rng),))
    whole, opened = (played.folder / RECORD).read_bytes(), 0
    for _ in range(150):
        content = bytearray(whole)
        for _ in range(rng.randint(1, 5)):
            at = rng.randrange(20, len(content))
            content[at : at + rng.choice([0, 1, 50])] = rng.choice([rng.randbytes(3), b"9", b"-", b'"', b"\n", b""])
        spoil(played, lambda _, content=content: content)
        with suppress(SessionError):
            again = Session(played.folder)
            assert again.record.replay() == again.state
            opened += 1
    assert opened > 135
