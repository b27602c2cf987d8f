"""Where does that piece lie? Its photo, zoomed round it, with the pieces that were taken since blanked out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from threading import Lock

import cv2
import numpy as np

from jeeves_tui.assistant.assistant import Assistant
from jeeves_tui.assistant.lies import Spread, still_there
from jeeves_tui.assistant.pictures import Pictures
from jeeves_tui.assistant.questions.drawing import BLACK, MARKER, WHITE, add_spot, faded, shrunk
from jeeves_tui.progress import Progress
from jeeves_tui.session.album import Album
from jeeves_tui.session.events import AddPhoto
from jeeves_tui.session.state import State
from jeeves_tui.vision.photo import read_photo
from jeeves_tui.wording import letter

KEPT_SIDE, KEPT_PIECE = 2000, 96  # pixels at most along a photo in memory, and along a piece in it
PHOTOS_KEPT = 16  # of up to 9 MB each: all those of a 1,500-piece puzzle
MAP_SIDE = 400  # pixels along the small copy for the whole photo's map
TRIM = 0.6  # piece sides of bare table kept round the outermost pieces
SHADOW = 0.3  # piece sides: the width of the band on a placed piece's outline that is blanked with it
BRIGHT, MOST_GAIN = 230, 1.7  # a dim photo's lightest pixels are raised to this level, by at most this factor
OTHERS = 0.8  # brightness of the pieces that are not sought: they must stay clear enough to steer by
AROUND = 1.35  # a view is at least this many times as large as what it must show
WITHIN_REACH = 1.0  # piece sides from a piece's middle within which a click means it
FRAMED_FROM = 6  # line widths across the window on the map: a smaller frame would only blur the spot in it


@dataclass(frozen=True, eq=False)
class TablePhoto:
    """A photo of pieces, trimmed to them and small enough to draw from at every key."""

    pixels: np.ndarray
    outlines: Sequence[np.ndarray]
    middles: np.ndarray
    side: float  # of a usual piece, in pixels
    bare: np.ndarray  # the table without its pieces, small and blurred
    small: np.ndarray
    spread: Spread

    @classmethod
    def of(cls, photo: np.ndarray, outlines: Sequence[np.ndarray]) -> "TablePhoto":
        side = max(1.0, float(np.sqrt(np.median([cv2.contourArea(one.astype(np.float32)) for one in outlines]))))
        points = np.concatenate(outlines)
        left, top = np.maximum(points.min(0) - TRIM * side, 0).astype(int).tolist()
        right, bottom = (points.max(0) + TRIM * side + 1).astype(int).tolist()
        part = photo[top:bottom, left:right]
        pixels = shrunk(part, min(KEPT_SIDE, round(max(part.shape) * KEPT_PIECE / side)))
        pixels = faded(pixels, float(np.clip(BRIGHT / max(1, np.percentile(pixels[::8, ::8], 99.5)), 1, MOST_GAIN)))
        scale, small = pixels.shape[1] / part.shape[1], shrunk(pixels, MAP_SIDE)
        kept = [((one - (left, top)) * scale).astype(np.float32) for one in outlines]
        shrink = small.shape[1] / pixels.shape[1]
        bare = _bare_table(small, [one * shrink for one in kept], side * scale * shrink)
        return cls(
            pixels,
            kept,
            np.array([one.mean(0) for one in kept]),
            side * scale,
            bare,
            small,
            Spread(dict(enumerate(kept))),
        )

    @property
    def size(self) -> np.ndarray:
        return np.array(self.pixels.shape[1::-1])


def read_table(assistant: Assistant, photo: AddPhoto) -> tuple[np.ndarray, Sequence[np.ndarray]]:
    """Slow. Its pixels and outlines, and not by the photo's number, which an undo can give to another."""
    album = Album(assistant.folder)
    return read_photo(album.path(photo.file)), Pictures(album).outlines(photo)


class Tables:
    """A session's photos, of which the last few read are at hand."""

    def __init__(self, assistant: Assistant) -> None:
        self._assistant, self._reading = assistant, Lock()
        self._kept: dict[AddPhoto, TablePhoto] = {}

    def at_hand(self, state: State, photo: int) -> TablePhoto | None:
        return self._kept.get(state.photos[photo])

    def read(self, state: State, photo: int, progress: Progress) -> TablePhoto:
        """Slow."""
        with self._reading:  # one at a time, so that a held key does not read a photo for every piece passed
            progress(f"Reading photo {letter(photo)}", 0)
            event = state.photos[photo]
            if (table := self._kept.get(event)) is None:
                table = TablePhoto.of(*read_table(self._assistant, event))
                self._kept = dict([*self._kept.items(), (event, table)][-PHOTOS_KEPT:])
            return table

    def read_ahead(self, state: State, progress: Progress) -> None:
        """As many of the photos with loose pieces as there is room for."""
        for photo in sorted({piece.newest.photo for piece in state.pieces.values() if not piece.placed}):
            if len(self._kept) < PHOTOS_KEPT:
                self.read(state, photo, progress)


class TableView:
    """Some pieces of one photo, picked out. Points are x, y as shares of a picture's width and height.

    A mirrored photo is drawn the right way round, as the table is.
    """

    def __init__(
        self, table: TablePhoto, state: State, sought: Sequence[str], mirrored: bool = False, photo: int = 0
    ) -> None:
        """With none sought, it is all of this `photo`."""
        self._table, self._state, self._mirrored = table, state, mirrored
        self.photo = state.pieces[sought[0]].newest.photo if sought else photo
        seen = (state.pieces[name].newest for name in sought)
        self._sought = [one.outline for one in seen if one.photo == self.photo]
        self._there, self._blocks = still_there(state, self.photo, table.spread), self._as_blocks()

    @property
    def lies(self) -> str | None:
        """Where the first piece does, unless it has been taken away."""
        first = self._sought[:1]
        return self._table.spread.say(first, self._there, self._mirrored)[0] if first[0] in self._there else None

    @property
    def has_others(self) -> bool:
        """Whether there is anything else in the photo to count past."""
        return len(self._table.outlines) > self.block

    @property
    def block(self) -> int:
        """How many pieces lie joined with the first, itself included."""
        return len(self._blocks[0])

    def window(self, shape: float, pieces_across: float) -> np.ndarray:
        """The left, top, width and height, in the photo, of a view with this width over height."""
        table = self._table
        points = np.concatenate([table.outlines[one] for one in chain(*self._blocks)] or table.outlines)
        low, high = points.min(0), points.max(0)
        needed = ((high - low) * AROUND * (1, shape)).max()
        width = min(max(pieces_across * table.side, needed), (table.size * (1, shape)).max())
        size = np.array([width, width / shape])
        spare = table.size - size
        return np.r_[np.where(spare > 0, np.clip((low + high - size) / 2, 0, np.abs(spare)), spare / 2), size]

    def draw(self, window: np.ndarray, size: tuple[int, int], line: int = 2) -> np.ndarray:
        """RGBA of this width and height, clear beyond the photo. `line` is the marks' width in pixels."""
        picture, placed = self._blanked(window, size)
        if not self._blocks:
            return self._faced(picture)
        lit = np.zeros(picture.shape[:2], np.uint8)
        for number in chain(*self._blocks):
            cv2.fillPoly(lit, [placed(number)], 255)
        shown = cv2.copyTo(picture, lit, cv2.multiply(picture, (OTHERS, OTHERS, OTHERS, 1)))
        # Round the hull, since a line along the outline would fill the blanks, by which a plain piece is known.
        hulls = [cv2.convexHull(np.concatenate([placed(one) for one in block])) for block in self._blocks]
        ringed = cv2.polylines(shown.copy(), hulls, True, (*BLACK, 255), 4 * line)
        cv2.polylines(ringed, hulls, True, (*MARKER, 255), 3 * line)
        inside = np.zeros_like(lit)
        for hull in hulls:
            cv2.fillConvexPoly(inside, hull, 255)
        ringed = cv2.copyTo(shown, cv2.polylines(inside, hulls, True, 255, line), ringed)
        if len(self._blocks) == 1 and self.block > 1:  # the directions are for one piece of the block
            add_spot(ringed, placed(self._sought[0]).mean(0).tolist(), MARKER, line)
        return self._faced(ringed)

    def draw_map(self, window: np.ndarray, size: tuple[int, int], line: int = 2) -> np.ndarray:
        """RGBA of the whole photo, with a frame round the window and a spot on each piece sought."""
        whole = np.r_[0, 0, self._table.size]
        picture, scale = self._blanked(whole, size)[0], size / self._table.size
        corners = np.clip(np.array([window[:2], window[:2] + window[2:]]) * scale, 0, size).astype(int).tolist()
        if min(np.ptp(corners, axis=0)) > FRAMED_FROM * line:
            cv2.rectangle(picture, *corners, (*WHITE, 255), max(1, line // 2))
        for spot in (self._table.middles[self._sought] * scale).astype(int).tolist():
            add_spot(picture, spot, MARKER, line)
        return self._faced(picture)

    def map_size(self, width: float, height: float) -> tuple[int, int]:
        """The largest that fits."""
        across, down = (self._table.size * (np.array([width, height]) / self._table.size).min()).round().tolist()
        return max(1, int(across)), max(1, int(down))

    def ringed(self, window: np.ndarray) -> np.ndarray:
        """The top left and bottom right of what is sought, as points of a view."""
        points = (np.concatenate([self._table.outlines[one] for one in chain(*self._blocks)]) - window[:2]) / window[2:]
        points[:, 0] = 1 - points[:, 0] if self._mirrored else points[:, 0]
        return np.array([points.min(0), points.max(0)])

    def piece_at(self, point: tuple[float, float], window: np.ndarray | None = None) -> str | None:
        """The loose piece at a point of a view, or with no window the nearest to a point of the map."""
        table, share = self._table, np.array([1 - point[0] if self._mirrored else point[0], point[1]])
        at = share * table.size if window is None else window[:2] + share * window[2:]
        distances = np.linalg.norm(table.middles - at, axis=1)
        for number in distances.argsort().tolist():
            if window is not None and distances[number] > WITHIN_REACH * table.side:
                break
            if name := self._there.get(number):
                return name
        return None

    @cached_property
    def _names(self) -> list[str | None]:
        """Each outline's piece, unless it was removed."""
        state, prefix = self._state, letter(self.photo)
        ids = (f"{prefix}{number + 1}" for number in range(len(self._table.outlines)))
        return [name if (name := state.aliases.get(one, one)) in state.pieces else None for one in ids]

    def _as_blocks(self) -> list[list[int]]:
        """Each outline sought, with those that lie joined to it."""
        numbers = {name: number for number, name in enumerate(self._names)}
        pairs = [
            (numbers[one], numbers[other])
            for (one, other), fits in self._state.joins.items()
            if fits and one in numbers and other in numbers
        ]
        pairs = [pair for pair in pairs if self._table.spread.lie_joined(*pair)]
        blocks = [[number] for number in self._sought]
        for block in blocks:
            for number in block:
                block += [mate for pair in pairs if number in pair and (mate := sum(pair) - number) not in block]
        return blocks

    def _blanked(self, window: np.ndarray, size: tuple[int, int]) -> tuple[np.ndarray, Callable[[int], np.ndarray]]:
        table, scale = self._table, size / window[2:]

        def placed(number: int) -> np.ndarray:
            return np.rint((table.outlines[number] - window[:2]) * scale).astype(np.int32)

        coarse = scale[0] * table.size[0] <= table.small.shape[1]
        picture = _seen_through(table.small if coarse else table.pixels, table.size, window, size)
        reach = np.abs(table.middles - window[:2] - window[2:] / 2) < window[2:] / 2 + 2 * table.side
        near = {number: self._names[number] for number in np.flatnonzero(reach.all(1)).tolist()}
        sought = set(chain(*self._blocks))
        gone = {number for number, name in near.items() if name and number not in self._there} - sought
        if gone:
            mask, outlines = np.zeros(picture.shape[:2], np.uint8), [placed(number) for number in gone]
            cv2.polylines(
                cv2.fillPoly(mask, outlines, 255), outlines, True, 255, 1 + int(SHADOW * table.side * scale[0])
            )
            cv2.fillPoly(mask, [placed(number) for number in near.keys() - gone], 0)
            picture = cv2.copyTo(_seen_through(table.bare, table.size, window, size), mask, picture)
        return picture, placed

    def _faced(self, picture: np.ndarray) -> np.ndarray:
        return cv2.flip(picture, 1) if self._mirrored else picture


def _seen_through(pixels: np.ndarray, whole: np.ndarray, window: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """RGBA of a window on a copy of the photo at any scale. The window is in the pixels of one of `whole` size."""
    picture, own = np.zeros((size[1], size[0], 4), np.uint8), np.array(pixels.shape[1::-1]) / whole
    ends = np.clip([window[:2], window[:2] + window[2:]], 0, whole)
    (left, top), (right, bottom) = np.rint((ends - window[:2]) * size / window[2:]).astype(int).tolist()
    (x, y), (to_x, to_y) = np.rint(ends * own).astype(int).tolist()
    if right > left and bottom > top and to_x > x and to_y > y:
        part = cv2.resize(pixels[y:to_y, x:to_x], (right - left, bottom - top), interpolation=cv2.INTER_LINEAR)
        picture[top:bottom, left:right] = cv2.cvtColor(part, cv2.COLOR_RGB2RGBA)
    return picture


def _bare_table(pixels: np.ndarray, outlines: Sequence[np.ndarray], side: float) -> np.ndarray:
    """The table's own colour under each piece, from what shows of it nearby, so that a blank has no edge."""
    covered, rings = np.zeros(pixels.shape[:2], np.uint8), [np.rint(one).astype(np.int32) for one in outlines]
    cv2.polylines(cv2.fillPoly(covered, rings, 1), rings, True, 1, 1 + int(SHADOW * side / 2))
    weights = (covered == 0).astype(np.float32) + 1e-3
    total, weight = (cv2.blur(one, (1 + int(3 * side),) * 2) for one in (pixels * weights[..., None], weights))
    return (total / weight[..., None]).clip(0, 255).astype(np.uint8)
