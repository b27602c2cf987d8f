from dataclasses import fields

import cv2
import numpy as np
import pytest

from jeeves_tui.demo import middle_of
from jeeves_tui.matching.grid.close_ups import match_close_up, with_close_ups
from jeeves_tui.matching.grid.features import describe_pieces
from jeeves_tui.vision.pieces.finder import find_pieces
from tests.puzzles import cell_of, first_hints, patterned, share_right

PUZZLE = patterned(1)
CELLS = list(PUZZLE.outlines)


def in_mirror(shot):
    photo, outlines, answers = shot
    return photo[:, ::-1].copy(), [one[::-1] * (-1, 1) + (photo.shape[1] - 1, 0) for one in outlines], answers


def off_turn(hint, answer):
    return abs((hint.turn - answer.turn + 180) % 360 - 180)


@pytest.fixture(scope="module")
def shots():
    return PUZZLE.photograph(CELLS[::2]), PUZZLE.photograph(CELLS[1::2], 1)


def test_flipping_twice_changes_nothing(shots):
    features = describe_pieces(*shots[0][:2])
    which = np.arange(len(features)) % 2 == 0
    again = features.turned_over(which).turned_over(which)
    for mine, theirs in (again.faces, features.faces), (again.sides, features.sides):
        for field in fields(mine):
            np.testing.assert_allclose(getattr(mine, field.name), getattr(theirs, field.name), atol=1e-9)


def test_a_mirrored_photo_beside_a_true_one_is_named_and_gets_its_cells_and_turns(shots):
    evidence, answers = PUZZLE.evidence(shots[0], in_mirror(shots[1])), shots[0][2] + shots[1][2]
    hints = first_hints(evidence)
    assert [note[:25] for note in evidence.notes] == ["Photo B is a mirror image"]
    assert share_right(hints, answers) == 1
    assert max(map(off_turn, hints, answers)) < 12


def test_a_mirrored_close_up_is_noticed_too(shots):
    close = in_mirror(PUZZLE.photograph(CELLS[9:14:2]))
    evidence, features = PUZZLE.evidence(shots[0]), [describe_pieces(*shot[:2]) for shot in (shots[0], close)]
    close_up = match_close_up(evidence, features[:1], features[1], 1, lambda *_: None)
    hints = first_hints(with_close_ups(evidence, features, [close_up]))[len(features[0]) :]
    assert share_right(hints, close[2]) == 1
    assert max(map(off_turn, hints, close[2])) < 12


def test_face_down_pieces_are_named_and_placed_by_their_outlines():
    photo, outlines, answers = PUZZLE.photograph()
    table, backs = np.median(photo, (0, 1)).astype(np.uint8), [3, 17, 30, 41]
    photo, middles = photo.copy(), np.array([middle_of(one) for one in outlines])
    for back in backs:
        cv2.fillPoly(photo, [np.int32(outlines[back])], table.tolist())
        cv2.polylines(photo, [np.int32(outlines[back])], True, table.tolist(), 9)
        over = outlines[back] * (-1, 1) + (2 * middles[back, 0], 0)
        cv2.fillPoly(photo, [np.int32(over * 16)], (175, 155, 125), cv2.LINE_AA, 4)
    found = find_pieces(photo).outlines
    were = [np.linalg.norm(middles - middle_of(one), axis=1).argmin() for one in found]
    evidence = PUZZLE.evidence((photo, found, None))
    assert sorted(np.array(were)[evidence.face_down]) == backs
    assert f"A{were.index(3) + 1}," in evidence.notes[0]
    assert list(map(cell_of, first_hints(evidence))) == [cell_of(answers[one]) for one in were]
