"""The second, sharp look: ease each piece onto some candidate places, and judge how well each agrees.

Arrays run over pieces, then candidates, then the points of a piece's print.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from jeeves_tui.matching.lid import BROAD, KNOWN, SHARP, SOFT, A, B, Lid, in_pixels, layers_of
from jeeves_tui.matching.patch import CELL, CLEAN, PATCH
from jeeves_tui.parallel import Tick, in_batches, unticked
from jeeves_tui.vision.outline import as_points

GRAINS = np.array([0.15, 0.1, 0.4, 0.6], np.float32)  # variance that is mere noise: fine, middle, broad, colour
SLIDE = 0.12  # cells that a piece is expected to slide from where the sweep left it
UNEXPLAINED = 0.2  # share of a print's variance that is left even at its true place
FAINT = 0.5  # variance in L under which a print's contrast is not matched to the lid's
CONTRAST_SPREAD = 0.5  # log ratio by which two photos of one print differ in contrast
MOST_ALIKE = 0.995  # correlation beyond which a likeness counts for no more
FEWEST_CLEAN = 12  # pixels, without which a patch is compared whole
INDEPENDENT = 40  # how many independent pixels a piece is worth while it is eased into place
POINTS = 448  # of a print that are compared: every other pixel of a usual piece
AT_ONCE = 24  # patches made ready together, sized to stay in the processor's cache
GAP = 10  # pixels between patches that are blurred as one picture: three times the widest blur

_ROWS, _COLS = np.indices((PATCH, PATCH)).reshape(2, -1)
_SPARSE, _DENSE = (_ROWS % 2 == 0) & (_COLS % 2 == 0), (_ROWS + _COLS) % 2 == 0
# The six motions, each as what it adds to a place's constant, x and y: a slide, a swell, a twist and two squeezes.
_MOTIONS = np.array([(1, 0, 0), (1j, 0, 0), (0, 1, 1j), (0, 1j, -1), (0, 1, -1j), (0, 1j, 1)], np.complex64)
_AT_REST = _MOTIONS[2]


QUARTERS = np.array([1, 1j, -1, -1j], np.complex64)  # multiplying by these turns a place clockwise on screen
NUDGES = (0.1, 0.1, 0.08, 0.08, 0.07, 0.07)  # for each of the six motions, about as far as alignment reaches
LEAP = 0.25  # cells: stripes can agree in more than one place within a cell

# Log odds for each measure, from training/calibrate.py. The measures are, for the four bands in turn:
# agreement, its excess near 1, more contrast on the piece, more on the box; then the strain, then the part unseen.
WEIGHTS = np.array([4.7, 3.8, 0, 6, 1.4, 3.7, 0.1, 1.6, 0, 0, -0.2, -0.4, 0, -0.6, -1.1, -0.8, -1.2, 3.4])
# The log odds that a chance likeness reaches: a constant, and a weight for how much detail each band has.
BY_CHANCE = np.array([-2.9, 1.7, 1.1, 0, 2.1])

_FINE = [0, 1, 4, 5]  # the measures of agreement in the two finer bands
_RING = np.pad(as_points(LEAP * np.exp(2j * np.pi * np.arange(8) / 8)), ((0, 0), (0, 4)))
POSES = np.vstack([np.zeros(6), np.diag(NUDGES), -np.diag(NUDGES), _RING]).astype(np.float32)


def _pixels(clean: np.ndarray, pattern: np.ndarray, count: int) -> np.ndarray:
    """(pieces, count) of each piece's clean pixels in a pattern, evenly chosen."""
    usable = clean & pattern
    usable[usable.sum(1) <= FEWEST_CLEAN] = pattern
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
        slopes = (cv2.Sobel(layer, -1, *axis, ksize=1, scale=CELL / 2) for axis in ((1, 0), (0, 1)))
        across, down = (slope.take(at)[:, None] * points for slope in slopes)
        pulls = _MOTIONS.real @ across + _MOTIONS.imag @ down
        pulls -= pulls.mean(2, keepdims=True)
        power = dot(own, own)[:, None] / count
        stiffness = ((UNEXPLAINED * power + 1) * count / INDEPENDENT / give**2)[:, None]
        easing = np.linalg.inv(pulls @ pulls.mT + stiffness * np.eye(6)).astype(np.float32)
        return cls(points, pulls, dot(pulls, own[:, None])[:, None], power, stiffness, easing)

    def on_lid(self, starts: np.ndarray, spins: np.ndarray, moves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The lid's pixels, across and down, under each point."""
        poses = (_AT_REST + moves @ _MOTIONS) * (spins * np.float32(CELL))[..., None]
        poses[..., 0] += in_pixels(starts)
        return poses.real.copy() @ self.points, poses.imag.copy() @ self.points

    def step(self, seen: np.ndarray, moves: np.ndarray) -> np.ndarray:
        seen -= seen.mean(2, keepdims=True)
        gains = np.sqrt((self.power + FAINT) / (dot(seen, seen) / seen.shape[2] + FAINT))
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
    def of(cls, patches: np.ndarray, gives: np.ndarray, tick: Tick = unticked) -> "Prints":
        """`gives` are the shares by which each patch may swell, twist or squeeze."""
        parts = in_batches(lambda some: cls._few(patches[some], gives[some]), np.arange(len(patches)), AT_ONCE, tick)
        return cls.together(parts)

    @classmethod
    def together(cls, parts: Sequence["Prints"]) -> "Prints":
        give, soft, sharp, bands, detail = zip(*parts, strict=True)
        both = [_Stage(*map(np.concatenate, zip(*stage, strict=True))) for stage in (soft, sharp)]
        return cls(np.concatenate(give), both[0], both[1], np.concatenate(bands), np.concatenate(detail))

    def only(self, pieces: np.ndarray) -> "Prints":
        soft, sharp = (_Stage(*(part[pieces] for part in stage)) for stage in (self.soft, self.sharp))
        return Prints(self.give[pieces], soft, sharp, self.bands[pieces], self.detail[pieces])

    @classmethod
    def _few(cls, patches: np.ndarray, gives: np.ndarray) -> "Prints":
        stacked = np.pad(patches, ((0, 0), (0, GAP), (0, 0), (0, 0))).reshape(-1, PATCH, 4)
        mosaic = layers_of(stacked[..., :3], stacked[..., 3] > CLEAN)
        clean = patches[..., 3].reshape(len(patches), -1) > CLEAN
        give = np.full((len(patches), 6), SLIDE, np.float32)
        give[:, 2:] = gives[:, None]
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


@dataclass(frozen=True)
class Alignment:
    places: np.ndarray  # complex: where the piece's middle came to rest, in cells
    measures: np.ndarray  # (pieces, candidates, len(WEIGHTS))
    detail: np.ndarray  # (pieces, len(BY_CHANCE))

    @property
    def fits(self) -> np.ndarray:
        """Log of how much likelier the piece's print is at each place than at a place taken at random."""
        return self.measures @ WEIGHTS - (self.detail @ BY_CHANCE)[:, None]


def by_fine_print(measures: np.ndarray) -> np.ndarray:
    """The log odds that the two finer bands give. A gradient agrees in the others too, and does so in many places."""
    return measures[..., _FINE] @ WEIGHTS[_FINE]


def eased(
    prints: Prints, lid: Lid, starts: np.ndarray, spins: np.ndarray, moves: np.ndarray | None = None
) -> np.ndarray:
    """(pieces, candidates, 6) motions that line each print up from each start. It is multiplied by the complex spin."""
    moves = np.zeros((*starts.shape, 6), np.float32) if moves is None else moves
    for layer, stage in 3 * [(SOFT, prints.soft)] + 2 * [(SHARP, prints.sharp)]:
        moves = stage.step(lid.sample(layer, *stage.on_lid(starts, spins, moves)), moves)
    return moves


def compared(prints: Prints, lid: Lid, starts: np.ndarray, spins: np.ndarray, moves: np.ndarray) -> Alignment:
    """Correlate each print with the lid, band by band, after those motions."""
    where = prints.sharp.on_lid(starts, spins, moves)
    measures = _measures(prints, [lid.sample(layer, *where) for layer in range(KNOWN + 1)], moves)
    return Alignment(starts + spins * (moves[..., 0] + 1j * moves[..., 1]), measures, prints.detail)


def align(
    prints: Prints, lid: Lid, starts: np.ndarray, turns: np.ndarray, poses: np.ndarray | None = None
) -> Alignment:
    """Both, at some quarter turns."""
    return compared(prints, lid, starts, QUARTERS[turns], eased(prints, lid, starts, QUARTERS[turns], poses))


def align_thoroughly(prints: Prints, lid: Lid, starts: np.ndarray, turns: np.ndarray) -> Alignment:
    """As `align`, with the best of many first poses: on a fine pattern, alignment finds only what is near."""
    each, (pieces, count) = len(POSES), starts.shape
    seen = align(prints, lid, starts.repeat(each, 1), turns.repeat(each, 1), np.tile(POSES, (pieces, count, 1)))
    best = np.arange(pieces)[:, None], seen.fits.reshape(pieces, count, each).argmax(2) + each * np.arange(count)
    return Alignment(seen.places[best], seen.measures[best], seen.detail)


def _measures(prints: Prints, seen: list[np.ndarray], moves: np.ndarray) -> np.ndarray:
    shown = seen[KNOWN].mean(2, keepdims=True)
    weights = seen[KNOWN] / (shown * POINTS)
    box_powers, shared = [], []
    for number, theirs in enumerate(bands_of(seen)):
        theirs -= dot(theirs, weights)[..., None]
        weighted = theirs * weights
        box_powers.append(dot(weighted, theirs))
        shared.append(dot(weighted, prints.bands[:, None, :, number].copy()))
    own_powers = weights @ prints.bands**2 - (weights @ prints.bands) ** 2
    own_power, box_power = by_band(list(np.moveaxis(own_powers, 2, 0))) + GRAINS, by_band(box_powers) + GRAINS
    alike = np.clip(by_band(shared) / np.sqrt(own_power * box_power), -1, MOST_ALIKE)
    contrast = np.log(own_power / box_power) / 2
    measures = [
        alike,
        -np.log1p(-(np.maximum(alike, 0) ** 2)) / 2,
        np.log1p((np.maximum(contrast, 0) / CONTRAST_SPREAD) ** 2),
        np.log1p((np.minimum(contrast, 0) / CONTRAST_SPREAD) ** 2),
        np.log1p(((moves / prints.give[:, None])[..., 2:] ** 2).sum(2) / 4),
    ]
    # Where the lid does not show the place, it speaks neither for the piece nor against it.
    return np.dstack([np.dstack(measures) * shown, (1 - shown) * prints.detail.mean(1)[:, None, None]])
