"""A dozen printed pieces, with no box or the wrong one. All their tabs are alike, so only print tells them apart."""

from functools import cache

import cv2
import numpy as np
import pytest

from jeeves_tui.matching.grid.evidence import Box
from jeeves_tui.matching.grid.features import describe_pieces
from jeeves_tui.matching.grid.picture.grid_check import SET_ASIDE
from jeeves_tui.solver.grid.joins import joins
from jeeves_tui.solver.grid.problem import Facts
from jeeves_tui.solver.grid.study import compute_evidence
from tests.puzzles import CELL, Puzzle, cell_of, first_hints, loose, patterned, solved

GRID = ROWS, COLS = 3, 4
KNOB = 0.5 + 0.15j + 0.13 * np.exp(1j * np.radians(np.linspace(235, -55, 30)))
TAB = np.r_[0, 0.41, KNOB, 0.59]


def outline(row, col):
    """Tabs at the right and the bottom, and blanks at the top and the left."""
    sides = TAB, TAB.conj(), TAB.conj(), TAB
    flat = row == 0, col == COLS - 1, row == ROWS - 1, col == 0
    ring = [corner + 1j**n * (np.zeros(1) if flat[n] else sides[n]) for n, corner in enumerate((0, 1, 1 + 1j, 1j))]
    ring = CELL * (np.concatenate(ring) + col + 1j * row)
    return np.c_[ring.real, ring.imag]


PUZZLE = Puzzle(*GRID, patterned(1, *GRID).picture, {cell: outline(*cell) for cell in np.ndindex(GRID)})


@cache
def photographed():
    photo, outlines, answers = PUZZLE.photograph()
    return describe_pieces(photo, outlines), np.array([cell_of(answer) for answer in answers])


def sure_joins(evidence):
    found = joins(solved(evidence, Facts(loose(len(evidence.tilts)))))
    return {(piece, other) for piece, own in found.items() for other, join in own if join.chance > 0.9}


def neighbours(cells):
    return set(map(tuple, np.argwhere(np.abs(cells[:, None] - cells).sum(2) == 1).tolist()))


def test_a_dozen_pieces_of_one_shape_join_and_find_their_cells_with_no_box():
    features, cells = photographed()
    evidence = compute_evidence(None, GRID, [features])
    assert sure_joins(evidence) == neighbours(cells)
    assert [list(cell_of(hint)) for hint in first_hints(evidence)] in (cells.tolist(), (GRID - cells - 1).tolist())


@pytest.mark.parametrize("parity", [0, 1])
def test_pieces_whose_mates_are_all_missing_get_no_sure_join(parity):
    features, cells = photographed()
    assert not sure_joins(compute_evidence(None, GRID, [features[cells.sum(1) % 2 == parity]]))


def test_a_lid_that_shows_another_picture_is_set_aside():
    features = photographed()[0]
    evidence = compute_evidence(Box(patterned(2, *GRID).picture, PUZZLE.corners), GRID, [features])
    assert evidence.notes.tolist() == [SET_ASIDE]
    assert first_hints(evidence) == first_hints(compute_evidence(None, GRID, [features]))


def test_the_joins_confirm_a_grid_that_was_guessed_from_such_a_lid():
    box = Box(patterned(2, *GRID).picture, PUZZLE.corners, {GRID: 0.0, (2, 6): 0.0})
    assert min(hint.chance for hint in first_hints(compute_evidence(box, GRID, [photographed()[0]]))) > 0.9


def test_a_blurred_lid_is_kept():
    lid = cv2.GaussianBlur(PUZZLE.picture, (0, 0), CELL / 10)
    assert compute_evidence(Box(lid, PUZZLE.corners), GRID, [photographed()[0]]).has_picture
