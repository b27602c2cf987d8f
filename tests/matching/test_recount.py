import numpy as np
import pytest

from jeeves_tui.matching.board import borders
from jeeves_tui.matching.picture.grid_check import recount

GRIDS = [(19, 27), (25, 40), (28, 36), (60, 84)]


def anchors(true, given, shown, edges):
    """Every piece's place on a lid that shows `shown` times the puzzle, and its flat sides."""
    row, col = (((np.arange(n) + 0.5) / n - 0.5) / shown + 0.5 for n in true)
    places, flat = (col * given[1] + 1j * given[0] * row[:, None]).ravel(), borders(*true)
    kept = edges | ~flat.any(1)
    return places[kept], flat[kept]


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("shown", [0.96, 0.98, 1, 1.014, 1.025])
def test_a_lid_with_a_little_trim_or_bleed_raises_no_doubt(grid, shown):
    assert recount(*anchors(grid, grid, shown, edges=False), *grid, amiss=False) is None


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("shown", [0.93, 1.06])
def test_opposite_borders_vouch_for_the_grid_whatever_the_lid_shows(grid, shown):
    assert recount(*anchors(grid, grid, shown, edges=True), *grid, amiss=False) is None


@pytest.mark.parametrize("shown", [0.96, 1, 1.025])
@pytest.mark.parametrize(("true", "given"), [((28, 36), (27, 38)), ((25, 39), (25, 40))])
def test_opposite_borders_give_the_exact_count(true, given, shown):
    assert recount(*anchors(true, given, shown, edges=True), *given, amiss=False) == true


@pytest.mark.parametrize(("true", "given"), [((28, 36), (27, 38)), ((25, 40), (24, 40)), ((20, 25), (19, 27))])
def test_a_neighbouring_grid_is_noticed_without_edge_pieces(true, given):
    assert recount(*anchors(true, given, 0.995, edges=False), *given, amiss=False) == true


def test_without_edge_pieces_one_column_in_forty_needs_other_signs():
    inner = anchors((25, 39), (25, 40), 0.99, edges=False)
    assert recount(*inner, 25, 40, amiss=False) is None
    assert recount(*inner, 25, 40, amiss=True) == (25, 39)


def test_no_anchors_dispute_nothing():
    assert recount(np.zeros(0, complex), np.zeros((0, 4), bool), 25, 40, amiss=True) is None


def test_edge_pieces_matched_far_inside_the_lid_are_no_border():
    places, flat = anchors((19, 27), (19, 27), 1, edges=True)
    places[flat[:, 1]] -= 3
    assert recount(places, flat, 19, 27, amiss=False) is None
