"""The sides that dies cut, and how far a traced side strays from the nearest of them."""

from functools import cache
from itertools import product

import numpy as np

from jeeves_tui.vision.outline import as_complex, resample

SIDE_POINTS = 24
AT_ONCE = 400  # sides, so that their distances stay in the processor's cache


def _through(knots: np.ndarray) -> np.ndarray:
    """A cubic spline through some points, as SciPy's CubicSpline, which takes half a second to import."""
    reach = np.append(0, np.hypot(*np.diff(knots, axis=0).T).cumsum())
    along = np.append(reach, np.linspace(0, reach[-1], 80))[:, None]
    terms = np.hstack([along ** np.arange(4), np.maximum(along - reach[2:-2], 0) ** 3])
    return terms[len(knots) :] @ np.linalg.solve(terms[: len(knots)], knots)


@cache
def _usual_sides() -> tuple[np.ndarray, np.ndarray]:
    """A flat side, and tabs and blanks over the range that dies are made in, as the terms of a squared distance."""
    sides = [np.linspace(0, 1, SIDE_POINTS) + 0j]
    for height, neck, dip, middle in product(
        (0.17, 0.25, 0.33, 0.42), (0.06, 0.1, 0.15), (0, 0.06, 0.13, 0.21), range(-2, 3)
    ):
        half = [(0.35, -dip / 2), (neck + 0.08, -dip), (neck, 0.25 * height - dip)]
        half += [(neck + 0.045, 0.66 * height - dip), (0.7 * neck, 0.96 * height - dip)]
        both = [(-x, y) for x, y in half] + half[::-1]
        knots = np.array([(0, 0), *((x + 0.5 + 0.05 * middle, y) for x, y in both), (1, 0)])
        tab = as_complex(resample(_through(knots), SIDE_POINTS))
        sides += [tab, tab.conj()]
    points = np.array(sides, np.complex64).view(np.float32)
    return -2 * points, (points**2).sum(1, keepdims=True)


def strays(sides: np.ndarray) -> np.ndarray:
    """The mean square distance from the nearest usual side, of (n, SIDE_POINTS) complex sides that run from 0 to 1."""
    points, (products, squares) = sides.astype(np.complex64).view(np.float32), _usual_sides()
    apart = np.einsum("sp,sp->s", points, points)
    for first in range(0, len(points), AT_ONCE):
        apart[first : first + AT_ONCE] += (products @ points[first : first + AT_ONCE].T + squares).min(0)
    return np.maximum(apart, 0) / SIDE_POINTS
