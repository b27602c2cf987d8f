import numpy as np
import pytest

from jeeves_tui.matching.grid.sides.seams import Seams
from jeeves_tui.solver.grid.seam_ratios import LEAST_LISTED, WRONG_KIND, SeamRatios


@pytest.mark.parametrize("seed", range(5))
def test_a_pair_is_worth_the_better_of_its_two_listings(seed):
    rng, count = np.random.default_rng(seed), 40
    kinds, others = rng.choice([-1, 1], count), np.full(count, 0.25, np.float32)
    mates = np.array([rng.permutation(count)[:6] for _ in range(count)])
    ratios = rng.uniform(0, 3, mates.shape).astype(np.float32)
    beyond = np.zeros((count, count))
    np.put_along_axis(beyond, mates, np.where(ratios - 0.25 > LEAST_LISTED, ratios - 0.25, 0), 1)
    wanted = np.maximum(beyond, beyond.T) + 0.25 * (kinds[:, None] == -kinds) + WRONG_KIND

    chosen, sides = rng.permutation(count)[:30], np.arange(30)
    fits = SeamRatios.among(Seams(kinds, mates, ratios, others, None), chosen)
    assert fits.of_all(sides, sides) == pytest.approx(wanted[np.ix_(chosen, chosen)], abs=1e-5)
    assert fits.of_pairs(sides, sides[::-1]) == pytest.approx(wanted[chosen, chosen[::-1]], abs=1e-5)
