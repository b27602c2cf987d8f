"""Tell a free cut from a grid by the outlines: a grid's pieces have four square corners, and are all one size."""

from collections.abc import Sequence

import numpy as np

from jeeves_tui.vision.outline import as_complex
from jeeves_tui.vision.pieces.shape import Shape

ENOUGH = 8  # pieces in one photo, from which the spread of their sizes can be told
# The median misfit of a puzzle's pieces, and how its log varies between puzzles and within one.
GRID = 4.0, 0.3, 0.35
ODD = 13.0, 0.2, 0.25  # random and wooden cuts
FOUR_SIDED = 6.0, 0.25, 0.35  # bricks and rings
SHARE_ODD = 0.6  # of free cuts
# The spread of the log area between a piece's corners, and how its log varies between puzzles.
GRID_SIZES, FREE_SIZES = (0.065, 0.55), (0.22, 0.25)
MOST_ODDS = 12.0  # log odds: far out in the tails the figures above mean nothing


def _likelihood(seen: float, usual: float, variance: float) -> float:
    return float(-(np.log(max(seen, 1e-3) / usual) ** 2) / (2 * variance) - np.log(variance) / 2)


def _size_misses(shapes: Sequence[Shape]) -> np.ndarray:
    """Each one's log area, less what the camera's slant explains."""
    a, b, c, d = as_complex(np.array([shape.corners for shape in shapes])).T
    areas, terms = np.log(np.abs(((c - a).conj() * (d - b)).imag) + 1), np.c_[np.ones(len(a)), a.real, a.imag]
    return areas - terms @ np.linalg.lstsq(terms, areas, rcond=None)[0]


def free_odds(photos: Sequence[Sequence[Shape]]) -> float:
    """The log of how much likelier these photos' shapes are from a free cut than from a grid."""
    if not (misfits := [shape.misfit for shapes in photos for shape in shapes]):
        return 0
    grid, odd, four_sided = (
        _likelihood(float(np.median(misfits)), usual, between**2 + within**2 / len(misfits))
        for usual, between, within in (GRID, ODD, FOUR_SIDED)
    )
    odds = np.logaddexp(odd + np.log(SHARE_ODD), four_sided + np.log(1 - SHARE_ODD)) - grid
    if crowds := [_size_misses(shapes) for shapes in photos if len(shapes) >= ENOUGH]:
        misses = np.concatenate(crowds)
        spread = 1.48 * float(np.median(np.abs(misses)))  # from the median absolute deviation
        as_grid, as_free = (
            _likelihood(spread, usual, between**2 + 1.4 / len(misses)) for usual, between in (GRID_SIZES, FREE_SIZES)
        )
        odds += max(as_free - as_grid, -MOST_ODDS / 4)  # some free cuts repeat one shape
    return float(np.clip(odds, -MOST_ODDS, MOST_ODDS))
