"""Refit each photo's distortion to the sides that are known to meet.

What is left after the slant is small and smooth: a little scale and shear from the lens and the camera's distance, and
a rim that light and the cardboard's thickness add to some edges. Six motions describe it at a spot, and each varies
across the photo as a polynomial. Two mates have one true shape, so their difference measures the two photos' errors.
"""

import numpy as np

from jeeves_tui.matching.grid.features import PieceFeatures
from jeeves_tui.matching.grid.sides.die import Die

# How large each motion usually is, in sides, by its term: 1, x, y, x², xy and y². Scale, two shears, then three rims.
USUAL = np.array(
    [
        [0.015, 0.008, 0.008, 0.005, 0.005, 0.005],
        *2 * [[0.01, 0.006, 0.006, 0.003, 0.003, 0.003]],
        *3 * [[0.004, 0.002, 0.002, 0.001, 0.001, 0.001]],
    ],
    np.float32,
)
MOTIONS = len(USUAL)
TRUSTINGS = 2  # times that each pair is weighted by how well it agrees
SWEEPS = 6  # for each of those, over the photos, each refitted with the others held still


def motions(features: PieceFeatures) -> np.ndarray:
    """(sides, MOTIONS, points): how each side's points move, when they stay evenly spaced along it."""
    curves = features.sides.curves.reshape(4 * len(features), -1)
    spin = features.sides.headings.reshape(-1, 1).conj() ** 2  # a photo's axes, as seen from the level side
    along = np.gradient(curves, axis=1)
    along /= np.abs(along) + np.float32(1e-9)
    out, facing = -1j * along, along**2 * spin.conj()
    shear = curves.conj() * spin
    moves = np.stack([curves, shear, 1j * shear, out, out * facing.real, out * facing.imag], 1)
    stretch = np.cumsum((np.diff(moves, prepend=moves[..., :1]) * along[:, None].conj()).real, 2)
    moves -= along[:, None] * (stretch - stretch[..., -1:] * np.linspace(0, 1, curves.shape[1], dtype=np.float32))
    moves -= moves.mean(2, keepdims=True)
    twist = (moves[..., -1:] - moves[..., :1]).imag / (
        np.abs(curves[:, -1:] - curves[:, :1])[:, None] + np.float32(1e-9)
    )
    return moves - 1j * twist * curves[:, None]


def refit_cameras(
    features: PieceFeatures, photos: np.ndarray, moves: np.ndarray, kinds: np.ndarray, die: Die, pairs: np.ndarray
) -> np.ndarray:
    """(sides, MOTIONS) amounts of each motion. `pairs` are (2, n) sides of loose pieces that meet."""
    sides, (x, y) = len(moves), features.faces.spots.repeat(4, 0).T
    terms = np.stack([np.ones(sides), x, y, x * x, x * y, y * y], 1).astype(np.float32)
    used, photos = pairs.ravel(), photos.repeat(4)
    traits = die.traits(features.sides.curves.reshape(sides, -1)[used], kinds[used]).reshape(2, -1, len(die.spreads))
    by_motion = die.changes(moves[used].reshape(-1, moves.shape[2]), kinds[used].repeat(MOTIONS))
    by_motion = by_motion.astype(np.float32).reshape(*pairs.shape, MOTIONS, 1, -1)
    # Mates have one shape to scale. Taken apart, they would agree better the smaller both were made.
    by_motion[:, :, 0] = by_motion[:, :, 0].mean(0)
    by_motion[1] *= -1
    misses, fitted = traits[0] - traits[1], np.zeros((photos.max() + 1, USUAL.size), np.float32)
    by_photo = []
    for photo in np.unique(photos[used]):
        own = photos[pairs] == photo
        rows = np.flatnonzero(own.any(0))
        sizes = USUAL * (terms[pairs[:, rows]] * own[:, rows, None])[:, :, None]
        slopes = (by_motion[:, rows] * sizes[..., None]).sum(0).reshape(len(rows), USUAL.size, -1)
        by_photo.append((photo, rows, slopes.transpose(1, 0, 2).reshape(USUAL.size, -1)))
    for _ in range(TRUSTINGS):
        apart = np.square(misses).mean(1, keepdims=True)
        trust = 1 / np.maximum((np.median(apart) + apart) / 2, 0.5)  # a wrong pair counts for little
        easings = [
            np.linalg.inv((slopes * trust[rows].repeat(misses.shape[1])) @ slopes.T + np.eye(USUAL.size))
            for _, rows, slopes in by_photo
        ]
        for (photo, rows, slopes), easing in SWEEPS * list(zip(by_photo, easings, strict=True)):
            step = (easing @ (slopes @ (misses[rows] * trust[rows]).ravel() + fitted[photo])).astype(np.float32)
            fitted[photo] -= step
            misses[rows] -= (step @ slopes).reshape(len(rows), -1)
    return np.einsum("smt,st->sm", fitted.reshape(-1, *USUAL.shape)[photos] * USUAL, terms).astype(np.float32)
