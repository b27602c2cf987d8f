"""Closed outlines and open curves, as (n, 2) arrays of x, y. Outlines run clockwise on screen."""

from collections.abc import Sequence
from statistics import fmean

import cv2
import numpy as np

POINTS = 200  # to an outline: some 2.5% of a side apart, finer than the bend of any tab


def signed_area(outline: np.ndarray) -> float:
    """Positive for an outline that runs clockwise on screen."""
    return float(cv2.contourArea(outline.astype(np.float32), oriented=True))


def resampled(curves: Sequence[np.ndarray], count: int) -> np.ndarray:
    """(curves, count) points evenly along each complex curve, both ends among them."""
    points, lengths = np.concatenate(curves), np.array([len(curve) for curve in curves])
    reach = np.concatenate([[0], np.abs(np.diff(points)).cumsum(dtype=float)])
    ends = lengths.cumsum()
    return np.interp(np.linspace(reach[ends - lengths], reach[ends - 1], count, axis=1), reach, points)


def resample(curve: np.ndarray, count: int) -> np.ndarray:
    """The same for one curve, as x, y."""
    return as_points(resampled([as_complex(curve)], count)[0])


def as_rings(outlines: Sequence[np.ndarray]) -> np.ndarray:
    """(outlines, POINTS) evenly spaced complex points, clockwise."""
    rings = [as_complex(outline if signed_area(outline) >= 0 else outline[::-1]) for outline in outlines]
    return resampled([np.append(ring, ring[0]) for ring in rings], POINTS + 1)[:, :-1]


def evenly(outline: np.ndarray) -> np.ndarray:
    """The same for one outline, as x, y."""
    return as_points(as_rings([outline])[0])


def as_complex(points: np.ndarray) -> np.ndarray:
    if points.dtype == np.float32:
        return points.copy().view(np.complex64)[..., 0]
    return points.astype(float, order="C").view(complex)[..., 0]


def as_points(numbers: np.ndarray) -> np.ndarray:
    numbers = np.asarray(numbers)
    return numbers.astype(np.result_type(numbers, 1j), order="C")[..., None].view(np.result_type(numbers.real, 1.0))


def outward(rings: np.ndarray) -> np.ndarray:
    """The unit normals of clockwise outlines, which are given as (n, points) complex numbers."""
    along = np.roll(rings, -1, -1) - np.roll(rings, 1, -1)
    return -1j * along / (np.abs(along) + 1e-9)


def smoothed(curves: np.ndarray, points: float, closed: bool = True) -> np.ndarray:
    """Real or complex values, blurred along the last axis by a Gaussian of this many points."""
    if not curves.size:
        return curves
    # OpenCV's blur cannot wrap round by itself, and SciPy's takes three times as long.
    reach, count = int(4 * points + 0.5), curves.shape[-1]
    rows = np.ascontiguousarray(curves).reshape(-1, count, 1).view(curves.real.dtype)
    longer = cv2.copyMakeBorder(rows, 0, 0, reach, reach, cv2.BORDER_WRAP if closed else cv2.BORDER_REPLICATE)
    blurred = cv2.GaussianBlur(longer, (2 * reach + 1, 1), points).view(curves.dtype)
    return blurred[:, reach:-reach].reshape(curves.shape)


def sample(image: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The image at a two-dimensional array of complex places, which may lie between its pixels."""
    across, down = (np.ascontiguousarray(axis, np.float32) for axis in (places.real, places.imag))
    return cv2.remap(image, across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)


def filled(outline: np.ndarray, width: int, height: int) -> np.ndarray:
    """A mask that is 255 inside the outline."""
    mask = np.zeros((height, width), np.uint8)
    cv2.fillPoly(mask, [np.round(outline * 16).astype(np.int32)], 255, cv2.LINE_8, 4)
    return mask


def reading_order(outlines: list[np.ndarray]) -> list[int]:
    """Indices row by row from the top left, following rows that sag or lean."""
    if not outlines:
        return []
    boxes = np.array([(outline.min(0), outline.max(0)) for outline in outlines])
    (xs, ys), half = boxes.mean(1).T.tolist(), 0.5 * float(np.median(boxes[:, 1, 1] - boxes[:, 0, 1]))
    rows: list[list[int]] = []
    for index in np.argsort(xs, kind="stable").tolist():
        x, y = xs[index], ys[index]
        drops = [abs(fmean(ys[one] for one in row[-2:]) - y) if x - xs[row[-1]] > half else np.inf for row in rows]
        if rows and min(drops) < half:
            rows[drops.index(min(drops))].append(index)
        else:
            rows.append([index])
    return [index for row in sorted(rows, key=lambda row: fmean(ys[one] for one in row)) for index in row]
