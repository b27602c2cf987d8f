"""Read an outline as a jigsaw piece: four corners, and between them a flat side, a tab or a blank."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, product

import numpy as np
from scipy.interpolate import CubicSpline

from jeeves_tui.vision.outline import POINTS, around, as_complex, as_points, evenly, resample

FLAT, TAB, BLANK = 0, 1, -1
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

    @property
    def size(self) -> float:
        """The mean length of a side, corner to corner."""
        return float(np.hypot(*(self.corners - np.roll(self.corners, 1, 0)).T).mean())

    def sides(self, points: int) -> np.ndarray:
        """(4, points) complex positions along each side."""
        return _between(as_complex(self.outline), self.at, np.roll(self.at, -1), points)

    @cached_property
    def bulges(self) -> np.ndarray:
        """How far each side's middle stands out (a tab) or in (a blank), as a share of its length."""
        out = -_on_chord(self.sides(SIDE_POINTS)).imag[:, 5:-5]
        return out[np.arange(4), np.abs(out).argmax(1)]

    @property
    def kinds(self) -> np.ndarray:
        return kinds_of(self.bulges)


def kinds_of(bulges: np.ndarray) -> np.ndarray:
    return np.where(np.abs(bulges) < FLAT_WITHIN, FLAT, np.sign(bulges)).astype(np.int8)


def _between(ring: np.ndarray, starts: np.ndarray, ends: np.ndarray, points: int) -> np.ndarray:
    return around(ring, starts[..., None] + ((ends - starts) % len(ring))[..., None] * np.linspace(0, 1, points))


def _on_chord(sides: np.ndarray) -> np.ndarray:
    """Sides moved to run from 0 to 1, with the outside of the piece below the real axis."""
    return (sides - sides[..., :1]) / (sides[..., -1:] - sides[..., :1] + 1e-9)


@cache
def _usual_sides() -> np.ndarray:
    """A flat side, and tabs and blanks over the range that dies are made in."""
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
        tab = as_complex(resample(CubicSpline(reach, knots)(np.linspace(0, reach[-1], 80)), SIDE_POINTS))
        sides += [tab, tab.conj()]
    return as_points(np.array(sides)).reshape(len(sides), -1).astype(np.float32)


@cache
def _fours(count: int) -> np.ndarray:
    return np.array(list(combinations(range(count), 4)))


def _turning(ring: np.ndarray, reach: int) -> np.ndarray:
    return np.angle((np.roll(ring, -reach) - ring) * (ring - np.roll(ring, reach)).conj())


def _sharpened(ring: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Where the sides' last stretches would meet: wear and blur round a corner off."""
    back, ahead = ring[(at - 2) % POINTS], ring[(at + 2) % POINTS]
    coming, going = back - ring[(at - 5) % POINTS], ring[(at + 5) % POINTS] - ahead
    meeting = back + coming * ((ahead - back).conj() * going).imag / ((coming.conj() * going).imag + 1e-9)
    return np.where(np.abs(meeting - ring[at]) < np.abs(ahead - back) / 2, meeting, ring[at])


def read_shapes(outline: np.ndarray, most: int = 1) -> list[Shape]:
    """The likeliest readings of an outline, best first."""
    outline = evenly(outline)
    ring = as_complex(outline)
    turning = (_turning(ring, 2) + _turning(ring, 4)) / 2
    peaks = (turning >= np.max([np.roll(turning, step) for step in (-2, -1, 1, 2)], 0)) & (turning > 0.25)
    bends = np.sort(np.argsort(-turning - 10 * peaks, kind="stable")[: np.clip(peaks.sum(), 4, MOST_BENDS)])

    sides = as_points(_on_chord(_between(ring, bends[:, None], bends[None], SIDE_POINTS))).reshape(len(bends) ** 2, -1)
    usual = _usual_sides()
    stray = ((usual**2).sum(1) - 2 * sides.astype(np.float32) @ usual.T).min(1) + (sides**2).sum(1)
    side_misfit = 3 * np.log1p(np.maximum(stray, 0) / (3 * SIDE_POINTS * SIDE_STRAY**2)).reshape(len(bends), -1)

    fours = _fours(len(bends))
    following = np.roll(fours, -1, 1)
    chords = ring[bends[following]] - ring[bends[fours]]
    skew = np.angle(chords * np.roll(chords, 1, 1).conj() * -1j)
    bluntness = np.maximum(np.pi / 2 - turning[bends], 0)
    oblong = np.log((np.abs(chords[:, ::2]).sum(1) + 1e-9) / (np.abs(chords[:, 1::2]).sum(1) + 1e-9))
    misfit = (side_misfit[fours, following] + (skew / CORNER_SKEW) ** 2).sum(1)
    misfit += ((bluntness[fours] / CORNER_BLUNTNESS) ** 2).sum(1) + (oblong / 0.45) ** 4

    best = np.argsort(misfit, kind="stable")[:most]
    return [
        Shape(outline, at, as_points(_sharpened(ring, at)), float(misfit[index]))
        for index, at in zip(best, bends[fours[best]], strict=True)
    ]


def read_shape(outline: np.ndarray) -> Shape:
    return read_shapes(outline)[0]
