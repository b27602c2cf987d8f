"""Redraw a photo of a plain table so that every mark on it is about as strong as any other.

A pale piece on a pale table shows only by its rim and its shadow, which the network overlooks, the more so beside bold
print. A person's eye adapts to them.
"""

import cv2
import numpy as np

from jeeves_tui import science
from jeeves_tui.vision.pixels import resized, scaled

ALONG = 1000  # pixels: enough for a close-up, and averaging takes out the camera's noise
COARSE = 96  # pixels along the copy in which the light on the table is read
MARKED = 4.0  # times the usual curvature of that copy, from which something lies there
PATTERNED = 8.0  # levels of 255 of that usual curvature, from which faint marks are the table's own
FULL = 4.0  # times the table's grain, at which a mark has most of its strength
LEAST_GRAIN = 0.7  # levels of 255, as JPEG's rounding leaves
GROUND, STRENGTH = 150, 70  # levels of 255: of the table, and of a full mark against it


def _table(photo: np.ndarray) -> np.ndarray | None:
    """Its colour under this light, carried on beneath whatever lies on it. None unless most of it is plain."""
    small = scaled(photo, COARSE / max(photo.shape[:2]))
    bends = np.linalg.norm(cv2.Laplacian(small, -1), axis=2)
    covered = cv2.dilate(np.uint8(bends > MARKED * np.median(bends) + 2 * LEAST_GRAIN), None)
    covered = science.ndimage.binary_fill_holes(covered).astype(np.uint8)
    if covered.mean() > 0.5 or np.median(bends) > PATTERNED:
        return None
    table = cv2.merge([cv2.inpaint(colour, covered, 3, cv2.INPAINT_NS) for colour in cv2.split(small)])
    return resized(cv2.GaussianBlur(table, (0, 0), 1.5), *photo.shape[1::-1])


def in_relief(photo: np.ndarray) -> np.ndarray | None:
    """RGB, and smaller than the photo."""
    small = cv2.GaussianBlur(scaled(photo, min(ALONG / max(photo.shape[:2]), 1)).astype(np.float32), (0, 0), 1)
    if (table := _table(small)) is None:
        return None
    marks = small - table
    size = np.sqrt(np.mean(marks**2, 2, keepdims=True)) + 1e-6
    grain = max(1.48 * float(np.median(size[::4, ::4])), LEAST_GRAIN)  # from the median absolute deviation
    return np.clip(GROUND + STRENGTH * marks / size * np.tanh(size / (FULL * grain)), 0, 255).astype(np.uint8)
