"""From independent annealing runs to one estimate, with an error bar if they can support one."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

SPAN = 4  # runs up to this many times shorter than the longest are pooled with it
FEWEST_RUNS = 12  # fewer say too little about their own spread
WIDEST_SPREAD = 1.6  # decades between runs: past this a bar would pass a factor of 1,000, and begins to miss
STANDARD_ERRORS = 3  # two are too few, since the runs are skewed
FINEST = 0.001  # decades: the precision to which estimates are given


class Estimate(NamedTuple):
    """A count's logarithm, and how far off that may be. Without a bar it is a rough figure, and probably low."""

    log10: float
    plus_minus: float | None


class Run(NamedTuple):
    """One annealing. Ten to the power of `log10` is unbiased, but a short run is nearly always low."""

    steps: int
    log10: float
    seconds: float


def pooled(runs: Sequence[Run]) -> Estimate:
    """The mean of the longer runs, each weighted by its length."""
    longest = max(run.steps for run in runs)
    steps, logs, _ = np.array(sorted(run for run in runs if run.steps * SPAN >= longest)).T
    mean = _mean(logs, steps)
    count = len(logs)
    if count < FEWEST_RUNS:
        return Estimate(mean, None)
    spread = math.sqrt(np.cov(logs, aweights=steps))
    if spread > WIDEST_SPREAD:
        return Estimate(mean, None)
    without_each = [_mean(np.delete(logs, run), np.delete(steps, run)) for run in range(count)]
    jackknife = math.sqrt((count - 1) * np.var(without_each))
    # The jackknife is too hopeful until a lucky run comes up. Cox's error for a log-normal mean expects such runs.
    cox = spread * math.sqrt(steps @ steps / steps.sum() ** 2 + (spread * math.log(10)) ** 2 / (2 * (count - 1)))
    # What doubling the length gained is about what is still missing.
    half = count // 2
    climb = max(0, _mean(logs[half:], steps[half:]) - _mean(logs[:half], steps[:half]))
    return Estimate(mean, max(math.hypot(STANDARD_ERRORS * max(jackknife, cox), climb), FINEST))


def _mean(logs: np.ndarray, weights: np.ndarray) -> float:
    """The logarithm of the mean, which is not the mean of the logarithms."""
    return float(logs.max() + np.log10(np.average(10 ** (logs - logs.max()), weights=weights)))
