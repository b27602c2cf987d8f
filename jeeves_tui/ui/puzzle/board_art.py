"""Draw the board's cells. Open ones are veiled and dotted, filled ones clear, and hinted ones numbered."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from rich.segment import Segment
from textual.strip import Strip

from jeeves_tui.assistant import Cell, Layout, Spot, State, cell_at, is_cell
from jeeves_tui.assistant.questions.doubt import LONG_SHOT
from jeeves_tui.assistant.questions.drawing import (
    CUT,
    THROUGH_VEIL,
    VEILS,
    covered,
    cut_lines,
    on_puzzle,
    shrunk,
    veil_for,
)
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.ui.puzzle.board_view import BoardView, under
from jeeves_tui.ui.widgets.picture import HALF, Mark, Rgb, marked_line

SEAMS_FROM = 8  # pixels a cell: a larger open cell can spare a line of them for a seam
CUTS_FROM, FINER = 5, 3  # pixels a cell from which placed pieces show their outlines; times as fine as those are drawn
SEAM_LIGHT = 0.12  # share of the art that shows through the veil
HEAT_COVER = 0.72  # share of an open cell that the heat map takes, leaving enough picture to steer by
DARK_ART_GAMMA = 0.7  # lightens it, or a built border would be lost against the dark theme
DOT_CONTRAST = 70  # of 255: how far an open cell's dot stands out from the cell
SMALL_ART = 500  # pixels along the longer side: more than a terminal shows, and quick to shrink at every zoom
LINES_KEPT = 400  # several boards' worth, since most keys change few lines
GOLD, WHITE, BLACK = (255, 205, 70), (255, 255, 255), (16, 16, 20)
OPEN, FILLED, LOST = range(3)

Margins = tuple[Segment, Segment]  # to the left and right of a line


WARMTH = 0.3  # a share is raised to this power, so that one in a hundred still glows
EVEN_HEAT = 0.4  # the share whose colour stands for every cell that a vague step shows


class BoardArt:
    """Draws views of one picture, and keeps what the next key is likely to need again."""

    def __init__(self, art: np.ndarray) -> None:
        self.art, self._veil = art, veil_for(art)
        self._small = shrunk(art, SMALL_ART)
        self._part, self._posed = lru_cache(1)(self._cut), lru_cache(1)(_posed)

    def draw(
        self,
        selection: Selection,
        view: BoardView,
        paper: Rgb,
        heat: bool,
        frame: tuple[Cell, Cell] | None,
        margins: Sequence[Margins],
    ) -> list[Strip]:
        """The cells in view, with a frame round those between two. A line that is unchanged is the same object."""
        kinds = _kinds(selection.state)
        pixels = np.full((view.height + view.height % 2, view.width, 3), paper, np.uint8)
        pixels[: view.height] = self._lit(selection, kinds, view, paper, heat)
        framed = np.zeros(pixels.shape[:2], np.uint8)
        if frame:
            pixels[_outline(framed, view, *frame)] = GOLD
        if (cursor := selection.cursor) and (cell := cell_at(cursor)) in view:
            rim = (
                _outline(framed, view, cell, cell)
                if is_cell(cursor)
                else _round(framed, view, selection.layout, cursor)
            )
            pixels[rim] = GOLD if cursor in selection.cells else WHITE
        lines = pixels.reshape(-1, 2, view.width, 3)
        dots = _dots(kinds, view) & ~(framed[::2] | framed[1::2]).astype(bool)
        if not selection.layout.has_rows:
            built, puzzle = self._posed(selection.layout, view)
            bare = np.pad((built == 0) & (puzzle == 1), ((0, view.height % 2), (0, 0)))
            dots &= bare[::2] & bare[1::2]
        marks, dark = _marks(selection, kinds, view), sum(self._veil) < sum(WHITE) / 2
        at = dots.nonzero()
        papers = cv2.addWeighted(pixels[::2], 0.5, pixels[1::2], 0.5, -0.25)[at].astype(np.int16)
        pixels[::2][at], pixels[1::2][at] = np.clip(papers + (DOT_CONTRAST if dark else -DOT_CONTRAST), 0, 255), papers
        return [_line(line.tobytes(), dots[y].tobytes(), tuple(marks[y]), margins[y]) for y, line in enumerate(lines)]

    def _cut(self, view: BoardView, grid: Cell) -> np.ndarray:
        art = self._small if view.cell_width * grid[1] <= self._small.shape[1] / 2 else self.art
        height, width = np.divide(art.shape[:2], grid)
        part = art[
            int(view.rows.start * height) : int(np.ceil(view.rows.stop * height)),
            int(view.cols.start * width) : int(np.ceil(view.cols.stop * width)),
        ]
        part = _fitted(part, view)
        return part if self._veil == VEILS[0] else 255 * (part / 255) ** DARK_ART_GAMMA

    def _lit(self, selection: Selection, kinds: np.ndarray, view: BoardView, paper: Rgb, heat: bool) -> np.ndarray:
        part, layout, cursor = self._part(view, selection.state.grid), selection.layout, selection.cursor
        rows, cols = _under(view.rows, view.height), _under(view.cols, view.width)
        cells = np.ix_(rows, cols)
        light = np.take(THROUGH_VEIL, np.add.outer(rows, cols) % 2 * (view.legible and layout.has_rows))
        if layout.has_rows and min(view.cell_width, view.cell_height) >= SEAMS_FROM:
            light[np.diff(rows, prepend=-1) > 0] = light[:, np.diff(cols, prepend=-1) > 0] = SEAM_LIGHT
        bright = kinds == FILLED
        if cursor and is_cell(cursor) and not heat:
            bright[cell_at(cursor)] = True
        if min(view.cell_width, view.cell_height) < 1:  # a line of built cells must not fall between two pixels
            in_view = bright[np.ix_(view.rows, view.cols)].astype(np.float32)
            light = np.maximum(light, np.sqrt(_fitted(in_view, view)))
        light[bright[cells]] = 1
        built, puzzle = self._posed(layout, view)
        if cursor and not is_cell(cursor) and not heat:
            light = np.maximum(light, _shares(covered(layout, [cursor], *_window(layout, view)), view))
        light += (1 - light) * built
        lit = part * light[..., None] + (1 - light[..., None]) * self._veil
        lit[kinds[cells] == LOST] = paper
        if heat:
            # Where cells share a pixel the hottest one shows.
            reach = np.ones((int(np.ceil(1 / view.cell_height)), int(np.ceil(1 / view.cell_width))), np.uint8)
            warm = HEAT_COVER * glow(cv2.dilate(heat_of(selection), reach)[cells]) + (1 - HEAT_COVER) * part
            lit = np.where(((kinds[cells] == OPEN) & (built < 0.5))[..., None], warm, lit)
        return lit + (paper - lit) * (1 - puzzle[..., None])


def _kinds(state: State) -> np.ndarray:
    kinds = np.full(state.grid, OPEN)
    for cell in filter(is_cell, [*state.board, *state.marks]):
        kinds[cell_at(cell)] = LOST if state.marks.get(cell) == "lost" else FILLED
    return kinds


def _window(layout: Layout, view: BoardView) -> tuple[tuple[int, int], list[float]]:
    """The size that outlines are drawn at, and the part of the picture that is in view."""
    (rows, cols), size = layout.state.grid, (FINER * view.width, FINER * view.height)
    return size, [view.cols.start / cols, view.rows.start / rows, len(view.cols) / cols, len(view.rows) / rows]


def _shares(mask: np.ndarray, view: BoardView) -> np.ndarray:
    return _fitted(mask, view) / 255


def _posed(layout: Layout, view: BoardView) -> tuple[np.ndarray, np.ndarray]:
    """The share of each pixel that is under pieces which lie in no cell, and the share that is puzzle at all."""
    if not layout.is_veiled:
        return (whole := np.ones((view.height, view.width))), whole
    window = _window(layout, view)
    built = _shares(covered(layout, (one for one in layout.built if not is_cell(one)), *window), view)
    if min(view.cell_width, view.cell_height) >= CUTS_FROM:
        built *= 1 - CUT * cut_lines(layout, (view.width, view.height), window[1]) / 255
    return built, np.ones_like(built) if layout.border is None else _shares(on_puzzle(layout, *window), view)


def _round(framed: np.ndarray, view: BoardView, layout: Layout, spot: Spot) -> np.ndarray:
    """Add a frame just outside a piece's own outline."""
    shares = _shares(covered(layout, [spot], *_window(layout, view)), view)
    inside = np.zeros_like(framed)
    inside[: view.height] = shares >= min(0.5, shares.max())
    own = cv2.dilate(inside, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))) - inside
    own[view.height :] = 0
    framed |= own
    return own > 0


def _fitted(picture: np.ndarray, view: BoardView) -> np.ndarray:
    return cv2.resize(picture, (view.width, view.height), interpolation=cv2.INTER_AREA)


def _under(run: range, pixels: int) -> np.ndarray:
    """The row or column under each pixel."""
    return np.array([under(run, pixels, pixel) for pixel in range(pixels)])


def _outline(framed: np.ndarray, view: BoardView, first: Cell, last: Cell) -> np.ndarray:
    """Add a frame just outside some cells, so that it hides none of them. At the view's edge it moves inside."""
    own = np.zeros_like(framed)
    (left, top, _, _), (_, _, right, bottom) = view.bounds(first), view.bounds(last)
    far = right - (right == view.width), bottom - (bottom == view.height)
    cv2.rectangle(own, (left - (left != 0), top - (top != 0)), far, 1)
    own[view.height :] = 0
    framed |= own
    return own > 0


def _dots(kinds: np.ndarray, view: BoardView) -> np.ndarray:
    """Which characters are dots: one for each open cell, or every other one where cells are too small for that."""
    dots = np.zeros(((view.height + 1) // 2, view.width), bool)
    if view.legible:
        lines = [view.middle((row, view.cols.start))[1] for row in view.rows]
        columns = [view.middle((view.rows.start, col))[0] for col in view.cols]
        dots[np.ix_(lines, columns)] = kinds[np.ix_(view.rows, view.cols)] == OPEN
    else:
        # A dot blends its character's two pixels, so both must be wholly open.
        filled = (kinds[np.ix_(view.rows, view.cols)] != OPEN).astype(np.float32)
        free, whole = _fitted(filled, view)[:, ::2] == 0, view.height // 2
        dots[:whole, ::2] = free[: 2 * whole : 2] & free[1::2]
    return dots


def _marks(selection: Selection, kinds: np.ndarray, view: BoardView) -> dict[int, list[Mark]]:
    """Crosses and numbers, by line. Where two share a character the later one shows."""
    cursor, hints = selection.cursor, selection.hints
    signs: list[tuple[Spot, str, Rgb, Rgb]]
    signs = [((row, col), "x", WHITE, BLACK) for row, col in np.argwhere(kinds == LOST).tolist()]
    for rank, cell in reversed(list(enumerate(selection.cells, 1))):
        if cell != cursor and (rank == 1 or not hints or hints[rank - 1].chance >= LONG_SHOT):
            signs.append((cell, str(rank), GOLD, BLACK))
    if cursor and cursor in selection.cells:
        signs.append((cursor, str(selection.cells.index(cursor) + 1), BLACK, GOLD))
    marks: dict[int, list[Mark]] = defaultdict(list)
    for cell, sign, colour, paper in signs:
        if cell_at(cell) in view:
            x, line = view.middle(cell)
            marks[line].append((x, sign, colour, paper))
    return marks


@lru_cache(LINES_KEPT)
def _line(pixels: bytes, dots: bytes, marks: tuple[Mark, ...], margins: Margins) -> Strip:
    signs = dots.decode().replace("\0", HALF).replace("\1", "·")
    sides = (Strip([segment] if segment.text else []) for segment in margins)
    return marked_line(signs, np.frombuffer(pixels, np.uint8).reshape(2, -1, 3), marks, *sides)


def heat_of(selection: Selection) -> np.ndarray:
    """(rows, cols) shares of the best chance. Before the exact step all that is shown is equally warm."""
    if selection.advice and selection.piece and not selection.piece.placed and selection.step == "exact":
        chances = selection.advice.heat(selection.piece.id)
        return chances / (chances.max() or 1)
    heat = np.zeros(selection.state.grid)
    for cell in selection.area or selection.cells:
        heat[cell_at(cell)] = EVEN_HEAT
    return heat


def glow(chances: np.ndarray) -> np.ndarray:
    """RGB that grows lighter with the chance, and so reads without colour too."""
    return cv2.applyColorMap((255 * chances.clip(0, 1) ** WARMTH).astype(np.uint8), cv2.COLORMAP_INFERNO)[..., ::-1]
