"""Clusters from made-up seams, in which piece n lies upright in cell n."""

import numpy as np
import pytest

from jeeves_tui.matching.grid.sides.seams import Seams
from jeeves_tui.parallel import unticked
from jeeves_tui.solver.grid.clusters import QUARTERS, assemble
from jeeves_tui.solver.grid.seam_ratios import SeamRatios

ROWS, COLS = 12, 14
COUNT = ROWS * COLS
CELLS = np.arange(COUNT).reshape(ROWS, COLS)
TRUE = np.c_[np.append(4 * CELLS[:, :-1] + 1, 4 * CELLS[:-1] + 2), np.append(4 * CELLS[:, 1:] + 3, 4 * CELLS[1:])]
NONE = np.zeros((0, 2), int)


def seams(seed, fit=3000, strangers=20, more=()):
    """Each side lists its mate, and five strangers. `more` are (side, side, ratio)."""
    rng, kinds = np.random.default_rng(seed), np.zeros(4 * COUNT, np.int8)
    kinds[TRUE] = rng.choice([-1, 1], (len(TRUE), 1)) * (1, -1)
    mates, ratios = np.zeros((4 * COUNT, 7), int), np.zeros((4 * COUNT, 7), np.float32)
    mates[TRUE, 0], ratios[TRUE, 0] = TRUE[:, ::-1], fit
    for side in np.flatnonzero(kinds):
        others = np.flatnonzero((kinds == -kinds[side]) & (np.arange(4 * COUNT) // 4 != side // 4))
        mates[side, 1:6], ratios[side, 1:6] = rng.choice(others, 5), rng.uniform(0, strangers, 5)
    for one, other, ratio in more:
        mates[one, 6], ratios[one, 6] = other, ratio
    return SeamRatios.among(
        Seams(kinds, mates, ratios, np.full(4 * COUNT, 0.03, np.float32), None), np.arange(4 * COUNT)
    )


def clusters_of(ratios, loose=None, grid=(ROWS, COLS), confirmed=NONE):
    return assemble(ratios, np.ones(COUNT, bool) if loose is None else loose, NONE[:, 0], grid, confirmed, unticked)


def pairs(sides):
    return set(map(frozenset, sides.tolist()))


@pytest.mark.parametrize("seed", range(3))
def test_a_whole_puzzle_becomes_one_cluster_that_shows_its_grid(seed):
    found = clusters_of(seams(seed), grid=None)
    assert pairs(found.made.sides) == pairs(TRUE)
    upright = (found.places - found.places[0]) / QUARTERS[found.turns]
    assert np.array_equal(upright, (np.arange(COLS) + 1j * np.arange(ROWS)[:, None]).ravel())
    assert found.span == (ROWS, COLS)


def test_loops_find_the_true_mates_among_strangers_that_fit_as_well():
    found = clusters_of(seams(0, fit=150, strangers=200))
    assert len(pairs(found.made.sides) & pairs(TRUE)) > 0.98 * max(len(TRUE), len(found.made.sides))


@pytest.mark.parametrize("seed", range(3))
def test_a_side_whose_mate_is_missing_gets_no_sure_one(seed):
    found = clusters_of(seams(seed, strangers=4), np.random.default_rng(seed).random(COUNT) < 0.5)
    sure = pairs(found.made.sides[found.made.chances > 0.9])
    assert len(sure) > 30 and sure <= pairs(TRUE)
    assert found.span is None


def test_two_sides_that_fit_one_equally_share_the_chance():
    tab, blank, twin = next(
        (one, other, third)
        for one, other in TRUE[40:]
        for third in TRUE[-30:, 1]
        if seams(0).kinds[third] == seams(0).kinds[other]
    )
    found = clusters_of(
        seams(0, more=[(tab, twin, 3000)]), np.isin(np.arange(COUNT), (tab // 4, blank // 4, twin // 4))
    )
    assert not len(found.made.sides)
    assert np.sort(found.open.chances)[-2:] == pytest.approx(0.5, abs=0.02)


def test_a_block_that_repeats_is_not_hung_on_its_twin():
    """Three seams of a block fit as well six columns on, and its own place has only two."""
    ratios = seams(0)
    block, rest = np.isin(CELLS, CELLS[2:4, 1:4]), np.isin(CELLS, [*CELLS[4:8, 2:11].flat, *CELLS[5:8, 1]])
    twins = [(4 * CELLS[3, col] + 2, 4 * CELLS[4, col + 6], 3000) for col in (1, 2, 3)]
    assert not any(ratios.kinds[side] == 0 for twin in twins for side in twin[:2])
    found = clusters_of(seams(0, more=twins), (block | rest).ravel())
    assert pairs(found.made.sides[found.made.chances > 0.9]) <= pairs(TRUE)


def test_what_the_user_says_outweighs_the_seams():
    one, other = CELLS[5, 5], CELLS[5, 6]
    loose = np.isin(np.arange(COUNT), (one, other))
    assert not len(clusters_of(seams(0).with_joins({(one, other): None}), loose).made.sides)
    said = seams(0, 0.5, 0).with_joins({(one, other): np.eye(16)[4 * 1 + 3]})
    joined = clusters_of(said, loose, confirmed=np.array([[one, other]]))
    assert pairs(joined.made.sides) == {frozenset((4 * one + 1, 4 * other + 3))}
    assert joined.made.chances == pytest.approx(1, abs=0.001)


def test_a_join_whose_sides_are_in_doubt_is_not_made():
    one, other = CELLS[5, 5], CELLS[5, 6]
    said = seams(0).with_joins({(one, other): np.bincount([4 * 1 + 3, 4 * 2 + 0], [0.6, 0.4], 16)})
    found = clusters_of(said, np.isin(np.arange(COUNT), (one, other)), confirmed=np.array([[one, other]]))
    assert not len(found.made.sides)
    assert np.sort(found.open.chances)[-2:] == pytest.approx([0.4, 0.6], abs=0.01)


def test_poor_fits_are_joined_once_the_count_shows_that_every_mate_is_here():
    ratios, everything = seams(0, fit=60, strangers=0), np.ones(COUNT, bool)
    unknown, counted = (assemble(ratios, everything, NONE[:, 0], None, NONE, unticked, share) for share in (0, 1))
    assert not len(unknown.made.sides)
    assert pairs(counted.made.sides) == pairs(TRUE)
