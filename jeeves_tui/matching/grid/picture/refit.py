"""Refit the grid to where the anchors landed, since a lid is trimmed and its corners are never quite right.

The anchors are numbered, with the help of the gaps in a part-built puzzle, and a smooth map is fitted through them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from jeeves_tui.matching.grid.picture.numbering import JITTER, SKEW, STRAYS, TRIM, number_lines

FEWEST = 5  # anchors; fewer can be made to fit any grid
FLAT_FROM = 0.6  # chance from which a side counts as flat
LEAST_SLIP = 0.03  # cells: no piece is found more exactly
MOST_ANCHORS = 160  # tried in the search, to bound its time
OLDER_PHOTOS = 0.3  # chance that the pieces were photographed before much of what is built
MISCOUNTED = 0.015  # chance that a typed grid is wrong, mostly by a line or two
LID_COUNTS = 300, 500, 750, 1000, 1500, 2000, 3000, 4000, 5000
ROUNDING = 0.99, 1.03  # pieces, as a share of the count on the lid, that most puzzles have
MEANT = 0.5  # odds that a typed grid which makes no such count is a slip for one, two lines off, that makes it exactly
BORDERLESS = 0.02  # odds that a puzzle has no flat sides, against its edge pieces being left out of the photos
UNLISTED = -30.0  # log prior of a grid that the count does not allow
FURTHEST_MISCOUNT = 0.12  # of the rows or columns, within which a better count is sought

Grid = tuple[int, int]
Grids = Mapping[Grid, float]  # the log prior of each grid that the puzzle may have


@dataclass(frozen=True)
class Refit:
    """A smooth map from places on the puzzle to places on the lid, both complex and in cells."""

    rows: int
    cols: int
    bends: np.ndarray  # complex weights of _terms
    slip: float  # cells by which an anchor still misses its cell's middle, each way
    agreed: float  # share of the anchors that sit in the middle of a cell
    trust: float = 1.0  # chance that this is the puzzle's grid, and that no row or column is off by a whole cell
    likeliest: Grid | None = None  # where the anchors and the prior favour another grid
    picture: np.ndarray | None = None  # the corners of another picture on the lid, where the pieces match that

    def __call__(self, places: np.ndarray) -> np.ndarray:
        return places + _terms(places, self.rows, self.cols) @ self.bends


def _terms(places: np.ndarray, rows: int, cols: int) -> np.ndarray:
    x, y = 2 * places.real / cols - 1, 2 * places.imag / rows - 1
    return np.stack([np.ones_like(x), x, y, x * y, x * x, y * y, x * x * y, x * y * y, x**3, y**3], -1)


def as_given(rows: int, cols: int) -> Refit:
    return Refit(rows, cols, np.zeros(10, complex), JITTER + 0.5 * TRIM * (rows * cols) ** 0.5, 1.0)


def typed(rows: int, cols: int) -> Grids:
    """The prior where the user has given the grid."""
    downs, acrosses = (
        range(max(n - round(FURTHEST_MISCOUNT * n) - 1, 1), n + round(FURTHEST_MISCOUNT * n) + 2) for n in (rows, cols)
    )
    off = {(down, across): abs(down - rows) + abs(across - cols) for down, across in product(downs, acrosses)}
    total = sum(lines**-2 for lines in off.values() if lines)
    odds = {grid: MISCOUNTED / total / lines**2 if lines else 1 for grid, lines in off.items()}
    if not any(ROUNDING[0] <= rows * cols / count <= ROUNDING[1] for count in LID_COUNTS):
        odds |= {grid: MEANT for grid, lines in off.items() if lines <= 2 and grid[0] * grid[1] in LID_COUNTS}
    return {grid: float(np.log(one)) for grid, one in odds.items()}


def _chances(logs: np.ndarray) -> np.ndarray:
    return np.exp(logs - np.logaddexp.reduce(logs, None))


def prior_chance(grid: Grid, grids: Grids) -> float:
    return float(_chances(np.array(list({grid: UNLISTED, **grids}.values())))[0])


def _in_gaps(rows: np.ndarray, cols: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """Log odds of loose pieces belonging at these places, for each of the numberings of rows with each of columns."""
    down, across = (
        np.clip(numbers, -1, count).astype(int) for numbers, count in zip((rows, cols), gaps.shape, strict=True)
    )
    inside = np.pad(gaps, (0, 1))[down[:, None], across]
    as_loose = np.log(STRAYS + (1 - STRAYS) * inside / gaps.mean()).sum(2)
    return np.logaddexp(as_loose + np.log(1 - OLDER_PHOTOS), np.log(OLDER_PHOTOS))


def refit(
    places: np.ndarray,
    flats: np.ndarray,
    rows: int,
    cols: int,
    gaps: np.ndarray | None = None,
    grids: Grids | None = None,
) -> Refit:
    """From the anchors' places on the lid and the chance that their top, right, bottom and left are flat."""
    grids = {(rows, cols): UNLISTED, **(grids or typed(rows, cols))}
    if len(places) < FEWEST:
        return replace(as_given(rows, cols), trust=prior_chance((rows, cols), grids))
    # Border pieces first, as they alone tell a shift by a whole cell, but not so many that they hide the rest.
    bordering = flats.max(1) >= FLAT_FROM
    some_border = bordering & (np.cumsum(bordering) % -(-2 * max(bordering.sum(), 1) // MOST_ANCHORS) == 0)
    order = np.lexsort((np.arange(len(places)) % 3, ~some_border))[:MOST_ANCHORS]
    some, (top, right, bottom, left) = places[order], flats[order].T
    x, y = 2 * some.real / cols - 1, 2 * some.imag / rows - 1
    downs = number_lines(y, x, (top, bottom), rows, {grid[0] for grid in grids})
    acrosses = number_lines(x, y, (left, right), cols, {grid[1] for grid in grids})
    down_odds, across_odds = (
        {n: np.logaddexp.reduce(one.odds, 1) for n, one in lines.items()} for lines in (downs, acrosses)
    )
    borders = np.log([1, BORDERLESS])
    of_grids = _chances(
        np.array([prior + borders + down_odds[down] + across_odds[across] for (down, across), prior in grids.items()])
    ).sum(1)
    row, col = downs[rows].numbers, acrosses[cols].numbers
    odds = np.logaddexp.reduce(borders[:, None, None] + downs[rows].odds[:, :, None] + acrosses[cols].odds[:, None])
    if gaps is not None and 0 < gaps.mean() < 1:
        odds += _in_gaps(row, col, gaps)
    down, across = np.unravel_index(odds.argmax(), odds.shape)
    verdict = float(of_grids[0] * _chances(odds).max()), list(grids)[of_grids.argmax()] if of_grids.argmax() else None
    middles, size = col[across] + 1j * row[down] + 0.5 + 0.5j, (rows * cols) ** 0.5
    prior = size * np.array([3 * TRIM, 3 * TRIM, 3 * TRIM, 2 * SKEW, SKEW, SKEW, *4 * [SKEW / 2]])
    trust, bends = np.ones(len(some)), np.zeros(len(prior), complex)
    for number in range(8):
        if number == 4:
            some = unbent = places
            for _ in range(4):  # each step leaves the share that the lid trims of the error
                unbent = places - _terms(unbent, rows, cols) @ bends
            middles = np.floor(unbent.real) + 1j * np.floor(unbent.imag) + 0.5 + 0.5j
            trust = 1 / (1 + np.abs(unbent - middles) ** 2 / (4 * JITTER**2)) ** 2
        terms = _terms(middles, rows, cols)
        weighted = terms.T * trust / JITTER**2
        bends = np.linalg.solve(weighted @ terms + np.diag(prior**-2), weighted @ (some - middles))
        misses = np.abs(some - middles - terms @ bends)
        trust = 1 / (1 + misses**2 / (4 * JITTER**2)) ** 2
    # Few anchors are easy to fit, and leave the grid loose between them.
    slip = np.hypot(np.median(misses) / np.sqrt(2 * np.log(2)), as_given(rows, cols).slip * min(1, 4 / len(places)))
    return Refit(rows, cols, bends, max(float(slip), LEAST_SLIP), float((misses < 3 * JITTER).mean()), *verdict)
