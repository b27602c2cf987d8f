"""The second, sharp look: ease one piece onto some candidate places, and judge how well each agrees."""

from dataclasses import dataclass

import cv2
import numpy as np

from jeeves_tui.hints.lid import Lid, bands_of, sample
from jeeves_tui.hints.looks import CELL, PATCH
from jeeves_tui.vision.outline import as_points

QUARTERS = np.array([1, 1j, -1, -1j], np.complex64)  # multiplying by these turns a place clockwise on screen
GRAINS = np.array([0.15, 0.1, 0.4, 0.6], np.float32)  # variance that is mere noise: fine, middle, broad, colour
SLIDE = 0.12  # cells that a piece is expected to slide from where the sweep left it
NUDGES = (0.1, 0.1, 0.08, 0.08, 0.07, 0.07)  # for each of the six motions, about as far as alignment reaches
LEAP = 0.25  # cells: stripes can agree in more than one place within a cell
INDEPENDENT = 40  # how many independent pixels a piece is worth while it is eased into place

# Log odds for each measure, from training/calibrate.py. The measures are, for the four bands in turn:
# agreement, its excess near 1, more contrast on the piece, more on the box; then the strain, then the part unseen.
WEIGHTS = np.array([4.7, 3.8, 0, 6, 1.4, 3.7, 0.1, 1.6, 0, 0, -0.2, -0.4, 0, -0.6, -1.1, -0.8, -1.2, 3.4])
# The log odds that a chance likeness reaches: a constant, and a weight for how much detail each band has.
BY_CHANCE = np.array([-2.9, 1.7, 1.1, 0, 2.1])


@dataclass(frozen=True)
class Inspection:
    places: np.ndarray  # complex: where the piece's middle came to rest, in cells
    measures: np.ndarray  # (candidates, len(WEIGHTS))
    detail: np.ndarray  # (len(BY_CHANCE),)

    @property
    def fits(self) -> np.ndarray:
        """Log of how much likelier the piece's print is at each place than at a place taken at random."""
        return self.measures @ WEIGHTS - self.detail @ BY_CHANCE


def _points(clean: np.ndarray, pattern: np.ndarray) -> tuple[tuple[np.ndarray, ...], np.ndarray]:
    """The clean pixels of a pattern, and their places in cells from the piece's middle."""
    pixels = np.nonzero(clean & pattern if (clean & pattern).sum() > 12 else pattern)
    return pixels, ((pixels[1] + 1j * pixels[0] - (PATCH - 1) / 2 * (1 + 1j)) / CELL).astype(np.complex64)


_ROWS, _COLS = np.indices((PATCH, PATCH))
_SPARSE, _DENSE = (_ROWS % 2 == 0) & (_COLS % 2 == 0), (_ROWS + _COLS) % 2 == 0


def _motions(points: np.ndarray) -> np.ndarray:
    """(6, points): how each point moves under a slide, a swell, a twist and two kinds of squeeze."""
    one = np.ones_like(points)
    return np.array([one, 1j * one, points, 1j * points, points.conj(), 1j * points.conj()])


def _bands(levels: np.ndarray, chroma: np.ndarray) -> np.ndarray:
    fine, middle, broad = levels[..., 0], levels[..., 1], levels[..., 2]
    return np.array([fine - middle, middle - broad, broad, chroma[..., 0], chroma[..., 1]])


def _by_band(values: np.ndarray) -> np.ndarray:
    return np.column_stack([*values[:3], values[3] + values[4]])


@dataclass(frozen=True)
class _Stage:
    """One level of Lucas-Kanade alignment, with all that depends on the piece alone worked out."""

    points: np.ndarray
    motions: np.ndarray
    own: np.ndarray
    power: float
    pulls: np.ndarray
    stiffness: np.ndarray
    easing: np.ndarray

    @classmethod
    def of(cls, level: np.ndarray, pixels: tuple[np.ndarray, ...], points: np.ndarray, give: np.ndarray) -> "_Stage":
        motions, own = _motions(points), level[pixels] - level[pixels].mean()
        across, down = (cv2.Sobel(level, -1, *way, ksize=1, scale=CELL / 2)[pixels] for way in ((1, 0), (0, 1)))
        pulls = motions.real * across + motions.imag * down
        pulls -= pulls.mean(1, keepdims=True)
        power = float(own @ own) / len(own)
        stiffness = (0.2 * power + 1) * len(own) / INDEPENDENT / give**2
        easing = np.linalg.inv(pulls @ pulls.T + np.diag(stiffness)).astype(np.float32)
        return cls(points, motions, own, power, pulls, stiffness, easing)

    def places(self, moves: np.ndarray) -> np.ndarray:
        return self.points + (moves @ self.motions.view(np.float32)).view(np.complex64)

    def step(self, seen: np.ndarray, moves: np.ndarray) -> np.ndarray:
        seen -= seen.mean(1, keepdims=True)
        gains = np.sqrt((self.power + 0.5) / (np.einsum("cp,cp->c", seen, seen) / len(self.own) + 0.5))
        return moves - ((seen * gains[:, None] - self.own) @ self.pulls.T + moves * self.stiffness) @ self.easing


class Print:
    """One piece's print, ready to be laid on the lid."""

    def __init__(self, patch: np.ndarray, misfit: float) -> None:
        clean = patch[..., 3] > 200
        levels, chroma = bands_of(patch[..., :3], clean)
        # The odder the cut, the further its corners are from the cell's, and the more the patch must be let to give.
        self.give = np.array([SLIDE, SLIDE, *4 * [0.035 + 0.003 * min(misfit, 20)]], np.float32)
        pixels, points = _points(clean, _DENSE)
        self.soft = _Stage.of(levels[..., 1].copy(), *_points(clean, _SPARSE), self.give)
        self.sharp = _Stage.of(levels[..., 0].copy(), pixels, points, self.give)
        self.bands = _bands(levels[pixels], chroma[pixels])
        self.bands -= self.bands.mean(1, keepdims=True)
        self.detail = np.append(1, 1 - GRAINS / (_by_band(self.bands.var(1, keepdims=True))[0] + GRAINS))

    def inspect(self, lid: Lid, starts: np.ndarray, turns: np.ndarray, nudges: np.ndarray | None = None) -> Inspection:
        """Align the print from each start at its turn, then correlate it with the lid band by band."""
        moves = np.zeros((len(starts), 6), np.float32) if nudges is None else nudges
        starts, quarters = starts.astype(np.complex64)[:, None], QUARTERS[turns][:, None]
        for stage, layer in 3 * [(self.soft, lid.soft)] + 2 * [(self.sharp, lid.sharp)]:
            moves = stage.step(sample(layer, starts + quarters * stage.places(moves)), moves)
        measures = self._measures(lid, starts + quarters * self.sharp.places(moves), moves)
        return Inspection((starts + quarters * (moves[:, :1] + 1j * moves[:, 1:2]))[:, 0], measures, self.detail)

    def inspect_thoroughly(self, lid: Lid, starts: np.ndarray, turns: np.ndarray) -> Inspection:
        """As `inspect`, with the best of many first poses: on a fine pattern, alignment finds only what is near."""
        ring = np.pad(as_points(LEAP * np.exp(2j * np.pi * np.arange(8) / 8)), ((0, 0), (0, 4)))
        nudges = np.vstack([np.zeros(6), np.diag(NUDGES), -np.diag(NUDGES), ring]).astype(np.float32)
        each = len(nudges)
        seen = self.inspect(lid, starts.repeat(each), turns.repeat(each), np.tile(nudges, (len(starts), 1)))
        best = seen.fits.reshape(-1, each).argmax(1) + each * np.arange(len(starts))
        return Inspection(seen.places[best], seen.measures[best], seen.detail)

    def _measures(self, lid: Lid, places: np.ndarray, moves: np.ndarray) -> np.ndarray:
        seen = sample(lid.levels, places)
        theirs, mine = _bands(seen, sample(lid.chroma, places)), self.bands
        shown = seen[..., 3].mean(1)
        weights = seen[..., 3] / (shown[:, None] * places.shape[1])
        theirs -= np.einsum("bcp,cp->bc", theirs, weights)[..., None]
        weighted = theirs * weights
        own_power = _by_band(mine**2 @ weights.T - (mine @ weights.T) ** 2) + GRAINS
        box_power = _by_band(np.einsum("bcp,bcp->bc", weighted, theirs)) + GRAINS
        alike = np.clip(_by_band(np.einsum("bcp,bp->bc", weighted, mine)) / np.sqrt(own_power * box_power), -1, 0.995)
        contrast = np.log(own_power / box_power) / 2
        measures = [
            alike,
            -np.log1p(-(np.maximum(alike, 0) ** 2)) / 2,
            np.log1p((np.maximum(contrast, 0) / 0.5) ** 2),
            np.log1p((np.minimum(contrast, 0) / 0.5) ** 2),
            np.log1p(((moves / self.give)[:, 2:] ** 2).sum(1) / 4),
        ]
        # Where the lid does not show the place, it speaks neither for the piece nor against it.
        return np.column_stack([np.column_stack(measures) * shown[:, None], (1 - shown) * self.detail.mean()])
