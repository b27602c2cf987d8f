"""The second, sharp look: ease each piece onto some candidate places, and judge how well each agrees.

Arrays run over pieces, then candidates, then the points of a piece's print.
"""

from dataclasses import dataclass

import numpy as np

from jeeves_tui.hints.lid import KNOWN, SHARP, SOFT, Lid
from jeeves_tui.hints.prints import GRAINS, POINTS, Prints, bands_of, by_band, dot
from jeeves_tui.vision.outline import as_points

QUARTERS = np.array([1, 1j, -1, -1j], np.complex64)  # multiplying by these turns a place clockwise on screen
NUDGES = (0.1, 0.1, 0.08, 0.08, 0.07, 0.07)  # for each of the six motions, about as far as alignment reaches
LEAP = 0.25  # cells: stripes can agree in more than one place within a cell

# Log odds for each measure, from training/calibrate.py. The measures are, for the four bands in turn:
# agreement, its excess near 1, more contrast on the piece, more on the box; then the strain, then the part unseen.
WEIGHTS = np.array([4.7, 3.8, 0, 6, 1.4, 3.7, 0.1, 1.6, 0, 0, -0.2, -0.4, 0, -0.6, -1.1, -0.8, -1.2, 3.4])
# The log odds that a chance likeness reaches: a constant, and a weight for how much detail each band has.
BY_CHANCE = np.array([-2.9, 1.7, 1.1, 0, 2.1])

_RING = np.pad(as_points(LEAP * np.exp(2j * np.pi * np.arange(8) / 8)), ((0, 0), (0, 4)))
POSES = np.vstack([np.zeros(6), np.diag(NUDGES), -np.diag(NUDGES), _RING]).astype(np.float32)


@dataclass(frozen=True)
class Inspection:
    places: np.ndarray  # complex: where the piece's middle came to rest, in cells
    measures: np.ndarray  # (pieces, candidates, len(WEIGHTS))
    detail: np.ndarray  # (pieces, len(BY_CHANCE))

    @property
    def fits(self) -> np.ndarray:
        """Log of how much likelier the piece's print is at each place than at a place taken at random."""
        return self.measures @ WEIGHTS - (self.detail @ BY_CHANCE)[:, None]


def inspect(
    prints: Prints, lid: Lid, starts: np.ndarray, turns: np.ndarray, poses: np.ndarray | None = None
) -> Inspection:
    """Align each print from each of its starts at its turn, then correlate it with the lid band by band."""
    moves = np.zeros((*starts.shape, 6), np.float32) if poses is None else poses
    quarters = QUARTERS[turns]
    for layer, stage in 3 * [(SOFT, prints.soft)] + 2 * [(SHARP, prints.sharp)]:
        moves = stage.step(lid.sample(layer, *stage.on_lid(starts, quarters, moves)), moves)
    where = prints.sharp.on_lid(starts, quarters, moves)
    measures = _measures(prints, [lid.sample(layer, *where) for layer in range(KNOWN + 1)], moves)
    return Inspection(starts + quarters * (moves[..., 0] + 1j * moves[..., 1]), measures, prints.detail)


def inspect_thoroughly(prints: Prints, lid: Lid, starts: np.ndarray, turns: np.ndarray) -> Inspection:
    """As `inspect`, with the best of many first poses: on a fine pattern, alignment finds only what is near."""
    each, (pieces, count) = len(POSES), starts.shape
    seen = inspect(prints, lid, starts.repeat(each, 1), turns.repeat(each, 1), np.tile(POSES, (pieces, count, 1)))
    best = np.arange(pieces)[:, None], seen.fits.reshape(pieces, count, each).argmax(2) + each * np.arange(count)
    return Inspection(seen.places[best], seen.measures[best], seen.detail)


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
    alike = np.clip(by_band(shared) / np.sqrt(own_power * box_power), -1, 0.995)
    contrast = np.log(own_power / box_power) / 2
    measures = [
        alike,
        -np.log1p(-(np.maximum(alike, 0) ** 2)) / 2,
        np.log1p((np.maximum(contrast, 0) / 0.5) ** 2),
        np.log1p((np.minimum(contrast, 0) / 0.5) ** 2),
        np.log1p(((moves / prints.give[:, None])[..., 2:] ** 2).sum(2) / 4),
    ]
    # Where the lid does not show the place, it speaks neither for the piece nor against it.
    return np.dstack([np.dstack(measures) * shown, (1 - shown) * prints.detail.mean(1)[:, None, None]])
