"""Ask the piece finder's network, pixel by pixel, what is a piece."""

from dataclasses import dataclass

import cv2
import numpy as np

from jeeves_tui.vision.network import logits

STRIP = 1536  # rows read at a time, to bound memory
OVERLAP = 96  # rows that a strip shares with the next; the network sees about this far
OTHER_ZOOMS = (0.6, 1.25)
SMALL = 250_000  # pixels, under which a second, mirrored look costs no noticeable time


@dataclass(frozen=True)
class Maps:
    """Chances from 0 to 1, for each pixel of a resized photo."""

    face: np.ndarray  # the printed side of a piece
    core: np.ndarray  # a loose piece less its rim, so that touching pieces come apart
    built: np.ndarray  # a block of joined pieces


def resized(photo: np.ndarray, scale: float) -> np.ndarray:
    size = max(round(photo.shape[1] * scale), 1), max(round(photo.shape[0] * scale), 1)
    # An exact halving is ten times as quick as any other shrinking.
    while scale < 0.5 and not (photo.shape[0] % 2 or photo.shape[1] % 2):
        photo, scale = cv2.resize(photo, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 2 * scale
    return cv2.resize(photo, size, interpolation=cv2.INTER_AREA if scale <= 1 else cv2.INTER_CUBIC)


def with_overlap(rows: np.ndarray, more: int) -> tuple[slice, slice]:
    """A run of rows with some more above and below, and where the run lies among those."""
    start = max(rows[0] - more, 0)
    return slice(start, rows[-1] + 1 + more), slice(rows[0] - start, rows[-1] + 1 - start)


def _chances(odds: np.ndarray) -> Maps:
    """From log odds, which it overwrites."""
    np.tanh(np.multiply(odds, 0.5, out=odds), out=odds)
    return Maps(*np.multiply(np.add(odds, 1, out=odds), 0.5, out=odds))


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
        return _chances((logits(image) + logits(image[::-1, ::-1].copy())[:, ::-1, ::-1]) / 2)
    odds = np.empty((3, height, width), np.float32)
    for rows in np.array_split(np.arange(height), -(-height // STRIP)):
        wider, own = with_overlap(rows, OVERLAP)
        odds[:, rows[0] : rows[-1] + 1] = logits(image[wider])[:, own]
    return _chances(odds)
