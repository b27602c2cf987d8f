"""Rough homographies from the photo to the box's cells: from features of the print, and from a frame's outline."""

from collections.abc import Iterator
from itertools import combinations

import cv2
import numpy as np

from jeeves_tui.vision.built.view import carried, flat_lid, grid_corners, to_pixels
from jeeves_tui.vision.pixels import scaled

PHOTO_SIZE = 1400  # pixels on the longer side, so that a puzzle across half the photo still has features
LID_SIZE = 1000  # pixels on the art's longer side
FEATURES = 4000
DISTINCT = 0.85  # a feature's distance to its best match over that to its second best
STRAY = 0.3  # cells between a feature and its place by a guess
OUTLINE_SIZE = 700  # pixels on the longer side: a frame one piece wide still shows
OFF_TABLE = 14  # Lab units from the table's colour, with lightness counted at a third since light is uneven
BLOCKS = 4  # largest joined blocks that may make up a broken frame


def _features(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    # Evened contrast gives dark and pale parts their share of features.
    grey = cv2.createCLAHE(2.0, (6, 6)).apply(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
    points, marks = cv2.SIFT_create(FEATURES, contrastThreshold=0.02).detectAndCompute(grey, None)
    if marks is None:
        return np.zeros((0, 2)), np.zeros((0, 128), np.float32)
    return np.array([point.pt for point in points]), np.sqrt(marks / (marks.sum(1, keepdims=True) + 1e-6))


def by_print(photo: np.ndarray, box: np.ndarray, corners: np.ndarray, rows: int, cols: int) -> Iterator[np.ndarray]:
    scale, cell = min(1, PHOTO_SIZE / max(photo.shape)), max(LID_SIZE // max(rows, cols), 8)
    spots, marks = _features(scaled(photo, scale))
    places, lid_marks = _features(flat_lid(box, corners, rows, cols, cell))
    if min(len(spots), len(places)) < 4:
        return
    distances = 2 - 2 * marks @ lid_marks.T
    best = distances.argmin(1)
    nearest = np.partition(distances, 1, axis=1)
    kept = (nearest[:, 0] < DISTINCT**2 * nearest[:, 1]) & (distances.argmin(0)[best] == np.arange(len(best)))
    if kept.sum() < 4:
        return
    spots, places = (spots[kept] + 0.5) / scale - 0.5, carried(places[best[kept]], np.linalg.inv(to_pixels(cell)))
    slanted, _ = cv2.findHomography(spots, places, cv2.RANSAC, STRAY, maxIters=5000)
    if slanted is not None:
        yield slanted
    # Features that are few, or all in one spot, cannot tell the slant.
    level, _ = cv2.estimateAffinePartial2D(spots, places, ransacReprojThreshold=2 * STRAY, maxIters=5000)
    if level is not None:
        yield np.vstack([level, (0, 0, 1)])


def _four_sided(points: np.ndarray) -> np.ndarray | None:
    """The corners where a hull's four longest sides meet, clockwise."""
    hull = cv2.convexHull(points)
    ring = cv2.approxPolyDP(hull, 0.004 * cv2.arcLength(hull, True), True)[:, 0].astype(float)
    if len(ring) < 4:
        return None
    if cv2.contourArea(ring.astype(np.float32), oriented=True) < 0:
        ring = ring[::-1]
    ends = np.c_[ring, np.ones(len(ring))]
    lines = np.cross(ends, np.roll(ends, -1, 0))
    lines = lines[np.sort(np.argsort(-np.hypot(lines[:, 0], lines[:, 1]))[:4])]
    meetings = np.cross(np.roll(lines, 1, 0), lines)
    return meetings[:, :2] / meetings[:, 2:] if (meetings[:, 2] > 0).all() else None


def by_outline(photo: np.ndarray, rows: int, cols: int) -> Iterator[np.ndarray]:
    """A frame has too little print for features, but it is the largest thing on the table."""
    scale = min(1, OUTLINE_SIZE / max(photo.shape))
    lab = cv2.cvtColor(scaled(photo, scale), cv2.COLOR_RGB2Lab) * np.array([0.13, 1, 1], np.float32)
    things = np.linalg.norm(lab - np.median(lab, (0, 1)), axis=2) > OFF_TABLE
    blocks = cv2.findContours(things.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    blocks = sorted(blocks, key=lambda block: -cv2.minEnclosingCircle(block)[1])[:BLOCKS]
    tried: list[np.ndarray] = []
    for some in [*combinations(blocks, 1), *combinations(blocks, 2)]:
        quad = _four_sided(np.vstack(some))
        if quad is None or any(np.abs(quad.mean(0) - other).max() < 2 for other in tried):
            continue
        tried.append(quad.mean(0))
        for turn in range(4):
            turned = (np.roll(quad, turn, 0) + 0.5) / scale - 0.5
            top, right, bottom, left = np.linalg.norm(turned - np.roll(turned, -1, 0), axis=1)
            if abs(np.log((top + bottom) / cols * rows / (left + right))) < np.log(1.45):
                yield cv2.getPerspectiveTransform(np.float32(turned), np.float32(grid_corners(rows, cols)))
