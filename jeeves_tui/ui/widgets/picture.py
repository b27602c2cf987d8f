"""A picture, as large as fits."""

import numpy as np
from textual.strip import Strip
from textual.widget import Widget

from jeeves_tui.ui.widgets.half_blocks import half_blocks, resized


class Picture(Widget):
    """Shows RGB or RGBA pixels in its middle. True terminal graphics would replace only this widget."""

    ALLOW_SELECT = False

    picture: np.ndarray | None = None
    _drawn: tuple[object, np.ndarray] | None = None  # the size and paper that the pixels were made for

    def show(self, picture: np.ndarray | None) -> None:
        self.picture, self._drawn = picture, None
        self.refresh()

    def render_line(self, y: int) -> Strip:
        if self.picture is None or not self.size.area:
            return Strip.blank(self.size.width, self.rich_style)
        setting = self.size, self.background_colors[1]
        if self._drawn is None or self._drawn[0] != setting:
            self._drawn = setting, self._draw(self.picture)
        return half_blocks(self._drawn[1][2 * y : 2 * y + 2])

    def _draw(self, picture: np.ndarray) -> np.ndarray:
        paper = self.background_colors[1].rgb
        pixels = np.full((2 * self.size.height, self.size.width, 3), paper, np.uint8)
        if picture.shape[2] == 4:
            cover = picture[..., 3:] / 255
            picture = (picture[..., :3] * cover + (1 - cover) * paper).round().astype(np.uint8)
        scale = min(pixels.shape[0] / picture.shape[0], pixels.shape[1] / picture.shape[1])
        height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
        top, left = (pixels.shape[0] - height) // 2, (pixels.shape[1] - width) // 2
        pixels[top : top + height, left : left + width] = resized(picture, width, height)
        return pixels
