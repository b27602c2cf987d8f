import pytest

from jeeves_tui.matching.grid.evidence import Box
from jeeves_tui.matching.grid.features import describe_pieces
from jeeves_tui.solver.grid.study import compute_evidence
from tests.puzzles import patterned

PUZZLE, OTHER = patterned(1), patterned(2)
CELLS = list(PUZZLE.outlines)


@pytest.fixture(scope="module")
def own():
    return describe_pieces(*PUZZLE.photograph(CELLS[::3] + CELLS[1::6])[:2])


@pytest.fixture(scope="module")
def strange():
    return describe_pieces(*OTHER.photograph(CELLS[::5])[:2])


def notes(grid, *features):
    return " ".join(compute_evidence(Box(PUZZLE.picture, PUZZLE.corners), grid, features).notes)


def test_the_right_grid_raises_no_doubt(own):
    assert notes((6, 8), own) == ""


@pytest.mark.parametrize(("grid", "said"), [((8, 6), "transposed"), ((6, 9), "on 6x8"), ((12, 16), "near 6x8")])
def test_a_wrong_grid_is_named_with_a_better_one(own, grid, said):
    assert said in notes(grid, own)


def test_pieces_of_another_puzzle_are_noticed(own, strange):
    assert "another puzzle" in notes((6, 8), strange)
    assert "photo B match the box. They may be from another puzzle" in notes((6, 8), own, strange)
