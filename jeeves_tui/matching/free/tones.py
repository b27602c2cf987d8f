"""What a piece's overall colour says of a pose, by the regression in `matching/colour.py`."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from jeeves_tui.matching.board import Anchors
from jeeves_tui.matching.colour import ANY_COLOUR, CAST, TAILS, TEXTURE, ColourOdds, Colours
from jeeves_tui.matching.free.cutouts import Cutouts
from jeeves_tui.matching.free.picture import Picture
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.lid import KNOWN, MARGIN, SOFT, A, B
from jeeves_tui.matching.patch import CELL
from jeeves_tui.parallel import in_batches
from jeeves_tui.vision.outline import as_points, sample

STEPS = 6  # pixels to a width, at which colours are kept
SLIP = 0.05  # widths by which a pose may be off
TEACHERS = 800  # anchors at most: more would teach little and take long
UNSEEN = 4.0  # squared CASTs of doubt, for what the lid does not show
AT_ONCE = 32  # pieces
_DISC = (0.5 * np.sqrt((np.arange(16) + 0.5) / 16) * np.exp(2.4j * np.arange(16)))[None]  # an even spread of points


def _seen(colours: np.ndarray, places: np.ndarray) -> np.ndarray:
    """At (n, some) places."""
    pixels = (places + MARGIN * (1 + 1j)) * STEPS - 0.5 - 0.5j
    parts = [sample(colours, pixels[first : first + 30_000]) for first in range(0, len(pixels), 30_000)]
    return np.concatenate([np.zeros((0, places.shape[1], 4), np.float32), *parts])


@dataclass(frozen=True)
class Tones:
    colours: np.ndarray  # (height, width, 4) the lid's Lab without its glare, and the doubt of that
    tones: np.ndarray  # (pieces, 3) Lab without each photo's cast
    variances: np.ndarray
    baselines: np.ndarray  # (pieces,) log density of each one's colour on the lid as a whole

    @classmethod
    def learn(cls, picture: Picture, cutouts: Cutouts, photos: np.ndarray, anchors: Poses) -> "Tones":
        layers, anchors = picture.lid.layers, anchors[:: 1 + len(anchors) // TEACHERS]
        size = [round(side * STEPS / CELL) for side in layers.shape[:0:-1]]
        colours = cv2.resize(
            cv2.merge([layers[one] for one in (SOFT, A, B, KNOWN)]), size, interpolation=cv2.INTER_AREA
        )
        half = as_points(np.array(picture.size / 2))
        under, rows = _seen(colours, anchors.laid(cutouts.samples))[..., :3], np.arange(len(anchors))
        seen = Colours(cutouts.faces, photos, (under.mean(1), under.std(1)), as_points(anchors.places) / half - 1, SLIP)
        odds = ColourOdds(seen, Anchors(anchors.pieces, rows, 0 * rows, anchors.places))

        places = (np.indices(colours.shape[:2])[::-1].reshape(2, -1).T + 0.5) / STEPS - MARGIN
        flat = colours.reshape(-1, 4)
        for some in np.array_split(np.arange(len(flat)), 1 + len(flat) // 20_000):
            casts, doubts = odds.lid_casts(flat[some, :3], (places[some] / half - 1).clip(-1, 1))
            flat[some] = np.c_[flat[some, :3] + casts, doubts + UNSEEN * (1 - flat[some, 3]).clip(0) ** 4]
        tones = cls(colours, cutouts.faces.tones - odds.casts, odds.variances, np.zeros(len(cutouts)))
        return replace(tones, baselines=np.log(tones.near(picture.spots).mean(1) + ANY_COLOUR))

    def _odds(self, pieces: np.ndarray, means: np.ndarray, rough: np.ndarray) -> np.ndarray:
        variances = (self.variances[pieces] + rough) / CAST**2 + means[..., 3:]
        apart = (np.square((self.tones[pieces] - means[..., :3]) / CAST) / variances).sum(-1)
        return -(TAILS + 3) / 2 * np.log1p(apart / TAILS) - np.log(variances.prod(-1)) / 2 - self.baselines[pieces]

    def of(self, poses: Poses, cutouts: Cutouts) -> np.ndarray:
        """Log odds against a pose taken at random."""
        under = _seen(self.colours, poses.laid(cutouts.samples))
        return self._odds(poses.pieces, under.mean(1), TEXTURE**2 * under[..., :3].var(1))

    def near(self, places: np.ndarray) -> np.ndarray:
        """(pieces, places) likelihood ratios, for any pose within about half a width."""
        under = _seen(self.colours, places[:, None] + _DISC)
        means, rough = under.mean(1), under[..., :3].var(1) / 4

        def ratios(pieces: np.ndarray) -> np.ndarray:
            return np.exp(self._odds(pieces[:, None], means, rough), dtype=np.float32)

        return np.concatenate(in_batches(ratios, np.arange(len(self.tones)), AT_ONCE))
