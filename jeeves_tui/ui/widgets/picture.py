"""A picture, as large as fits."""

from collections.abc import Sequence

import numpy as np
from PIL import Image
from textual.app import ComposeResult
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from jeeves_tui.ui.widgets.half_blocks import HALF, Canvas, PixelLine, laid_on, resized

SENT_SIDE = 1200  # pixels along the longer side at most: more would only slow the terminal down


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
        pixels[top : top + height, left : left + width] = resized(laid_on(picture, paper), width, height)
        return pixels
