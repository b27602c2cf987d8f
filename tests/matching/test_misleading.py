"""Kinds of puzzle whose pieces point, with one voice, to the wrong place."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from jeeves_tui.demo import cut_pieces
from jeeves_tui.matching.grid.evidence import Box
from jeeves_tui.matching.grid.features import describe_pieces
from jeeves_tui.matching.reidentify.cuts import Cuts, Lookalike
from jeeves_tui.matching.reidentify.repeats import find_repeats
from jeeves_tui.solver.grid.problem import Facts
from jeeves_tui.solver.grid.study import compute_evidence
from tests.puzzles import CELL, Puzzle, cell_of, first_hints, loose, painted, patterned, share_right, solve


def shuffled(puzzle, seed=0):
    cells = list(puzzle.outlines)
    return [cells[number] for number in np.random.default_rng(seed).permutation(len(cells))]


def sure_and_wrong(hints, answers):
    return sum(hint.chance >= 0.9 and cell_of(hint) != cell_of(true) for hint, true in zip(hints, answers, strict=True))


def share_sure(hints):
    return np.mean([hint.chance >= 0.9 for hint in hints])


def spectrum(rows=9, cols=12, darkest=0.55):
    """A gradient, and a lid whose middle is printed about a row too dark."""
    across, down = np.meshgrid(*(np.linspace(0, 1, count * CELL, dtype=np.float32) for count in (cols, rows)))

    def picture(lightness):
        return np.uint8(255 * cv2.cvtColor(np.dstack([300 * across, lightness, 0 * down + 0.8]), cv2.COLOR_HLS2RGB))

    lightness, row = 0.9 - (0.9 - darkest) * down, (0.9 - darkest) / rows
    return replace(painted(rows, cols), picture=picture(lightness)), picture(lightness - row * np.sin(np.pi * down))


@pytest.mark.parametrize("darkest", [0.55, 0.3], ids=["even", "with a crease that seems print"])
def test_a_gradient_is_placed_by_its_frame_and_not_by_the_lids_colours(darkest):
    puzzle, lid = spectrum(darkest=darkest)
    shot = puzzle.photograph(shuffled(puzzle))
    hints = first_hints(puzzle.evidence(shot, box=lid))
    assert share_right(hints, shot[2]) == 1
    assert share_sure(hints) > 0.95


def test_a_patch_of_gradient_with_no_edge_piece_is_not_sure_of_its_row():
    puzzle, lid = spectrum()
    shot = puzzle.photograph([cell for cell in shuffled(puzzle) if 2 <= cell[0] < 7 and 2 <= cell[1] < 10])
    assert sure_and_wrong(first_hints(puzzle.evidence(shot, box=lid)), shot[2]) == 0


def test_a_gradients_joins_count_its_rows():
    puzzle, lid = spectrum()
    features, box = [describe_pieces(*puzzle.photograph()[:2])], Box(lid, puzzle.corners, {(9, 12): 0, (10, 11): 0})
    assert compute_evidence(box, (10, 11), features).calibration.better_grid.tolist() == [9, 12]
    right = compute_evidence(box, (9, 12), features)
    assert right.calibration.trust > 0.99
    assert not len(right.notes)


@pytest.mark.parametrize("grids", [None, {(6, 8): 0, (6, 9): -1, (7, 8): -1}], ids=["typed", "from the count"])
def test_a_borderless_puzzle_keeps_its_grid(grids):
    whole = patterned(1, 8, 10)
    shot = whole.photograph([cell for cell in shuffled(whole) if 0 < cell[0] < 7 and 0 < cell[1] < 9])
    box = Box(whole.picture[CELL:-CELL, CELL:-CELL], patterned(1).corners, grids)
    evidence = compute_evidence(box, (6, 8), [describe_pieces(*shot[:2])])
    hints = first_hints(evidence)
    assert not len(evidence.notes)
    assert [(hint.row + 1, hint.col + 1) for hint in hints] == [cell_of(answer) for answer in shot[2]]
    assert share_sure(hints) == 1


def test_a_spare_with_a_pieces_print_is_not_taken_for_that_piece():
    own, cells = patterned(1), shuffled(patterned(1))
    spare = replace(own, outlines=cut_pieces(8 * CELL, 6 * CELL, 6, 8, seed=9))
    photos = own.photograph(cells[:24]), spare.photograph(cells[:8] + cells[24:], 1)
    assert find_repeats([], [], [describe_pieces(*shot[:2]) for shot in photos]) == []


@pytest.mark.parametrize(("puzzle", "strays"), [(painted, 2), (lambda: patterned(1), 24)], ids=["two", "half"])
def test_another_puzzles_pieces_from_the_same_die_are_not_sure(puzzle, strays):
    cells = shuffled(puzzle())
    own, other = puzzle().photograph(cells[strays:]), patterned(2).photograph(cells[:strays], 1)
    hints = first_hints(puzzle().evidence(own, other))
    assert share_right(hints[:-strays], own[2]) == 1
    assert share_sure(hints[:-strays]) > 0.95
    assert share_sure(hints[-strays:]) == 0


def test_pieces_under_a_badge_are_no_strays():
    puzzle = painted()
    lid, shot = puzzle.picture.copy(), puzzle.photograph()
    lid[4 * CELL :, 5 * CELL : 7 * CELL] = 200, 30, 160
    hints = first_hints(puzzle.evidence(shot, box=lid))
    assert share_right(hints, shot[2]) == 1
    assert share_sure(hints) > 0.95


def test_pieces_that_show_a_printed_back_are_turned_over():
    front = patterned(1, 8, 8)
    cells, width = shuffled(front), 8 * CELL
    outlines = {cell: outline[::-1] * (-1, 1) + (width, 0) for cell, outline in front.outlines.items()}
    back = Puzzle(8, 8, np.ascontiguousarray(np.rot90(front.picture)), outlines)
    fronts, backs = front.photograph(cells[22:]), back.photograph(cells[:22], 1)
    evidence = front.evidence(fronts, backs)
    hints = first_hints(evidence)
    assert not evidence.face_down[:42].any()
    assert evidence.face_down[42:].mean() > 0.8  # some tabs are their own mirror image
    assert share_right(hints, fronts[2] + backs[2]) > 0.95
    assert sure_and_wrong(hints, fronts[2] + backs[2]) == 0


def test_details_that_the_lid_shows_elsewhere_are_not_believed_against_the_cut():
    puzzle = patterned(1)
    lid, shot = puzzle.picture.copy(), puzzle.photograph(shuffled(puzzle))
    for rows, one, other in (np.s_[CELL : 3 * CELL], 1, 5), (np.s_[4 * CELL : 5 * CELL], 1, 4):
        here, there = (np.s_[rows, col * CELL : (col + 2) * CELL] for col in (one, other))
        lid[here], lid[there] = puzzle.picture[there], puzzle.picture[here]
    hints = first_hints(puzzle.evidence(shot, box=lid))
    assert sure_and_wrong(hints, shot[2]) <= 1  # of the twelve, one may fit its false neighbours by luck
    assert share_right(hints, shot[2]) >= 0.75  # all the others


@pytest.mark.parametrize("colour", [(110, 160, 225), (225, 200, 90)], ids=["the sky's colour", "another"])
def test_a_plain_piece_is_not_sure_of_a_cell_for_being_the_last(colour):
    puzzle = painted(3, 4, plain_rows=2)
    stray = replace(puzzle, picture=np.full_like(puzzle.picture, colour))
    evidence = puzzle.evidence(stray.photograph([(0, 1)]))
    assert solve(evidence, Facts(loose(1), frozenset(np.ndindex(3, 4)) - {(0, 1)}), 1)[0][0].chance < 0.9


@pytest.mark.parametrize(("others", "merged"), [(23, 0), (3, 1)])
def test_one_like_cut_among_many_new_pieces_is_luck(monkeypatch, others, merged):
    puzzle = painted(plain_rows=6)
    cells = list(puzzle.outlines)
    first, second = (describe_pieces(*puzzle.photograph(some)[:2]) for some in (cells[:24], cells[24 : 25 + others]))
    monkeypatch.setattr(Cuts, "repeats", lambda _, sought, *__: [Lookalike(0, 24, 0)] * (24 in sought))
    assert len(find_repeats([first], [[one] for one in range(24)], [second])) == merged
