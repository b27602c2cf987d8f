"""Random tables to lay pieces on, and the other things that lie there. Images are float RGB from 0 to 1."""

import cv2
import numpy as np
from numpy.random import Generator

from training.surfaces import artwork, as_ink, clouds, colour, log_uniform, noise, scribble, tint, turned


def _paper(rng: Generator, size: int) -> np.ndarray:
    white = rng.uniform(0.6, 0.97) + rng.normal(0, 0.025, 3).astype(np.float32)
    return (white if rng.random() < 0.4 else colour(rng)) * (1 + rng.uniform(0, 0.03) * clouds(rng, size, 0.6))


def _felt(rng: Generator, size: int) -> np.ndarray:
    image = _paper(rng, size)
    return image + (image + 0.15) * rng.uniform(0.01, 0.12) * noise(rng, size, size / rng.uniform(1.5, 6))


def _wood(rng: Generator, size: int) -> np.ndarray:
    base = tint(rng, (0.03, 0.12), (0.15, 0.9), 0.2) if rng.random() < 0.8 else colour(rng)
    grain = sum(rng.uniform(0, 0.11) * noise(rng, size, rng.uniform(1, 14), lines) for lines in (8, 35, 120))
    grain -= rng.uniform(0, 0.4) * np.maximum(noise(rng, size, rng.uniform(3, 30), 90) - 1.2, 0)
    rows = np.arange(size, dtype=np.float32)[:, None, None]
    if rng.random() < 0.4:  # rings, which close round a knot
        rings = (rows + rng.uniform(10, 50) * noise(rng, size, 1, 3)) / rng.uniform(8, 40)
        grain -= rng.uniform(0.1, 0.45) * (rings % 1) ** 3
    if rng.random() < 0.3:  # planks
        plank = (rows + rng.uniform(0, size)) / rng.uniform(70, 300)
        grain += rng.normal(0, 0.12) * (plank % 2 < 1) - rng.uniform(0.2, 0.7) * (plank % 1 < 0.02)
    return base * (1 + turned(rng, grain) * np.array([0.8, 1, 1.2], np.float32))


def _pile(rng: Generator, size: int) -> np.ndarray:
    """The light and shade of tufts, which may be long or stand in rows."""
    tufts, long = size / log_uniform(rng, 2.5, 16), log_uniform(rng, 1, 3.5)
    pile = noise(rng, size, tufts / long, tufts) + rng.uniform(0, 0.8) * noise(rng, size, min(2 * tufts, size / 2))
    if rng.random() < 0.5:
        rows = np.arange(size, dtype=np.float32)[:, None, None] + rng.uniform(0, 3) * noise(rng, size, tufts / 3)
        pile += rng.uniform(0.3, 1.5) * np.sin(rows * np.float32(tufts / size * rng.uniform(1.5, 4)))
    return turned(rng, pile / pile.std())


def _carpet(rng: Generator, size: int) -> np.ndarray:
    base = tint(rng, (0, 1), (0, 0.3), 0.2) if rng.random() < 0.6 else colour(rng)
    image = base * np.exp(rng.uniform(0.1, 0.55) * _pile(rng, size) + rng.uniform(0, 0.1) * clouds(rng, size, 0.8))
    for _ in range(rng.choice(3, p=[0.55, 0.3, 0.15])):  # flecks of other yarns
        image += np.clip(2 * (_pile(rng, size) - rng.uniform(0.3, 1.5)), 0, rng.uniform(0.3, 1)) * (colour(rng) - image)
    return image


def _cloth(rng: Generator, size: int) -> np.ndarray:
    """Woven and creased, and plain, striped or checked."""
    image, along = _paper(rng, size), np.arange(size, dtype=np.float32)
    for _ in range(rng.choice(4, p=[0.3, 0.4, 0.2, 0.1])):
        pitch = rng.uniform(8, 130)
        lines = ((along + rng.uniform(0, pitch)) % pitch < rng.choice([1.5, 3, pitch / 4, pitch / 2])).astype("f")
        checks = (lines[:, None] + lines * (rng.random() < 0.75))[..., None] / 2
        image = image + checks * rng.uniform(0.15, 1) * (colour(rng) - image)
    threads = np.sin(along * np.float32(rng.uniform(0.5, 2))) + rng.normal(0, 0.5, size).astype(np.float32)
    weave = (threads[:, None] + threads[::-1])[..., None] * np.float32(log_uniform(rng, 0.005, 0.12))
    creases = np.abs(noise(rng, size, rng.uniform(0, 2), rng.uniform(1, 7))) * np.float32(log_uniform(rng, 0.02, 0.3))
    return turned(rng, (image * (1 + weave) * np.exp(-creases)).astype(np.float32))


def _printed(rng: Generator, size: int) -> np.ndarray:
    """A mat or an oilcloth with a picture or a repeating motif, or a newspaper."""
    ground, style = _paper(rng, size), rng.random()
    if style < 0.3:
        return ground + rng.uniform(0.2, 0.9) * (artwork(rng, size) - ground)
    if style < 0.75:
        pitch = int(log_uniform(rng, 16, 150))
        motif = np.full((pitch, pitch, 3), as_ink(ground[0, 0]), np.uint8)
        for _ in range(rng.integers(1, 7)):
            scribble(rng, motif, as_ink(colour(rng)), pitch * rng.uniform(0.08, 0.3), rng.choice([0, 0, 2, 4]), False)
        page = np.tile(motif, (size // pitch + 1, size // pitch + 1, 1))[:size, :size]
    else:
        page, height = np.uint8(as_ink(ground)), int(log_uniform(rng, 8, 40))
        ink = as_ink(colour(rng) * rng.choice([0.2, 1])).tolist()
        for line in range(height, size, height):
            words = "".join(map(chr, rng.integers(94, 123, 90)))
            cv2.putText(page, words, (0, line), 0, height / 36, ink, 1 + height // 20)
    return ground + rng.uniform(0.4, 1) * (turned(rng, page / np.float32(255)) - ground)


def _stone(rng: Generator, size: int) -> np.ndarray:
    """Speckled or veined."""
    image = _paper(rng, size)
    if rng.random() < 0.5:
        return image + rng.uniform(0.05, 0.3) * (artwork(rng, size) - image)
    veins = np.exp(-np.abs(clouds(rng, size, rng.uniform(0.45, 0.75))) * np.float32(rng.uniform(2, 15)))
    return image + rng.uniform(0.15, 0.6) * veins * (colour(rng) - image)


def skin(rng: Generator, size: int) -> np.ndarray:
    creases = np.exp(-12 * np.abs(noise(rng, size, 1, rng.uniform(2, 8)))) * np.float32(rng.uniform(0, 0.3))
    shading = rng.uniform(0.02, 0.1) * clouds(rng, size, 0.55) - turned(rng, creases)
    return tint(rng, (0.01, 0.08), (0.2, 0.55), 0.3) * (1 + shading * np.array([0.7, 1, 1.1], np.float32))


SHARES = {_paper: 0.36, _felt: 0.12, _wood: 0.15, _carpet: 0.17, _cloth: 0.09, _printed: 0.05, _stone: 0.04, skin: 0.02}


def table_top(rng: Generator, size: int) -> np.ndarray:
    paint = list(SHARES)[rng.choice(len(SHARES), p=list(SHARES.values()))]
    return np.clip(paint(rng, size), 0, 1).astype(np.float32)


def _label(rng: Generator, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Where a QR code, a camera's marker or a bar code lies, and its colours."""
    modules, margin = int(rng.choice([5, 6, 8, 21, 25, 29])), int(rng.integers(0, 4))
    code = rng.random((modules, modules)) < 0.5
    if modules > 20:
        eye = np.pad(np.pad(np.pad(np.zeros((3, 3), bool), 1, constant_values=True), 1), 1, constant_values=True)
        code[:8, :8], code[:8, -8:], code[-8:, :8] = eye[1:, 1:], eye[1:, :-1], eye[:-1, 1:]
        code = code if rng.random() < 0.85 else code[[12] * modules]
    else:
        code, margin = np.pad(code, 1), min(margin, 1)
    width = int(log_uniform(rng, 30, 170))
    code = cv2.resize(
        np.pad(code, margin, constant_values=True).astype("f"), (width, width), None, 0, 0, cv2.INTER_AREA
    )
    pose = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1)
    pose[:, 2] = rng.uniform(0.15, 0.85, 2) * size
    laid = cv2.warpAffine(np.dstack([np.ones_like(code), code]), pose, (size, size))
    return laid[..., :1], rng.uniform(0, 0.25) + rng.uniform(0.45, 0.75) * laid[..., 1:]


def _thing(rng: Generator, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Where something such as a coin, a card or a pen lies, and its colours."""
    drawn = np.zeros((size, size), np.uint8)
    scribble(rng, drawn, np.full(3, 255.0), np.exp(rng.uniform(1, 4.8)), int(rng.integers(5)), False)
    return drawn[..., None] / np.float32(255), colour(rng) if rng.random() < 0.92 else artwork(rng, size)


def cluttered_table(rng: Generator, size: int) -> np.ndarray:
    """A table with, at times, the edge of a mat, a join between sheets and things that are not pieces."""
    image = table_top(rng, size)
    for _ in range(rng.choice(3, p=[0.65, 0.25, 0.1])):
        beyond = np.zeros((size, size, 1), np.float32)
        beyond[: int(size * rng.uniform(0.05, 0.5))] = 1
        other = table_top(rng, size) if rng.random() < 0.6 else image * rng.uniform(0.85, 1.1)
        beyond = np.rot90(turned(rng, beyond), rng.integers(4))
        image = (image + beyond * (other - image)) * (1 - rng.uniform(0, 0.5) * (beyond != np.roll(beyond, 2, (0, 1))))
    for _ in range(rng.choice([0, 1, 3, 8], p=[0.55, 0.25, 0.15, 0.05])):
        where, colours = (_label if rng.random() < 0.15 else _thing)(rng, size)
        image *= 1 - rng.uniform(0, 0.4) * cv2.blur(np.roll(where, 4, (0, 1)), (7, 7))[..., None]
        image += where * (colours - image)
    return image.astype(np.float32)
