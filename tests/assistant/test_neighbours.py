from dataclasses import replace
from itertools import product

import pytest

from jeeves_tui.assistant import STEPS, Advice, Grid, Hint, Join, Piece, State
from jeeves_tui.assistant.questions import board, sorting
from jeeves_tui.assistant.questions.doubt import what_would_help, worth_showing, worth_trying
from jeeves_tui.assistant.questions.joined import fitting
from jeeves_tui.assistant.questions.neighbours import Neighbours
from jeeves_tui.assistant.questions.shapes import Pattern
from jeeves_tui.assistant.questions.tally import Tally
from jeeves_tui.session.state import Sighting

PIECES = {piece.id: piece for piece in (Piece((Sighting(0, number),)) for number in range(30))}
STATE = State("", Grid(10, 15), (), pieces=PIECES)
HOPELESS = Advice(STATE, {piece: [Hint(0, 0, 0, 0.01)] for piece in PIECES})


class Row(Advice):
    """Each piece fits the next on its right, and none has a cell."""

    def neighbours(self, piece):
        number = int(piece[1:])
        beside = [(f"A{number + 1}", Join(90, 270, True, 0.95)), (f"A{number - 1}", Join(270, 90, False, 0.92))]
        return [one for one in beside if one[0] in PIECES]


def row(tried=None):
    return Neighbours(Row(STATE, {}), replace(STATE, tried=tried or {}))


@pytest.mark.parametrize(("chance", "plain"), [(None, True), (0.5, True), (0.91, False)])
def test_a_piece_is_plain_while_its_cell_is_unsure(chance, plain):
    assert row().is_plain("A3", [Hint(0, 0, 0, chance)] if chance else []) == plain


def test_each_step_offers_fewer_of_the_same_and_the_answer_may_be_anywhere():
    ranks = set()
    for number in range(1, 30):
        six, four, two, exact = (row().offer(f"A{number}", step) for step in STEPS)
        assert set(six.others) > set(four.others) > set(two.others) > {exact.others[0]}
        assert not (six.leads or four.leads or two.leads)
        ranks.add(four.others.index(exact.others[0]))
    assert ranks == {0, 1, 2, 3}


def test_a_piece_tried_in_vain_drops_out():
    offered = row().offer("A3", "part").others
    decoy = next(other for other in offered if other not in ("A2", "A4"))
    assert set(row({("A3", decoy): False}).offer("A3", "part").others) == set(offered) - {decoy}
    assert row({("A4", "A3"): False}).offer("A3", "exact").others == ("A2",)


def test_the_next_join_adds_to_the_cluster():
    joined = row({("A3", "A4"): True})
    assert joined.following("A4")[:2] == ("A4", "A5")
    assert joined.surest(3)[0][:2] == ("A4", "A5")
    assert row({("A29", "A30"): True}).following("A30")[:2] == ("A29", "A28")


def test_the_block_in_hand_lies_the_same_way_from_one_join_to_the_next():
    tried, turns = {("A3", "A4"): True}, set()
    for _ in range(4):
        joined = row(tried)
        lead = joined.following(list(tried)[-1][1])
        fitted = fitting(joined, lead.piece, lead.join.facing, lead)
        laid = dict(fitted.laid)
        assert (fitted.new, fitted.side) == ((lead.other,), 90)
        assert sorted(laid, key=lambda name: laid[name].col) == [f"A{n}" for n in range(3, 6 + len(tried) - 1)]
        turns.add(laid["A3"].turn)
        tried = {**tried, lead[:2]: True}
    assert turns == {0}


@pytest.mark.parametrize(
    ("cell", "built", "printed", "plain"),
    [
        ((4, 4), None, False, True),
        ((4, 4), (4, 5), False, False),
        ((0, 0), None, False, False),
        ((4, 4), None, True, False),
    ],
)
def test_a_sure_cell_with_nothing_to_try_it_against_gives_way_to_a_neighbour(cell, built, printed, plain, monkeypatch):
    monkeypatch.setattr(Row, "has_print", lambda *_: printed)
    state, hints = replace(STATE, marks={built: "built"} if built else {}), [Hint(*cell, 0, 0.99)]
    assert Neighbours(Row(state, {"A3": hints}), state).is_plain("A3", hints) == plain


def test_joined_pieces_count_as_progress():
    tally = Tally.of(row({(f"A{n}", f"A{n + 1}"): True for n in range(1, 15)}).state)
    assert (tally.percent, str(tally)) == (10, "0 of 150 placed, 15 joined")


def test_the_six_inner_shapes_are_the_same_at_any_turn():
    found = {Pattern.of(sides) for sides in product((1, -1), repeat=4)}
    assert len(found) == len({pattern.name for pattern in found}) == 6
    assert (Pattern.of((1, -1, 0, 0)).name, Pattern.of((1, -1, 0, 0)).sign) == ("Corner, one tab", "──●○")


def test_shape_trays_hold_each_loose_piece_once(small_session):
    trays = sorting.shape_trays(small_session.hints())
    assert sorted(piece for tray in trays for piece in tray.pieces) == sorted(small_session.state.pieces)
    assert sum(len(tray.pieces) for tray in trays if tray.name.startswith("Corner")) == 4


def test_a_hopeless_hint_says_nothing_at_any_step_or_in_any_answer():
    assert not any(worth_showing(HOPELESS, "A1", HOPELESS.hints["A1"], step) for step in STEPS)
    assert not board.suggestions(HOPELESS, "exact")
    assert not board.promising(HOPELESS, "part")
    assert [tray.name for tray in sorting.region_trays(HOPELESS, "part")] == ["Could go anywhere"]
    assert "more pieces" in what_would_help(STATE)


def test_a_long_shot_never_leads():
    hints = [Hint(0, col, 0, chance) for col, chance in enumerate([0.01, 0.6, 0.02])]
    assert worth_trying(hints) == hints[1:]


def test_a_printed_piece_is_as_sure_of_its_spot_though_the_rows_are_unnumbered(monkeypatch):
    monkeypatch.setattr(Advice, "has_print", lambda _, piece: piece == "A1")
    advice = Advice(STATE, {piece: [Hint(2, 3, 0, 0.35)] for piece in ("A1", "A2")}, numbering=0.36)
    assert [advice.spots[piece][0].chance for piece in ("A1", "A2")] == pytest.approx([0.97, 0.35], abs=0.01)
