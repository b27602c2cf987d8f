import pytest

from jeeves_tui.errors import MoveError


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
    small_session.join(at[1, 1], at[1, 2])
    advice = small_session.hints()
    small_session.mark([(1, 2)], "built")
    before = small_session.state
    for cell, why in ((1, 3), "off the board"), ((1, 1), "which is filled"):
        with pytest.raises(MoveError, match=why):
            small_session.place(at[1, 1], cell, turn, advice)
    assert small_session.state == before
    # Fresh hints know that the two cannot lie together, and so no longer say by which sides they meet.
    assert "not clear where" in small_session.place(at[1, 1], (1, 1))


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
