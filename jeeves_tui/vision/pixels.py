"""Resize pictures, cut them into overlapping strips, and straighten a part of one."""

import cv2
import numpy as np

MOST_SAMPLES = 4  # per output pixel and axis; bounds the memory that a very steep view takes


def resized(photo: np.ndarray, scale: float) -> np.ndarray:
    size = max(round(photo.shape[1] * scale), 1), max(round(photo.shape[0] * scale), 1)
    # An exact halving is ten times as quick as any other shrinking.
    while scale < 0.5 and not (photo.shape[0] % 2 or photo.shape[1] % 2):
        photo, scale = cv2.resize(photo, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 2 * scale
    return cv2.resize(photo, size, interpolation=cv2.INTER_AREA if scale <= 1 else cv2.INTER_CUBIC)


def quickly_resized(photo: np.ndarray, scale: float) -> np.ndarray:
    """A shade softer, in a third of the time."""
    if not 0.5 < scale < 1:
        return resized(photo, scale)
    width, height = (max(round(size * scale), 1) for size in photo.shape[1::-1])
    return cv2.resize(cv2.resize(photo, (2 * width, 2 * height)), (width, height), interpolation=cv2.INTER_AREA)


def components(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The connected parts of a mask numbered from 1, and for each number its left, top, right, bottom and area.

    Number 0 has no area. OpenCV measures them pixel by pixel, which takes four times as long as run by run.
    """
    count, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)
    rows, ends = np.divmod(np.flatnonzero(np.diff(mask, prepend=False, append=False)), mask.shape[1] + 1)
    rows, lefts, rights = rows[::2], ends[::2], ends[1::2]
    parts, measures = labels[rows, lefts], np.zeros((5, count), np.int32)
    measures[:2] = max(mask.shape)
    ways = 2 * [np.minimum] + 2 * [np.maximum] + [np.add]
    for way, measure, runs in zip(ways, measures, (lefts, rows, rights, rows + 1, rights - lefts), strict=True):
        way.at(measure, parts, runs.astype(np.int32))
    return labels, measures.T


def with_overlap(rows: np.ndarray, more: int) -> tuple[slice, slice]:
    """A run of rows with some more above and below, and where the run lies among those."""
    start = max(rows[0] - more, 0)
    return slice(start, rows[-1] + 1 + more), slice(rows[0] - start, rows[-1] + 1 - start)


def flatten(
    box: np.ndarray, corners: np.ndarray, width: int, height: int, margin: tuple[int, int] = (0, 0)
) -> np.ndarray:
    """The art between the corners as width x height pixels, with (x, y) more pixels of its surroundings on each side.

    Corners run clockwise from the art's top left and count pixel edges. They may lie outside the photo, whose
    outermost pixels then repeat.
    """
    quad = np.asarray(corners, np.float64).reshape(4, 2)
    art = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float64) + margin
    size = (width + 2 * margin[0], height + 2 * margin[1])
    top, right, bottom, left = np.linalg.norm(np.roll(quad, -1, axis=0) - quad, axis=1)
    steps = np.array([max(top, bottom) / width, max(left, right) / height])  # photo pixels per output pixel

    # A warp only samples, so it would alias. Average the photo down to two to four samples per output pixel (by a
    # whole factor, OpenCV's fast case), warp at that density, and average the rest of the way.
    factor = max(1, min(int(steps.min() / 2), *box.shape[:2]))
    if factor > 1:
        whole = box[: box.shape[0] // factor * factor, : box.shape[1] // factor * factor]
        box = cv2.resize(whole, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    samples = np.clip(np.ceil(steps / factor - 0.01), 1, MOST_SAMPLES).astype(int)
    # OpenCV counts from pixel centres, hence the halves.
    to_photo = cv2.getPerspectiveTransform(
        (art * samples - 0.5).astype(np.float32), (quad / factor - 0.5).astype(np.float32)
    )
    dense = cv2.warpPerspective(
        box,
        to_photo,
        (size[0] * int(samples[0]), size[1] * int(samples[1])),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return cv2.resize(dense, size, interpolation=cv2.INTER_AREA)
