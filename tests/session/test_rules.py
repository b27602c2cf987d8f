import random
from contextlib import suppress
from copy import deepcopy

import numpy as np
import pytest

from jeeves_tui.errors import JeevesError, MoveError
from jeeves_tui.session.events import (
    AddBuiltPhoto,
    Lift,
    MarkCells,
    Merge,
    NoteSide,
    Part,
    Place,
    Reject,
    Remove,
    SetCorners,
    SetGrid,
    TurnBox,
)
from jeeves_tui.session.grid import Grid
from jeeves_tui.session.rules import MOST_SIGHTINGS, play
from tests.session.facts import BOX, CORNERS, GRID, any_event, photo, record

START = record().replay()
PLACED = Place(piece="A1", cell=(0, 1), turn=300)
BUILT = AddBuiltPhoto(file=BOX, name="built.jpg", to_grid=((0.01, 0, 0), (0, 0.01, 0), (0, 0, 1)))


def after(*events):
    return play(START, events)


def on_grid(state, x, y):
    col, row, depth = np.array(state.built_photos[0].to_grid) @ (x, y, 1)
    return row / depth, col / depth


def test_placing_again_moves_the_piece_and_withdraws_a_rejection():
    state = after(PLACED, Reject(piece="A1", cell=(2, 2)), Place(piece="A1", cell=(2, 2)))
    assert state.board == {(2, 2): "A1"}
    assert not state.pieces["A1"].rejected


def test_lifting_frees_the_cell():
    assert after(PLACED, Lift(piece="A1")) == START


def test_rejecting_a_piece_where_it_lies_lifts_it():
    assert after(PLACED, Reject(piece="A1", cell=(0, 1))) == after(Reject(piece="A1", cell=(0, 1)))


@pytest.mark.parametrize(
    ("events", "message"),
    [
        ([PLACED, Place(piece="B2", cell=(0, 1))], "A1 is already at row 1, column 2"),
        ([MarkCells(cells=((0, 1),), mark="built"), PLACED], "marked as built"),
        ([Place(piece="A1", cell=(3, 0))], "no row 4, column 1"),
        ([Reject(piece="A1", cell=(0, -1))], "no row 1, column 0"),
        ([Reject(piece="A1", cell=(0, 0))] * 2, "already ruled out"),
        ([Lift(piece="A1")], "not placed"),
        ([Lift(piece="A5")], "last in that photo is A4"),
        ([Lift(piece="C1")], "no photo C"),
        ([Remove(piece="A1"), PLACED], "was removed"),
        ([Merge(piece="A1", other="A1")], "same piece"),
        ([PLACED, Place(piece="B1", cell=(1, 1)), Merge(piece="A1", other="B1")], "both placed"),
        ([Part(sighting="A1")], "only once"),
        ([PLACED, NoteSide(cell=(0, 1), side=0, shape="tab")], "already at"),
        ([photo("a")[0]], "as photo A"),
        ([photo("a")[0].model_copy(update={"pieces": MOST_SIGHTINGS})], "limit"),
        ([SetGrid(grid=Grid(0, 4))], "not a grid"),
        ([SetCorners(corners=CORNERS[::-1])], "clockwise"),
    ],
)
def test_refusals(events, message):
    with pytest.raises(JeevesError, match=message):
        after(*events)


def test_a_merged_piece_keeps_its_first_id_and_its_moves_and_answers_to_both_ids():
    state = after(
        Reject(piece="A2", cell=(2, 2)), Place(piece="B3", cell=(1, 1), turn=45), Merge(piece="B3", other="A2")
    )
    piece = state.piece("b3")
    assert (piece.id, piece.newest.id, piece.turn, piece.rejected) == ("A2", "B3", 45, {(2, 2)})
    assert state.board == {(1, 1): "A2"}


def test_a_turn_is_forgotten_when_the_piece_is_seen_lying_another_way():
    assert after(PLACED, Merge(piece="A1", other="B1")).pieces["A1"].turn is None


@pytest.mark.parametrize("sighting", ["A1", "B1"])
def test_parting_leaves_the_moves_with_the_id(sighting):
    place = Place(piece="A1", cell=(1, 1))
    assert after(Merge(piece="A1", other="B1"), place, Part(sighting=sighting)) == after(place)


def test_removing_a_piece_renumbers_no_other():
    state = after(PLACED, Remove(piece="A1"))
    assert list(state.pieces) == list(START.pieces)[1:]
    assert not state.board


def test_marks_skip_placed_pieces_and_a_lost_piece_can_turn_up():
    state = after(PLACED, MarkCells(cells=((0, 0), (0, 1), (0, 2), (0, 3)), mark="lost"))
    assert set(state.marks) == {(0, 0), (0, 2), (0, 3)}
    state = play(state, [Place(piece="A2", cell=(0, 0)), MarkCells(cells=((0, 2),), mark="open")])
    assert state.marks == {(0, 3): "lost"}


def test_a_note_on_a_side_can_be_withdrawn():
    assert after(NoteSide(cell=(1, 1), side=2, shape="tab"), NoteSide(cell=(1, 1), side=2)) == START


def test_a_photo_of_the_built_puzzle_takes_no_letter():
    assert "C1" in after(BUILT, photo("ccc")[0]).pieces


def test_turning_the_box_turns_everything_on_it():
    marks = MarkCells(cells=((2, 0),), mark="built"), NoteSide(cell=(0, 0), side=3, shape="tab")
    state = after(PLACED, Reject(piece="A1", cell=(2, 3)), *marks, BUILT, TurnBox(quarters=1))
    assert (state.grid, state.corners[0]) == ((4, 3), CORNERS[3])
    assert (state.board, state.pieces["A1"].turn, state.pieces["A1"].rejected) == ({(1, 2): "A1"}, 30, {(3, 0)})
    assert (state.marks, state.sides) == ({(0, 0): "built"}, {((0, 2), 0): "tab"})
    assert on_grid(state, 150, 50) == pytest.approx((1.5, 2.5))


def test_a_new_grid_size_clears_the_board_and_new_corners_do_not():
    assert after(PLACED, Reject(piece="A2", cell=(0, 0)), SetGrid(grid=Grid(6, 8))).pieces == START.pieces
    assert after(BUILT, SetGrid(grid=Grid(6, 12))).built_photos == ()
    assert after(PLACED, SetGrid(grid=GRID), SetCorners(corners=((9, 9), *CORNERS[1:]))).board == {(0, 1): "A1"}


@pytest.mark.parametrize("seed", range(10))
def test_any_moves_keep_the_state_consistent(seed):
    rng, state, made = random.Random(seed), START, []
    for _ in range(80):
        before, copy, event = state, deepcopy(state), any_event(rng)
        with suppress(MoveError):
            state = play(state, [event])
            made.append(event)
        assert before == copy
        pieces = list(state.pieces.values())
        assert state.board == {piece.placed: piece.id for piece in pieces if piece.placed}
        assert len(state.board) == sum(piece.placed is not None for piece in pieces)
        assert all(map(state.grid.holds, [*state.board, *state.marks]))
        assert not state.board.keys() & state.marks.keys()
        assert all(state.piece(seen.id) is piece for piece in pieces for seen in piece.sightings)
        assert all(piece.placed not in piece.rejected for piece in pieces)
        assert pieces == sorted(pieces, key=lambda piece: piece.sightings)
    assert after(*made) == state
    assert play(state, [TurnBox(quarters=1), TurnBox(quarters=3)]).pieces == state.pieces
