"""The round puzzle of `test_free_cut`, by its pieces' contacts alone."""

from itertools import combinations

import cv2
import numpy as np
import pytest

from jeeves_tui.assistant import Assistant
from jeeves_tui.assistant.questions.drawing import MARKER
from jeeves_tui.assistant.questions.joined import JoinedPictures, fitting
from jeeves_tui.assistant.questions.neighbours import Lead, Neighbours
from jeeves_tui.demo import middle_of, photograph_lid, save_photo
from jeeves_tui.errors import MoveError
from tests import free


def true_pairs(assistant, demo):
    """Each pair of neighbours, with the pixels of cut that they share."""
    keys, outlines = free.keys(assistant, demo), free.disc().outlines
    return {frozenset(pair): free.shared(*(outlines[keys[name]] for name in pair)) for pair in combinations(keys, 2)}


def check_joins(assistant, demo):
    pairs, joins = true_pairs(assistant, demo), assistant.report().joins
    assert all(pairs[frozenset(pair)] for pair in joins)
    assert len(joins) > 0.9 * sum(length > 30 for length in pairs.values())


def test_with_no_box_the_cut_is_found_and_the_neighbours_join(bare_round_session, round_demo):
    assistant = bare_round_session
    check_joins(assistant, round_demo)
    assert (assistant.state.cut, assistant.layout.has_places) == ("free", False)
    with pytest.raises(MoveError, match="no places"):
        assistant.place("A1")


def test_a_pair_is_drawn_as_it_fits(bare_round_session, round_demo):
    advice, keys = bare_round_session.hints(), free.keys(bare_round_session, round_demo)
    for piece, other, _ in advice.joins()[:10]:
        one, two = (free.disc().outlines[keys[name]] for name in (piece, other))
        laid = [outline for outline, _ in advice.as_joined([piece, other], 0).values()]
        apart = np.hypot(*(middle_of(laid[0]) - middle_of(laid[1])))
        assert apart == pytest.approx(np.hypot(*(middle_of(one) - middle_of(two))) / free.width(), abs=0.06)
    piece, other, join = advice.joins()[0]
    fitted = fitting(Neighbours(advice, advice.state), piece, join.facing, Lead(piece, other, join))
    assert (JoinedPictures(bare_round_session).of_fitting(advice, fitted)[..., :3] == MARKER).all(2).any()


def test_the_users_word_on_a_join_overrules_the_photos_until_it_is_undone(bare_round_session):
    assistant, before = bare_round_session, bare_round_session.hints().joins()
    piece, other, _ = before[0]
    assistant.join(piece, other, fits=False)
    assert other not in dict(assistant.hints().neighbours(piece))
    assert len(assistant.hints().joins()) > 0.8 * len(before)
    assistant.undo()
    assert assistant.hints().joins() == before


def test_joining_lights_the_board_and_finishes_the_puzzle(bare_round_session):
    assistant, advice = bare_round_session, bare_round_session.hints()
    dark = assistant.mosaic(advice)
    for piece, other, _ in advice.joins():
        if other not in assistant.state.block_of(piece):
            assert not assistant.layout.finished
            assistant.join(piece, other)
    assert assistant.layout.finished
    assert assistant.mosaic(assistant.hints()).mean() > 1.3 * dark.mean()


def test_a_lid_of_another_picture_is_set_aside(round_demo, tmp_path):
    other = cv2.resize(np.random.default_rng(0).integers(0, 256, (24, 24, 3), np.uint8), (600, 600))
    lid, corners = photograph_lid(other, "Mystery")
    assistant = Assistant.create(
        "Mystery", save_photo(tmp_path / "lid.jpg", lid), round_demo.photos, 30, tuple(corners)
    )
    advice = assistant.hints()
    assert "does not seem to show this puzzle" in advice.notes[0]
    assert not any(advice.hints.values())
    check_joins(assistant, round_demo)


def test_pieces_grow_from_the_print_into_a_part_that_the_lid_leaves_blank(round_demo, tmp_path):
    picture = free.disc().picture.copy()
    picture[: len(picture) // 2] = cv2.blur(picture, (301, 301))[: len(picture) // 2]
    lid, corners = photograph_lid(picture, "Faded")
    box = save_photo(tmp_path / "lid.jpg", lid)
    assistant = Assistant.create("Faded", box, round_demo.photos, 30, tuple(corners), outline=())
    check_joins(assistant, round_demo)


def test_blocks_on_the_table_are_known_by_their_pieces_and_join_them(bare_round_session, round_demo, tmp_path):
    assistant, blocks = bare_round_session, free.blocks_of([2, 4, 1, 1, 1, 1])
    keys = free.keys(assistant, round_demo)
    said = assistant.table([free.photograph_blocks(tmp_path / "blocks.jpg", blocks, zoom=1.3)])
    assert "10 of them seen before" in said[0]
    joined = {frozenset(keys[one] for one in assistant.state.block_of(name)) for name in keys}
    assert {one for one in joined if len(one) > 1} == set(map(frozenset, blocks[:2]))
