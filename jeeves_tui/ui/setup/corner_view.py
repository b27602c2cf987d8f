"""The box photo with the art's frame on it: all of it, or close up round one corner."""

from dataclasses import dataclass

import cv2
import numpy as np
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from jeeves_tui.assistant import Point
from jeeves_tui.ui.setup.flow import OVERHANG, Framing
from jeeves_tui.ui.widgets.picture import HALF, marked_line

CLOSE_UP_SIDE = 400  # pixels that the whole photo would take in the close-up: one is a tenth of a piece among 1,000
OUTSIDE_LIGHT = 0.55  # of its brightness, for what the frame leaves out
FRAME, BLACK, WHITE = (255, 205, 70), (0, 0, 0), (255, 255, 255)


class CornerView(Widget):
    """Always in half blocks, so that the mouse's place on the photo is known."""

    ALLOW_SELECT = False

    @dataclass
    class Pointed(Message):
        """The mouse took hold of a corner, and perhaps moved it."""

        corner: int
        to: Point | None

    def __init__(self, *, close_up: bool, id: str) -> None:
        super().__init__(id=id)
        self._close_up = close_up
        self._framing: Framing | None = None
        self._chosen = 0
        self._held = False
        self._drawn: tuple[object, np.ndarray] | None = None  # with the size and paper that it was made for

    def show(self, framing: Framing, chosen: int) -> None:
        self._framing, self._chosen, self._drawn = framing, chosen, None
        self.refresh()

    def render_line(self, y: int) -> Strip:
        if self._framing is None or not self.size.area:
            return Strip.blank(self.size.width, self.rich_style)
        setting = self.size, self.background_colors[1]
        if self._drawn is None or self._drawn[0] != setting:
            self._drawn = setting, self._draw(self._framing)
        marks = []
        if not self._close_up:
            for number, (across, down) in enumerate(self._spots(self._framing).tolist()):
                chosen = number == self._chosen
                for x, letter in enumerate(f"[{number + 1}]" if chosen else f" {number + 1} ", across - 1):
                    if down // 2 == y and 0 <= x < self.size.width:
                        marks.append((x, letter, BLACK, FRAME if chosen else WHITE))
        line = self._drawn[1][2 * y : 2 * y + 2]
        return marked_line(HALF * line.shape[1], line, marks)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._framing is None:
            return
        point = self._point(self._framing, event)
        if self._close_up:
            self.post_message(self.Pointed(self._chosen, point))
            return
        # A click only chooses: a character is far coarser than the corner that was found.
        self._chosen = int(np.linalg.norm(np.subtract(self._framing.corners, point), axis=1).argmin())
        self._held = True
        self.capture_mouse()
        self.post_message(self.Pointed(self._chosen, None))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._held and self._framing:
            self.post_message(self.Pointed(self._chosen, self._point(self._framing, event)))

    def on_mouse_up(self) -> None:
        self._held = False
        self.release_mouse()

    def _view(self, framing: Framing) -> tuple[float, np.ndarray]:
        """The scale and shift from the photo's pixels to the widget's."""
        photo = np.array([framing.box.width, framing.box.height])
        room = np.array([self.size.width, 2 * self.size.height])
        if self._close_up:
            scale, middle = CLOSE_UP_SIDE / photo.max(), np.array(framing.corners[self._chosen])
        else:
            scale, middle = (room / photo).min() / (1 + 2 * OVERHANG), photo / 2
        return scale, np.rint(room / 2 - middle * scale)

    def _spots(self, framing: Framing) -> np.ndarray:
        scale, shift = self._view(framing)
        return np.floor(np.array(framing.corners) * scale + shift).astype(np.int32)

    def _point(self, framing: Framing, event: events.MouseEvent) -> Point:
        scale, shift = self._view(framing)
        column, line = event.screen_offset - self.content_region.offset
        x, y = ((column + 0.5, 2 * line + 1) - shift) / scale
        return x, y

    def _draw(self, framing: Framing) -> np.ndarray:
        box, spots, (scale, shift) = framing.box, self._spots(framing), self._view(framing)
        sides = max(1, round(box.width * scale)), max(1, round(box.height * scale))
        photo = cv2.resize(box.preview, sides, interpolation=cv2.INTER_AREA)
        size, slide = (self.size.width, 2 * self.size.height), np.column_stack([np.eye(2), shift])
        paper = self.background_colors[1].rgb
        bright, dim = (
            cv2.warpAffine(layer, slide, size, borderValue=paper)
            for layer in (photo, (photo * OUTSIDE_LIGHT).astype(np.uint8))
        )
        outline = np.floor(np.array(framing.outline) * scale + shift).astype(np.int32) if framing.outline else spots
        inside = cv2.fillPoly(np.zeros(size[::-1], np.uint8), [outline], 1)
        return cv2.polylines(np.where(inside[..., None], bright, dim), [spots, outline], True, FRAME)
