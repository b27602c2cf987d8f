"""The saved format is a promise. The files read here are never edited: a new format gets new files."""

import json
import shutil
import zlib
from pathlib import Path

import pytest

from jeeves_tui.progress import unwatched
from jeeves_tui.session import archive, shelf
from jeeves_tui.session.events import JoinPieces
from jeeves_tui.session.record import FORMAT, RECORD, SPARE
from jeeves_tui.session.session import Session
from jeeves_tui.session.state import Piece, Sighting

FORMAT_1, FORMAT_2 = (Path(__file__).parent / f"format-{number}" for number in (1, 2))


def test_every_event_of_format_1_keeps_its_meaning():
    state = Session(FORMAT_1).state
    assert (state.grid, state.corners[:2]) == ((4, 3), ((0, 300), (5, 0)))
    assert state.pieces == {
        "A1": Piece((Sighting(0, 0), Sighting(1, 0)), placed=(1, 2), turn=100),
        "A2": Piece((Sighting(0, 1),), rejected=frozenset({(1, 1)})),
        "B2": Piece((Sighting(1, 1),)),
    }
    assert (state.marks, state.sides) == ({(0, 0): "built", (3, 0): "lost"}, {((0, 1), 3): "tab"})
    assert state.built_photos[0].to_grid == ((0, -1, 3), (1, 0, 0), (0, 0, 1))


def test_what_format_2_adds_keeps_its_meaning():
    session = Session(FORMAT_2)
    state = session.state
    assert (state.box, state.corners, state.count, state.grid, state.grid_known) == (None, None, 12, (2, 6), True)
    assert (state.joins, state.built) == ({("A1", "A3"): False, ("A1", "A2"): True}, [(0, 4), (0, 5)])
    assert not session.record.start().grid_known


@pytest.mark.parametrize("folder", [FORMAT_1, FORMAT_2])
def test_saving_loses_nothing_and_gives_each_step_a_line(folder):
    record, saved = Session(folder).record, json.loads((folder / RECORD).read_bytes())
    assert json.loads(record.encode(checked=False)) == saved | {"format": FORMAT}
    assert len(record.encode().splitlines()) == len(record.steps) + 3


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_format_1_is_left_as_it_is_until_a_move(home, line_end):
    folder = shutil.copytree(FORMAT_1, home / "data" / "sessions" / "old")
    body = (
        (FORMAT_1 / RECORD)
        .read_bytes()
        .strip()[:-1]
        .replace(b'}],\n[{"do":"lift","piece":"A1"', b'}],\n\n[{"do":"lift","piece":"A1"')
    )
    content = (body + b',"check":"%08x"}\n' % zlib.crc32(body)).replace(b"\n", line_end)
    (folder / RECORD).write_bytes(content)
    session = Session(folder)
    session.mend()
    assert [one.problem for one in shelf.list_sessions()] == [None]
    assert [(folder / name).read_bytes() for name in (RECORD, SPARE)] == [content, content]
    session.move((JoinPieces(piece="A2", other="B2", fits=True),))
    assert json.loads((folder / RECORD).read_bytes())["format"] == FORMAT
    assert Session(folder).state.pieces == Session(FORMAT_1).state.pieces


def test_an_export_in_format_1_opens_whole():
    session = archive.unpack(FORMAT_1 / "released.jeeves", unwatched)
    assert not session.album.unsound(session.record.files())
    session.redo()
    assert (session.state.board, session.state.pieces["A2"].rejected) == ({(0, 1): "A1"}, {(1, 1)})
