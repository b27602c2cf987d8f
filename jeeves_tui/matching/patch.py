"""A piece cut out of its photo and squared up to a cell."""

import cv2
import numpy as np

from jeeves_tui.vision.outline import filled
from jeeves_tui.vision.pieces.shape import Shape
from jeeves_tui.vision.pixels import resized

CELL = 32  # pixels to a side of a squared piece; boxes are rarely photographed sharper
PATCH = 52  # pixels, so that the tabs fit too
FINE_PRINT = 2  # samples of the photo to a pixel of a patch, each way, so that it does not alias
CLEAN = 200  # of a patch's fourth layer, above which a pixel is all print

SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
SOFTNESS = 1.0  # patch pixels of blur, which hides grain and most of the gap between a close-up and a far view


def to_lab(rgb: np.ndarray) -> np.ndarray:
    """Bytes of any shape (..., 3) as CIE Lab, with L from 0 to 100."""
    return cv2.cvtColor(rgb.reshape(1, -1, 3).astype(np.float32) / 255, cv2.COLOR_RGB2Lab).reshape(rgb.shape)


def weighted(patch: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """A patch's colours times a weight, with the weight as a fourth layer."""
    return cv2.merge([*(channel * weight for channel in cv2.split(patch)[:3]), weight])


def squared(photo: np.ndarray, shape: Shape, seams: np.ndarray, rim: float) -> tuple[np.ndarray, np.ndarray, float]:
    """A piece's patch, the RGB at the points of its `seams`, and the brightness of the table around it."""
    middle = shape.corners.mean(0)
    to_patch = np.linalg.inv((shape.corners - middle).T @ SQUARE / CELL)

    def in_patch(points: np.ndarray, finer: int) -> np.ndarray:
        return ((points - middle) @ to_patch.T + PATCH / 2) * finer - 0.5

    low = np.maximum(middle - 1.25 * shape.size, 0).astype(int)
    crop = photo[low[1] : int(middle[1] + 1.25 * shape.size) + 1, low[0] : int(middle[0] + 1.25 * shape.size) + 1]
    shrink = max(min(int(shape.size / (CELL * FINE_PRINT)), *crop.shape[:2]), 1)
    if shrink > 1:
        crop = cv2.resize(crop, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    warp = np.column_stack([to_patch * (FINE_PRINT * shrink), in_patch(low + (shrink - 1) / 2, FINE_PRINT)])
    image = cv2.warpAffine(crop, warp, (PATCH * FINE_PRINT,) * 2, borderMode=cv2.BORDER_REPLICATE)
    image = resized(image, 1 / FINE_PRINT)

    fine = min(max(round(shape.size / CELL), 2), 4)  # the outline is drawn about as finely as the photo shows it
    inside = filled(in_patch(shape.outline, fine), PATCH * fine, PATCH * fine)
    clean = cv2.compare(cv2.distanceTransform(inside, cv2.DIST_L2, 3), rim * CELL * fine + 0.5, cv2.CMP_GT)
    patch = cv2.merge([image, resized(clean, 1 / fine)])

    weight = np.square(np.square(patch[..., 3] / np.float32(255))) + np.float32(1e-6)
    spread = cv2.GaussianBlur(weighted(patch, weight), (0, 0), 1.2)
    seam = cv2.remap(spread, in_patch(seams, 1).astype(np.float32), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    table = np.sort(image[..., 1][inside[::fine, ::fine] == 0], kind="stable")
    brightness = float(np.log(table[int(0.65 * len(table))] + 8.0)) if table.size else 0
    return patch, seam[..., :3] / seam[..., 3:], brightness


def body(size: int, cell: int) -> np.ndarray:
    """Weights over a square image of a piece, for its corners and middle: its own, whatever its tabs and blanks."""
    along = np.abs(np.arange(size) - (size - 1) / 2) / cell
    return np.outer(*2 * [np.clip((0.46 - along) * 12, 0, 1)]).astype(np.float32)


def body_colours(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean Lab of each piece's body, and how much it varies there."""
    rim = (PATCH - CELL) // 2
    middles = patches[:, rim:-rim, rim:-rim].reshape(len(patches), -1, 4)
    weights = ((middles[..., 3] > CLEAN) + np.float32(1e-6))[:, None] * body(CELL, CELL).ravel()
    weights /= weights.sum(2, keepdims=True)
    lab = to_lab(middles[..., :3])
    means = weights @ lab
    return means[:, 0], np.sqrt(weights @ (lab - means) ** 2)[:, 0]


def softened(patch: np.ndarray) -> np.ndarray:
    layers = weighted(patch, np.square(np.square(patch[..., 3] / np.float32(255))))
    spread = cv2.GaussianBlur(layers, (0, 0), SOFTNESS) + 1e-3 * cv2.blur(layers, (13, 13))
    *colours, weight = cv2.split(cv2.add(spread, tuple(1e-6 * mean + 1e-12 for mean in cv2.mean(layers))))
    return cv2.merge([channel / weight for channel in colours])


def thumbnails(patches: np.ndarray) -> np.ndarray:
    """(n, 8, 8, 3): each cell's pattern, whatever the light's colour and strength."""
    rim = (PATCH - CELL) // 2
    cells = (softened(patch)[rim:-rim, rim:-rim] for patch in patches)
    small = np.array([cv2.resize(cell, (8, 8), interpolation=cv2.INTER_AREA) for cell in cells])
    small -= 0.7 * np.array([cv2.GaussianBlur(one, (0, 0), 2) for one in small])  # or all skies would look alike
    small -= small.mean((1, 2), keepdims=True)
    return small / (np.sqrt(np.square(small).sum((1, 2, 3), keepdims=True)) + 1e-6)
