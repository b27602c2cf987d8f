"""Describe each tab and blank by the few traits that tell this die's cuts apart.

Two tracings of one cut differ in ways that mean nothing: a rounded corner, a thick rim, a slanted camera. The traits
are the directions in which different cuts vary most against that noise (linear discriminant analysis). The noise is
learnt from sides known to meet, on top of a model of it that serves when there are none.
"""

from dataclasses import dataclass

import numpy as np

from jeeves_tui.vision.outline import as_points
from jeeves_tui.vision.pieces.shape import BLANK, SIDE_POINTS, TAB

TRAITS = 20
MODEL_WEIGHT = 200  # pairs of sides that the model of the noise counts for: fewer overfit its 72 dimensions
# The model, in sides: shift along and across, twist, swell, shear, stretch and a thicker rim.
GIVE = np.array([0.02, 0.007, 0.015, 0.004, 0.012, 0.008, 0.003])
LIT = 0.0015  # sides: a rim that is thicker where it faces one way, from the light or the cardboard's own side
WOBBLE, SLIDE, ENDS, GRAIN = 0.007, 0.01, 0.008, 0.008  # sides: across the outline, along it, at corners, and anywhere
RAGGED = 0.19  # radians by which a tracing's turning usually changes from point to point
NO_CUT = 3.0  # times the smoother sides' raggedness, from which a side says nothing of the die: it may be no piece's


@dataclass(frozen=True)
class Die:
    """What has been learnt of the die that cut the puzzle."""

    usual: np.ndarray  # (2, coordinates): the mean of a tab and a blank, and how far a tab is traced from that
    directions: np.ndarray  # (coordinates, TRAITS)
    spreads: np.ndarray  # (TRAITS,) variance among all the sides

    @classmethod
    def unknown(cls) -> "Die":
        return cls(np.zeros((2, 2 * SIDE_POINTS)), np.zeros((2 * SIDE_POINTS, TRAITS)), np.ones(TRAITS, np.float32))

    def traits(self, curves: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        """(sides, TRAITS): mates differ by about 1 in each, root mean square."""
        middle, lean = self.usual @ self.directions
        return (_flat(_as_tabs(curves, kinds)) @ self.directions - middle - np.outer(kinds, lean)).astype(np.float32)

    def changes(self, moves: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        """How the traits change when the points of sides of these kinds move."""
        return _flat(_as_tabs(moves, kinds)) @ self.directions


def _as_tabs(curves: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    return np.where(kinds[:, None] == BLANK, -curves[:, ::-1], curves)


def _flat(curves: np.ndarray) -> np.ndarray:
    return as_points(curves).reshape(len(curves), 2 * SIDE_POINTS).astype(float)


def raggedness(curves: np.ndarray) -> np.ndarray:
    """About 1 for a usual tracing. A die cuts smoothly, so the rest is where shadow or print drew the outline aside."""
    steps = np.diff(curves)
    turning = np.angle(steps[:, 1:] * steps[:, :-1].conj())
    return np.square(np.abs(np.diff(turning))[:, 1:-1].mean(1) / RAGGED)


def _modelled_noise(tab: np.ndarray) -> np.ndarray:
    along = np.asarray(np.gradient(tab))
    along /= np.abs(along) + 1e-9
    one, steps = np.ones_like(tab), np.arange(SIDE_POINTS)
    whole = GIVE[:, None] * np.array([one, 1j * one, 1j * tab, tab, tab.imag * one, 1j * tab.imag, 1j * along])
    near, far = (np.exp(-((steps[:, None] - steps) ** 2) / (2 * width**2)) for width in (1.5, 6))
    near, far = (bumps / np.linalg.norm(bumps, axis=1, keepdims=True) for bumps in (near, far))
    lit = LIT * 1j * along * np.array([along.real, along.imag, (along**2).real, (along**2).imag])
    ends = ENDS * np.eye(SIDE_POINTS)[[0, -1]]
    motions = _flat(np.vstack([whole, lit, WOBBLE * near * 1j * along, SLIDE * far * along, ends + 0j, ends * 1j]))
    return motions.T @ motions + GRAIN**2 * np.eye(2 * SIDE_POINTS)


def learn_die(curves: np.ndarray, kinds: np.ndarray, tabs: np.ndarray, blanks: np.ndarray) -> Die:
    """`tabs` and `blanks` pair up the sides known to meet. There must be a tab and a blank among `kinds`."""
    curves, ragged = _as_tabs(curves, kinds), raggedness(curves)
    points = _flat(curves)
    clean_tabs, clean_blanks = (
        (kinds == kind) & (ragged <= NO_CUT * np.percentile(ragged[kinds == kind], 25)) for kind in (TAB, BLANK)
    )
    # A tracing runs a little inside or outside the cut, which sets all tabs apart from all blanks.
    usual_tab, usual_blank = points[clean_tabs].mean(0), points[clean_blanks].mean(0)
    rarer, clean = min(clean_tabs.sum(), clean_blanks.sum()), clean_tabs | clean_blanks
    usual = np.array([usual_tab + usual_blank, (usual_tab - usual_blank) * rarer / (rarer + 20)]) / 2
    points -= usual[0] + np.outer(kinds, usual[1])
    model = _modelled_noise(curves[clean].mean(0))
    noise, gaps = model, points[tabs] - points[blanks]
    for _ in range(3):
        misses = np.einsum("pa,pa->p", gaps, gaps @ np.linalg.inv(noise))
        trust = np.minimum(1, 1.5 * np.median(misses) / (misses + 1e-9)) if len(gaps) else misses
        noise = ((gaps.T * trust) @ gaps + MODEL_WEIGHT * model) / (trust.sum() + MODEL_WEIGHT)
    cut = points[clean]
    whitening = np.linalg.inv(np.linalg.cholesky(noise))
    spreads, directions = np.linalg.eigh(whitening @ (cut.T @ cut + 4 * model) @ whitening.T / (len(cut) + 4))
    return Die(usual, whitening.T @ directions[:, -TRAITS:], spreads[-TRAITS:].astype(np.float32))
