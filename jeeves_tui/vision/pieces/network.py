"""Ask the piece finder's network, pixel by pixel, what is a piece. `training/` makes the network."""

import threading
from dataclasses import dataclass
from importlib import resources
from itertools import pairwise, product

import cv2
import numpy as np

from jeeves_tui.vision.pixels import scaled

READABLE = (13, 100)  # pixels a side, between which the network knows a piece
BEST_SIDE = 54  # pixels a side: tabs are sharp and the network still sees a whole piece
STRIDE = 16  # pixels: the network halves the picture four times

TILE = 1760  # pixels each way that are read at a time, at most: the network's memory is slow to get, and so used again
OVERLAP = 96  # pixels round a tile that are read with it; the network sees about this far
OTHER_ZOOMS = (0.6, 1.25)  # of a second look: one for the whole piece, and one for its edge
HEED, UNHEEDED = 0.7, 0.2  # the second look's weight in its middle; the sine of the way in, under which it has none
SMALL = 250_000  # pixels, under which a second, mirrored look costs no noticeable time

_LEVELS = (np.sqrt(np.arange(256) / 255) * 2 - 1).astype(np.float32)
_threads = threading.local()  # a network keeps its working memory, which so ends with the thread that read the photos


def logits(image: np.ndarray) -> np.ndarray:
    """(3, height, width) log odds of face, core and built, for an RGB image."""
    if not hasattr(_threads, "network"):
        content = (resources.files("jeeves_tui.vision.pieces") / "finder.onnx").read_bytes()
        _threads.network = cv2.dnn.readNetFromONNX(np.frombuffer(content, np.uint8))
    height, width = image.shape[:2]
    padded = cv2.copyMakeBorder(image, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_REPLICATE)
    pixels = cv2.LUT(np.concatenate(cv2.split(padded)), _LEVELS).reshape(1, 3, *padded.shape[:2])
    _threads.network.setInput(pixels)
    return _threads.network.forward()[0, :, 1 : height + 1, 1 : width + 1]  # it answers with one more pixel all round


@dataclass(frozen=True)
class Maps:
    """Chances from 0 to 1, for each pixel of a resized photo."""

    face: np.ndarray  # the printed side of a piece
    core: np.ndarray  # a loose piece less its rim, so that touching pieces come apart
    built: np.ndarray  # a block of joined pieces


def _chances(odds: np.ndarray) -> Maps:
    """From log odds, which it overwrites."""
    np.tanh(np.multiply(odds, 0.5, out=odds), out=odds)
    return Maps(*np.multiply(np.add(odds, 1, out=odds), 0.5, out=odds))


def look_again(maps: Maps, photo: np.ndarray, middle: np.ndarray, reach: float, nearer: float) -> None:
    """Improve the maps around a place with more opinions: from nearer, from further, and from the side.

    All are `nearer` times as close, for maps that were read from far off.
    """
    low, high = np.maximum(middle - reach, 0).astype(int), np.minimum(middle + reach, maps.face.shape[::-1]).astype(int)
    stretch = np.divide(photo.shape[1::-1], maps.face.shape[::-1])
    (left, top), (right, bottom) = np.round(low * stretch).astype(int), np.round(high * stretch).astype(int)
    crop = photo[top:bottom, left:right].transpose(1, 0, 2).copy()
    window = np.s_[low[1] : high[1], low[0] : high[0]]
    opinions = [read_maps(scaled(crop, nearer * zoom / stretch[0])) for zoom in OTHER_ZOOMS]
    # The crop's own edge cuts pieces, so there the first look stands.
    down, across = (np.clip(2 * (np.sin(np.linspace(0, np.pi, size)) - UNHEEDED), 0, 1) for size in (high - low)[::-1])
    heed = HEED * np.outer(down, across)
    for name in ("face", "core", "built"):
        others = np.mean([cv2.resize(getattr(one, name).T, (high - low).tolist()) for one in opinions], 0)
        getattr(maps, name)[window] += heed * (others - getattr(maps, name)[window])


def _runs(length: int) -> list[tuple[slice, slice, slice]]:
    """Along one side, for each tile: what is read, which of that is kept, and where that lies.

    The network's answer changes with where a pixel lies in its stride, so the tiles keep in step with the whole.
    """
    count, padded = -(-length // TILE), length + -length % STRIDE
    read = STRIDE * -(-(padded + 2 * OVERLAP * (count - 1)) // (STRIDE * count))
    starts = [min(number * (read - 2 * OVERLAP), padded - read) for number in range(count)]
    kept = pairwise([0, *(start + OVERLAP for start in starts[1:]), length])
    return [
        (slice(start, start + read), slice(first - start, last - start), slice(first, last))
        for start, (first, last) in zip(starts, kept, strict=True)
    ]


def read_maps(image: np.ndarray, once: bool = False) -> Maps:
    """Of an image whose pieces are of a READABLE size. A small one is read twice, unless `once`."""
    height, width = image.shape[:2]
    if not once and height * width < SMALL:
        return _chances((logits(image) + logits(image[::-1, ::-1].copy())[:, ::-1, ::-1]) / 2)
    odds = np.empty((3, height, width), np.float32)
    for tile in product(_runs(height), _runs(width)):
        read, kept, place = zip(*tile, strict=True)
        odds[:, *place] = logits(image[read])[:, *kept]
    if max(height, width) > TILE:  # what follows needs the memory more
        del _threads.network
    return _chances(odds)
