"""Pieces cut out of their photo and squared up to a cell."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from jeeves_tui.vision.outline import as_complex, as_points, filled, sample
from jeeves_tui.vision.pieces.shape import SEAM_POINTS, Shape, sides_of
from jeeves_tui.vision.pixels import resized

CELL = 32  # pixels to a side of a squared piece; boxes are rarely photographed sharper
PATCH = 52  # pixels, so that the tabs fit too
FINE_PRINT = 2  # samples of the photo to a pixel of a patch, each way, so that it does not alias
CLEAN = 200  # of a patch's fourth layer, above which a pixel is all print

SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
SOFTNESS = 1.0  # patch pixels of blur, which hides grain and most of the gap between a close-up and a far view
SEAM_BLUR, SEAM_GAP = 1.2, 5  # patch pixels: enough to reach across the rim, and four times that between two patches
AT_ONCE = 16  # patches, sized to stay in the processor's cache


def to_lab(rgb: np.ndarray) -> np.ndarray:
    """Bytes of any shape (..., 3) as CIE Lab, with L from 0 to 100."""
    return cv2.cvtColor(rgb.reshape(1, -1, 3).astype(np.float32) / 255, cv2.COLOR_RGB2Lab).reshape(rgb.shape)


def _weighted(patches: np.ndarray, least: float = 0) -> np.ndarray:
    """Rows of patches as colours times a weight, which falls steeply off the clean print, and that weight."""
    *colours, clean = cv2.split(patches)
    weight = cv2.LUT(clean, (np.arange(256, dtype=np.float32) / 255) ** 4 + np.float32(least))
    return cv2.merge([*(channel * weight for channel in colours), weight])


@cache
def _disc(radius: float) -> np.ndarray:
    around = np.pad(np.zeros((1, 1), np.uint8), int(radius) + 1, constant_values=1)
    return (cv2.distanceTransform(around, cv2.DIST_L2, 3) <= radius).view(np.uint8)


def _seam_colours(patches: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The RGB of the clean print nearest to (patches, points, 2) places."""
    apart = np.pad(patches, ((0, 0), (0, SEAM_GAP), (0, 0), (0, 0)), "edge")
    apart[:, PATCH:, :, 3] = 0
    spread = cv2.GaussianBlur(_weighted(apart.reshape(-1, PATCH, 4), 1e-6), (0, 0), SEAM_BLUR)
    within = as_complex(places.clip(0, PATCH - 1))
    seen = sample(spread, within + 1j * apart.shape[1] * np.arange(len(patches))[:, None])
    return seen[..., :3] / seen[..., 3:]


def _brightness(greens: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Of the table in each row of pixels. It is read above the median, which the piece's shadow draws down."""
    ranked, counts = np.sort(np.where(table, greens, 255), 1, kind="stable"), np.count_nonzero(table, 1)
    return np.log(ranked[np.arange(len(table)), (0.65 * counts).astype(int)] + 8.0) * (counts > 0)


def _few_squared(photo: np.ndarray, shapes: Sequence[Shape], rim: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    corners, outlines = np.array([shape.corners for shape in shapes]), np.array([shape.outline for shape in shapes])
    middles, sizes = corners.mean(1), np.array([shape.size for shape in shapes])
    to_patch = np.linalg.inv((corners - middles[:, None]).mT @ SQUARE / CELL)

    def in_patch(points: np.ndarray, finer: int) -> np.ndarray:
        return ((points - middles[:, None]) @ to_patch.mT + PATCH / 2) * finer - 0.5

    lows, highs = (np.maximum(middles + way * 1.25 * sizes[:, None], 0).astype(int) for way in (-1, 1))
    room = (np.minimum(highs + 1, photo.shape[1::-1]) - lows).min(1)
    shrinks = np.maximum(np.minimum(sizes // (CELL * FINE_PRINT), room), 1)[:, None, None]
    warps = np.dstack([to_patch * FINE_PRINT * shrinks, in_patch(lows[:, None] + (shrinks - 1) / 2, FINE_PRINT).mT])
    fine = min(max(round(sizes.mean() / CELL), 2), 4)  # the outline is drawn about as finely as the photo shows it
    images = np.empty((len(shapes), PATCH * FINE_PRINT, PATCH * FINE_PRINT, 3), np.uint8)
    insides = np.array([filled(outline, PATCH * fine, PATCH * fine) for outline in in_patch(outlines, fine)])
    for low, high, shrink, warp, image in zip(lows, highs, shrinks.flat, warps, images, strict=True):
        crop = photo[low[1] : high[1] + 1, low[0] : high[0] + 1]
        if shrink > 1:
            crop = cv2.resize(crop, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
        cv2.warpAffine(crop, warp, image.shape[:2], image, borderMode=cv2.BORDER_REPLICATE)
    cleans = np.vstack([cv2.erode(inside, _disc(rim * CELL * fine + 0.5)) for inside in insides])
    layers = resized(images.reshape(-1, *images.shape[2:]), 1 / FINE_PRINT), resized(cleans, 1 / fine)
    patches = cv2.merge(layers).reshape(-1, PATCH, PATCH, 4)
    along = as_points(sides_of(shapes, SEAM_POINTS)).reshape(len(shapes), -1, 2)
    seams = _seam_colours(patches, in_patch(along, 1)).reshape(-1, 4, SEAM_POINTS, 3)
    table = insides[:, ::fine, ::fine] == 0
    return patches, seams, _brightness(patches[..., 1].reshape(len(shapes), -1), table.reshape(len(shapes), -1))


def squared(photo: np.ndarray, shapes: Sequence[Shape], rim: float) -> tuple[np.ndarray, ...]:
    """The pieces' patches, the RGB just inside their sides, and the log brightness of the table around each."""
    parts = [_few_squared(photo, shapes[first : first + AT_ONCE], rim) for first in range(0, len(shapes), AT_ONCE)]
    return tuple(map(np.concatenate, zip(*parts, strict=True)))


def body(size: int, cell: int) -> np.ndarray:
    """Weights over a square image of a piece, for its corners and middle: its own, whatever its tabs and blanks."""
    along = np.abs(np.arange(size) - (size - 1) / 2) / cell
    return np.outer(*2 * [np.clip((0.46 - along) * 12, 0, 1)]).astype(np.float32)


def _bodies(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(n, pixels, 3) Lab of each piece's cell, and (n, 1, pixels) weights for its body."""
    rim = (PATCH - CELL) // 2
    middles = patches[:, rim:-rim, rim:-rim].reshape(len(patches), -1, 4)
    weights = ((middles[..., 3] > CLEAN) + np.float32(1e-6))[:, None] * body(CELL, CELL).ravel()
    weights /= weights.sum(2, keepdims=True)
    return to_lab(middles[..., :3]), weights


def body_colours(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean Lab of each piece's body, and how much it varies there."""
    lab, weights = _bodies(patches)
    means = weights @ lab
    return means[:, 0], np.sqrt(weights @ (lab - means) ** 2)[:, 0]


def beyond_gradient(patches: np.ndarray) -> np.ndarray:
    """How much each piece's body varies in Lab, once an even gradient is taken off."""
    terms, left = np.vstack([np.ones(CELL**2), *np.indices((CELL, CELL)).reshape(2, -1) / CELL]).astype(np.float32), []
    for first in range(0, len(patches), AT_ONCE):
        lab, weights = _bodies(patches[first : first + AT_ONCE])
        gradients = terms.T @ np.linalg.solve((terms * weights) @ terms.T, (terms * weights) @ lab)
        left.append(np.sqrt((weights @ (lab - gradients) ** 2).sum((1, 2))))
    return np.concatenate(left)


def softened(patches: np.ndarray) -> np.ndarray:
    """Their colours, blurred and carried on past the outline. Within a few pixels of its ends, each tints the next."""
    layers = _weighted(patches.reshape(-1, PATCH, 4))
    spread = cv2.scaleAdd(cv2.blur(layers, (13, 13)), 1e-3, cv2.GaussianBlur(layers, (0, 0), SOFTNESS))
    means = cv2.resize(layers, (1, len(patches)), interpolation=cv2.INTER_AREA) * np.float32(1e-6) + np.float32(1e-12)
    spread += cv2.resize(means.repeat(PATCH, 0), spread.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    *colours, weight = cv2.split(spread)
    return cv2.merge([channel / weight for channel in colours]).reshape(-1, PATCH, PATCH, 3)


def thumbnails(patches: np.ndarray) -> np.ndarray:
    """(n, 8, 8, 3): each cell's pattern, whatever the light's colour and strength."""
    rim = (PATCH - CELL) // 2
    parts = (softened(patches[first : first + AT_ONCE]) for first in range(0, len(patches), AT_ONCE))
    cells = np.concatenate([part[:, rim:-rim, rim:-rim] for part in parts]).reshape(-1, CELL, 3)
    small = resized(cells, 8 / CELL).reshape(-1, 8, 8, 3)
    small -= 0.7 * np.array([cv2.GaussianBlur(one, (0, 0), 2) for one in small])  # or all skies would look alike
    small -= small.mean((1, 2), keepdims=True)
    return small / (np.sqrt(np.square(small).sum((1, 2, 3), keepdims=True)) + 1e-6)
