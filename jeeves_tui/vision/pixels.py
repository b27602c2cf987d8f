"""Resize pictures, cut them into overlapping strips, and straighten a part of one."""

import cv2
import numpy as np

MOST_SAMPLES = 4  # per output pixel and axis; bounds the memory that a very steep view takes


def resized(picture: np.ndarray, width: int, height: int, shrinking: int = cv2.INTER_AREA) -> np.ndarray:
    # An exact halving is ten times as quick as any other shrinking.
    while picture.shape[1] > 2 * width and picture.shape[0] > 2 * height:
        if picture.shape[0] % 2 or picture.shape[1] % 2:
            return cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    smaller = width * height <= picture.shape[0] * picture.shape[1]
    return cv2.resize(picture, (width, height), interpolation=shrinking if smaller else cv2.INTER_CUBIC)


def scaled(picture: np.ndarray, scale: float, shrinking: int = cv2.INTER_AREA) -> np.ndarray:
    return resized(picture, max(round(picture.shape[1] * scale), 1), max(round(picture.shape[0] * scale), 1), shrinking)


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
