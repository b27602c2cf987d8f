"""Make the pieces' prints ready to be laid on the lid: all of the closer look that depends on the pieces alone."""

from typing import NamedTuple

import cv2
import numpy as np

from jeeves_tui.hints.batches import Tick, in_batches
from jeeves_tui.hints.lid import BROAD, KNOWN, SHARP, SOFT, A, B, in_pixels, layers_of
from jeeves_tui.hints.patch import CELL, CLEAN, PATCH

GRAINS = np.array([0.15, 0.1, 0.4, 0.6], np.float32)  # variance that is mere noise: fine, middle, broad, colour
SLIDE = 0.12  # cells that a piece is expected to slide from where the sweep left it
INDEPENDENT = 40  # how many independent pixels a piece is worth while it is eased into place
POINTS = 448  # of a print that are compared: every other pixel of a usual piece
AT_ONCE = 24  # patches made ready together, sized to stay in the processor's cache
GAP = 10  # pixels between patches that are blurred as one picture: three times the widest blur

_ROWS, _COLS = np.indices((PATCH, PATCH)).reshape(2, -1)
_SPARSE, _DENSE = (_ROWS % 2 == 0) & (_COLS % 2 == 0), (_ROWS + _COLS) % 2 == 0
# The six motions, each as what it adds to a place's constant, x and y: a slide, a swell, a twist and two squeezes.
_MOTIONS = np.array([(1, 0, 0), (1j, 0, 0), (0, 1, 1j), (0, 1j, -1), (0, 1, -1j), (0, 1j, 1)], np.complex64)
_AT_REST = _MOTIONS[2]


def _pixels(clean: np.ndarray, pattern: np.ndarray, count: int) -> np.ndarray:
    """(pieces, count) of each piece's clean pixels in a pattern, evenly chosen."""
    usable = clean & pattern
    usable[usable.sum(1) <= 12] = pattern
    counts = usable.sum(1)[:, None]
    return usable.nonzero()[1][counts.cumsum(0) - counts + (2 * np.arange(count) + 1) * counts // (2 * count)]


def bands_of(layers: list[np.ndarray]) -> list[np.ndarray]:
    return [layers[SHARP] - layers[SOFT], layers[SOFT] - layers[BROAD], layers[BROAD], layers[A], layers[B]]


def by_band(values: list[np.ndarray]) -> np.ndarray:
    return np.stack([*values[:3], values[3] + values[4]], -1)


def dot(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.einsum("...p,...p->...", some, others)


def _in_mosaic(pixels: np.ndarray) -> np.ndarray:
    return pixels + (PATCH + GAP) * PATCH * np.arange(len(pixels))[:, None]


class _Stage(NamedTuple):
    """One level of Lucas-Kanade alignment, with all that depends on the pieces alone worked out."""

    points: np.ndarray
    pulls: np.ndarray
    own_pull: np.ndarray
    power: np.ndarray
    stiffness: np.ndarray
    easing: np.ndarray

    @classmethod
    def of(cls, layer: np.ndarray, pixels: np.ndarray, give: np.ndarray) -> "_Stage":
        at, count = _in_mosaic(pixels), pixels.shape[1]
        x, y = (np.float32(axis[pixels] - (PATCH - 1) / 2) / CELL for axis in (_COLS, _ROWS))
        points = np.stack([np.ones_like(x), x, y], 1)
        own = layer.take(at)
        own -= own.mean(1, keepdims=True)
        slopes = (cv2.Sobel(layer, -1, *way, ksize=1, scale=CELL / 2) for way in ((1, 0), (0, 1)))
        across, down = (slope.take(at)[:, None] * points for slope in slopes)
        pulls = _MOTIONS.real @ across + _MOTIONS.imag @ down
        pulls -= pulls.mean(2, keepdims=True)
        power = dot(own, own)[:, None] / count
        stiffness = ((0.2 * power + 1) * count / INDEPENDENT / give**2)[:, None]
        easing = np.linalg.inv(pulls @ pulls.mT + stiffness * np.eye(6)).astype(np.float32)
        return cls(points, pulls, dot(pulls, own[:, None])[:, None], power, stiffness, easing)

    def on_lid(self, starts: np.ndarray, quarters: np.ndarray, moves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The lid's pixels, across and down, under each point."""
        poses = (_AT_REST + moves @ _MOTIONS) * (quarters * np.float32(CELL))[..., None]
        poses[..., 0] += in_pixels(starts)
        return poses.real.copy() @ self.points, poses.imag.copy() @ self.points

    def step(self, seen: np.ndarray, moves: np.ndarray) -> np.ndarray:
        seen -= seen.mean(2, keepdims=True)
        gains = np.sqrt((self.power + 0.5) / (dot(seen, seen) / seen.shape[2] + 0.5))
        pull = seen @ self.pulls.mT * gains[..., None]
        return moves - (pull - self.own_pull + moves * self.stiffness) @ self.easing


class Prints(NamedTuple):
    """The prints of some pieces, ready to be laid on the lid. Each takes 35 kB."""

    give: np.ndarray
    soft: _Stage
    sharp: _Stage
    bands: np.ndarray
    detail: np.ndarray

    @classmethod
    def of(cls, patches: np.ndarray, misfits: np.ndarray, tick: Tick) -> "Prints":
        parts = in_batches(lambda some: cls._few(patches[some], misfits[some]), np.arange(len(patches)), AT_ONCE, tick)
        give, soft, sharp, bands, detail = zip(*parts, strict=True)
        both = [_Stage(*map(np.concatenate, zip(*stage, strict=True))) for stage in (soft, sharp)]
        return cls(np.concatenate(give), both[0], both[1], np.concatenate(bands), np.concatenate(detail))

    def only(self, pieces: np.ndarray) -> "Prints":
        soft, sharp = (_Stage(*(part[pieces] for part in stage)) for stage in (self.soft, self.sharp))
        return Prints(self.give[pieces], soft, sharp, self.bands[pieces], self.detail[pieces])

    @classmethod
    def _few(cls, patches: np.ndarray, misfits: np.ndarray) -> "Prints":
        stacked = np.pad(patches, ((0, 0), (0, GAP), (0, 0), (0, 0))).reshape(-1, PATCH, 4)
        mosaic = layers_of(stacked[..., :3], stacked[..., 3] > CLEAN)
        clean = patches[..., 3].reshape(len(patches), -1) > CLEAN
        # The odder the cut, the further its corners are from the cell's, and the more the patch must be let to give.
        give = np.full((len(patches), 6), SLIDE, np.float32)
        give[:, 2:] = 0.035 + 0.003 * np.minimum(misfits, 20)[:, None]
        sparse, dense = _pixels(clean, _SPARSE, POINTS // 2), _pixels(clean, _DENSE, POINTS)
        bands = bands_of(list(mosaic[:KNOWN].reshape(KNOWN, -1).take(_in_mosaic(dense), 1)))
        detail = 1 - GRAINS / (by_band([band.var(1) for band in bands]) + GRAINS)
        return cls(
            give,
            _Stage.of(mosaic[SOFT], sparse, give),
            _Stage.of(mosaic[SHARP], dense, give),
            np.stack([band - band.mean(1, keepdims=True) for band in bands], 2),
            np.c_[np.ones(len(patches)), detail],
        )
