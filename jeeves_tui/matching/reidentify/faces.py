"""Lay one sighting over another, and say whether their print shows them to be the same piece."""

from contextlib import suppress
from dataclasses import dataclass

import cv2
import numpy as np

from jeeves_tui.matching.patch import CELL, PATCH, softened

LEAST_SHARED = 0.15  # cells of clean print in both sightings
MOST_STRAIN = 0.3  # share by which aligning may stretch or shear a patch: a misread corner, not another picture
GRAIN = 0.25  # levels of 255 a pixel: slopes this slight are noise, paper or lighting, and prove nothing
LEAK = 0.1  # share of a stripe's slope that blurring near the outline turns along it, alike on pieces of one shape
HAZE = 30  # levels added to a colour, since the hue of a dark piece is mostly noise
STEEP = 2.0  # levels a pixel, beyond which a slope counts for little more
EDGE = 1.3  # pixels left out, since the edge's shadow and gleam are alike on any two pieces of one shape

# The agreement of print that is proof, by the outlines' gap in sides. Two good tracings of a piece are 0.01 apart
# and two pieces with the same tabs 0.02, so only clear print excuses a clipped or mis-traced piece.
GAPS = 0.012, 0.028, 0.05, 0.12
PROOFS, PROOFS_IF_CLIPPED = (0.3, 0.7, 0.86, 0.92), (0.3, 0.68, 0.73, 0.88)
# Among many sightings the die repeats and some print agrees by luck, so the least proof rises.
HOPELESS = 0.1  # agreement from which no better alignment reaches the proof that unlike outlines need
FEW, PROOF_FOR_CROWD = 100, 0.09  # sightings; more agreement for each factor of e beyond
USUAL_TINT, PRINT_FOR_TINT = 0.25, 0.4  # log ratio of colour channels that light explains; more for each unit beyond


@dataclass(frozen=True)
class Face:
    """One sighting, ready to compare."""

    colours: np.ndarray  # (PATCH, PATCH, 3), softened, and carried on smoothly past the outline
    depth: np.ndarray  # (PATCH, PATCH) pixels inside the outline, negative outside

    @classmethod
    def of(cls, patch: np.ndarray) -> "Face":
        clean = patch[..., 3].astype(np.float32) / 255
        inside = (clean > 0.5).astype(np.uint8)
        inward, outward = (cv2.distanceTransform(side, cv2.DIST_L2, 3) for side in (inside, 1 - inside))
        depth = np.clip(inward - outward + clean - 2 * inside + 0.5, -PATCH, PATCH).astype(np.float32)
        return cls(softened(patch[None])[0], depth)

    def turned(self, quarters: int) -> "Face":
        return Face(*(np.ascontiguousarray(np.rot90(one, quarters)) for one in (self.colours, self.depth)))

    def tone(self) -> np.ndarray:
        return np.log(np.array(cv2.mean(self.colours, (self.depth > 0).astype(np.uint8))[:3]) + HAZE)

    def pattern(self) -> np.ndarray:
        grey = cv2.cvtColor(self.colours, cv2.COLOR_RGB2GRAY)
        return grey - 0.8 * cv2.blur(grey, (11, 11))


@dataclass(frozen=True)
class Likeness:
    """How two aligned sightings compare."""

    print: float  # correlation of the slopes, in the direction in which it is worst
    outline: float  # root mean square gap, in sides
    tint: float

    def proves(self, crowd: float, clipped: bool = False) -> bool:
        """Whether they are one piece, when one of them was picked from this many."""
        least = PROOFS[0] + PROOF_FOR_CROWD * np.log(max(crowd / FEW, 1))
        needed = max(
            np.interp(self.outline, GAPS, PROOFS_IF_CLIPPED if clipped else PROOFS), least
        ) + PRINT_FOR_TINT * max(self.tint - USUAL_TINT, 0)
        return bool(self.print > min(needed, PROOFS[-1]))


def _fitted(mine: np.ndarray, theirs: np.ndarray, start: np.ndarray, where: np.ndarray) -> np.ndarray:
    """The affine map that best lays one image over the other, or `start` if the search runs away."""
    until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 1e-3
    with suppress(cv2.error):  # OpenCV's way to say that it found nothing in common
        _, warp = cv2.findTransformECC(mine, theirs, start.copy(), cv2.MOTION_AFFINE, until, where.astype(np.uint8), 1)
        if np.abs(warp[:, :2] - np.eye(2)).max() < MOST_STRAIN:
            return warp
    return start


def _warped(image: np.ndarray, warp: np.ndarray) -> np.ndarray:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, warp, (PATCH, PATCH), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _slopes(colours: np.ndarray, shared: np.ndarray) -> np.ndarray:
    """(2, n) slopes across and down, at these pixels. Steep ones are tamed, or one edge or shadow could decide."""
    both = (cv2.Sobel(colours, -1, *axis, scale=1 / 8).reshape(-1, 3) for axis in ((1, 0), (0, 1)))
    slopes = np.array([one.take(shared, 0).T for one in both])
    slopes /= (1 + (slopes**2).sum((0, 1)) / (3 * STEEP**2)) ** 0.35
    return (slopes - slopes.mean(2, keepdims=True)).reshape(2, -1)


def _agreement(mine: np.ndarray, theirs: np.ndarray) -> float:
    """Neighbours on a horizon or stripe agree across it and not along it, so the worst direction counts."""
    both = np.concatenate([mine, theirs])
    moments = both @ both.T / both.shape[1]
    own, other, common = moments[:2, :2], moments[2:, 2:], moments[:2, 2:]
    along = np.linalg.eigh(own + other)[1]
    own, other, common = (np.diag(along.T @ one @ along) for one in (own, other, common))
    # With the leak taken off, what remains along a stripe is print.
    common = common - LEAK**2 * common.max()
    return float((common / np.sqrt((own + GRAIN**2) * (other + GRAIN**2))).min())


def _print_agreement(mine: Face, theirs: Face, warp: np.ndarray) -> float:
    shared = np.flatnonzero(np.minimum(mine.depth, _warped(theirs.depth, warp)) > EDGE)
    if len(shared) < LEAST_SHARED * CELL**2:
        return 0
    return _agreement(_slopes(mine.colours, shared), _slopes(_warped(theirs.colours, warp), shared))


def _outline_gap(mine: np.ndarray, theirs: np.ndarray) -> float:
    """The gap between two outlines, less what comes of one being traced wider all round."""
    gaps = (mine - theirs)[(np.abs(mine) < 1) | (np.abs(theirs) < 1)]
    return float(gaps.std()) / CELL if gaps.size else 1


def might_agree(mine: Face, theirs: Face) -> bool:
    """At a fifth of the cost of comparing them: whether their prints agree a little as they lie."""
    return _print_agreement(mine, theirs, np.eye(2, 3, dtype=np.float32)) > HOPELESS


def compare(mine: Face, theirs: Face) -> Likeness:
    """Lined up by outline, which holds on faint print, and then by print, which holds on a mis-traced piece."""
    by_outline = _fitted(mine.depth, theirs.depth, np.eye(2, 3, dtype=np.float32), np.abs(theirs.depth) < 3)
    gap, tint = _outline_gap(mine.depth, _warped(theirs.depth, by_outline)), float(np.ptp(mine.tone() - theirs.tone()))
    first = _print_agreement(mine, theirs, by_outline)
    if first < (HOPELESS if gap > GAPS[1] else 0):  # like outlines line up well, so the print should already agree
        return Likeness(first, gap, tint)
    inside = np.minimum(theirs.depth, _warped(mine.depth, cv2.invertAffineTransform(by_outline))) > 0
    by_print = _fitted(mine.pattern(), theirs.pattern(), by_outline, inside)
    return Likeness(max(first, _print_agreement(mine, theirs, by_print)), gap, tint)
