"""The box's picture laid out on the grid, and split into the bands of detail that pieces are compared in."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from jeeves_tui.matching.patch import CELL, body, to_lab
from jeeves_tui.matching.picture.refit import Refit
from jeeves_tui.parallel import in_batches
from jeeves_tui.vision.outline import as_complex, as_points
from jeeves_tui.vision.pixels import flatten, with_overlap

MARGIN = 2  # cells kept around the grid, for tabs and for pieces that lie off a trimmed lid
BLURS = (0.6, 1.4, 3.2)  # pixels; the bands are what lies between these, and what is left
BLUR_REACH = 13  # pixels: four times the widest
ROWS_AT_ONCE = 256  # pixels: enough that the rows blurred twice are few
ONE_COLOUR = 20, 6, 6  # in Lab: what light does across a blank lid
BADGE = 6  # percent of a lid that a maker's badge or glare may cover
SHARP, SOFT, BROAD, A, B, KNOWN = range(6)  # the layers: lightness at each of BLURS, colour, and what shows print


BEYOND = 0.08  # of the art's size: how much of the photo around it is kept for a refitted grid to reach into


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


class FlatBox:
    def __init__(self, box: np.ndarray, corners: np.ndarray, rows: int, cols: int) -> None:
        self.photo, self.corners, self.rows, self.cols = box, corners, rows, cols
        self.margin = CELL * (MARGIN + int(BEYOND * max(rows, cols)))
        self.flat = flatten(box, corners, cols * CELL, rows * CELL, (self.margin, self.margin))
        self.grid = np.array([0, cols, cols + 1j * rows, 1j * rows])
        self.to_photo = cv2.getPerspectiveTransform(np.float32(as_points(self.grid)), np.float32(corners))
        self.photo_size = np.array(box.shape[1::-1])
        top, right, bottom, left = np.abs(np.roll(as_complex(corners), -1) - as_complex(corners))
        self.cell_oblong = float(np.log((top + bottom) / cols / ((left + right) / rows)))

    @property
    def is_blank(self) -> bool:
        """Whether the art is of one colour, as an all-white puzzle's is, but for a badge or some glare."""
        art = self.flat[self.margin : -self.margin : CELL // 4, self.margin : -self.margin : CELL // 4]
        low, high = np.percentile(to_lab(art), (BADGE, 100 - BADGE), (0, 1))
        return bool((high - low < ONE_COLOUR).all())

    def regridded(self, rows: int, cols: int) -> "FlatBox":
        return FlatBox(self.photo, self.corners, rows, cols)

    def on_photo(self, places: np.ndarray) -> np.ndarray:
        return cv2.perspectiveTransform(as_points(np.atleast_2d(places)), self.to_photo)

    def lid(self, grid: Refit) -> Lid:
        # The map is smooth, so it is worked out at a few points in each cell and enlarged.
        across, down = ((np.arange(4 * (count + 2 * MARGIN)) + 0.5) / 4 - MARGIN for count in (self.cols, self.rows))
        places = grid(across + 1j * down[:, None])
        in_photo = self.on_photo(places)
        depths = [as_points(places), (self.cols, self.rows) - as_points(places), in_photo, self.photo_size - in_photo]

        def enlarged(layers: np.ndarray) -> np.ndarray:
            return cv2.resize(np.float32(layers), None, fx=CELL // 4, fy=CELL // 4, interpolation=cv2.INTER_LINEAR)

        where = enlarged(as_points(places) * CELL + self.margin - 0.5)
        flat = cv2.remap(self.flat, where, None, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE)
        return Lid(flat, (enlarged(np.min(depths[:2], (0, 3))) > 0) & (enlarged(np.min(depths[2:], (0, 3))) > 0))
