"""Blank pieces, from photos to hints and joins."""

from functools import cache

import cv2
import numpy as np
import pytest

from jeeves_tui.demo import cut_pieces, scatter_pieces
from jeeves_tui.matching.grid.evidence import Box
from jeeves_tui.matching.grid.features import describe_pieces
from jeeves_tui.solver.grid.hints import HintMaker, ranked_hints
from jeeves_tui.solver.grid.joins import joins
from jeeves_tui.solver.grid.problem import Facts, PieceEvidence
from jeeves_tui.solver.grid.solution import Solution
from jeeves_tui.solver.grid.study import compute_evidence
from jeeves_tui.vision.pieces.finder import find_pieces
from tests.puzzles import CELL, loose, nearest

GRID = ROWS, COLS = 7, 9
WHITE = np.full((ROWS * CELL, COLS * CELL, 3), 232, np.uint8)


def from_the_side(photo, slant, zoom):
    """The photo as a tilted camera sees it, and the homography back."""
    frame = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * np.float32(photo.shape[1::-1])
    seen = zoom * (frame + slant * frame[2] * np.float32([(1, 1), (-1, 1), (0, -1), (0, -1)]))
    warp = cv2.getPerspectiveTransform(frame, seen)
    return cv2.warpPerspective(photo, warp, np.int32(zoom * frame[2]).tolist(), borderMode=cv2.BORDER_REPLICATE), warp


@cache
def photographed():
    """The features of two photos, from different distances and slants, and each piece's cell."""
    outlines, features, cells = cut_pieces(COLS * CELL, ROWS * CELL, ROWS, COLS, 2), [], []
    order = [divmod(int(cell), COLS) for cell in np.random.default_rng(0).permutation(ROWS * COLS)]
    for some, slant, zoom in (order[:32], 0.08, 1.5), (order[32:], 0.02, 1.1):
        level, answers = scatter_pieces(WHITE, outlines, some, 1)
        photo, warp = from_the_side(level, slant, zoom)
        found = find_pieces(photo).outlines
        features.append(describe_pieces(photo, found))
        back = (cv2.perspectiveTransform(outline[None], np.linalg.inv(warp))[0] for outline in found)
        cells += [(one.row, one.col) for one in (nearest(answers, outline) for outline in back)]
    return features, cells


@cache
def evidence(grid_known=True):
    return compute_evidence(None, GRID if grid_known else (8, 8), photographed()[0], grid_known=grid_known)


def solved(found, pieces=None, **said):
    pieces = pieces or loose(len(found.tilts))
    solution = Solution(PieceEvidence(found, pieces), Facts(pieces, **said))
    return solution, ranked_hints(solution, 1, HintMaker())


def firsts(hints):
    return [own[0][:2] if own else None for own in hints]


def upside_down(cells):
    return [(ROWS - 1 - row, COLS - 1 - col) for row, col in cells]


def test_with_no_box_every_piece_is_sure_and_all_agree_which_way_is_up():
    cells, hints = photographed()[1], solved(evidence())[1]
    assert len(cells) == ROWS * COLS
    assert firsts(hints) in (cells, upside_down(cells))
    assert min(own[0].chance for own in hints) > 0.9


def test_a_blank_box_is_as_good_as_none():
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * WHITE.shape[1::-1]
    hints = solved(compute_evidence(Box(WHITE, corners), GRID, photographed()[0]))[1]
    assert firsts(hints) == firsts(solved(evidence())[1])


def test_one_piece_placed_the_other_way_up_turns_the_whole_board():
    other_way, pieces = upside_down(firsts(solved(evidence())[1])), loose(ROWS * COLS)
    pieces[5] = pieces[5]._replace(placed=other_way[5])
    assert firsts(solved(evidence(), pieces)[1]) == [*other_way[:5], None, *other_way[6:]]


def test_with_no_grid_pieces_join_and_show_it_but_get_no_cells():
    solution, hints = solved(evidence(grid_known=False))
    assert (solution.doubts.clusters.span, any(hints)) == (GRID, False)


@pytest.mark.parametrize("grid_known", [True, False])
def test_joins_name_true_neighbours_by_a_tab_and_a_blank(grid_known):
    cells, found = np.array(photographed()[1]), joins(solved(evidence(grid_known))[0])
    sure = {(piece, other): join for piece, own in found.items() for other, join in own if join.chance > 0.9}
    assert len(sure) == 2 * (2 * ROWS * COLS - ROWS - COLS)
    for (piece, other), join in sure.items():
        assert np.abs(cells[piece] - cells[other]).sum() == 1
        assert sure[other, piece] == (join.other_facing, join.facing, not join.tab, join.chance)


def test_a_join_that_the_user_rules_out_is_offered_no_more():
    other = joins(solved(evidence())[0])[0][0][0]
    assert other not in dict(joins(solved(evidence(), joins={(0, other): False})[0]).get(0, []))


def test_inner_pieces_alone_join_and_have_no_sure_cell_until_one_is_placed():
    features, cells = photographed()
    inner = np.array([0 < row < ROWS - 2 and 0 < col < COLS - 3 for row, col in cells])
    found = compute_evidence(None, GRID, [features[0][inner[:32]], features[1][inner[32:]]])
    solution, hints = solved(found)
    assert max(own[0].chance for own in hints) < 0.5
    assert all(own[0][1].chance > 0.9 for own in joins(solution).values())

    homes, pieces = [cell for cell, kept in zip(cells, inner, strict=True) if kept], loose(int(inner.sum()))
    for number in 0, 1:
        pieces[number] = pieces[number]._replace(placed=homes[number])
    assert firsts(solved(found, pieces)[1])[2:] == homes[2:]
