"""Refit the grid to where the anchors landed, since a lid is trimmed and its corners are never quite right.

A piece's middle lies in the middle of some cell, which fixes the grid up to whole cells. Flat sides fix the rest,
and so do the gaps in a part-built puzzle.
"""

from dataclasses import dataclass

import numpy as np

FEWEST = 5  # anchors; fewer can be made to fit any grid
MOST_ANCHORS = 160  # tried in the search, to bound its time
JITTER = 0.09  # cells between a piece's middle and its cell's, from the die's own wander
STRAYS = 0.08  # share of anchors that are wrong
TRIM = 0.012  # of the art's size: how far each edge of a lid usually is from the puzzle's
SKEW = 0.004  # of the art's size: how far a corner is off besides
OLDER_PHOTOS = 0.3  # chance that the pieces were photographed before much of what is built
FURTHEST = 0.06  # of the art's size, that the search moves an edge


@dataclass(frozen=True)
class Refit:
    """A smooth map from places on the puzzle to places on the lid, both complex and in cells."""

    rows: int
    cols: int
    bends: np.ndarray  # complex weights of _terms
    slip: float  # cells by which an anchor still misses its cell's middle, each way
    agreed: float  # share of the anchors that sit in the middle of a cell

    def __call__(self, places: np.ndarray) -> np.ndarray:
        return places + _terms(places, self.rows, self.cols) @ self.bends


def _terms(places: np.ndarray, rows: int, cols: int) -> np.ndarray:
    x, y = 2 * places.real / cols - 1, 2 * places.imag / rows - 1
    return np.stack([np.ones_like(x), x, y, x * y, x * x, y * y, x * x * y, x * y * y, x**3, y**3], -1)


def as_given(rows: int, cols: int) -> Refit:
    return Refit(rows, cols, np.zeros(10, complex), JITTER + 0.5 * TRIM * (rows * cols) ** 0.5, 1.0)


def _steps(reach: float, step: float) -> np.ndarray:
    return np.arange(-round(reach / step), round(reach / step) + 1) * step


def _numbered(
    along: np.ndarray, across: np.ndarray, count: int, flat_low: np.ndarray, flat_high: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """(shifts, anchors) columns, or rows: the best at each whole shift, and their log odds.

    `along` is in cells, and `across` runs from -1 to 1.
    """
    share = 2 * along / count - 1
    reach, lean = max(FURTHEST * count, 0.4), min(max(0.02 * count, 0.15), 0.9)
    trials = np.stack(np.meshgrid(_steps(reach, 0.12), _steps(lean, 0.15), _steps(lean, 0.15)), -1).reshape(-1, 3)
    terms = np.array([share, across, share * across])
    phases = np.exp(2j * np.pi * (along - 0.5 - trials @ terms).astype(np.float32)).mean(1)
    # The best-aligned trials, each at every whole-cell shift.
    kept = np.argsort(-np.abs(phases) + 0.01 * np.abs(trials).sum(1), kind="stable")[:60]
    wholes = _steps(np.ceil(reach), 1)
    shifts = (np.angle(phases[kept])[:, None] / (2 * np.pi) + wholes).ravel()
    trials = np.repeat(trials[kept], len(wholes), 0)
    moved = along - shifts[:, None] - trials @ terms
    numbers = np.floor(moved)
    centred = np.exp(-(((moved - numbers - 0.5) / (1.3 * JITTER)) ** 2) / 2) / (1.3 * JITTER * np.sqrt(2 * np.pi))
    possible = ((numbers >= 0) & (numbers < count)).astype(float)
    for flat, end in ((flat_low, 0), (flat_high, count - 1)):
        possible *= np.where(numbers == end, 0.02 + flat, 1.02 - flat)
    edges = np.array([shifts - trials[:, 0], shifts + trials[:, 0]]) / (TRIM * count + 0.05)
    oddness = 2 * np.log1p(edges**2 / 3).sum(0) + 2 * np.log1p((trials[:, 1:] / (SKEW * count + 0.03)) ** 2 / 3).sum(1)
    odds = np.log(STRAYS / 4 + (1 - STRAYS) * centred * possible).sum(1) - oddness
    order = np.argsort(-odds, kind="stable")
    best = order[np.unique((numbers[order] - numbers[order[0]]).mean(1).round(), return_index=True)[1]]
    return numbers[best], odds[best]


def _in_gaps(rows: np.ndarray, cols: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """Log odds of loose pieces belonging at these places, for each of the numberings of rows with each of columns."""
    down, across = (
        np.clip(numbers, -1, count).astype(int) for numbers, count in zip((rows, cols), gaps.shape, strict=True)
    )
    inside = np.pad(gaps, (0, 1))[down[:, None], across]
    as_loose = np.log(STRAYS + (1 - STRAYS) * inside / gaps.mean()).sum(2)
    return np.logaddexp(as_loose + np.log(1 - OLDER_PHOTOS), np.log(OLDER_PHOTOS))


def refit(places: np.ndarray, flats: np.ndarray, rows: int, cols: int, gaps: np.ndarray | None = None) -> Refit:
    """From the anchors' places on the lid and the chance that their top, right, bottom and left are flat."""
    if len(places) < FEWEST:
        return as_given(rows, cols)
    # Border pieces first, as they alone tell a shift by a whole cell.
    order = np.argsort((np.arange(len(places)) % 3 != 0) & (flats.max(1) < 0.6), kind="stable")[:MOST_ANCHORS]
    some, (top, right, bottom, left) = places[order], flats[order].T
    col, col_odds = _numbered(some.real, 2 * some.imag / rows - 1, cols, left, right)
    row, row_odds = _numbered(some.imag, 2 * some.real / cols - 1, rows, top, bottom)
    odds = row_odds[:, None] + col_odds
    if gaps is not None and 0 < gaps.mean() < 1:
        odds += _in_gaps(row, col, gaps)
    down, across = np.unravel_index(odds.argmax(), odds.shape)
    middles, size = col[across] + 1j * row[down] + 0.5 + 0.5j, (rows * cols) ** 0.5
    prior = size * np.array([3 * TRIM, 3 * TRIM, 3 * TRIM, 2 * SKEW, SKEW, SKEW, *4 * [SKEW / 2]])
    trust, bends = np.ones(len(some)), np.zeros(len(prior), complex)
    for number in range(8):
        if number == 4:
            some = places
            unbent = places - _terms(places, rows, cols) @ bends
            middles = np.floor(unbent.real) + 1j * np.floor(unbent.imag) + 0.5 + 0.5j
            trust = 1 / (1 + np.abs(unbent - middles) ** 2 / (4 * JITTER**2)) ** 2
        terms = _terms(middles, rows, cols)
        weighted = terms.T * trust / JITTER**2
        bends = np.linalg.solve(weighted @ terms + np.diag(prior**-2), weighted @ (some - middles))
        misses = np.abs(some - middles - terms @ bends)
        trust = 1 / (1 + misses**2 / (4 * JITTER**2)) ** 2
    # Few anchors are easy to fit, and leave the grid loose between them.
    slip = np.hypot(np.median(misses) / 1.18, as_given(rows, cols).slip * min(1, 4 / len(places)))
    return Refit(rows, cols, bends, max(float(slip), 0.03), float((misses < 3 * JITTER).mean()))
