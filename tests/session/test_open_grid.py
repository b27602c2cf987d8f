"""A session with no box, and with a piece count in place of its grid."""

import pytest

from jeeves_tui.errors import InputError, MoveError
from jeeves_tui.session import events, shelf
from jeeves_tui.session.grid import MOST_CELLS, Grid, check_new_grid, parse_count, provisional_grid
from jeeves_tui.session.record import RECORD, SPARE, Record, now
from jeeves_tui.session.session import Session
from tests.session.facts import CORNERS, photo

JOIN = events.JoinPieces(piece="A1", other="A2", fits=True)
FOUND = events.FindGrid(grid=Grid(2, 6))


@pytest.fixture
def session():
    event, files = photo("a")
    record = Record(name="Sky", saved=now(), box=None, grid=None, count=12, corners=None, opening=(event,))
    return shelf.create(record, files)


def test_counts_as_people_type_them():
    assert [parse_count(text) for text in ("1000", "1,000", " 1.000 pieces")] == [1000] * 3
    for text in "0", "1,00", "many", "-5", "":
        with pytest.raises(InputError, match="not a piece count"):
            parse_count(text)


def test_every_count_has_a_provisional_grid():
    assert (provisional_grid(500), provisional_grid(1000)) == ((19, 27), (27, 38))
    for count in range(1, MOST_CELLS + 1):
        check_new_grid(provisional_grid(count))


@pytest.mark.parametrize(
    ("event", "why"),
    [
        (events.Place(piece="A1", cell=(0, 0)), "grid is not known"),
        (events.Reject(piece="A1", cell=(0, 0)), "grid is not known"),
        (events.MarkCells(cells=((0, 0),), mark="built"), "grid is not known"),
        (events.NoteSide(cell=(1, 1), side=0, shape="tab"), "grid is not known"),
        (events.SetCorners(corners=CORNERS), "no box"),
    ],
)
def test_moves_that_need_cells_or_a_box_are_refused(session, event, why):
    with pytest.raises(MoveError, match=why):
        session.move((event,))


def test_a_found_grid_is_undone_with_the_move_that_showed_it(session):
    before = session.state
    session.move((JOIN,))
    assert not session.extend_move([FOUND], before)
    assert session.extend_move([FOUND], session.state)
    assert Session(session.folder).state == session.state
    assert (session.state.grid, session.state.grid_known) == ((2, 6), True)
    assert (session.undo(), session.state) == ((JOIN, FOUND), before)


def test_giving_the_very_grid_that_was_provisional_settles_it(session):
    session.move((events.SetGrid(grid=session.state.grid),))
    assert (session.state.grid_known, session.state.count) == (True, None)


@pytest.mark.parametrize(
    "lost", [b'"check"', b'"box":null', b'"count":12', b'"box":null,"grid":null,"count":12,"corners":null']
)
def test_salvage_needs_no_box(session, lost):
    session.move((JOIN, FOUND))
    session.move((events.Place(piece="A1", cell=(1, 5)),))
    for name in RECORD, SPARE:
        path = session.folder / name
        path.write_bytes(path.read_bytes().replace(lost, b"#" * len(lost)))
    state = Session(session.folder).state
    assert (state.box, state.grid, state.board, state.joins) == (None, (2, 6), {(1, 5): "A1"}, {("A1", "A2"): True})
