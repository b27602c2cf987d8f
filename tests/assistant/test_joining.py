from itertools import pairwise

import pytest

from jeeves_tui.assistant import Assistant
from jeeves_tui.errors import MoveError
from jeeves_tui.session.events import JoinPieces
from jeeves_tui.session.session import Session


@pytest.fixture
def at(small_session):
    """The piece that belongs in each cell."""
    return {(own[0].row, own[0].col): piece for piece, own in small_session.hints().hints.items()}


def test_a_join_is_a_fact_that_can_be_changed_and_undone(small_session, at):
    def chance():
        return {frozenset(pair): one for pair, one in small_session.report().joins.items()}.get(frozenset(pair))

    pair = at[0, 0], at[0, 1]
    small_session.join(*pair)
    assert chance() == 1
    small_session.join(*reversed(pair), fits=False)
    assert chance() is None
    small_session.undo()
    assert chance() == 1
    small_session.undo()
    assert 0.9 < chance() < 1


def test_placing_one_piece_places_its_cluster_as_one_move(small_session, at):
    small_session.join(at[0, 0], at[0, 1])
    small_session.join(at[1, 1], at[0, 1])
    assert "with the 2 pieces joined to it" in small_session.place(at[0, 0], (0, 0))
    assert small_session.state.board == {cell: at[cell] for cell in [(0, 0), (0, 1), (1, 1)]}
    small_session.undo()
    assert (small_session.state.board, len(small_session.state.joins)) == ({}, 2)


def test_joining_a_placed_piece_places_the_other(small_session, at):
    small_session.place(at[1, 1], (1, 1))
    assert "places 1 piece" in small_session.join(at[1, 2], at[1, 1])
    assert small_session.state.board[1, 2] == at[1, 2]
    small_session.undo()
    assert (list(small_session.state.board), small_session.state.joins) == ([(1, 1)], {})


def test_a_cluster_needs_room(small_session, at):
    turn = small_session.hints().hints[at[1, 1]][0].turn
    for one, other in pairwise([(1, 1), (1, 2), (2, 2), (2, 1), (1, 1)]):
        small_session.join(at[one], at[other])
    advice = small_session.hints()
    small_session.mark([(1, 2)], "built")
    before = small_session.state
    for cell, why in ((1, 3), "off the board"), ((1, 1), "which is filled"):
        with pytest.raises(MoveError, match=why):
            small_session.place(at[1, 1], cell, turn, advice)
    assert small_session.state == before


@pytest.mark.parametrize("step", [(0, 1), (0, -1), (1, 0), (-1, 1)])
@pytest.mark.parametrize("held", [(1, 1), (1, 2)])
def test_a_placed_block_moves_whole_even_onto_its_own_cells(small_session, at, held, step):
    small_session.join(at[1, 1], at[1, 2])
    small_session.place(at[1, 1], (1, 1))
    before = small_session.state
    assert "with the 1 piece" in small_session.place(at[held], (held[0] + step[0], held[1] + step[1]))
    assert small_session.state.board == {(1 + step[0], col + step[1]): at[1, col] for col in (1, 2)}
    assert [small_session.state.pieces[name].turn for name in before.board.values()] == [
        before.pieces[name].turn for name in before.board.values()
    ]
    small_session.undo()
    assert small_session.state == before


def test_a_placed_block_with_no_room_stays_and_one_laid_the_wrong_way_up_turns_back(small_session, at):
    turn = small_session.hints().hints[at[0, 0]][0].turn
    small_session.join(at[0, 0], at[0, 1])
    small_session.place(at[0, 0], (2, 3), turn + 180)
    assert small_session.state.board == {(2, 3): at[0, 0], (2, 2): at[0, 1]}
    with pytest.raises(MoveError, match="off the board"):
        small_session.place(at[0, 1], (2, 3))
    small_session.place(at[0, 1], (0, 1))
    assert small_session.state.board == {(0, 0): at[0, 0], (0, 1): at[0, 1]}


def test_a_lifted_piece_goes_back_without_moving_its_block(small_session, at):
    small_session.join(at[1, 1], at[1, 2])
    small_session.place(at[1, 1], (1, 1))
    small_session.lift(at[1, 2])
    small_session.place(at[1, 2], (1, 2))
    assert small_session.state.board == {(1, 1): at[1, 1], (1, 2): at[1, 2]}


@pytest.mark.parametrize(
    ("joins", "why"),
    [
        ("11-12 12-22 22-11", "joined through A.*ring of 3"),
        ("00-01 01-02 02-12 12-11 11-00", "ring of 5"),
        ("00-01 00-10 00-11", "2 flat sides"),
        ("01-00 01-02 01-11 01-22", "1 flat side,"),
        ("11-01 11-10 11-21 12-01 12-10 12-21", "joined to them leave no way"),
    ],
)
def test_a_join_that_no_grid_allows_is_refused_with_its_cause(small_session, at, joins, why):
    *possible, last = ([at[int(row), int(col)] for row, col in pair.split("-")] for pair in joins.split())
    for pair in possible:
        small_session.join(*pair)
    with pytest.raises(MoveError, match=why):
        small_session.join(*last)
    assert len(small_session.state.joins) == len(possible)


def test_a_join_needs_an_open_cell(small_session, at):
    for cell in (0, 0), (0, 1), (1, 0):
        small_session.place(at[cell], cell)
    with pytest.raises(MoveError, match="that are placed leave no way"):
        small_session.join(at[0, 0], at[1, 1])


def test_a_session_with_impossible_joins_opens_and_plays_on(small_session, at):
    ring, star = [(1, 1), (1, 2), (2, 2), (1, 1)], [((0, 0), cell) for cell in [(0, 1), (1, 0), (2, 0), (0, 3), (2, 3)]]
    step = tuple(JoinPieces(piece=at[one], other=at[other], fits=True) for one, other in [*pairwise(ring), *star])
    Session(small_session.folder).move(step)
    opened = Assistant.open("Small")
    assert opened.news() == []
    assert opened.hints().hints[at[0, 2]][0][:2] == (0, 2)
    opened.join(at[1, 2], at[1, 3])
    opened.join(at[2, 2], at[1, 1], fits=False)
    opened.place(at[1, 1], (1, 1))
    assert opened.state.board == {cell: at[cell] for cell in [(1, 1), (1, 2), (1, 3), (2, 2)]}


def test_joins_that_cannot_be_are_refused(small_session, at):
    for cell in (0, 1), (1, 0), (1, 2), (2, 1):
        small_session.join(at[1, 1], at[cell])
    for cell in (0, 3), (2, 3):
        small_session.place(at[cell], cell)
    before = small_session.state
    for one, other, why in [
        (at[0, 0], at[0, 0], "same piece"),
        (at[0, 1], at[1, 1], "already joined"),
        (at[1, 1], at[0, 0], "all four sides"),
        (at[0, 3], at[2, 3], "placed apart"),
        (at[0, 0], "Z9", "no piece Z9"),
    ]:
        with pytest.raises(MoveError, match=why):
            small_session.join(one, other)
    assert small_session.state == before
