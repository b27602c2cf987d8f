"""Rough homographies from the photo to the box's cells: from features of the print, and from a frame's outline."""

from collections.abc import Iterator
from itertools import combinations

import cv2
import numpy as np

from jeeves_tui.vision.built.likeness import TRIALS
from jeeves_tui.vision.built.view import carried, flat_lid, grid_corners, to_pixels
from jeeves_tui.vision.pixels import scaled

# Pixels on the longer side of the photo and of the art. Most print shows at the first, in a third of the time.
COARSE, FINE = (800, 600), (1400, 1000)
LEAST_CELL = 8  # pixels to a cell of the art
EQUALISING = 2.0, (6, 6)  # CLAHE's clip limit and tiles, which give dark and pale parts their share of features
FEATURES, LEAST_CONTRAST = 4000, 0.02  # SIFT's limits; half its usual contrast lets faint print count
DISTINCT = 0.85  # a feature's distance to its best match over that to its second best
INLIER = 0.3  # cells between a feature and its place by a guess
OUTLINE_SIZE = 700  # pixels on the longer side: a frame one piece wide still shows
LIGHTING = np.array([0.13, 1, 1], np.float32)  # eight-bit Lab to Lab units, with lightness at a third: light is uneven
OFF_TABLE = 14  # such units from the table's colour
BLOCKS = 4  # largest joined blocks that may make up a broken frame
STRAIGHT = 0.004  # of a hull's perimeter, by which one of its sides may bend
SAME_QUAD = 2  # pixels between the middles of two quads, under which they are one
MOST_OBLONG = 1.45  # a cell's longer side over its shorter, as an outline would have it


def _features(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Keypoints as x, y, and their RootSIFT descriptors."""
    grey = cv2.createCLAHE(*EQUALISING).apply(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
    points, sift = cv2.SIFT_create(FEATURES, contrastThreshold=LEAST_CONTRAST).detectAndCompute(grey, None)
    if sift is None:
        return np.zeros((0, 2)), np.zeros(0)
    return cv2.KeyPoint_convert(points), np.sqrt(sift / (sift.sum(1, keepdims=True) + 1e-6))


def by_print(
    photo: np.ndarray, box: np.ndarray, corners: np.ndarray, rows: int, cols: int, sizes: tuple[int, int]
) -> list[np.ndarray]:
    """One guess, or none."""
    scale, cell = min(1, sizes[0] / max(photo.shape)), max(sizes[1] // max(rows, cols), LEAST_CELL)
    in_photo, of_photo = _features(scaled(photo, scale))
    on_lid, of_lid = _features(flat_lid(box, corners, rows, cols, cell))
    if min(len(in_photo), len(on_lid)) < 4:
        return []
    alike, each = of_photo @ of_lid.T, np.arange(len(of_photo))
    best, most = alike.argmax(1), alike.max(0)
    first = alike[each, best]
    alike[each, best] = 0
    kept = (1 - first < DISTINCT**2 * (1 - alike.max(1))) & (most[best] == first)  # as squared distances
    if kept.sum() < 4:
        return []
    places = carried(on_lid[best[kept]], np.linalg.inv(to_pixels(cell)))
    guess, _ = cv2.findHomography((in_photo[kept] + 0.5) / scale - 0.5, places, cv2.RANSAC, INLIER, maxIters=TRIALS)
    return [] if guess is None else [guess]


def _four_sided(points: np.ndarray) -> np.ndarray | None:
    """The corners where a hull's four longest sides meet, clockwise."""
    hull = cv2.convexHull(points)
    ring = cv2.approxPolyDP(hull, STRAIGHT * cv2.arcLength(hull, True), True)[:, 0].astype(float)
    ends = np.c_[ring, np.ones(len(ring))]
    lines = np.cross(ends, np.roll(ends, -1, 0))
    lines = lines[np.sort(np.argsort(-np.hypot(lines[:, 0], lines[:, 1]))[:4])]
    meetings = np.cross(np.roll(lines, 1, 0), lines)
    return meetings[:, :2] / meetings[:, 2:] if len(lines) == 4 and (meetings[:, 2] > 0).all() else None


def by_outline(photo: np.ndarray, rows: int, cols: int) -> Iterator[np.ndarray]:
    """A frame has too little print for features, but it is the largest thing on the table."""
    scale = min(1, OUTLINE_SIZE / max(photo.shape))
    lab = cv2.cvtColor(scaled(photo, scale), cv2.COLOR_RGB2Lab) * LIGHTING
    things = np.linalg.norm(lab - np.median(lab, (0, 1)), axis=2) > OFF_TABLE
    blocks = cv2.findContours(things.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    blocks = sorted(blocks, key=lambda block: -cv2.minEnclosingCircle(block)[1])[:BLOCKS]
    tried: list[np.ndarray] = []
    for some in [*combinations(blocks, 1), *combinations(blocks, 2)]:
        quad = _four_sided(np.vstack(some))
        if quad is None or any(np.abs(quad.mean(0) - other).max() < SAME_QUAD for other in tried):
            continue
        tried.append(quad.mean(0))
        for turn in range(4):
            turned = (np.roll(quad, turn, 0) + 0.5) / scale - 0.5
            top, right, bottom, left = np.linalg.norm(turned - np.roll(turned, -1, 0), axis=1)
            if 1 / MOST_OBLONG < (top + bottom) / cols * rows / (left + right) < MOST_OBLONG:
                yield cv2.getPerspectiveTransform(np.float32(turned), np.float32(grid_corners(rows, cols)))
