"""Pixels as text. A character shows two pixels, one above the other, which makes them about square."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import cv2
import numpy as np
from rich.color import Color, ColorType
from rich.color_triplet import ColorTriplet
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from textual import constants
from textual.filter import ANSIToTruecolor, LineFilter
from textual.strip import Strip
from textual.widget import Widget

Rgb = tuple[int, int, int]

STYLES_KEPT = 30_000  # about two full screens of a large terminal
TRUE_COLOUR = constants.COLOR_SYSTEM == "auto" and Console(force_terminal=True).color_system == "truecolor"


class Canvas(Widget):
    """A widget that draws in half blocks."""

    ALLOW_SELECT = False

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Its colours are all RGB already, and to check each one would take a fifth of a redraw."""
        return [one for one in super().get_line_filters() if not isinstance(one, ANSIToTruecolor)]


@lru_cache(STYLES_KEPT)
def ink(colour: Rgb, paper: Rgb) -> Style:
    style = Style.from_color(_colour(colour), _colour(paper))
    if TRUE_COLOUR:
        # Rich would fill this in itself, several times slower, and a key can bring a thousand new styles.
        style._ansi = "38;2;{};{};{};48;2;{};{};{}".format(*colour, *paper)
    return style


@lru_cache(STYLES_KEPT)
def _colour(rgb: Rgb) -> Color:
    return Color("#" + bytes(rgb).hex(), ColorType.TRUECOLOR, None, ColorTriplet(*rgb))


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
