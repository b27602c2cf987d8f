"""Pixels as text. A character shows two pixels, one above the other, which makes them about square."""

from collections.abc import Mapping
from functools import lru_cache

import cv2
import numpy as np
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

Rgb = tuple[int, int, int]

STYLES_KEPT = 30_000  # about two full screens of a large terminal


@lru_cache(STYLES_KEPT)
def ink(colour: Rgb, paper: Rgb) -> Style:
    return Style.from_color(Color.from_rgb(*colour), Color.from_rgb(*paper))


def half_blocks(pixels: np.ndarray, marks: Mapping[int, Segment] | None = None) -> Strip:
    """One line of text from (2, width, 3) pixels, with `marks` in place of some columns."""
    segments = [Segment("▀", ink(tuple(top), tuple(bottom))) for top, bottom in zip(*pixels.tolist(), strict=True)]
    for x, mark in (marks or {}).items():
        segments[x] = mark
    return Strip(segments, len(segments))


def resized(picture: np.ndarray, width: int, height: int) -> np.ndarray:
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)


def laid_on(picture: np.ndarray, paper: Rgb) -> np.ndarray:
    """RGB from RGB or RGBA, with the paper showing through where it is clear."""
    if picture.shape[2] == 3:
        return picture
    cover = picture[..., 3].astype(np.float32) / 255
    sheet = cv2.merge([np.full(cover.shape, level, np.uint8) for level in paper])
    return cv2.blendLinear(cv2.cvtColor(picture.astype(np.uint8), cv2.COLOR_RGBA2RGB), sheet, cover, 1 - cover)
