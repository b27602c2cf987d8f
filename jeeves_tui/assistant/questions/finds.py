"""What was found in this photo, and what was left out?"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from jeeves_tui.assistant.assistant import Assistant
from jeeves_tui.assistant.questions.drawing import MARKER, faded, shrunk
from jeeves_tui.hint import cell_at
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.session.album import Album
from jeeves_tui.session.grid import Point
from jeeves_tui.session.state import Sighting, State
from jeeves_tui.vision.built.view import carried
from jeeves_tui.vision.photo import read_photo

KEPT_SIDE = 2000  # pixels along the photo: enough for a close-up of one piece
TABLE_LIGHT = 0.45  # of its brightness: found pieces stand out, and missed ones can still be seen
OUTLINE_WIDTH = 0.06  # of a piece's side: shows in half blocks, without running into the next piece
LEFT_OUT = 255, 60, 90
AROUND = 2.5  # times as wide as a thing left out, or as a piece if that is larger: its close-up


@dataclass(frozen=True, eq=False)
class Finds:
    """A `thing` is the number of one that was left out, to be seen close up, or None for the whole photo."""

    file: str
    pixels: np.ndarray  # shrunk, with all but the finds in shade
    scale: float  # from the photo's own pixels to these, which the outlines are in
    side: float  # of a usual piece
    found: int
    left_out: Sequence[np.ndarray]

    def draw(self, thing: int | None, room: tuple[int, int], line: int) -> np.ndarray:
        """As large as fits a width and height. What was left out is ringed, `line` pixels thick."""
        corner, size = self._window(thing)
        scale = (room / size).min()
        (left, top), (right, bottom) = corner.tolist(), (corner + size).tolist()
        fitted = np.maximum(size * scale, 1).astype(int).tolist()
        picture = cv2.resize(self.pixels[top:bottom, left:right], fitted, interpolation=cv2.INTER_AREA)
        for outline in self.left_out if thing is None else [self.left_out[thing]]:
            ring = cv2.convexHull(((outline - corner) * scale).astype(np.int32))
            cv2.polylines(picture, [ring], True, LEFT_OUT, line)
        return picture

    def point_at(self, share: Point, thing: int | None) -> Point:
        """In the photo's own pixels, from shares of the drawing's width and height."""
        corner, size = self._window(thing)
        x, y = ((corner + share * size) / self.scale).tolist()
        return x, y

    def point_in(self, thing: int) -> Point:
        """The deepest, in the photo's own pixels, since the middle of a bent outline may lie outside it."""
        outline = self.left_out[thing].astype(np.int32)
        corner = outline.min(0) - 1
        inside = cv2.fillPoly(np.zeros(np.ptp(outline, axis=0)[::-1] + 3, np.uint8), [outline - corner], 1)
        x, y = ((corner + cv2.minMaxLoc(cv2.distanceTransform(inside, cv2.DIST_L2, 3))[3]) / self.scale).tolist()
        return x, y

    def _window(self, thing: int | None) -> tuple[np.ndarray, np.ndarray]:
        whole = np.array(self.pixels.shape[1::-1])
        if thing is None:
            return np.zeros(2, int), whole
        low, high = self.left_out[thing].min(0), self.left_out[thing].max(0)
        size = np.minimum(AROUND * max(self.side, *(high - low)), whole)
        return np.clip((low + high - size) / 2, 0, whole - size).astype(int), np.maximum(size, 1).astype(int)


def read_finds(assistant: Assistant, file: str, progress: Progress) -> Finds:
    """Of the photo that is kept as this file. Slow."""
    progress("Reading the photo", 0)
    state, photo = assistant.state, read_photo(Album(assistant.folder).path(file))
    pixels, number = shrunk(photo, KEPT_SIDE), state.photo_number(file)
    scale = pixels.shape[1] / photo.shape[1]
    if number is None:
        return Finds(file, pixels, scale, 1, 0, ())
    seen = (Sighting(number, outline) for outline in range(state.photos[number].pieces))
    found = [np.rint(assistant.outline(one) * scale).astype(np.int32) for one in seen]
    things = assistant.left_out_of(number, stretch(progress, 0.2, 1))
    left_out = [one * scale for one in things if not _is_built(state, file, one.mean(0))]
    side = float(np.sqrt(np.median([cv2.contourArea(one) for one in found])))
    shaded = cv2.polylines(faded(pixels, TABLE_LIGHT), found, True, MARKER, max(1, round(2 * OUTLINE_WIDTH * side)))
    lit = np.zeros(pixels.shape[:2], np.uint8)
    for outline in [*found, *left_out]:
        cv2.fillPoly(lit, [outline.astype(np.int32)], 1)
    return Finds(file, cv2.copyTo(pixels, lit, shaded), scale, side, len(found), left_out)


def _is_built(state: State, file: str, point: np.ndarray) -> bool:
    """What lies in the built part of the photo is no loose piece."""
    views = (np.array(photo.to_grid) for photo in state.built_photos if photo.file == file)
    return any(
        tuple(np.floor(carried(point, view))[::-1].astype(int).tolist()) in set(map(cell_at, state.built))
        for view in views
    )
