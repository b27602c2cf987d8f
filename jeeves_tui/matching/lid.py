"""The box's picture laid out on the grid, and split into the bands of detail that pieces are compared in."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from jeeves_tui.matching.patch import CELL, body, to_lab
from jeeves_tui.parallel import in_batches
from jeeves_tui.vision.pixels import with_overlap

MARGIN = 2  # cells kept around the grid, for tabs and for pieces that lie off a trimmed lid
BLURS = (0.6, 1.4, 3.2)  # pixels; the bands are what lies between these, and what is left
BLUR_REACH = 13  # pixels: four times the widest
ROWS_AT_ONCE = 256  # pixels: enough that the rows blurred twice are few
SHARP, SOFT, BROAD, A, B, KNOWN = range(6)  # the layers: lightness at each of BLURS, colour, and what shows print


def layers_of(rgb: np.ndarray, known: np.ndarray) -> np.ndarray:
    """(6, height, width). Unknown pixels lend no colour."""
    layers = np.empty((6, *known.shape), np.float32)
    weight = np.add(known, np.float32(1e-5), out=layers[KNOWN])
    lightness, a, b = (channel * weight for channel in cv2.split(to_lab(rgb)))
    for blur, blurred in zip(
        BLURS, ({SHARP: lightness}, {SOFT: lightness, A: a, B: b}, {BROAD: lightness}), strict=True
    ):
        cover = cv2.GaussianBlur(weight, (0, 0), blur)
        for layer, channel in blurred.items():
            np.divide(cv2.GaussianBlur(channel, (0, 0), blur), cover, out=layers[layer])
    return layers


@dataclass(frozen=True)
class Lid:
    """CELL pixels to a cell, with MARGIN cells all round."""

    flat: np.ndarray  # RGB
    art: np.ndarray  # the pixels that show the art

    @property
    def grid(self) -> tuple[int, int]:
        return self.art.shape[0] // CELL - 2 * MARGIN, self.art.shape[1] // CELL - 2 * MARGIN

    @cached_property
    def centres(self) -> np.ndarray:
        """Each cell's middle in reading order, as column + row * 1j from the grid's top left."""
        rows, cols = self.grid
        return (np.arange(cols) + 1j * np.arange(rows)[:, None] + 0.5 + 0.5j).ravel()

    @cached_property
    def layers(self) -> np.ndarray:
        layers = np.empty((6, *self.art.shape), np.float32)

        def fill(rows: np.ndarray) -> None:
            wider, own = with_overlap(rows, BLUR_REACH)
            layers[:, rows[0] : rows[-1] + 1] = layers_of(self.flat[wider], self.art[wider])[:, own]

        in_batches(fill, np.arange(len(self.art)), ROWS_AT_ONCE)
        return layers

    @cached_property
    def halved(self) -> np.ndarray:
        """The layers at half the size."""
        return np.array(
            [cv2.resize(layer, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for layer in self.layers]
        )

    @cached_property
    def body_colours(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean Lab of each cell's body, and how much it varies there."""
        side, rim = CELL // 2, MARGIN * CELL // 2
        cells = sliding_window_view(self.halved[:, rim:-rim, rim:-rim], (side, side), (1, 2))[:, ::side, ::side]
        *seen, known = cells[[SHARP, A, B, KNOWN]].reshape(4, len(self.centres), -1)
        cover = known * cv2.resize(body(CELL, CELL), (side, side), interpolation=cv2.INTER_AREA).ravel()
        cover /= cover.sum(1, keepdims=True)
        means = np.einsum("lcp,cp->cl", seen, cover)
        return means, np.sqrt(np.einsum("lcp,cp->cl", (seen - means.T[..., None]) ** 2, cover))

    def sample(self, layer: int, across: np.ndarray, down: np.ndarray) -> np.ndarray:
        """A layer at some pixels, which may be fractional."""
        where = (axis.reshape(-1, axis.shape[-1]) for axis in (across, down))
        seen = cv2.remap(self.layers[layer], *where, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return seen.reshape(across.shape)


def in_pixels(places: np.ndarray) -> np.ndarray:
    """Complex places on the grid, as complex pixels of a lid."""
    return places * CELL + (MARGIN * CELL - 0.5) * (1 + 1j)
