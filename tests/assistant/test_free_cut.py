"""A round puzzle that is cut at random, played through the assistant."""

from dataclasses import replace

import numpy as np
import pytest

from jeeves_tui import documents
from jeeves_tui.assistant import STEPS, Assistant, Grid, cell_at, export_session, import_session, turn_corners
from jeeves_tui.assistant.questions import board, sorting
from jeeves_tui.assistant.questions.joined import JoinedPictures
from jeeves_tui.demo import save_photo
from jeeves_tui.errors import MoveError
from tests import free
from tests.built import photograph_built


def misses(assistant, demo, keys):
    """Of each piece's place or first hint, in widths of a piece."""
    pieces = documents.hints(assistant.report())["pieces"]
    return np.array([free.miss(demo, keys[one["id"]], (one["placed"] or one["hints"][0])["at"]) for one in pieces])


def off(degrees):
    return abs((degrees + 180) % 360 - 180)


def test_the_cut_and_the_outline_are_found_and_every_piece_is_placed(round_session, round_demo):
    state, advice, keys = round_session.state, round_session.hints(), free.keys(round_session, round_demo)
    assert (state.cut, state.cut_given, len(state.pieces)) == ("free", False, 30)
    assert state.outline
    assert not round_session.can_undo
    assert misses(round_session, round_demo, keys).max() < 0.2
    turns = {(one.row, one.col): one.turn for one in round_demo.answers}
    assert all(
        hints[0].chance > 0.9 and off(hints[0].turn - turns[keys[name]]) < 8 for name, hints in advice.hints.items()
    )
    assert not advice.notes


def test_it_is_played_to_the_end_with_directions_that_name_no_row(round_session):
    said = []
    for name in round_session.state.pieces:
        entry = next(one for one in round_session.report().entries if one.id == name)
        said += [entry.directions, *(round_session.layout.directions(entry.hints[0].spot, step) for step in STEPS)]
        said.append(round_session.place(name))
    assert round_session.layout.finished
    assert not any(word in words.split() for words in said for word in ("row", "rows", "column", "columns"))
    assert all(any(way in words for words in said) for way in ("o'clock", "you just placed", "in a hole", "across"))
    assert Assistant.open("Round").state == round_session.state


def test_a_rough_count_gives_way_to_the_pieces_that_fill_the_puzzle(round_demo):
    assistant = Assistant.create("Rough", round_demo.box, round_demo.photos, 33)
    assistant.hints()
    assert assistant.layout.size == 30


def test_a_square_stands_for_the_likeliest_pose_in_it(round_session):
    hint = round_session.hints().hints["A5"][0]
    round_session.place("A5", (hint.row, hint.col))
    assert round_session.state.pieces["A5"].placed == hint.spot
    assert round_session.state.pieces["A5"].turn == pytest.approx(hint.turn)
    with pytest.raises(MoveError, match="A5 is already at square"):
        round_session.place("A6", (hint.spot[0] + 0.05, hint.spot[1]))
    with pytest.raises(MoveError, match="the map has"):
        round_session.place("A6", (40, 0))


def test_a_pose_that_is_ruled_out_is_not_offered_until_that_is_undone(round_session):
    before = round_session.hints().hints
    round_session.reject("A5")
    assert all(
        np.hypot(*np.subtract(one.spot, before["A5"][0].spot)) > 0.3 for one in round_session.hints().hints["A5"]
    )
    round_session.undo()
    assert round_session.hints().hints == before


def test_a_piece_in_the_wrong_place_takes_that_room_and_is_suspected(round_session):
    hints = round_session.hints().hints
    round_session.place("A5", hints["A9"][0].spot, 0)
    advice = round_session.hints()
    assert advice.suspects()["A5"].spot == hints["A5"][0].spot
    assert not any(one.chance > 0.5 and one.spot == hints["A9"][0].spot for one in advice.hints["A9"])


def test_the_questions_are_answered(round_session):
    advice = round_session.hints()
    hint = advice.hints["A5"][0]
    assert "A5" in dict(board.fillers(advice, cell_at(hint.spot), "exact"))
    edges = {tray.name: len(tray.pieces) for tray in sorting.edge_trays(advice)}
    radius = len(free.disc().picture) / 2
    rim = sum(np.hypot(*(one - radius).T).max() > radius - 1 for one in free.disc().outlines.values())
    assert edges["Edges"] == pytest.approx(rim, abs=1)
    group = sorting.groups(advice)[0]
    assert 0.4 < (JoinedPictures(round_session).of_group(advice, group)[..., 3] > 0).mean() < 0.9
    round_session.remove("A5")
    for name in round_session.state.pieces:
        round_session.place(name)
    assert not round_session.layout.finished


def test_joined_pieces_are_placed_together(round_session):
    advice = round_session.hints()
    other = advice.neighbours("A5")[0][0]
    round_session.join("A5", other)
    round_session.place("A5")
    assert round_session.state.pieces[other].placed == advice.hints[other][0].spot


def test_pieces_are_known_again_and_turned_from_their_newest_photo(round_session, round_demo, tmp_path):
    keys = free.keys(round_session, round_demo)
    round_session.place("A1")
    some = [keys[name] for name in ("A1", "A4", "A7", "A12", "A20", "A21", "A22", "A23", "A28")]
    photo, answers = free.photograph(tmp_path / "again.jpg", some, zoom=1.3)
    assert "9 of them seen before" in round_session.add_photos([photo])[0]
    turns, advice = {(one.row, one.col): one.turn for one in answers}, round_session.hints()
    assert all(off(advice.hints[name][0].turn - turns[key]) < 8 for name, key in keys.items() if key in some[1:])
    assert round_session.state.pieces["A1"].placed in advice.outlines


def test_one_close_up_is_placed_at_an_unknown_scale(round_demo, tmp_path):
    outlines = free.disc().outlines
    key = max(
        outlines,
        key=lambda one: free.disc().picture[one[0] - 30 : one[0] + 30, one[1] - 30 : one[1] + 30].std((0, 1)).sum(),
    )
    photo, _ = free.photograph(tmp_path / "one.jpg", [key], zoom=3)
    assistant = Assistant.create("One", round_demo.box, [photo], 30)
    assert misses(assistant, round_demo, {"A1": key})[0] < 0.3
    assert assistant.state.cut == "free"


def test_a_built_part_is_an_area_and_no_loose_pieces(round_session, round_demo, tmp_path):
    keys, side = free.keys(round_session, round_demo), round_demo.rows
    gaps = {key for key in keys.values() if key[0] < 0.4 * side}
    photo = photograph_built(replace(free.disc(), rows=5, cols=5), gaps, turn=10)[0]
    round_session.table([save_photo(tmp_path / "built.jpg", photo)])
    state = round_session.state
    placed = {keys[name] for name in state.board.values()}
    assert set(state.pieces) <= set(keys)
    assert len(placed) >= 0.8 * (30 - len(gaps))
    assert not placed & gaps
    assert all(round_session.hints().hints[name] for name, key in keys.items() if key in gaps)


def test_placed_pieces_keep_their_place_on_the_picture_when_the_box_is_corrected(round_session, round_demo):
    keys, state = free.keys(round_session, round_demo), round_session.state
    round_session.place("A3")
    round_session.correct(30, turn_corners(round_demo.corners, 1), quarters=1)
    assert round_session.state.corners != state.corners
    assert list(round_session.state.board.values()) == ["A3"]
    assert misses(round_session, round_demo, keys).max() < 0.2


def test_a_typed_grid_gives_no_sure_hint_until_the_cut_is_corrected(round_demo):
    assistant = Assistant.create("Typed", round_demo.box, round_demo.photos, Grid(5, 6), round_demo.corners)
    advice = assistant.hints()
    assert max(hints[0].chance for hints in advice.hints.values()) < 0.5
    assert "rows and columns" in advice.notes[0]
    assistant.correct(30, cut="free")
    assert misses(assistant, round_demo, free.keys(assistant, round_demo)).max() < 0.2


def test_an_export_keeps_the_cut_the_outline_and_the_poses(round_session, tmp_path):
    round_session.place("A3")
    round_session.reject("A4")
    export_session("Round", tmp_path / "round.jeeves")
    import_session(tmp_path / "round.jeeves")
    copy, state = Assistant.open("Round 2").state, round_session.state
    assert (copy.cut, copy.outline, copy.pieces) == ("free", state.outline, state.pieces)
