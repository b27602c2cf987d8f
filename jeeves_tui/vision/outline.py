"""Closed outlines and open curves, as (n, 2) arrays of x, y. Outlines run clockwise on screen."""

import cv2
import numpy as np

POINTS = 200  # to an outline: some 2.5% of a side apart, finer than the bend of any tab


def signed_area(outline: np.ndarray) -> float:
    """Positive for an outline that runs clockwise on screen."""
    return float(cv2.contourArea(outline.astype(np.float32), oriented=True))


def resample(curve: np.ndarray, count: int) -> np.ndarray:
    """`count` points evenly along a curve, both ends among them."""
    points = as_complex(curve)
    reach = np.concatenate([[0], np.abs(points[1:] - points[:-1]).cumsum()])
    return np.interp(np.arange(count) * (reach[-1] / (count - 1)), reach, points).view(float).reshape(-1, 2)


def evenly(outline: np.ndarray) -> np.ndarray:
    """The outline as POINTS evenly spaced points, clockwise."""
    if signed_area(outline) < 0:
        outline = outline[::-1]
    return resample(np.concatenate([outline, outline[:1]]), POINTS + 1)[:-1]


def as_complex(points: np.ndarray) -> np.ndarray:
    return points[..., 0] + 1j * points[..., 1]


def as_points(numbers: np.ndarray) -> np.ndarray:
    return np.stack([numbers.real, numbers.imag], -1)


def around(ring: np.ndarray, at: np.ndarray) -> np.ndarray:
    """The points of a complex outline at fractional positions, which may wrap."""
    whole = np.floor(at).astype(int)
    steps = np.concatenate([ring[1:], ring[:1]]) - ring
    return ring.take(whole, mode="wrap") + steps.take(whole, mode="wrap") * (at - whole)


def filled(outline: np.ndarray, width: int, height: int) -> np.ndarray:
    """A mask that is 255 inside the outline."""
    mask = np.zeros((height, width), np.uint8)
    cv2.fillPoly(mask, [np.round(outline * 16).astype(np.int32)], 255, cv2.LINE_8, 4)
    return mask


def reading_order(outlines: list[np.ndarray]) -> list[int]:
    """Indices row by row from the top left, following rows that sag or lean."""
    if not outlines:
        return []
    middles = np.array([(outline.min(0) + outline.max(0)) / 2 for outline in outlines])
    half = 0.5 * np.median([np.ptp(outline[:, 1]) for outline in outlines])
    rows: list[list[int]] = []
    for index in np.argsort(middles[:, 0], kind="stable").tolist():
        x, y = middles[index]
        drops = [abs(middles[row[-2:], 1].mean() - y) if x - middles[row[-1], 0] > half else np.inf for row in rows]
        if rows and min(drops) < half:
            rows[int(np.argmin(drops))].append(index)
        else:
            rows.append([index])
    return [index for row in sorted(rows, key=lambda row: middles[row, 1].mean()) for index in row]
