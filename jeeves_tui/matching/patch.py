"""Pieces cut out of their photo, all at one size."""

from functools import cache

import cv2
import numpy as np

from jeeves_tui.vision.outline import as_complex, filled, sample
from jeeves_tui.vision.pixels import scaled

CELL = 32  # pixels to a side of a squared piece; boxes are rarely photographed sharper
PATCH = 52  # pixels, so that the tabs fit too
FINE_PRINT = 2  # samples of the photo to a pixel of a patch, each way, so that it does not alias
CLEAN = 200  # of a patch's fourth layer, above which a pixel is all print

SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
SOFTNESS = 1.0  # patch pixels of blur, which hides grain and most of the gap between a close-up and a far view
SEAM_BLUR, SEAM_GAP = 1.2, 5  # patch pixels: enough to reach across the rim, and four times that between two patches
AT_ONCE = 16  # patches, sized to stay in the processor's cache
CROP = 1.25  # sides each way from a piece's middle, which hold its patch at any turn
UNSHADED = 0.65  # quantile at which the table's brightness is read: the piece's shadow draws the median down
BLACK = 8.0  # levels of 255 added to it, since the darkest are mostly noise
TRACE = 1e-6  # weight of a pixel that is no clean print, so that no mean is of nothing
BODY, BODY_EDGE = 0.46, 12  # cells each way from the middle that are a piece's own; the slope of its weight there
CARRIED, CARRIED_WEIGHT = 13, 1e-3  # pixels over which colours are carried past the outline, and at what weight
THUMBNAIL, EVENED = 8, 0.7  # pixels each way; the share of its broad pattern taken off, or all skies would look alike


def _runs(count: int) -> list[slice]:
    return [np.s_[first : first + AT_ONCE] for first in range(0, count, AT_ONCE)]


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


def _in_patch(points: np.ndarray, frames: np.ndarray, finer: int = 1) -> np.ndarray:
    """(pieces, some, 2) places in the photo, as pixels of the pieces' patches enlarged so many times."""
    middles = frames.mean(1, keepdims=True)
    return ((points - middles) @ np.linalg.inv(SQUARE.T @ (frames - middles) / CELL) + PATCH / 2) * finer - 0.5


def colours_at(patches: np.ndarray, frames: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The Lab of the clean print nearest to (pieces, ..., 2) places in the photo."""
    apart = np.pad(patches, ((0, 0), (0, SEAM_GAP), (0, 0), (0, 0)), "edge")
    apart[:, PATCH:, :, 3] = 0
    within, seen = as_complex(_in_patch(places.reshape(len(places), -1, 2), frames).clip(0, PATCH - 1)), []
    for some in _runs(len(patches)):
        spread = cv2.GaussianBlur(_weighted(apart[some].reshape(-1, PATCH, 4), TRACE), (0, 0), SEAM_BLUR)
        seen.append(sample(spread, within[some] + 1j * np.arange(0, len(spread), apart.shape[1])[:, None]))
    colours = np.concatenate(seen).reshape(*places.shape[:-1], 4)
    return to_lab(colours[..., :3] / colours[..., 3:])


def _brightness(greens: np.ndarray, table: np.ndarray) -> np.ndarray:
    """The log brightness of the table in each row of pixels."""
    ranked, counts = np.sort(np.where(table, greens, 255), 1, kind="stable"), np.count_nonzero(table, 1)
    return np.log(ranked[np.arange(len(table)), (UNSHADED * counts).astype(int)] + BLACK) * (counts > 0)


def _cut_out_few(photo: np.ndarray, outlines: np.ndarray, frames: np.ndarray, rim: float) -> tuple[np.ndarray, ...]:
    middles, sizes = frames.mean(1), np.linalg.norm(frames - np.roll(frames, 1, 1), axis=2).mean(1)
    lows, highs = (np.maximum(middles + way * CROP * sizes[:, None], 0).astype(int) for way in (-1, 1))
    room = (np.minimum(highs + 1, photo.shape[1::-1]) - lows).min(1)
    shrinks = np.maximum(np.minimum(sizes // (CELL * FINE_PRINT), room), 1)[:, None, None]
    # Where a shrunk crop's next pixel across, its next down and its first lie in the patch.
    warps = _in_patch(lows[:, None] + (shrinks - 1) / 2 + shrinks * np.eye(3, 2), frames, FINE_PRINT).mT.copy()
    warps[..., :2] -= warps[..., 2:]
    fine = min(max(round(sizes.mean() / CELL), 2), 4)  # the outline is drawn about as finely as the photo shows it
    images = np.empty((len(frames), PATCH * FINE_PRINT, PATCH * FINE_PRINT, 3), np.uint8)
    insides = np.array([filled(outline, PATCH * fine, PATCH * fine) for outline in _in_patch(outlines, frames, fine)])
    for low, high, shrink, warp, image in zip(lows, highs, shrinks.flat, warps, images, strict=True):
        crop = photo[low[1] : high[1] + 1, low[0] : high[0] + 1]
        if shrink > 1:
            crop = cv2.resize(crop, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
        cv2.warpAffine(crop, warp, image.shape[:2], image, borderMode=cv2.BORDER_REPLICATE)
    cleans = np.vstack([cv2.erode(inside, _disc(rim * CELL * fine + 0.5)) for inside in insides])
    layers = scaled(images.reshape(-1, *images.shape[2:]), 1 / FINE_PRINT), scaled(cleans, 1 / fine)
    patches, table = cv2.merge(layers).reshape(-1, PATCH, PATCH, 4), insides[:, ::fine, ::fine] == 0
    return patches, _brightness(patches[..., 1].reshape(len(frames), -1), table.reshape(len(frames), -1))


def cut_out(photo: np.ndarray, outlines: np.ndarray, frames: np.ndarray, rim: float) -> tuple[np.ndarray, ...]:
    """The pieces' patches, each with its frame as the middle square, and the log brightness of the table round each."""
    parts = [_cut_out_few(photo, outlines[some], frames[some], rim) for some in _runs(len(frames))]
    return tuple(map(np.concatenate, zip(*parts, strict=True)))


def body(size: int, cell: int) -> np.ndarray:
    """Weights over a square image of a piece, for its corners and middle: its own, whatever its tabs and blanks."""
    along = np.abs(np.arange(size) - (size - 1) / 2) / cell
    return np.outer(*2 * [np.clip((BODY - along) * BODY_EDGE, 0, 1)]).astype(np.float32)


def _bodies(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(n, pixels, 3) Lab of each piece's cell, and (n, 1, pixels) weights for its body."""
    rim = (PATCH - CELL) // 2
    middles = patches[:, rim:-rim, rim:-rim].reshape(len(patches), -1, 4)
    weights = ((middles[..., 3] > CLEAN) + np.float32(TRACE))[:, None] * body(CELL, CELL).ravel()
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
    for some in _runs(len(patches)):
        lab, weights = _bodies(patches[some])
        gradients = terms.T @ np.linalg.solve((terms * weights) @ terms.T, (terms * weights) @ lab)
        left.append(np.sqrt((weights @ (lab - gradients) ** 2).sum((1, 2))))
    return np.concatenate(left)


def softened(patches: np.ndarray) -> np.ndarray:
    """Their colours, blurred and carried on past the outline. Within a few pixels of its ends, each tints the next."""
    layers = _weighted(patches.reshape(-1, PATCH, 4))
    spread = cv2.scaleAdd(
        cv2.blur(layers, (CARRIED, CARRIED)), CARRIED_WEIGHT, cv2.GaussianBlur(layers, (0, 0), SOFTNESS)
    )
    means = cv2.resize(layers, (1, len(patches)), interpolation=cv2.INTER_AREA) * np.float32(TRACE) + TRACE**2
    spread += cv2.resize(means.repeat(PATCH, 0), spread.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    *colours, weight = cv2.split(spread)
    return cv2.merge([channel / weight for channel in colours]).reshape(-1, PATCH, PATCH, 3)


def thumbnails(patches: np.ndarray) -> np.ndarray:
    """A small copy of each cell's pattern, whatever the light's colour and strength."""
    rim = (PATCH - CELL) // 2
    cells = np.concatenate([softened(patches[some])[:, rim:-rim, rim:-rim] for some in _runs(len(patches))])
    small = scaled(cells.reshape(-1, CELL, 3), THUMBNAIL / CELL).reshape(-1, THUMBNAIL, THUMBNAIL, 3)
    small -= EVENED * np.array([cv2.GaussianBlur(one, (0, 0), THUMBNAIL / 4) for one in small])
    small -= small.mean((1, 2), keepdims=True)
    return small / (np.sqrt(np.square(small).sum((1, 2, 3), keepdims=True)) + 1e-6)
