from dataclasses import replace

import cv2
import numpy as np
import pytest

from jeeves_tui.demo import bare_table, lay_piece, middle_of, scatter_pieces
from jeeves_tui.matching.grid.features import describe_pieces
from jeeves_tui.matching.reidentify import faces, repeats
from jeeves_tui.matching.reidentify.repeats import find_repeats
from jeeves_tui.vision.pieces.finder import find_pieces
from tests.puzzles import CELL, cell_of, nearest, painted

PUZZLE = painted()
CELLS = [(row, col) for row in (3, 4) for col in range(1, 7)]
SHAPE = PUZZLE.outlines[1, 1]
WHITE = np.full_like(PUZZLE.picture, 225)
PITCH = 2.2 * CELL


def shoot(outlines, picture=PUZZLE.picture, degrees=0, light=(1, 1, 1), blur=0.1, seed=0):
    """The looks of pieces cut along these outlines, and laid in a row."""
    table, seen = bare_table(round(PITCH * len(outlines)), round(PITCH), seed), []
    spin = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    for number, outline in enumerate(outlines):
        at = np.array([number + 0.5, 0.5]) * PITCH
        lay_piece(table, picture, outline, *at, 0)
        seen.append(outline - middle_of(outline) + at)
    turn = np.c_[spin, table.shape[1::-1][0] * np.ones(2)]
    photo = cv2.warpAffine(table, turn, (2 * table.shape[1],) * 2)
    grain = np.random.default_rng(seed).normal(0, 2, (*photo.shape[:2], 1))
    photo = np.clip(cv2.GaussianBlur(photo, (0, 0), blur) * np.float32(light) + grain, 0, 255).astype(np.uint8)
    return describe_pieces(photo, [outline @ spin.T + turn[:, 2] for outline in seen])


def cut(cells):
    return [PUZZLE.outlines[cell] for cell in cells]


@pytest.mark.parametrize("view", [{"degrees": 130}, {"light": (0.8, 0.7, 0.55)}, {"degrees": 250, "blur": 1.8}])
def test_pieces_are_known_again_and_strangers_are_not(view):
    found = find_repeats([], [], [shoot(cut(CELLS[:6])), shoot(cut(CELLS[3:9]), seed=1, **view)])
    assert found == [(3, 6), (4, 7), (5, 8)]


def test_a_piece_with_a_tab_cut_off_is_known_by_its_print():
    whole = PUZZLE.outlines[4, 3]
    clipped = np.clip(whole, (2.9 * CELL, 3.9 * CELL), (4.1 * CELL, 5.1 * CELL))
    assert find_repeats([], [], [shoot([whole]), shoot([clipped], seed=1)]) == [(0, 1)]


@pytest.mark.parametrize("pattern", ["plain", "fading", "horizon", "stripes"])
def test_pieces_of_one_shape_are_not_merged_without_print_of_their_own(pattern):
    down = np.arange(len(PUZZLE.picture))[:, None, None]
    shade = {
        "plain": 0 * down,
        "fading": down / 5,
        "horizon": 70 * (down > 1.5 * CELL),
        "stripes": 60 * (down // 9 % 2),
    }
    picture = np.uint8(np.zeros_like(PUZZLE.picture) + shade[pattern] + (60, 100, 160))
    first, second = shoot([SHAPE], picture), shoot([SHAPE + np.array([3 * CELL, 0])], picture, seed=1)
    assert find_repeats([], [], [first, second]) == []


def test_lookalikes_in_one_photo_stay_apart_and_neither_claims_a_later_sighting():
    twins, one = shoot(cut([(4, 3), (4, 3)])), shoot(cut([(4, 3)]), seed=1)
    assert find_repeats([], [], [twins, one]) == find_repeats([], [], [one, twins]) == []


def test_known_pieces_are_never_joined_and_removed_ones_claim_nothing():
    first, second, third = (shoot(cut([(4, 3)]), seed=seed) for seed in range(3))
    assert find_repeats([first, second], [[0], [1]], [third]) in ([(0, 2)], [(1, 2)])
    assert find_repeats([first, second], [[0, 1]], [third]) == [(0, 2)]
    assert find_repeats([first], [], [third]) == []


def test_a_lone_faint_likeness_in_a_photo_of_new_pieces_is_no_repeat(monkeypatch):
    first, second = shoot(cut(CELLS[:6])), shoot(cut(CELLS[5:]), seed=1)
    monkeypatch.setattr(faces, "FEW", 6)
    monkeypatch.setattr(repeats, "compare", lambda *pair: replace(faces.compare(*pair), print=0.4))
    assert find_repeats([], [], [first, second]) == [(5, 6)]
    monkeypatch.setattr(repeats, "LONELY", 1)
    assert find_repeats([], [], [first, second]) == []


def test_grey_print_is_proof_too():
    grey = cv2.cvtColor(cv2.cvtColor(PUZZLE.picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    found = find_repeats([], [], [shoot(cut(CELLS[:6]), grey), shoot(cut(CELLS[3:9]), grey, degrees=130, seed=1)])
    assert found == [(3, 6), (4, 7), (5, 8)]


def test_the_shading_of_a_plain_piece_is_no_proof(monkeypatch):
    first, second = shoot([SHAPE], WHITE), shoot([SHAPE], WHITE, seed=1)
    monkeypatch.setattr(repeats._Gallery, "_lookalikes", lambda *_: [[0, 1, 0, True]])
    monkeypatch.setattr(repeats, "compare", lambda *_: faces.Likeness(0.55, 0.01, 0))
    assert find_repeats([], [], [first, second]) == []


def stirred(cells, seed, picture=WHITE, outlines=PUZZLE.outlines):
    photo, answers = scatter_pieces(picture, outlines, cells, seed)
    found = find_pieces(photo).outlines
    return describe_pieces(photo, found), [cell_of(nearest(answers, outline)) for outline in found]


def test_plain_pieces_are_known_by_their_cut_wherever_they_now_lie():
    cells = list(PUZZLE.outlines)
    (first, before), (second, after) = stirred(cells[:36], 0), stirred(cells[:11:-1], 1)
    seen = before + after
    found = find_repeats([], [], [first, second])
    assert all(seen[one] == seen[other] for one, other in found)
    assert len(found) >= 23
    blue = stirred(cells[:11:-1], 1, np.full_like(WHITE, (70, 130, 230)))[0]
    assert find_repeats([], [], [first, blue]) == []


def test_a_cut_proves_nothing_where_the_die_repeats():
    cuts = list(PUZZLE.outlines)[8:32]
    deal = [cuts[number % 24] for number in np.random.default_rng(0).permutation(48)]
    assert len(set(deal[:24]) & set(deal[24:])) >= 8
    assert find_repeats([], [], [stirred(deal[:24], 0)[0], stirred(deal[24:], 1)[0]]) == []
