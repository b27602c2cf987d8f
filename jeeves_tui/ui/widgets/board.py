"""The board: the box's picture as a grid of cells, with rulers and a cursor."""

from typing import ClassVar

import numpy as np
from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip
from textual.widget import Widget

from jeeves_tui.assistant import Cell, say_region
from jeeves_tui.ui.choice import Choice
from jeeves_tui.ui.widgets.board_art import draw_cells
from jeeves_tui.ui.widgets.board_view import BoardView, fit_view
from jeeves_tui.ui.widgets.half_blocks import resized
from jeeves_tui.ui.widgets.messages import ChoiceChanged
from jeeves_tui.ui.widgets.rulers import column_ruler, row_ruler
from jeeves_tui.ui.wording import say_cell, say_content

STRIDE = 5  # cells that Shift and an arrow move
ART_SIDE = 900  # pixels: more than a terminal shows, and quick to shrink at every key


class Board(Widget, can_focus=True):
    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"board--ruler", "board--ruler-cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(f"{shift}{key}", f"step({down * cells}, {across * cells})", show=False)
        for key, down, across in [("up", -1, 0), ("down", 1, 0), ("left", 0, -1), ("right", 0, 1)]
        for shift, cells in [("", 1), ("shift+", STRIDE)]
    ]

    view: BoardView | None = None
    _art: np.ndarray | None = None
    _lines: list[Strip] | None = None

    def __init__(self, choice: Choice) -> None:
        super().__init__()
        self._choice = choice

    def set_art(self, art: np.ndarray) -> None:
        scale = min(1, ART_SIDE / max(art.shape))
        self._art = resized(art, *(max(1, round(side * scale)) for side in art.shape[1::-1]))

    def redraw(self) -> None:
        state, cursor = self._choice.state, self._choice.cursor
        if self._art is None:
            return
        shape = (self._art.shape[1] / state.grid.cols) / (self._art.shape[0] / state.grid.rows)
        width, height = self.size.width - self._gutter, 2 * (self.size.height - 1)
        self.view = fit_view(state.grid, shape, width, height, cursor or (0, 0), self.view)
        whole = (len(self.view.rows), len(self.view.cols)) == state.grid
        self.border_title = f"Board {state.grid}" if whole else f"Board {state.grid} · part"
        if region := self._choice.region:
            self.border_title = say_region(region).capitalize()
        self.border_subtitle = f"{say_cell(cursor)}: {say_content(state, cursor)}" if cursor else ""
        self._lines = None
        self.refresh()

    def action_step(self, down: int, across: int) -> None:
        (row, col), (rows, cols) = self._choice.cursor or (0, 0), self._choice.state.grid
        self._point((min(max(row + down, 0), rows - 1), min(max(col + across, 0), cols - 1)))

    def on_click(self, event: events.Click) -> None:
        if self.view and (at := event.get_content_offset(self)) is not None:
            left, top = self._origin(self.view)
            if (cell := self.view.cell_at(at.x - left, at.y - top)) in self.view:
                self._point(cell)

    def on_resize(self) -> None:
        self.redraw()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._lines = None

    def render_line(self, y: int) -> Strip:
        if self._lines is None:
            self._lines = [] if self._art is None or self.view is None else self._draw(self._art, self.view)
        line = self._lines[y] if y < len(self._lines) else Strip([])
        return line.adjust_cell_length(self.size.width, self.rich_style)

    def _point(self, cell: Cell) -> None:
        self._choice.pin(cell)
        self.post_message(ChoiceChanged())

    @property
    def _gutter(self) -> int:
        return len(str(self._choice.state.grid.rows)) + 1

    def _origin(self, view: BoardView) -> tuple[int, int]:
        """The column and line at which the picture starts, centred but clear of its rulers."""
        spare_columns, spare_lines = self.size.width - view.width, self.size.height - (view.height + 1) // 2
        return max(self._gutter, spare_columns // 2), max(1, (spare_lines + 1) // 2)

    def _draw(self, art: np.ndarray, view: BoardView) -> list[Strip]:
        cursor = self._choice.cursor
        left, top = self._origin(view)
        plain, marked = (self.get_component_rich_style(name) for name in ("board--ruler", "board--ruler-cursor"))
        cells = draw_cells(art, self._choice, view, self.background_colors[1].rgb)
        labels = row_ruler(view, cursor, left, plain, marked)
        return [
            *[Strip([])] * (top - 1),
            Strip(column_ruler(view, cursor, left, plain, marked)),
            *(Strip([label]) + line for label, line in zip(labels, cells, strict=True)),
        ]
