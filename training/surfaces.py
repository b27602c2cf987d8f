"""Random colours, noise and pictures, to print on a piece or a mat. Images are float RGB from 0 to 1."""

import colorsys

import cv2
import numpy as np
from numpy.random import Generator


def colour(rng: Generator) -> np.ndarray:
    kind = rng.random()
    if kind < 0.15:
        saturation, value = rng.uniform(0, 0.18), rng.uniform(0.65, 1)
    elif kind < 0.3:
        saturation, value = rng.uniform(0, 0.6), rng.uniform(0.02, 0.2)
    else:
        saturation, value = rng.uniform(0, 1), rng.uniform(0.15, 1)
    return np.array(colorsys.hsv_to_rgb(rng.random(), saturation, value), np.float32)


def noise(rng: Generator, size: int, across: float, down: float | None = None, depth: int = 1) -> np.ndarray:
    """Smooth noise with about `across` by `down` bumps."""
    field = rng.standard_normal((int(down or across) + 2, int(across) + 2, depth), np.float32)
    return cv2.resize(field, (size, size), interpolation=cv2.INTER_CUBIC).reshape(size, size, depth)


def clouds(rng: Generator, size: int, fade: float) -> np.ndarray:
    field = sum(noise(rng, size, 2**octave) * fade**octave for octave in range(1, int(np.log2(size))))
    return field / np.std(field)


def log_uniform(rng: Generator, least: float, most: float) -> float:
    return float(np.exp(rng.uniform(np.log(least), np.log(most))))


def tint(rng: Generator, hues: tuple[float, float], saturations: tuple[float, float], least: float) -> np.ndarray:
    """A colour of some material, no darker than `least`."""
    hue, saturation, value = rng.uniform(*hues), rng.uniform(*saturations), rng.uniform(least, 0.95)
    return np.array(colorsys.hsv_to_rgb(hue, saturation, value), np.float32)


def turned(rng: Generator, image: np.ndarray) -> np.ndarray:
    size = len(image)
    pose = cv2.getRotationMatrix2D((size / 2, size / 2), rng.uniform(0, 180), 1)
    return cv2.warpAffine(image, pose, (size, size), borderMode=cv2.BORDER_REFLECT).reshape(image.shape)


def scribble(rng: Generator, image: np.ndarray, ink: np.ndarray, reach: float, kind: int, inked: bool) -> None:
    """One blob, block, stroke, word or polygon, about `reach` pixels across, perhaps with a cartoon's black line."""
    at, paint = rng.uniform(0, len(image), 2), ink.tolist()
    if kind == 0:
        axes = (reach * rng.uniform(0.2, 1, 2)).astype(int) + 1
        points = cv2.ellipse2Poly(at.astype(int).tolist(), axes.tolist(), int(rng.integers(180)), 0, 360, 10)
    elif kind == 1:
        points = cv2.boxPoints((at.tolist(), (2 * reach * rng.uniform(0.1, 1, 2)).tolist(), rng.uniform(0, 90)))
    elif kind == 2:
        points = at + np.cumsum(rng.normal(0, reach, 2) + rng.normal(0, reach / 4, (4, 2)), axis=0)
        cv2.polylines(image, [points.astype(np.int32)], False, paint, int(rng.integers(1, 3 + reach / 5)))
        return
    elif kind == 3:
        word = "".join(map(chr, rng.integers(48, 122, 8)))
        cv2.putText(image, word, at.astype(int).tolist(), 0, min(reach / 25 + 0.3, 3), paint, int(1 + reach / 20))
        return
    else:
        points = at + rng.normal(0, reach, (rng.integers(3, 6), 2))
    cv2.fillPoly(image, [points.astype(np.int32)], paint)
    if inked:
        cv2.polylines(image, [points.astype(np.int32)], True, (12, 10, 10), int(rng.integers(1, 9)))


def as_ink(shade: np.ndarray) -> np.ndarray:
    return np.clip(shade * 255, 0, 255)


def artwork(rng: Generator, size: int) -> np.ndarray:
    """Something like a part of a puzzle's picture: plain, cloudy, cartoon, painted or finely patterned."""
    palette = np.array([colour(rng) for _ in range(rng.integers(2, 12))])
    style = rng.random()
    if style < 0.15:
        return palette[0] * (1 + rng.uniform(0, 0.06) * clouds(rng, size, 0.7))
    if style < 0.35:
        level = clouds(rng, size, rng.uniform(0.5, 1.1))[..., 0]
        stops = np.linspace(-2, 2, len(palette))
        return np.dstack([np.interp(level, stops, channel) for channel in palette.T]).astype(np.float32)
    image = np.full((size, size, 3), as_ink(palette[0]), np.uint8)
    reach, inked = log_uniform(rng, 5, 70), rng.random() < 0.45
    kinds = rng.choice(5, rng.integers(1, 4), p=[0.25, 0.2, 0.3, 0.05, 0.2])
    for _ in range(int(min(1500, rng.uniform(0.5, 3) * (size / reach) ** 2))):
        ink = as_ink(rng.choice(palette) * rng.uniform(0.6, 1.25))
        scribble(rng, image, ink, reach * rng.lognormal(0, 0.5), rng.choice(kinds), inked)
    rows, cols = np.indices((size, size), np.float32)
    wobble = noise(rng, size, rng.uniform(4, 30), depth=2) * np.float32(rng.uniform(0, 5))
    image = cv2.remap(image, cols + wobble[..., 0], rows + wobble[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
    image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.3, 2)) / np.float32(255)
    return image * (1 + rng.uniform(0, 0.2) * clouds(rng, size, rng.uniform(0.6, 1.1)))
