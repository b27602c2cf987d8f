from collections import Counter

import cv2
import numpy as np
import pytest

from jeeves_tui.hint import Hint
from jeeves_tui.matching.classic import describe, describe_cut_outs, listing, mask_table, match

CELLS = np.eye(4)


def firsts(hints):
    return [(ranked[0].row, ranked[0].col) for ranked in hints]


def test_a_description_is_a_histogram_and_an_edge_density():
    tile = np.zeros((20, 20, 3), np.uint8)
    tile[:, 15:] = 255, 255, 0
    description = describe(tile)
    assert description.shape == (513,)
    assert description[[0, 7 * 64 + 7 * 8, 512]] == pytest.approx([0.75, 0.25, 1 / 20])


def test_a_cut_out_takes_in_no_table():
    photo, diamond = np.full((300, 300, 3), 255, np.uint8), np.array([(150, 20), (280, 150), (150, 280), (20, 150)])
    cv2.fillPoly(photo, [diamond], (200, 0, 0))
    assert describe_cut_outs(photo, [diamond.astype(float)], 500)[0, 6 * 64] == 1


def test_the_table_mask_blacks_out_whatever_is_dark():
    photo = np.full((60, 60, 3), 40, np.uint8)
    photo[20:40, 20:40] = 220
    assert mask_table(photo)[[0, 30], [0, 30], 0].tolist() == [0, 220]


def test_the_assigned_cell_comes_first_even_where_another_scores_higher():
    hints = match(np.array([[1, 0, 0, 0], [4, 3, 0, 0]]), CELLS, 2, top=9)
    assert firsts(hints) == [(0, 0), (0, 1)]
    assert [hint.score for hint in hints[1]] == pytest.approx([0.6, 0.8, 0, 0])
    assert sum(hint.chance for hint in hints[1]) == pytest.approx(1)


def test_on_a_coarser_grid_each_region_takes_its_share():
    pieces = np.random.default_rng(0).random((12, 4))
    assert set(Counter(firsts(match(pieces, CELLS, 2, top=1))).values()) == {3}


def test_a_few_pieces_of_a_larger_puzzle_may_share_a_region():
    assert firsts(match(CELLS[[3, 3, 3]], CELLS, 2, top=1, puzzle=100)) == [(1, 1)] * 3


def test_the_listing_is_the_articles():
    text = listing([[Hint(0, 2, 0, 0.5, 1.0), Hint(1, 0, 0, 0.1, 0.25)], [Hint(0, 0, 0, 0.9)]], cols=1)
    assert text == (
        "Cell (0, 0) best matches:\n  -> (0, 2) (score=1.0000)\n  -> (1, 0) (score=0.2500)\n\n"
        "Cell (1, 0) best matches:\n  -> (0, 0) (score=0.9000)\n\n"
    )
