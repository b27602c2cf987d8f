"""Read outlines as jigsaw pieces: four corners, and between them a flat side, a tab or a blank.

A ring is an outline's evenly spaced points as complex numbers. Arrays run over many rings, which hides Python.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import numpy as np

from jeeves_tui import science
from jeeves_tui.vision.outline import POINTS, as_complex, as_points, as_rings, resampled

FLAT, TAB, BLANK = 0, 1, -1
SIDE_POINTS = 36  # along a side, where it is compared with another
ROUGH_POINTS = 24  # along a side: enough to tell a tab from a corner
SEAM_POINTS = 12  # along a side, where the colour just inside it is read
NEXT = np.array([1, 2, 3, 0])  # each corner's clockwise neighbour
MOST_BENDS = 16  # tried as corners; four tabs and four corners make at most about this many
FLAT_WITHIN = 0.1  # of a side's length: no tab is lower, and no straight side bows further
COINCIDING = 0.04  # of a side: the mean distance under which two sides are one cut
AT_ONCE, SIDES_AT_ONCE = 48, 400  # outlines and sides, sized to stay in the processor's cache
FAR_OFF = 30  # the misfit of a corner where none is allowed
SQUAREST = 6  # choices of corners whose sides are judged first; the true one is nearly always among them

# What one unit of misfit is. A clean piece scores under 6 in all.
SIDE_STRAY = 0.045  # of the side's length, root mean square from the nearest usual side
CORNER_SKEW = 0.2  # radians from a right angle, between chords
FINE_SKEW = 0.3  # the same, on a finely traced outline
CORNER_ROUNDNESS = 0.26  # share of its turn that a finely traced corner makes away from its tip
CORNER_BLUNTNESS = 0.6  # radians by which the outline turns less than a right angle
OBLONG = 0.45  # log of length over breadth

LEAST_BEND, LEAST_CORNER = 0.25, 0.3  # radians of turning: of any bend, and of one whose sharpness is judged
SHARP = 0.9  # share of its turn that a true corner makes at its tip
# The range that dies are made in, in sides: a tab's height, half its neck, the dip of its shoulders, and its place.
HEIGHTS, NECKS, DIPS, MIDDLES = (
    (0.17, 0.25, 0.33, 0.42),
    (0.06, 0.1, 0.15),
    (0, 0.06, 0.13, 0.21),
    (0.4, 0.45, 0.5, 0.55, 0.6),
)

_FOURS = np.array(list(combinations(range(MOST_BENDS), 4))).T  # the ways to choose four bends as corners
_PAIRS = _FOURS * MOST_BENDS + _FOURS[NEXT]  # their sides, each numbered by its two bends


@dataclass(frozen=True)
class Shape:
    """One reading of an outline. Side n runs clockwise from corner n."""

    outline: np.ndarray  # evenly spaced
    at: np.ndarray  # (4,) the corners' rising indices into the outline
    corners: np.ndarray  # (4, 2)
    misfit: float
    size: float  # the mean length of a side, corner to corner
    bulges: np.ndarray  # how far each side's middle stands out (a tab) or in (a blank), as a share of its length
    kinds: np.ndarray


def kinds_of(bulges: np.ndarray) -> np.ndarray:
    return np.where(np.abs(bulges) < FLAT_WITHIN, FLAT, np.sign(bulges)).astype(np.int8)


def sides_of(shapes: Sequence[Shape], points: int) -> np.ndarray:
    """(shapes, 4, points) complex positions along each side."""
    rings, at = as_complex(np.array([shape.outline for shape in shapes])), np.array([shape.at for shape in shapes])
    return _between(rings, _each(rings), at, at[:, NEXT], points)


def inner_sides(shapes: Sequence[Shape]) -> np.ndarray:
    """(shapes, 4): a tab and the blank that it lies in share a number from 1, and every other side has 0."""
    sides, kinds = np.concatenate(sides_of(shapes, SIDE_POINTS)), np.concatenate([shape.kinds for shape in shapes])
    size, numbers = np.median([shape.size for shape in shapes]), np.zeros(len(sides), np.int32)
    for one, other in sorted(science.spatial.KDTree(as_points(sides.mean(1))).query_pairs(3 * COINCIDING * size)):
        apart = np.abs(sides[one][:, None] - sides[other]).min(1).mean()
        if kinds[one] * kinds[other] < 0 and apart < COINCIDING * size and not numbers[[one, other]].any():
            numbers[[one, other]] = numbers.max() + 1
    return numbers.reshape(-1, 4)


def _each(rings: np.ndarray) -> np.ndarray:
    return np.arange(len(rings))[:, None]


def _between(rings: np.ndarray, which: np.ndarray, starts: np.ndarray, ends: np.ndarray, points: int) -> np.ndarray:
    at = starts[..., None] + ((ends - starts) % POINTS)[..., None] * (np.arange(points) / (points - 1))
    whole, twice = at.astype(int), np.tile(rings, 2).ravel()
    index = whole + 2 * POINTS * which[..., None]
    return twice[index] + (twice[index + 1] - twice[index]) * (at - whole)


def on_chord(sides: np.ndarray) -> np.ndarray:
    """Sides moved to run from 0 to 1, with the outside of the piece below the real axis."""
    return (sides - sides[..., :1]) * (1 / (sides[..., -1:] - sides[..., :1] + 1e-9))


def _turning(rings: np.ndarray, reach: int) -> np.ndarray:
    return np.angle((np.roll(rings, -reach, 1) - rings) * (rings - np.roll(rings, reach, 1)).conj())


def _bends(rings: np.ndarray, fine: bool) -> tuple[np.ndarray, np.ndarray]:
    """Where each ring turns most, and the misfit of a corner there. It is infinite past a ring's last bend."""
    turning = (_turning(rings, 2) + _turning(rings, 4)) / 2
    peaks = (turning >= np.max([np.roll(turning, step, 1) for step in (-2, -1, 1, 2)], 0)) & (turning > LEAST_BEND)
    real = np.arange(MOST_BENDS) < np.maximum(peaks.sum(1, keepdims=True), 4)
    sharpest = np.argsort(-turning - 10 * peaks, 1, kind="stable")[:, :MOST_BENDS]
    bends = np.sort(np.where(real, sharpest, POINTS - 1), 1)
    bluntness = np.maximum(np.pi / 2 - turning[_each(rings), bends], 0)
    misfits = (bluntness / CORNER_BLUNTNESS) ** 2
    if fine:  # a corner turns all at once, and the lip of a blank by degrees
        at_once = np.max([np.roll(_turning(rings, 1), step, 1) for step in (-1, 0, 1)], 0)
        sharpness = (at_once / np.maximum(_turning(rings, 4), LEAST_CORNER))[_each(rings), bends]
        misfits += (np.maximum(SHARP - sharpness, 0) / CORNER_ROUNDNESS) ** 2
    return bends, np.where(real, misfits, np.inf)


def _corner_misfits(spots: np.ndarray, blunt: np.ndarray, usual_skew: float) -> np.ndarray:
    """(rings, fours): how unlike a piece's each choice of corners is, whatever the sides between them."""
    chords = (spots.T - spots.T[:, None]).astype(np.complex64, order="C")
    headings, lengths = np.angle(chords), np.abs(chords).reshape(-1, len(spots))[_PAIRS]
    skew = headings - headings[:, :, None] - np.pi / 2  # by the bend before, the corner and the bend after
    skew -= 2 * np.pi * np.rint(skew / (2 * np.pi))
    by_corner = ((skew / usual_skew) ** 2 + blunt.T[:, None].astype(np.float32)).reshape(-1, len(spots))
    oblong = (np.log((lengths[0] + lengths[2] + 1e-9) / (lengths[1] + lengths[3] + 1e-9)) / OBLONG) ** 2
    return (by_corner[_PAIRS * MOST_BENDS + _FOURS[NEXT[NEXT]]].sum(0) + oblong**2).T.copy()


def _best_corners(rings: np.ndarray, fine: bool, given: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Each ring's likeliest corners, as indices, and their misfit. Or else those nearest to `given` complex places."""
    bends, blunt = _bends(rings, fine)
    if given is not None:
        nearest = np.abs(rings[_each(rings), bends][:, None] - given[..., None]).argmin(2)
        blunt += FAR_OFF * (nearest[..., None] != np.arange(MOST_BENDS)).all(1)
    least = _corner_misfits(rings[_each(rings), bends], blunt, FINE_SKEW if fine else CORNER_SKEW)

    def misfits(which: np.ndarray, fours: np.ndarray) -> np.ndarray:
        sides, of_fours = np.unique(which * MOST_BENDS**2 + _PAIRS[:, fours], return_inverse=True)
        ring, start, end = np.unravel_index(sides, (len(rings), MOST_BENDS, MOST_BENDS))
        stray = strays(on_chord(_between(rings, ring, bends[ring, start], bends[ring, end], ROUGH_POINTS)))
        return least[which, fours] + 3 * np.log1p(stray / (3 * SIDE_STRAY**2))[of_fours].reshape(4, -1).sum(0)

    # Sides only add to the misfit, so they need not be judged where the corners alone do worse than a known choice.
    squarest = np.argpartition(least, SQUAREST, 1)[:, :SQUAREST].ravel()
    known = misfits(np.arange(len(rings)).repeat(SQUAREST), squarest).reshape(-1, SQUAREST).min(1, keepdims=True)
    hopeful, totals = np.nonzero(least <= known), np.full(least.shape, np.inf, np.float32)
    totals[hopeful] = misfits(*hopeful)
    return bends[_each(rings), _FOURS.T[totals.argmin(1)]], totals.min(1)


def _sharpened(rings: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Where the sides' last stretches would meet: wear and blur round a corner off."""
    far_back, back, here, ahead, far_ahead = (rings[_each(rings), (at + step) % POINTS] for step in (-5, -2, 0, 2, 5))
    coming, going = back - far_back, far_ahead - ahead
    meeting = back + coming * ((ahead - back).conj() * going).imag / ((coming.conj() * going).imag + 1e-9)
    return np.where(np.abs(meeting - here) < np.abs(ahead - back) / 2, meeting, here)


def _shapes(rings: np.ndarray, at: np.ndarray, corners: np.ndarray, misfits: np.ndarray) -> list[Shape]:
    out = -on_chord(_between(rings, _each(rings), at, at[:, NEXT], ROUGH_POINTS)).imag[..., 5:-5]
    bulges = np.take_along_axis(out, np.abs(out).argmax(2)[..., None], 2)[..., 0]
    sizes = np.abs(corners - corners[:, NEXT]).mean(1).tolist()
    return list(map(Shape, as_points(rings), at, as_points(corners), misfits.tolist(), sizes, bulges, kinds_of(bulges)))


def read_shapes(outlines: Sequence[np.ndarray], fine: bool = False) -> list[Shape]:
    """The likeliest reading of each outline. A `fine` one shows its corners sharp, so they need be less square."""
    shapes = []
    for first in range(0, len(outlines), AT_ONCE):
        rings = as_rings(outlines[first : first + AT_ONCE])
        at, misfits = _best_corners(rings, fine)
        shapes += _shapes(rings, at, _sharpened(rings, at), misfits)
    return shapes


def misfit_with(outline: np.ndarray, corners: np.ndarray, fine: bool) -> float:
    """Of an outline, if its corners are about these. `fine` is as for `read_shapes`."""
    return float(_best_corners(as_rings([outline]), fine, as_complex(corners)[None])[1][0])


def plain_shapes(corners: np.ndarray) -> list[Shape]:
    """Shapes with straight sides, from their (n, 4, 2) corners."""
    rings = as_rings(list(corners))
    at = np.array(
        [np.abs(ring - four[:, None]).argmin(1) for ring, four in zip(rings, as_complex(corners), strict=True)]
    )
    return _shapes(rings, at, as_complex(corners), np.zeros(len(rings)))


def _through(knots: np.ndarray) -> np.ndarray:
    """The cubic spline through some complex points. To import SciPy's would take longer than a resumed session does."""
    reach = np.abs(np.diff(knots, prepend=knots[0])).cumsum()

    def terms(at: np.ndarray) -> np.ndarray:
        return np.c_[np.vander(at, 4), np.maximum(at[:, None] - reach[2:-2], 0) ** 3]

    return terms(np.linspace(0, reach[-1], 4 * ROUGH_POINTS)) @ np.linalg.solve(terms(reach), knots)


@cache
def _usual_sides() -> np.ndarray:
    """A flat side, and tabs and blanks over the range that dies are made in, as the terms of a squared distance."""
    knots = []
    for height, neck, dip, middle in product(HEIGHTS, NECKS, DIPS, MIDDLES):
        half = [(0.35, -dip / 2), (neck + 0.08, -dip), (neck, 0.25 * height - dip)]
        half += [(neck + 0.045, 0.66 * height - dip), (0.7 * neck, 0.96 * height - dip)]
        both = [(-x, y) for x, y in half] + half[::-1]
        knots.append([0, *(complex(x + middle, y) for x, y in both), 1])
    tabs = resampled(list(map(_through, np.array(knots))), ROUGH_POINTS)
    points = np.vstack([np.linspace(0, 1, ROUGH_POINTS), tabs, tabs.conj()]).astype(np.complex64, order="C")
    points = points.view(np.float32)
    return np.c_[-2 * points, (points**2).sum(1)]


def strays(sides: np.ndarray) -> np.ndarray:
    """The mean square distance from the nearest usual side, of (n, ROUGH_POINTS) complex sides that run from 0 to 1."""
    points = sides.astype(np.complex64, order="C").view(np.float32)
    apart, terms = np.einsum("sp,sp->s", points, points), np.c_[points, np.ones(len(points), np.float32)]
    for first in range(0, len(points), SIDES_AT_ONCE):
        apart[first : first + SIDES_AT_ONCE] += (_usual_sides() @ terms[first : first + SIDES_AT_ONCE].T).min(0)
    return np.maximum(apart, 0) / ROUGH_POINTS
