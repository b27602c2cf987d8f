"""Find pieces that are plain rectangles, which the network mostly takes for cards and other clutter."""

from collections.abc import Iterator

import cv2
import numpy as np

from jeeves_tui import science
from jeeves_tui.vision.outline import evenly
from jeeves_tui.vision.pixels import scaled

LENGTH = 1000  # pixels along the photo
SMALLEST = 20  # pixels a side at that length
DIFFERENT = 3.5  # times the table's own unevenness, from which a pixel is not table
SHADOW = 0.35  # what being darker than the table counts for, as a shadow is too
EDGE_SLOPES = 20, 50  # Canny's thresholds: above the grain of felt and paper
FULL = 0.9  # share of the smallest rectangle round it that a plain rectangle fills


def _unlike_table(image: np.ndarray) -> np.ndarray:
    """How far each pixel is from a smooth table fitted to most of the photo, in units of the table's unevenness."""
    lab = cv2.GaussianBlur(cv2.cvtColor(image.astype(np.float32) / 255, cv2.COLOR_RGB2Lab), (0, 0), 1)
    y, x = np.indices(lab.shape[:2], np.float32) / max(lab.shape)
    terms = np.dstack([np.ones_like(x), x, y, x * x, x * y, y * y])
    some_terms, some = terms[::8, ::8].reshape(-1, 6), lab[::8, ::8].reshape(-1, 3)
    misses = np.linalg.norm(some - np.median(some, 0), axis=1)
    for _ in range(3):
        table = misses <= np.median(misses)
        fitted = np.linalg.lstsq(some_terms[table], some[table], rcond=None)[0]
        misses = np.linalg.norm(some - some_terms @ fitted, axis=1)
    gaps = lab - terms @ fitted
    gaps[..., 0] *= np.where(gaps[..., 0] < 0, SHADOW, 1)
    return np.linalg.norm(gaps, axis=2) / (np.median(misses) + 0.5)


def _quads(mask: np.ndarray) -> Iterator[tuple[float, np.ndarray]]:
    """The area and corners of each rectangle that lies wholly within the mask's frame."""
    solid = cv2.morphologyEx(
        science.ndimage.binary_fill_holes(mask).astype(np.uint8), cv2.MORPH_OPEN, None, iterations=2
    )
    for contour in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        box, area = cv2.minAreaRect(contour), cv2.contourArea(contour)
        corners = cv2.boxPoints(box)
        whole = corners.min() > 0 and (corners < np.array(mask.shape[::-1]) - 1).all()
        if whole and min(box[1]) > SMALLEST and area > FULL * box[1][0] * box[1][1]:
            yield area, corners


def find_rectangles(photo: np.ndarray) -> list[np.ndarray]:
    """The outlines of two or more rectangles of about one size on a plain table, or none."""
    scale = min(LENGTH / max(photo.shape[:2]), 1)
    image = scaled(photo, scale)
    unlike = _unlike_table(image)
    # Where the print is the table's colour, the piece's edge still closes round it.
    edges = cv2.dilate(cv2.Canny(cv2.GaussianBlur(image, (0, 0), 1), *EDGE_SLOPES), np.ones((2, 2), np.uint8)) > 0
    quads: list[tuple[float, np.ndarray]] = []
    for mask in (unlike > DIFFERENT, unlike > 2 * DIFFERENT, (unlike > 2 * DIFFERENT) | edges):
        for area, corners in _quads(mask):
            if all(np.linalg.norm(corners.mean(0) - other.mean(0)) > area**0.5 / 2 for _, other in quads):
                quads.append((area, corners))
    usual = np.median([area for area, _ in quads] or [0])
    alike = [evenly((corners + 0.5) / scale - 0.5) for area, corners in quads if 0.7 < area / usual < 1.4]
    return alike if len(alike) > 1 else []
