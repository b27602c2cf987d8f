"""Pictures, as true graphics or as text. A character shows two pixels, one above the other, each about square."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

import cv2
import numpy as np
from PIL import Image
from rich.color import Color, ColorType
from rich.color_triplet import ColorTriplet
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.app import ComposeResult
from textual.color import Color as Paper
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

Rgb = tuple[int, int, int]
Mark = tuple[int, str, Rgb, Rgb]  # a character on a picture: its column, itself, its colour and its paper

STYLES_KEPT = 30_000  # about two full screens of a large terminal
HALF = "▀"
PLAIN = "\x1b[0m"
NOTHING = Strip([], 0)
COARSE = 0xF0  # the bits kept of a rough colour's levels: behind a dialog's veil, the rest are worth 2 levels of 255
_PACKED = np.array([1 << 16, 1 << 8, 1])  # a colour as one number, which is quick to look up

# The code for two colours in six parts, each written out for every level: joining is far quicker than formatting.
_PARTS = "\x1b[38;2;%d;", "%d;", "%d;", "48;2;%d;", "%d;", "%dm"
_CODES = np.array([part % level for part in _PARTS for level in range(256)], bytes)
_PART_STARTS = 256 * np.arange(len(_PARTS))


SENT_SIDE = 1200  # pixels along the longer side at most: more would only slow the terminal down
FINE, FINE_GRAPHICS = 3, 10  # pixels drawn for each character's width: for smooth half blocks, and for true graphics


class PixelLine(Strip):
    """Signs in the colours of (2, width, 3) pixels, the top one on the bottom one, between two ordinary strips.

    A key can bring thousands of new colours, and to write the code for each would take longer than all else that the
    key does. So the line goes to a true-colour terminal straight from its pixels. Its own segments are rough and
    few, since Textual reads them only to veil the screen or to save a screenshot. Exact ones are made on demand.
    """

    def __init__(self, signs: str, pixels: np.ndarray, before: Strip = NOTHING, after: Strip = NOTHING) -> None:
        rough = _runs(signs, pixels & COARSE | (0xFF - COARSE) // 2)
        super().__init__([*before, *rough, *after], before.cell_length + len(signs) + after.cell_length)
        self._parts = signs, pixels, before, after
        self._sent = ""

    @cached_property
    def _exact(self) -> Strip:
        signs, pixels, before, after = self._parts
        return Strip([*before, *_runs(signs, pixels), *after], self.cell_length)

    def __iter__(self) -> Iterator[Segment]:
        return iter(self._exact)

    def crop(self, start: int, end: int | None = None) -> Strip:
        return self if start <= 0 and (end is None or end >= self.cell_length) else self._exact.crop(start, end)

    def apply_filter(self, filter: LineFilter, background: Paper) -> Strip:
        return self._exact.apply_filter(filter, background)

    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        """Textual would keep an uncut line in its own cache, which leaves it for the garbage collector to find."""
        cuts = list(cuts)
        return [self] if cuts == [self.cell_length] else self._exact.divide(cuts)

    def render(self, console: Console) -> str:
        if console.color_system != "truecolor":
            return self._exact.render(console)
        if not self._sent:
            signs, pixels, before, after = self._parts
            codes = np.empty((len(signs), len(_PARTS) + 1), _CODES.dtype)
            codes[:, :-1] = _CODES.take(np.concatenate(pixels, 1) + _PART_STARTS)
            codes[:, -1] = list(map(str.encode, signs))
            middle = codes.tobytes().translate(None, b"\0").decode()
            self._sent = before.render(console) + middle + PLAIN + after.render(console)
        return self._sent


class Canvas(Widget):
    """A widget that draws in half blocks."""

    ALLOW_SELECT = False

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Its colours are all RGB already, and to check each one would take a fifth of a redraw."""
        return [one for one in super().get_line_filters() if not isinstance(one, ANSIToTruecolor)]

    def as_they_are(self, lines: Sequence[Strip], crop: Region) -> list[Strip]:
        """For `render_lines`, from lines that fill the widget. Textual's own would take each apart into segments."""
        shown = [line.crop(crop.x, crop.right) for line in lines[crop.y : crop.bottom]]
        for one in self.get_line_filters():
            shown = [line.apply_filter(one, self.background_colors[1]) for line in shown]
        return shown


def _runs(signs: str, pixels: np.ndarray) -> list[Segment]:
    """A segment for each run of signs in the same two colours."""
    colours = pixels @ _PACKED
    starts = np.flatnonzero(np.diff(colours[0] << 24 | colours[1], prepend=-1))
    cuts = [*starts.tolist(), len(signs)]
    texts = map(signs.__getitem__, map(slice, cuts, cuts[1:]))
    return list(map(Segment, texts, map(_ink, *colours[:, starts].tolist())))


@lru_cache(STYLES_KEPT)
def _ink(colour: int, paper: int) -> Style:
    return Style.from_color(_colour(colour), _colour(paper))


@lru_cache(STYLES_KEPT)
def _colour(packed: int) -> Color:
    return Color(f"#{packed:06x}", ColorType.TRUECOLOR, None, ColorTriplet(*packed.to_bytes(3)))


def marked_line(signs: str, pixels: np.ndarray, marks: Iterable[Mark], *sides: Strip) -> PixelLine:
    """A line with `marks` in place of some columns. Of two in one column, the later shows."""
    pixels = pixels.copy()
    for x, sign, colour, paper in marks:
        signs, pixels[:, x] = signs[:x] + sign + signs[x + 1 :], (colour, paper)
    return PixelLine(signs, pixels, *sides)


def laid_on(picture: np.ndarray, paper: Rgb) -> np.ndarray:
    """RGB from RGB or RGBA, with the paper showing through where it is clear."""
    if picture.shape[2] == 3:
        return picture
    cover = picture[..., 3].astype(np.float32) / 255
    sheet = cv2.merge([np.full(cover.shape, level, np.uint8) for level in paper])
    return cv2.blendLinear(cv2.cvtColor(picture.astype(np.uint8), cv2.COLOR_RGBA2RGB), sheet, cover, 1 - cover)


class Picture(Canvas):
    """Shows RGB or RGBA pixels in its middle: as true graphics if the app has them, or else as half blocks."""

    DEFAULT_CSS = """
    Picture { align: center middle; }
    Picture > .true-image { width: auto; height: auto; }
    """

    picture: np.ndarray | None = None
    _drawn: object = None  # the size, paper and sides that the lines were made for
    _lines: Sequence[Strip] = ()
    _true_image: Widget | None = None

    def compose(self) -> ComposeResult:
        if graphics := getattr(self.app, "graphics", None):
            self._true_image = graphics(classes="true-image")
            self._send()
            yield self._true_image

    def show(self, picture: np.ndarray | None) -> None:
        self.picture, self._drawn = picture, None
        self._send()
        self.refresh()

    def point_at(self, event: events.MouseEvent) -> tuple[float, float] | None:
        """Where the pointer is on the picture, as shares of its width and height."""
        room = self._true_image.region if self._true_image else self.content_region
        if self.picture is None or not room.area:
            return None
        # In character widths from the middle, where the picture hangs. A line is two of them high.
        height, width = self.picture.shape[:2]
        x, y = event.screen_x + 0.5 - room.center[0], 2 * (event.screen_y + 0.5 - room.center[1])
        scale = min(room.width / width, 2 * room.height / height)
        across, down = x / (width * scale) + 0.5, y / (height * scale) + 0.5
        return (across, down) if 0 <= down < 1 and 0 <= across < 1 else None

    def render_lines(self, crop: Region) -> list[Strip]:
        size = self.size
        if self.picture is None or self._true_image or not size.area:
            return super().render_lines(crop)
        # Textual draws the frame, and one blank line within it from which to take its sides.
        (top, right, bottom, left), framed = self.gutter, super().render_lines
        width = left + size.width + right
        *above, blank = framed(Region(0, 0, width, top + 1))
        below = framed(Region(0, top + size.height, width, bottom))
        sides = blank.crop(0, left), blank.crop(width - right, width)
        if self._drawn != (setting := (size, self.background_colors[1], sides)):
            lines = self._draw(self.picture).reshape(-1, 2, size.width, 3)
            self._drawn, self._lines = setting, [PixelLine(HALF * size.width, line, *sides) for line in lines]
        return self.as_they_are([*above, *self._lines, *below], crop)

    def render_line(self, y: int) -> Strip:
        return Strip.blank(self.size.width, self.rich_style)

    def _send(self) -> None:
        if self._true_image is not None:
            image = None if self.picture is None else Image.fromarray(np.ascontiguousarray(self.picture))
            if image:
                image.thumbnail((SENT_SIDE, SENT_SIDE))
            self._true_image.image = image  # type: ignore[attr-defined]

    def _draw(self, picture: np.ndarray) -> np.ndarray:
        paper = self.background_colors[1].rgb
        pixels = np.full((2 * self.size.height, self.size.width, 3), paper, np.uint8)
        scale = min(pixels.shape[0] / picture.shape[0], pixels.shape[1] / picture.shape[1])
        height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
        top, left = (pixels.shape[0] - height) // 2, (pixels.shape[1] - width) // 2
        fitted = cv2.resize(laid_on(picture, paper), (width, height), interpolation=cv2.INTER_AREA)
        pixels[top : top + height, left : left + width] = fitted
        return pixels


class FittedPicture(Picture):
    """For a picture that is drawn to fill it. `resized` is called when it must be drawn again."""

    def __init__(self, resized: Callable[[], None], id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._resized = resized

    @property
    def room(self) -> tuple[int, int]:
        """The width and height to draw, in pixels."""
        fine = FINE_GRAPHICS if self._true_image else FINE
        return fine * self.size.width, 2 * fine * self.size.height

    @property
    def line(self) -> int:
        """The width in pixels of the thinnest line that shows well."""
        return FINE_GRAPHICS // 2 if self._true_image else FINE

    def on_resize(self) -> None:
        self._resized()
