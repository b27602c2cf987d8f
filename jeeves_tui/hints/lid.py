"""The box's picture laid out on the grid, and split into the bands of detail that pieces are compared in."""

from dataclasses import dataclass

import cv2
import numpy as np

from jeeves_tui.hints.looks import CELL, to_lab

MARGIN = 2  # cells kept around the grid, for tabs and for pieces that lie off a trimmed lid
BLURS = (0.6, 1.4, 3.2)  # pixels; the bands are what lies between these, and what is left


def bands_of(rgb: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lightness at each of BLURS with `known` as a fourth layer, and a and b. Unknown pixels lend no colour."""
    weight = known.astype(np.float32) + np.float32(1e-5)
    lab = to_lab(rgb) * weight[..., None]
    lightness = np.ascontiguousarray(lab[..., 0])
    cover = [cv2.GaussianBlur(weight, (0, 0), blur) for blur in BLURS]
    levels = [cv2.GaussianBlur(lightness, (0, 0), blur) / share for blur, share in zip(BLURS, cover, strict=True)]
    chroma = cv2.GaussianBlur(np.ascontiguousarray(lab[..., 1:]), (0, 0), BLURS[1]) / cover[1][..., None]
    return np.dstack([*levels, weight]), chroma


@dataclass(frozen=True)
class Lid:
    """CELL pixels to a cell, with MARGIN cells all round."""

    rows: int
    cols: int
    levels: np.ndarray
    chroma: np.ndarray
    sharp: np.ndarray  # levels[..., 0], kept whole in memory for quick sampling
    soft: np.ndarray  # levels[..., 1]

    @classmethod
    def of(cls, flat: np.ndarray, art: np.ndarray) -> "Lid":
        """From the flattened box and a mask of the pixels that show the art."""
        levels, chroma = bands_of(flat, art)
        rows, cols = (size // CELL - 2 * MARGIN for size in art.shape)
        return cls(rows, cols, levels, chroma, levels[..., 0].copy(), levels[..., 1].copy())

    @property
    def centres(self) -> np.ndarray:
        """Each cell's middle in reading order, as column + row * 1j from the grid's top left."""
        return (np.arange(self.cols) + 1j * np.arange(self.rows)[:, None] + 0.5 + 0.5j).ravel()


def sample(image: np.ndarray, places: np.ndarray) -> np.ndarray:
    """A layer of the lid at a 2-D array of complex places, given in cells."""
    pixels = (places * np.float32(CELL) + np.complex64((MARGIN * CELL - 0.5) * (1 + 1j))).astype(np.complex64)
    where = pixels.view(np.float32).reshape(*pixels.shape, 2)
    return cv2.remap(image, where, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
