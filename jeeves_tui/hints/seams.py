"""How well each side fits each other side, by the outline of the cut and the colour across the seam.

Dies differ in how alike their tabs are, and photos in how well they show it. So the worth of a good fit is learnt for
each puzzle, from the anchors that lie next to each other.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from jeeves_tui.hints.anchors import Anchors
from jeeves_tui.hints.looks import SIDE_POINTS, Looks
from jeeves_tui.vision.shape import BLANK, FLAT, TAB, kinds_of

MATES = 32  # kept for each side
COMPARED = 64  # the nearest by a plain distance, which are then compared with care
SLIDING = 0.02  # what a miss along the outline counts, against one across it: corners are less sure than the cut
# Sides may differ by this much without blame: shift along and across, twist, swell, shear, stretch and a thicker rim.
GIVE = np.array([0.1, 0.1, 0.1, 0.012, 0.02, 0.02, 0.012])
TRACED = 0.006  # sides: how closely an outline is traced, with each point's share in a run of alike errors
# Log odds of being mates: a constant, then weights of the log misses of outline and colour. Anchors adjust them.
USUAL_WORTH = np.array([0.0, -2.0, -1.0])
WORTH_DOUBT = np.array([1.5, 2.0, 1.0])
USUAL_MISSES = np.array([0.015, 12.0])  # in sides and in Lab: where a fit begins to speak for a pair
MISJUDGED = 0.03  # share of true mates that do not look it


@dataclass(frozen=True)
class Seams:
    """Sides are numbered 4 * piece + side."""

    kinds: np.ndarray  # (sides,)
    mates: np.ndarray  # (sides, MATES)
    worths: np.ndarray  # (sides, MATES) how much likelier the two are as neighbours than as strangers
    others: np.ndarray  # (sides,) the same, on average, for the unlisted sides of the right kind


class _Judge:
    def __init__(self, looks: Looks) -> None:
        self.curves = looks.sides.reshape(-1, SIDE_POINTS)
        self.facing = -self.curves[:, ::-1]
        self.colours = looks.seams.reshape(len(self.curves), -1, 3)
        along = np.asarray(np.gradient(self.curves, axis=1))
        self.normals = 1j * along / (np.abs(along) + 1e-9)
        one, z = np.ones_like(self.curves), self.curves
        motions = np.stack([one, 1j * one, 1j * z, z, z.imag * one, 1j * z.imag, self.normals], 1)
        pulls = (motions * self.normals.conj()[:, None]).real
        stiffness = np.diag(4 * (TRACED / GIVE) ** 2)
        whitening = np.linalg.inv(np.linalg.cholesky(pulls @ pulls.transpose(0, 2, 1) + stiffness))
        self.excuses = (whitening @ pulls).astype(np.float32)

    def misses(self, sides: np.ndarray, others: np.ndarray) -> np.ndarray:
        """(sides, others, 3): a one, and the log misses of outline and colour."""
        gaps = (self.facing[others] - self.curves[sides, None]) * self.normals[sides, None].conj()
        excused = ((gaps.real @ self.excuses[sides].transpose(0, 2, 1)) ** 2).sum(2)
        outline = np.sqrt(np.maximum((gaps.real**2 + SLIDING * gaps.imag**2).sum(2) - excused, 1e-5) / SIDE_POINTS)
        steps = self.colours[others][:, :, -2:0:-1] - self.colours[sides, None, 1:-1]
        # Two photos are lit differently, so a step along the whole seam counts for less than a broken line.
        steps -= 0.6 * steps.mean(2, keepdims=True)
        colour = np.sqrt(np.einsum("sopc,sopc->so", steps, steps) / steps.shape[2] + 9)
        return np.dstack([np.ones_like(outline), np.log(outline / USUAL_MISSES[0]), np.log(colour / USUAL_MISSES[1])])


def _neighbours(anchors: Anchors, cols: int) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of sides that meet between anchors."""
    at = {cell: index for index, cell in enumerate(anchors.cells.tolist())}
    pairs = [
        [
            4 * anchors.pieces[one] + (way - anchors.turns[one]) % 4
            for one, way in ((index, side), (at[cell + step], side + 2))
        ]
        for cell, index in at.items()
        for side, step in ((1, 1), (2, cols))
        if cell + step in at and (side == 2 or (cell + 1) % cols)
    ]
    return tuple(np.array(pairs, int).reshape(-1, 2).T)  # type: ignore[return-value]


def _learn_worth(judge: _Judge, kinds: np.ndarray, looks: Looks, anchors: Anchors, cols: int) -> np.ndarray:
    """Logistic regression of true neighbours against strangers of a like colour, as only those get mistaken."""
    sides, mates = _neighbours(anchors, cols)
    fitting = kinds[sides] == -kinds[mates]
    sides, mates = sides[fitting], mates[fitting]
    if not len(sides):
        return USUAL_WORTH
    tones = judge.colours.mean(1).astype(float)
    apart = (tones**2).sum(1) - 2 * tones[mates] @ tones.T + 1e9 * (kinds != kinds[mates, None])
    apart[(np.arange(len(kinds)) // 4 == mates[:, None] // 4) | (np.arange(len(kinds)) // 4 == sides[:, None] // 4)] = (
        1e9
    )
    strangers = np.argsort(apart, 1)[:, : int(np.clip(len(looks) // 6, 1, 40))]
    misses = judge.misses(sides, np.c_[mates, strangers])
    truth = np.broadcast_to(np.arange(misses.shape[1]) == 0, misses.shape[:2]).ravel()
    misses, worth = misses.reshape(-1, 3), USUAL_WORTH.copy()
    for _ in range(25):
        odds = np.exp(np.clip(misses @ worth, -30, 30))
        share = odds / (odds + MISJUDGED)
        chance = expit(np.log((odds + MISJUDGED) / strangers.shape[1]))
        curvature = (misses.T * (chance * (1 - chance) * share)) @ misses + np.diag(WORTH_DOUBT**-2)
        step = np.linalg.solve(
            curvature, misses.T @ ((truth - chance) * share) + (USUAL_WORTH - worth) / WORTH_DOUBT**2
        )
        worth += step / max(1, np.abs(step).max())
    return worth


def fit_seams(looks: Looks, anchors: Anchors, cols: int) -> Seams:
    kinds = kinds_of(np.nan_to_num(looks.bulges)).ravel()
    mates = np.zeros((len(kinds), MATES), np.int32)
    worths, others = np.zeros(mates.shape, np.float32), np.ones(len(kinds), np.float32)
    judge = _Judge(looks)
    worth = _learn_worth(judge, kinds, looks, anchors, cols)
    rng = np.random.default_rng(0)

    def worth_of(sides: np.ndarray, against: np.ndarray) -> np.ndarray:
        return np.exp(np.minimum(judge.misses(sides, against) @ worth, 9)) + MISJUDGED

    for kind in (TAB, BLANK):
        own, fitting = np.flatnonzero(kinds == kind), np.flatnonzero(kinds == -kind)
        if not len(fitting):
            continue
        facing = np.ascontiguousarray(judge.facing[fitting]).view(np.float32)
        for first in range(0, len(own), 256):
            sides = own[first : first + 256]
            apart = (facing**2).sum(1) - 2 * judge.curves[sides].view(np.float32) @ facing.T
            near = fitting[np.argpartition(apart, min(COMPARED, len(fitting)) - 1, 1)[:, :COMPARED]]
            values = np.where(near // 4 == sides[:, None] // 4, 0, worth_of(sides, near))
            best = np.argsort(-values, 1, kind="stable")[:, :MATES]
            mates[sides, : best.shape[1]] = np.take_along_axis(near, best, 1)
            worths[sides, : best.shape[1]] = np.take_along_axis(values, best, 1)
            cut = worths[sides, best.shape[1] - 1, None] + MISJUDGED
            others[sides] = np.minimum(worth_of(sides, rng.choice(fitting, (len(sides), 12))), cut).mean(1)
    others[kinds == FLAT] = 1
    return Seams(kinds, mates, worths, others)
