"""Read an outline as a jigsaw piece: four corners, and between them a flat side, a tab or a blank."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, product

import numpy as np

from jeeves_tui import science
from jeeves_tui.vision.outline import POINTS, around, as_complex, as_points, evenly, resample

FLAT, TAB, BLANK = 0, 1, -1
NEXT = np.array([1, 2, 3, 0])  # each corner's clockwise neighbour
SIDE_POINTS = 24
MOST_BENDS = 16  # tried as corners; four tabs and four corners make at most about this many
FLAT_WITHIN = 0.1  # of a side's length: no tab is lower, and no straight side bows further

# What one unit of misfit is. A clean piece scores under 6 in all.
SIDE_STRAY = 0.045  # of the side's length, root mean square from the nearest usual side
CORNER_SKEW = 0.2  # radians from a right angle, between chords
CORNER_BLUNTNESS = 0.6  # radians by which the outline turns less than a right angle


@dataclass(frozen=True)
class Shape:
    """One reading of an outline. Side n runs clockwise from corner n."""

    outline: np.ndarray  # evenly spaced
    at: np.ndarray  # (4,) the corners' rising indices into the outline
    corners: np.ndarray  # (4, 2)
    misfit: float

    @cached_property
    def size(self) -> float:
        """The mean length of a side, corner to corner."""
        return float(np.hypot(*(self.corners - self.corners[NEXT]).T).sum() / 4)

    def sides(self, points: int) -> np.ndarray:
        """(4, points) complex positions along each side."""
        return _between(as_complex(self.outline), self.at, self.at[NEXT], points)

    @cached_property
    def bulges(self) -> np.ndarray:
        """How far each side's middle stands out (a tab) or in (a blank), as a share of its length."""
        out = -_on_chord(self.sides(SIDE_POINTS)).imag[:, 5:-5]
        return out[np.arange(4), np.abs(out).argmax(1)]

    @cached_property
    def kinds(self) -> np.ndarray:
        return kinds_of(self.bulges)


def kinds_of(bulges: np.ndarray) -> np.ndarray:
    return np.where(np.abs(bulges) < FLAT_WITHIN, FLAT, np.sign(bulges)).astype(np.int8)


def _between(ring: np.ndarray, starts: np.ndarray, ends: np.ndarray, points: int) -> np.ndarray:
    return around(
        ring, starts[..., None] + ((ends - starts) % len(ring))[..., None] * (np.arange(points) / (points - 1))
    )


def _on_chord(sides: np.ndarray) -> np.ndarray:
    """Sides moved to run from 0 to 1, with the outside of the piece below the real axis."""
    return (sides - sides[..., :1]) / (sides[..., -1:] - sides[..., :1] + 1e-9)


@cache
def _usual_sides() -> tuple[np.ndarray, np.ndarray]:
    """A flat side, and tabs and blanks over the range that dies are made in, as the terms of a squared distance."""
    sides = [np.linspace(0, 1, SIDE_POINTS) + 0j]
    for height, neck, dip, middle in product(
        (0.17, 0.25, 0.33, 0.42), (0.06, 0.1, 0.15), (0, 0.06, 0.13, 0.21), range(-2, 3)
    ):
        half = np.array([(0.35, -dip / 2), (neck + 0.08, -dip), (neck, 0.25 * height - dip)])
        half = np.vstack([half, (neck + 0.045, 0.66 * height - dip), (0.7 * neck, 0.96 * height - dip)])
        knots = np.vstack(
            [(0, 0), np.vstack([half * (-1, 1), half[::-1]]) + np.array([0.5 + 0.05 * middle, 0]), (1, 0)]
        )
        reach = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(knots, axis=0).T))])
        tab = as_complex(
            resample(science.interpolate.CubicSpline(reach, knots)(np.linspace(0, reach[-1], 80)), SIDE_POINTS)
        )
        sides += [tab, tab.conj()]
    points = as_points(np.array(sides)).reshape(len(sides), -1).astype(np.float32)
    return -2 * points, (points**2).sum(1, keepdims=True)


@cache
def _fours(count: int) -> np.ndarray:
    """(4, n): the ways to choose four corners."""
    return np.array(list(combinations(range(count), 4))).T.copy()


def _later(ring: np.ndarray, steps: int) -> np.ndarray:
    """As np.roll backwards, which takes ten times as long on so few points."""
    return np.concatenate([ring[steps:], ring[:steps]])


def _turning(ring: np.ndarray, reach: int) -> np.ndarray:
    return np.angle((_later(ring, reach) - ring) * (ring - _later(ring, -reach)).conj())


def _sharpened(ring: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Where the sides' last stretches would meet: wear and blur round a corner off."""
    back, ahead = ring[(at - 2) % POINTS], ring[(at + 2) % POINTS]
    coming, going = back - ring[(at - 5) % POINTS], ring[(at + 5) % POINTS] - ahead
    meeting = back + coming * ((ahead - back).conj() * going).imag / ((coming.conj() * going).imag + 1e-9)
    return np.where(np.abs(meeting - ring[at]) < np.abs(ahead - back) / 2, meeting, ring[at])


def read_shape(outline: np.ndarray) -> Shape:
    """The likeliest reading of an outline."""
    outline = evenly(outline)
    ring = as_complex(outline)
    turning = (_turning(ring, 2) + _turning(ring, 4)) / 2
    peaks = (turning >= np.max([_later(turning, step) for step in (-2, -1, 1, 2)], 0)) & (turning > 0.25)
    bends = np.sort(np.argsort(-turning - 10 * peaks, kind="stable")[: np.clip(peaks.sum(), 4, MOST_BENDS)])

    sides = _on_chord(_between(ring, bends[:, None], bends[None], SIDE_POINTS))
    points = sides.astype(np.complex64).view(np.float32).reshape(len(bends) ** 2, -1)
    products, squares = _usual_sides()
    stray = (products @ points.T + squares).min(0) + np.einsum("sp,sp->s", points, points)
    side_misfit = 3 * np.log1p(np.maximum(stray, 0) / (3 * SIDE_POINTS * SIDE_STRAY**2))
    bluntness = np.maximum(np.pi / 2 - turning[bends], 0)
    side_misfit = side_misfit + np.repeat((bluntness / CORNER_BLUNTNESS) ** 2, len(bends))

    fours, chords = _fours(len(bends)), (ring[bends] - ring[bends, None]).ravel()
    pairs = fours * len(bends) + fours[NEXT]
    headings, lengths = np.angle(chords)[pairs], np.abs(chords)[pairs]
    skew = headings[NEXT] - headings - np.pi / 2
    skew -= 2 * np.pi * np.rint(skew / (2 * np.pi))
    oblong = (np.log((lengths[0] + lengths[2] + 1e-9) / (lengths[1] + lengths[3] + 1e-9)) / 0.45) ** 2
    misfit = (side_misfit[pairs] + (skew / CORNER_SKEW) ** 2).sum(0) + oblong**2

    at = bends[fours[:, misfit.argmin()]]
    return Shape(outline, at, as_points(_sharpened(ring, at)), float(misfit.min()))
