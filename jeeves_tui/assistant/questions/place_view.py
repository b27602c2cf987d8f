"""Where does it go? The place marked on the user's own photo of the puzzle, or else on the box."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from jeeves_tui.assistant.analysis import built_inputs, recall_built
from jeeves_tui.assistant.assistant import Assistant
from jeeves_tui.assistant.layout import Layout
from jeeves_tui.assistant.pictures import ART_SIDE
from jeeves_tui.assistant.questions.drawing import (
    BLACK,
    CUT,
    MARKER,
    THROUGH_VEIL,
    WHITE,
    add_spot,
    covered,
    cut_lines,
    on_puzzle,
    shrunk,
    veil_for,
)
from jeeves_tui.assistant.table.board_update import BUILT, NOT_SEEN
from jeeves_tui.hint import Spot, cell_at, is_cell
from jeeves_tui.progress import Progress
from jeeves_tui.session.album import Album
from jeeves_tui.session.state import State
from jeeves_tui.vision.photo import read_photo

PHOTOS_USED = 3  # the newest: an older one would mostly show what has changed since
PAST_THE_EDGE = 0.3  # cells of nothing shown beyond the border, by which it is known as the border
REACH = 2  # cells from its middle, within which a piece lies
ROUND_MARKS = 0.5  # cells shown at least round what is marked: a tab reaches that far


@dataclass(frozen=True, eq=False)
class OwnPhoto:
    """The user's photos of the puzzle, seen from above on the grid, each cell from the newest that shows it."""

    pixels: np.ndarray
    cells: np.ndarray  # (rows, cols) BUILT, OPEN or NOT_SEEN, when it was taken


def own_photo_key(state: State) -> object:
    """It changes when the photo must be read again."""
    return [built_inputs(state, photo) for photo in state.built_photos[-PHOTOS_USED:]]


def read_own_photo(assistant: Assistant, state: State, progress: Progress) -> OwnPhoto | None:
    """Slow. None if there is no photo of the puzzle."""
    photos, album, (rows, cols) = state.built_photos[-PHOTOS_USED:], Album(assistant.folder), state.grid
    if not photos:
        return None
    cell = max(1, ART_SIDE // max(rows, cols))
    pixels, cells = np.zeros((rows * cell, cols * cell, 3), np.uint8), np.full((rows, cols), NOT_SEEN)
    for photo, reading in zip(photos, recall_built(album, replace(state, built_photos=photos), progress), strict=True):
        progress("Reading the photo of the puzzle", 1)
        to_pixels = np.diag([cell, cell, 1]) @ np.array(photo.to_grid)
        flat = cv2.warpPerspective(read_photo(album.path(photo.file)), to_pixels, pixels.shape[1::-1])
        # What an older photo shows is kept only where this one shows nothing to go by.
        newer = (reading.cells != NOT_SEEN) | (cells == NOT_SEEN)
        cv2.copyTo(flat, newer.astype(np.uint8).repeat(cell, 0).repeat(cell, 1), pixels)
        cells[newer] = reading.cells[newer]
    return OwnPhoto(pixels, cells)


class PlaceView:
    """Draws on one picture of the box, and on the user's own photo where that shows the place."""

    def __init__(self, art: np.ndarray, own: OwnPhoto | None = None) -> None:
        self.art, self.own, self._veil = art, own, veil_for(art)
        self._small_art = shrunk(art, ART_SIDE // 4)

    def is_own(self, state: State, cells: Collection[Spot]) -> bool:
        own = self.own
        return bool(own and own.cells.shape == state.grid and any(own.cells[cell_at(one)] != NOT_SEEN for one in cells))

    def draw(
        self, layout: Layout, cells: Sequence[Spot], size: tuple[int, int], cells_across: float = 5, line: int = 2
    ) -> np.ndarray:
        """RGBA of this width and height, with a frame round `cells` and a spot on the piece just placed.

        On the box, open cells are veiled but for those framed. In the user's photo they are the table as it is, and
        the cells built since are filled in from the box. `line` is the frame's width in pixels.
        """
        state, grid = layout.state, np.array(layout.state.grid[::-1])
        start, span = self._window(
            grid, np.concatenate([layout.covers(cell) for cell in cells]) * grid, size, cells_across
        )
        cols, rows = (  # under each pixel, by whole line widths, so that edges stay sharp in half blocks
            np.floor(first + (np.arange(length) // line + 0.5) * line * across / length).astype(int)
            for first, across, length in zip(start, span, size, strict=True)
        )
        # Worked out for each cell in view, and then spread over its pixels.
        seen = [(row, col) for row in range(rows[0], rows[-1] + 1) for col in range(cols[0], cols[-1] + 1)]
        window = [*start / grid, *span / grid]

        def spread(values: Sequence[float], kind: type = np.uint8) -> np.ndarray:
            by_cell: np.ndarray = np.array(values, kind).reshape(rows[-1] + 1 - rows[0], -1)
            return by_cell.take(rows - rows[0], 0).take(cols - cols[0], 1)

        def under(spots: Collection[Spot]) -> np.ndarray:
            whole, in_view = set(filter(is_cell, spots)), (rows[0] - REACH, rows[-1] + REACH)
            posed = [spot for spot in spots if spot not in whole and in_view[0] < spot[0] < in_view[1]]
            return spread([cell in whole for cell in seen]) | (covered(layout, posed, size, window) > 0)

        built, inside, holds = under(layout.built), under(cells), state.grid.holds
        coarse = self._small_art.shape[1] / grid[0] >= size[0] / span[0]
        box = _part(self._small_art if coarse else self.art, grid, start, span, size)
        through = np.maximum(
            spread([THROUGH_VEIL[sum(one) % 2 * layout.has_rows] for one in seen], np.float32), built | inside
        )
        through *= 1 - cut_lines(layout, size, window) * np.float32(CUT / 255)
        picture = cv2.blendLinear(box, np.full_like(box, self._veil), through, 1 - through)
        if self.own and self.is_own(state, cells):
            was = spread([self.own.cells[cell] if holds(cell) else NOT_SEEN for cell in seen], np.int8)
            still = (was != NOT_SEEN) & ((was == BUILT) == built)
            cv2.copyTo(_part(self.own.pixels, grid, start, span, size), still.view(np.uint8), picture)
        shown = spread([255 * holds(cell) for cell in seen])
        picture = np.dstack([picture, shown if layout.border is None else shown & on_puzzle(layout, size, window)])
        for colour, width in (BLACK, line + line // 3), (MARKER, line):
            pen = cv2.getStructuringElement(
                cv2.MORPH_RECT if layout.has_rows else cv2.MORPH_ELLIPSE, (2 * width + 1,) * 2
            )
            picture[cv2.dilate(inside, pen) > inside] = (*colour, 255)
        if layout.just:
            add_spot(picture, ((np.array(layout.just[::-1]) + 0.5 - start) * size / span).tolist(), WHITE, line)
        return picture

    def _window(
        self, grid: np.ndarray, marked: np.ndarray, size: tuple[int, int], cells_across: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Its corner and its size in cells, each as across and down."""
        per_cell = np.array(self.art.shape[1::-1]) / grid
        shape = np.array([1, size[1] / size[0] * per_cell[0] / per_cell[1]])
        low, high = marked.min(0), marked.max(0)
        span = shape * max(cells_across, ((high - low + 2 * ROUND_MARKS) / shape).max())
        spare = grid + 2 * PAST_THE_EDGE - span
        start = np.clip((low + high - span) / 2 + PAST_THE_EDGE, 0, np.abs(spare))
        return np.where(spare > 0, start, spare / 2) - PAST_THE_EDGE, span


def _part(
    pixels: np.ndarray, grid: np.ndarray, start: np.ndarray, span: np.ndarray, size: tuple[int, int]
) -> np.ndarray:
    """A window on a picture of the whole grid."""
    per_cell = np.array(pixels.shape[1::-1]) / grid
    step = per_cell * span / size
    to_source = np.c_[np.diag(step), start * per_cell + step / 2 - 0.5]
    return cv2.warpAffine(pixels, to_source, size, None, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE)
