"""Ask the piece finder's network, pixel by pixel, what is a piece. `training/` makes the network."""

import threading
from dataclasses import dataclass
from importlib import resources

import cv2
import numpy as np

from jeeves_tui import science

STRIDE = 16  # pixels: the network halves the picture four times
STRIP = 1536  # rows read at a time, to bound memory
OVERLAP = 96  # rows that a strip shares with the next; the network sees about this far
OTHER_ZOOMS = (0.6, 1.25)
SMALL = 250_000  # pixels, under which a second, mirrored look costs no noticeable time

_LEVELS = (np.sqrt(np.arange(256) / 255) * 2 - 1).astype(np.float32)
_threads = threading.local()


@dataclass(frozen=True)
class Maps:
    """Chances from 0 to 1, for each pixel of a resized photo."""

    face: np.ndarray  # the printed side of a piece
    core: np.ndarray  # a loose piece less its rim, so that touching pieces come apart
    built: np.ndarray  # a block of joined pieces


def resized(photo: np.ndarray, scale: float) -> np.ndarray:
    size = max(round(photo.shape[1] * scale), 1), max(round(photo.shape[0] * scale), 1)
    return cv2.resize(photo, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def _logits(image: np.ndarray) -> np.ndarray:
    if not hasattr(_threads, "network"):
        weights = (resources.files("jeeves_tui.vision") / "finder.onnx").read_bytes()
        _threads.network = cv2.dnn.readNetFromONNX(np.frombuffer(weights, np.uint8))
    height, width = image.shape[:2]
    padded = cv2.copyMakeBorder(image, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_REPLICATE)
    _threads.network.setInput(np.ascontiguousarray(cv2.LUT(padded, _LEVELS).transpose(2, 0, 1))[None])
    return _threads.network.forward()[0, :, :height, :width]


def look_again(maps: Maps, photo: np.ndarray, middle: np.ndarray, reach: float) -> None:
    """Improve the maps around a place with more opinions: from nearer, from further, and from the side."""
    low, high = np.maximum(middle - reach, 0).astype(int), np.minimum(middle + reach, maps.face.shape[::-1]).astype(int)
    stretch = np.divide(photo.shape[1::-1], maps.face.shape[::-1])
    (left, top), (right, bottom) = np.round(low * stretch).astype(int), np.round(high * stretch).astype(int)
    crop = photo[top:bottom, left:right].transpose(1, 0, 2).copy()
    window = np.s_[low[1] : high[1], low[0] : high[0]]
    opinions = [read_maps(resized(crop, zoom / stretch[0])) for zoom in OTHER_ZOOMS]
    # The crop's own edge cuts pieces, so there the first look stands.
    heed = 0.7 * np.outer(
        *(np.clip(2 * np.sin(np.linspace(0, np.pi, size)) - 0.4, 0, 1) for size in (high - low)[::-1])
    )
    for name in ("face", "core", "built"):
        others = np.mean([cv2.resize(getattr(one, name).T, (high - low).tolist()) for one in opinions], 0)
        getattr(maps, name)[window] += heed * (others - getattr(maps, name)[window])


def read_maps(image: np.ndarray) -> Maps:
    """The maps of an image in which a piece's side is some 20 to 90 pixels."""
    height, width = image.shape[:2]
    if height * width < SMALL:
        return Maps(*science.special.expit((_logits(image) + _logits(image[::-1, ::-1].copy())[:, ::-1, ::-1]) / 2))
    strips = []
    for rows in np.array_split(np.arange(height), -(-height // STRIP)):
        start = max(rows[0] - OVERLAP, 0)
        strips.append(_logits(image[start : rows[-1] + 1 + OVERLAP])[:, rows[0] - start :][:, : len(rows)].copy())
    return Maps(*science.special.expit(np.concatenate(strips, 1)))
