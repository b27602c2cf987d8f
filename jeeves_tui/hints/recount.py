"""Count the puzzle's rows and columns from where the anchors landed on the lid."""

import numpy as np

from jeeves_tui.hints.refit import FURTHEST

MOST_TRIMMED, MOST_EXTRA = 0.05, 0.03  # of the rows or columns: how much less or more than the puzzle a lid shows
USUAL_TRIM = 0.008  # of the rows or columns: most lids show a little less than the whole puzzle
REACH = 0.22  # of the rows or columns: how far off a count is sought; beyond it few pieces match at all
LATTICE = 0.6  # coherence from which the anchors plainly lie on a grid of that many lines
FEWEST_FLAT = 2  # anchors that must agree on a border, as one may be a stray
AGREEING = 0.75  # share of a border's anchors on one line; on a wrong grid, plain edge pieces scatter
SAME_LINE = 0.3  # cells: three times the die's own wander


def _shown(shares: np.ndarray, given: int) -> float | None:
    """How many lines the lid shows, parts of one included, if the anchors lie in their middles."""
    if len(shares) == 0 or np.ptp(shares) < 0.5:
        return None  # anchors that lie close together fit any count
    counts = np.arange(max(given * (1 - REACH), 1), given * (1 + REACH) + 0.05, 0.1)
    coherence = np.abs(np.exp(2j * np.pi * np.outer(counts, shares)).mean(1))
    # A few anchors are coherent by chance.
    return float(counts[coherence.argmax()]) if coherence.max() >= max(LATTICE, 2.4 / len(shares) ** 0.5) else None


def _border(lines: np.ndarray, expected: float, shown: float) -> float | None:
    """Where the anchors with one side flat lie, if they agree on a place near the lid's edge."""
    if len(lines) < FEWEST_FLAT:
        return None
    middle = float(np.median(lines))
    agreed = (np.abs(lines - middle) < SAME_LINE).mean() >= AGREEING
    return middle if agreed and abs(middle - expected) < max(FURTHEST * shown, SAME_LINE) else None


def _count(shares: np.ndarray, first: np.ndarray, last: np.ndarray, given: int, amiss: bool) -> tuple[int, bool]:
    """The likeliest number of rows, or columns, and whether it is plain enough to dispute the given one."""
    if (shown := _shown(shares, given)) is None:
        return given, False
    low, high = _border(shown * shares[first], 0.5, shown), _border(shown * shares[last], shown - 0.5, shown)
    # Opposite borders count the lines outright, whatever the lid trims or adds.
    if low is not None and high is not None:
        return round(high - low) + 1, True
    # A lid may well be a line off the puzzle, so a count near the user's needs other signs too.
    return round(shown / (1 - USUAL_TRIM)), amiss or not -MOST_TRIMMED <= shown / given - 1 <= MOST_EXTRA


def recount(places: np.ndarray, flat: np.ndarray, rows: int, cols: int, amiss: bool) -> tuple[int, int] | None:
    """The grid that the anchors line up on, if it is plainly not the one given.

    `places` are on the lid, complex and in cells. `flat` says whether each one's top, right, bottom and left are flat.
    """
    top, right, bottom, left = flat.T
    down, plainly_down = _count(places.imag / rows, top, bottom, rows, amiss)
    across, plainly_across = _count(places.real / cols, left, right, cols, amiss)
    return (down, across) if (plainly_down and down != rows) or (plainly_across and across != cols) else None
