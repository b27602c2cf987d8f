"""Numbering the rows and columns from exact anchors."""

import numpy as np
import pytest

from jeeves_tui.matching.board import borders
from jeeves_tui.matching.grid.picture.refit import refit, typed

GRIDS = [(19, 27), (25, 40), (28, 36), (60, 84)]


def refitted(true, given, trims=(0.005, 0.005), edges=False, grids=None):
    """With every piece an anchor, on a lid that lacks these shares of the puzzle's start and end, both ways."""
    row, col = (((np.arange(n) + 0.5) / n - trims[0]) / (1 - sum(trims)) for n in true)
    places, flat = (col * given[1] + 1j * given[0] * row[:, None]).ravel(), borders(*true)
    kept = np.random.default_rng(0).permutation(np.flatnonzero(edges | ~flat.any(1)))
    return refit(places[kept], flat[kept].astype(float), *given, grids=grids)


@pytest.mark.parametrize("grid", GRIDS[:3])
@pytest.mark.parametrize("trim", [-0.004, 0, 0.01])
def test_a_lid_with_a_little_trim_or_bleed_raises_no_doubt(grid, trim):
    found = refitted(grid, grid, (trim, trim))
    assert found.likeliest is None
    assert found.trust > 0.9


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("trims", [(0.07, 0), (0.01, 0.06), (0.07, 0.07)])
def test_flat_sides_number_a_much_trimmed_lid(grid, trims):
    found = refitted(grid, grid, trims, edges=True)
    assert found.trust > 0.99
    corner = -trims[0] / (1 - sum(trims)) * complex(*grid[::-1])
    assert found(np.zeros(1, complex))[0] == pytest.approx(corner, abs=0.2)


def test_with_pieces_from_the_middle_only_a_much_trimmed_lid_is_doubted():
    row, col = (((np.arange(5, n - 5, 2) + 0.5) / n - 0.07) / 0.91 * n for n in (25, 40))
    places = (col + 1j * row[:, None]).ravel()
    assert refit(places, np.zeros((len(places), 4)), 25, 40).trust < 0.7


@pytest.mark.parametrize(("true", "given"), [((28, 36), (27, 38)), ((25, 39), (25, 40)), ((25, 40), (26, 41))])
def test_opposite_borders_give_the_exact_count(true, given):
    found = refitted(true, given, edges=True)
    assert found.likeliest == true
    assert found.trust < 0.01


@pytest.mark.parametrize(("true", "given"), [((25, 40), (27, 38)), ((28, 36), (27, 38)), ((20, 25), (19, 27))])
def test_inner_pieces_choose_among_the_grids_of_a_count(true, given):
    assert refitted(true, given, grids={given: 0, true: -2}).likeliest == true


def test_with_no_anchors_the_chance_is_the_priors():
    nothing = np.zeros(0, complex), np.zeros((0, 4))
    assert refit(*nothing, 25, 40, grids={(25, 40): 0, (27, 38): 0}).trust == pytest.approx(0.5)


def test_a_typed_grid_that_no_lid_would_count_may_be_a_slip():
    assert typed(26, 41)[25, 40] > typed(26, 41)[27, 42] + 5
    assert typed(27, 38)[25, 40] == typed(27, 38)[29, 36]
