"""The picture on the box, seen from straight above and measured in widths."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from jeeves_tui.matching.lid import MARGIN, Lid, in_pixels
from jeeves_tui.matching.patch import CELL
from jeeves_tui.vision.box.quads import true_shape
from jeeves_tui.vision.outline import as_complex, as_points, filled, sample, signed_area
from jeeves_tui.vision.pixels import flatten

MOST_ROWS = 30_000  # that OpenCV samples in one call
UNIT_SQUARE = np.array([0, 1, 1 + 1j, 1j])


@dataclass(frozen=True)
class Art:
    """The photo of the box, where the puzzle lies on it, and how many pieces it has."""

    photo: np.ndarray
    corners: np.ndarray
    outline: np.ndarray | None  # in the photo's pixels, unless the puzzle fills its corners
    count: float

    @property
    def border(self) -> np.ndarray:
        """The puzzle's outline, as complex shares of the way across and down between the corners."""
        return UNIT_SQUARE if self.outline is None else self.in_shares(self.outline)

    def in_shares(self, pixels: np.ndarray) -> np.ndarray:
        to_shares = cv2.getPerspectiveTransform(np.float32(self.corners), np.float32(as_points(UNIT_SQUARE)))
        return as_complex(cv2.perspectiveTransform(pixels[None].astype(float), to_shares)[0])

    @property
    def size(self) -> complex:
        """In widths, as the count has it: the pieces' areas add up to the puzzle's."""
        shape = float(true_shape(self.corners[None], np.array(self.photo.shape[1::-1], float))[0][0])
        height = (self.count / abs(signed_area(as_points(self.border))) / shape) ** 0.5
        return complex(height * shape, height)


def stretched(shares: np.ndarray, size: complex) -> np.ndarray:
    return shares.real * size.real + 1j * shares.imag * size.imag


def read_at(image: np.ndarray, places: np.ndarray) -> np.ndarray:
    """An image that lies as the lid does, at (n, some) places."""
    parts = [sample(image, in_pixels(places[first : first + MOST_ROWS])) for first in range(0, len(places), MOST_ROWS)]
    return np.concatenate([np.zeros((0, places.shape[1], *image.shape[2:]), image.dtype), *parts])


@dataclass(frozen=True)
class Picture:
    lid: Lid
    border: np.ndarray  # complex places round the puzzle

    @classmethod
    def of(cls, art: Art, size: complex) -> "Picture":
        width, height = (max(round(side * CELL), CELL) for side in (size.real, size.imag))
        flat, size = flatten(art.photo, art.corners, width, height, (MARGIN * CELL,) * 2), complex(width, height) / CELL
        border = stretched(art.border, size)
        photo = stretched(art.in_shares(as_points(UNIT_SQUARE) * art.photo.shape[1::-1]), size)
        inside, shown = (filled(as_points(in_pixels(one)), *flat.shape[1::-1]) > 0 for one in (border, photo))
        # A steep view puts the photo's far corners beyond the horizon, where they mean nothing.
        sound = cv2.isContourConvex(np.float32(as_points(photo))) and (inside & shown).any()
        return cls(Lid(flat, inside & shown if sound else inside), border)

    @property
    def size(self) -> complex:
        return complex(*(side / CELL - 2 * MARGIN for side in self.lid.art.shape[::-1]))

    @cached_property
    def depths(self) -> np.ndarray:
        """For each pixel of the lid, how many widths it lies within the border. Negative outside."""
        inside = filled(as_points(in_pixels(self.border)), *self.lid.art.shape[::-1])
        inward, outward = (cv2.distanceTransform(one, cv2.DIST_L2, 3) for one in (inside, ~inside))
        return (inward - outward) / np.float32(CELL)

    @cached_property
    def spots(self) -> np.ndarray:
        """Places all over the puzzle, about one for each piece."""
        rows, cols = (max(round(side), 3) for side in (self.size.imag, self.size.real))
        spots = stretched((np.arange(cols) + 0.5) / cols + 1j * (np.arange(rows)[:, None] + 0.5) / rows, self.size)
        depths = read_at(self.depths, spots)
        return spots[depths >= min(depths.max(), 0)]

    @property
    def area(self) -> float:
        return abs(signed_area(as_points(self.border)))
