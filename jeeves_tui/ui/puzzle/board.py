"""The board: the box's picture as a grid of cells, with rulers, a cursor and captions. It pans and zooms."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

import numpy as np
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, Vertical
from textual.geometry import Offset, Region, Size
from textual.message import Message
from textual.strip import Strip

from jeeves_tui.assistant import Cell, cell_at
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.assistant.questions.wording import say_content
from jeeves_tui.ui.puzzle.board_art import BoardArt
from jeeves_tui.ui.puzzle.board_view import ZOOMS, BoardView, column_ruler, fit_view, row_ruler
from jeeves_tui.ui.puzzle.messages import SelectionChanged
from jeeves_tui.ui.widgets.keys import CURSOR_KEYS
from jeeves_tui.ui.widgets.lines import Caption, key_link
from jeeves_tui.ui.widgets.picture import Canvas

RIGHT_BUTTON = 3


LENS_WIDTH = 13  # characters, as in the stylesheet: the buttons give direction to a caption that needs their room


class Board(Canvas, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"board--ruler", "board--ruler-cursor"}
    BINDINGS = CURSOR_KEYS

    @dataclass
    class Swept(Message):
        """The user has dragged out a rectangle."""

        first: Cell
        last: Cell

    def __init__(self, selection: Selection, redrawn: Callable[[], None]) -> None:
        super().__init__()
        self._redrawn = redrawn  # not a message, which would come too late for the same frame
        self.view: BoardView | None = None
        self.zoom: int | None = None  # pixels down a cell, or None for the whole board
        self.heat = False
        self.start_at: Cell | None = None  # the top left cell of the first view
        self._selection = selection
        self._art: BoardArt | None = None
        self._lines: list[Strip] = []
        self._room = Size()  # that the lines fill
        self._followed: Cell | None = None
        self._grip: tuple[Offset, BoardView, bool] | None = None  # where a drag began, the view then, and if it sweeps
        self._sweep: tuple[Cell, Cell] | None = None

    def set_art(self, art: np.ndarray) -> None:
        if self._art is None or self._art.art is not art:
            self._art = BoardArt(art)

    def redraw(self) -> None:
        if self._art is None or not self.size.area:
            return
        grid, focus, before = self._selection.state.grid, self._selection.focus, self.view
        view = self._fit(self._art, self.zoom)
        if self.start_at:
            view = view.moved_to(self.start_at, grid)
            self.start_at = None if self._selection.advice else self.start_at  # the first hint must not move it
        elif before and (len(view.rows), len(view.cols)) == (len(before.rows), len(before.cols)):
            view = view.moved_to((before.rows.start, before.cols.start), grid)
            if focus and focus != self._followed:  # and not otherwise, so that a pan holds
                view = view.following(focus, grid)
        elif before and not (focus and focus in before):
            view = view.centred((before.rows[len(before.rows) // 2], before.cols[len(before.cols) // 2]), grid)
        else:
            view = view.centred(focus or (0, 0), grid)
        self.view, self._followed = view, focus
        old, self._lines = self._lines, self._draw(self._art, view)
        room, self._room = self._room, self.size
        if room != self._room:
            self.refresh()
        elif changed := [y for y, line in enumerate(self._lines) if line is not old[y]]:
            self.refresh(*(Region(0, y, room.width, 1) for y in changed))
        self._redrawn()

    def zoom_by(self, direction: int) -> None:
        """In (1), out (-1), or to the whole board (0)."""
        if self._art is None or self.view is None:
            return
        art, now, self.start_at = self._art, self.view.cell_height, None
        sizes = {zoom: self._fit(art, zoom).cell_height for zoom in ZOOMS}
        if direction > 0:
            self.zoom = next((zoom for zoom in ZOOMS if sizes[zoom] > now), self.zoom)
        else:
            whole = self._fit(art, None).cell_height
            self.zoom = next((zoom for zoom in ZOOMS[::-1] if direction and whole < sizes[zoom] < now), None)
        self.redraw()

    def action_step(self, down: int, across: int) -> None:
        (row, col), cursor = self._selection.focus or (0, 0), self._selection.cursor
        self._point(self._on_board((row + down, col + across) if cursor else (row, col)))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self.view:
            self._grip = event.offset, self.view, event.button == RIGHT_BUTTON or event.ctrl
            self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._grip:
            start, view, sweeps = self._grip
            (row, col), (to_row, to_col) = self._cell_at(view, start), self._cell_at(view, event.offset)
            if sweeps:
                first, last = (min(row, to_row), min(col, to_col)), (max(row, to_row), max(col, to_col))
                self._sweep = self._on_board(first), self._on_board(last)
                self.redraw()
            else:
                self._shift(view, row - to_row, col - to_col)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        grip, sweep, self._grip, self._sweep = self._grip, self._sweep, None, None
        self.release_mouse()
        if sweep:
            self.post_message(self.Swept(*sweep))
            self.redraw()
        elif grip and grip[1] == self.view and (cell := self._cell_at(grip[1], event.offset)) in grip[1]:
            self._followed = cell  # the board must not slide from under the pointer
            self._point(cell)

    def on_mouse_scroll_up(self) -> None:
        self.zoom_by(1)

    def on_mouse_scroll_down(self) -> None:
        self.zoom_by(-1)

    def on_resize(self) -> None:
        self.redraw()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        if self.view:
            self.call_later(self.redraw)

    def render_lines(self, crop: Region) -> list[Strip]:
        return self.as_they_are(self._lines, crop) if self._room == self.size else super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        """For the moment between a new size and its drawing."""
        return Strip.blank(self.size.width, self.rich_style)

    def origin(self, view: BoardView) -> tuple[int, int]:
        """The column and line at which the picture starts, centred but clear of its rulers."""
        spare_columns, spare_lines = self.size.width - view.width, self.size.height - (view.height + 1) // 2
        return max(self._gutter, spare_columns // 2), max(1, (spare_lines + 1) // 2)

    def _point(self, cell: Cell) -> None:
        self._selection.pin(cell)
        self.post_message(SelectionChanged())

    def _shift(self, view: BoardView, down: int, across: int) -> None:
        self.start_at = None
        self.view = view.moved_to((view.rows.start + down, view.cols.start + across), self._selection.state.grid)
        self.redraw()

    def _on_board(self, cell: Cell) -> Cell:
        rows, cols = self._selection.state.grid
        return min(max(cell[0], 0), rows - 1), min(max(cell[1], 0), cols - 1)

    def _cell_at(self, view: BoardView, at: Offset) -> Cell:
        left, top = self.origin(view)
        return view.cell_at(at.x - left, at.y - top)

    @property
    def _gutter(self) -> int:
        return len(str(self._selection.state.grid.rows)) + 1

    def _fit(self, art: BoardArt, zoom: int | None) -> BoardView:
        grid = self._selection.state.grid
        shape = (art.art.shape[1] / grid.cols) / (art.art.shape[0] / grid.rows)
        return fit_view(grid, shape, self.size.width - self._gutter, 2 * (self.size.height - 1), zoom)

    def _draw(self, art: BoardArt, view: BoardView) -> list[Strip]:
        cursor, area, (left, top) = self._selection.cursor, self._selection.framed, self.origin(view)
        frame = self._sweep or (((area.rows[0], area.cols[0]), (area.rows[-1], area.cols[-1])) if area else None)
        notable = [cell_at(cursor)] if cursor and not self._sweep else list(frame or ())
        plain, marked = (self.get_component_rich_style(name) for name in ("board--ruler", "board--ruler-cursor"))
        (width, height), paper = self.size, self.rich_style
        if not self._selection.layout.is_numbered:
            plain = marked = Style(color=paper.bgcolor, bgcolor=paper.bgcolor)
        margin = Segment(" " * (width - left - view.width), paper)
        margins = [(label, margin) for label in row_ruler(view, notable, left, plain, marked)]
        cells = art.draw(self._selection, view, self.background_colors[1].rgb, self.heat, frame, margins)
        ruler = _ruler(tuple(column_ruler(view, notable, left, plain, marked)), width, paper)
        blank = _ruler((), width, paper)
        return [*[blank] * (top - 1), ruler, *cells, *[blank] * height][:height]


@lru_cache(8)
def _ruler(segments: tuple[Segment, ...], width: int, paper: Style) -> Strip:
    """The same object while it is unchanged, as the other lines are."""
    return Strip(segments).simplify().adjust_cell_length(width, paper)


class BoardFrame(Vertical):
    """Its captions are lines of their own, since a new border title would have the whole board drawn again."""

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection

    def compose(self) -> ComposeResult:
        yield Board(self._selection, self._caption)
        with HorizontalGroup():
            yield Caption(id="cell")
            yield Caption(key_link("Tab", "any cell"), id="lens")

    def _caption(self) -> None:
        board, state, cursor = self.query_one(Board), self._selection.state, self._selection.cursor
        layout = self._selection.layout
        title = f"Board {'' if layout.has_places and layout.has_rows else '· '}{layout.name}"
        if (view := board.view) and (len(view.rows), len(view.cols)) != state.grid:
            title += " · zoomed"
        if board.heat:
            reading = "lighter is likelier" if self._selection.step == "exact" else "even until the last step"
            title = f"Heat map · {reading}"
        if title != self.border_title:
            self.border_title = title
        caption = f"{layout.name_of(cursor)}: {say_content(state, layout.lying_at(cursor))}" if cursor else ""
        self.query_one("#cell", Caption).show(caption)
        self.query_one("#lens").display = len(caption) < self.size.width - LENS_WIDTH
