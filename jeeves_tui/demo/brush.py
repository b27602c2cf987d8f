"""A canvas, and the few marks that the countryside is painted with."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

SUBPIXEL_BITS = 4  # OpenCV draws at whole pixels unless told otherwise, which makes small shapes lumpy
SUBPIXELS = 1 << SUBPIXEL_BITS


def rgb(code: str) -> np.ndarray:
    """The colour with this hexadecimal code, each channel from 0 to 255."""
    return np.array(list(bytes.fromhex(code)), np.float32)


def mix(first: np.ndarray, second: np.ndarray, share: float) -> np.ndarray:
    return first + (second - first) * share


def ramp(values: np.ndarray, stops: dict[float, str]) -> np.ndarray:
    """A colour for each value, blended between the stops."""
    channels = np.array([rgb(code) for code in stops.values()]).T
    return np.stack([np.interp(values, list(stops), channel) for channel in channels], -1).astype(np.float32)


def noise(rng: np.random.Generator, shape: Sequence[int], across: int, down: int, octaves: int = 4) -> np.ndarray:
    """Cloudy values around 0, mostly within 1, whose largest blots number `across` by `down`."""
    total = np.zeros(shape[:2], np.float32)
    for octave in range(octaves):
        coarse = rng.standard_normal((down * 2**octave + 1, across * 2**octave + 1), np.float32)
        total += cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC) * 0.55 ** (octave + 1)
    return total


class Canvas:
    """A picture in progress. Places are in picture heights from the top left, so that any size paints alike."""

    def __init__(self, width: int, height: int, rng: np.random.Generator) -> None:
        self.pixels = np.zeros((height, width, 3), np.uint8)
        self.rng = rng
        self.scale = height
        self.width = width / height
        self.x = np.arange(width, dtype=np.float32)[None, :] / height
        self.y = np.arange(height, dtype=np.float32)[:, None] / height

    def wash(self, colour: np.ndarray, cover: np.ndarray, top: int = 0) -> None:
        """Lay a colour, or a picture, over the rows from `top`, as thickly as `cover` says from 0 to 1."""
        band = self.pixels[top : top + len(cover)]
        cover = np.clip(cover, 0, 1).astype(np.float32)
        paint = np.empty_like(band)
        paint[:] = np.clip(colour, 0, 255)
        band[:] = cv2.blendLinear(paint, band, cover, 1 - cover)

    def shape(self, points: ArrayLike, colour: np.ndarray) -> None:
        cv2.fillPoly(self.pixels, [self._fixed(points)], colour.tolist(), cv2.LINE_AA, SUBPIXEL_BITS)

    def stroke(self, points: ArrayLike, colour: np.ndarray, width: float) -> None:
        thickness = max(1, round(width * self.scale))
        cv2.polylines(self.pixels, [self._fixed(points)], False, colour.tolist(), thickness, cv2.LINE_AA, SUBPIXEL_BITS)

    def dab(self, x: float, y: float, radius: float, colour: np.ndarray, squash: float = 1) -> None:
        """A round spot, `squash` times as high as it is wide."""
        unit = self.scale * SUBPIXELS
        middle, axes = (int(x * unit), int(y * unit)), (int(radius * unit), int(radius * squash * unit))
        cv2.ellipse(self.pixels, middle, axes, 0, 0, 360, colour.tolist(), -1, cv2.LINE_AA, SUBPIXEL_BITS)

    def _fixed(self, points: ArrayLike) -> np.ndarray:
        return (np.asarray(points) * self.scale * SUBPIXELS).astype(np.int32)
