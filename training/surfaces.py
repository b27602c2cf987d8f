"""Random things to print on a piece, and random tables to lay it on. Images are float RGB from 0 to 1."""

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
        cv2.polylines(image, [points.astype(np.int32)], True, (12, 10, 10), int(rng.integers(1, 6)))


def as_ink(shade: np.ndarray) -> np.ndarray:
    return np.clip(shade * 255, 0, 255)


def artwork(rng: Generator, size: int) -> np.ndarray:
    """Something like a part of a puzzle's picture: plain, cloudy, cartoon, painted or finely patterned."""
    palette = np.array([colour(rng) for _ in range(rng.integers(2, 9))])
    style = rng.random()
    if style < 0.15:
        return palette[0] * (1 + rng.uniform(0, 0.06) * clouds(rng, size, 0.7))
    if style < 0.35:
        level = clouds(rng, size, rng.uniform(0.5, 1.1))[..., 0]
        stops = np.linspace(-2, 2, len(palette))
        return np.dstack([np.interp(level, stops, channel) for channel in palette.T]).astype(np.float32)
    image = np.full((size, size, 3), as_ink(palette[0]), np.uint8)
    reach, inked = np.exp(rng.uniform(np.log(5), np.log(70))), rng.random() < 0.35
    kinds = rng.choice(5, rng.integers(1, 4), p=[0.3, 0.1, 0.3, 0.05, 0.25])
    for _ in range(int(min(1500, rng.uniform(0.5, 3) * (size / reach) ** 2))):
        ink = as_ink(rng.choice(palette) * rng.uniform(0.6, 1.25))
        scribble(rng, image, ink, reach * rng.lognormal(0, 0.5), rng.choice(kinds), inked)
    rows, cols = np.indices((size, size), np.float32)
    wobble = noise(rng, size, rng.uniform(4, 30), depth=2) * np.float32(rng.uniform(0, 5))
    image = cv2.remap(image, cols + wobble[..., 0], rows + wobble[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
    image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.3, 2)) / np.float32(255)
    return image * (1 + rng.uniform(0, 0.2) * clouds(rng, size, rng.uniform(0.6, 1.1)))


def table_top(rng: Generator, size: int) -> np.ndarray:
    """Paper, felt, wood, a cutting mat, a checked cloth or speckled stone."""
    base, style = colour(rng), rng.random()
    if rng.random() < 0.25:
        base = rng.uniform(0.6, 0.95) + rng.normal(0, 0.025, 3).astype(np.float32)
    image = base * (1 + rng.uniform(0, 0.03) * clouds(rng, size, 0.6))
    if style < 0.4:
        return image
    if style < 0.58:
        return image + (base + 0.15) * rng.uniform(0.01, 0.12) * noise(rng, size, size / rng.uniform(1.5, 6))
    if style < 0.83:
        if rng.random() < 0.7:
            base = np.array(colorsys.hsv_to_rgb(rng.uniform(0.03, 0.12), *rng.uniform(0.2, 0.9, 2)), np.float32)
        grain = sum(rng.uniform(0, 0.09) * noise(rng, size, rng.uniform(1, 14), lines) for lines in (8, 35, 120))
        grain -= rng.uniform(0, 0.3) * np.maximum(noise(rng, size, rng.uniform(3, 30), 90) - 1.2, 0)
        return base * (1 + turned(rng, grain) * np.array([0.8, 1, 1.2], np.float32))
    if style < 0.94:
        pitch = rng.uniform(8, 110)
        lines = (np.arange(size) % pitch < rng.choice([1.5, 3, pitch / 2])).astype(np.float32)
        weave = turned(rng, (lines[:, None] + lines * (rng.random() < 0.75))[..., None] / 2)
        return image + weave * rng.uniform(0.1, 0.7) * (colour(rng) - base)
    return image + rng.uniform(0.05, 0.25) * (artwork(rng, size) - base)


def cluttered_table(rng: Generator, size: int) -> np.ndarray:
    """A table with, at times, the edge of a mat, a join between sheets and things that are not pieces."""
    image = table_top(rng, size)
    for _ in range(rng.choice(3, p=[0.55, 0.3, 0.15])):
        beyond = np.zeros((size, size, 1), np.float32)
        beyond[: int(size * rng.uniform(0.05, 0.5))] = 1
        other = table_top(rng, size) if rng.random() < 0.6 else image * rng.uniform(0.85, 1.1)
        beyond = np.rot90(turned(rng, beyond), rng.integers(4))
        image = (image + beyond * (other - image)) * (1 - rng.uniform(0, 0.5) * (beyond != np.roll(beyond, 2, (0, 1))))
    for _ in range(rng.choice([0, 1, 3, 8], p=[0.55, 0.2, 0.15, 0.1])):
        drawn = np.zeros((size, size), np.uint8)
        scribble(rng, drawn, np.full(3, 255.0), np.exp(rng.uniform(1, 4.8)), int(rng.integers(5)), False)
        thing = drawn[..., None] / np.float32(255)
        image *= 1 - rng.uniform(0, 0.4) * cv2.blur(np.roll(thing, 4, (0, 1)), (7, 7))[..., None]
        image += thing * ((colour(rng) if rng.random() < 0.85 else artwork(rng, size)) - image)
    return image.astype(np.float32)
