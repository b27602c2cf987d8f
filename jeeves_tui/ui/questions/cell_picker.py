"""A map of the puzzle on which the arrows or a click pick a cell."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType

from jeeves_tui.assistant import Cell, Grid
from jeeves_tui.ui.widgets.picture import Picture

STRIDE = 5  # cells that Shift and an arrow move, as on the board
WAYS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


class CellPicker(Picture, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(f"{shift}{key}", f"step({down * cells}, {across * cells})", show=False)
        for key, (down, across) in WAYS.items()
        for shift, cells in (("", 1), ("shift+", STRIDE))
    ]

    def __init__(self, grid: Grid, cell: Callable[[], Cell], pick: Callable[[Cell], None]) -> None:
        super().__init__(id="inset")
        self._grid, self._cell, self._pick = grid, cell, pick

    def action_step(self, down: int, across: int) -> None:
        (row, col), (rows, cols) = self._cell(), self._grid
        self._pick((min(max(row + down, 0), rows - 1), min(max(col + across, 0), cols - 1)))

    def on_click(self, event: events.Click) -> None:
        if self.picture is None:
            return
        # In character widths from the middle, where the picture hangs. A line is two of them high.
        room, (height, width) = self.content_region, self.picture.shape[:2]
        x, y = event.screen_x + 0.5 - room.center[0], 2 * (event.screen_y + 0.5 - room.center[1])
        scale = min(room.width / width, 2 * room.height / height)
        down, across = y / (height * scale) + 0.5, x / (width * scale) + 0.5
        if 0 <= down < 1 and 0 <= across < 1:
            self._pick((int(down * self._grid.rows), int(across * self._grid.cols)))
