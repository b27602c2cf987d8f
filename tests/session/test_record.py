"""The saved format is a promise. The file read here is never edited: a new format gets a new file."""

import json
from pathlib import Path

from jeeves_tui.session.session import Session
from jeeves_tui.session.state import Piece, Sighting

FORMAT_1 = Path(__file__).parent / "format-1"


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


def test_saving_loses_nothing_and_gives_each_step_a_line():
    record = Session(FORMAT_1).record
    assert json.loads(record.encode(checked=False)) == json.loads((FORMAT_1 / "session.json").read_bytes())
    assert len(record.encode().splitlines()) == len(record.steps) + 3
