"""Which cells the board shows, and where. Places are in pixels: one a column of text, and two a line."""

from dataclasses import dataclass

from jeeves_tui.assistant import Cell

SMALLEST_CELL = 2  # pixels: a cell needs a line of text of its own to carry a mark
LOOK_AHEAD = 2  # cells kept in view beyond the cursor


@dataclass(frozen=True)
class BoardView:
    rows: range
    cols: range
    cell_width: int
    cell_height: int

    @property
    def width(self) -> int:
        return len(self.cols) * self.cell_width

    @property
    def height(self) -> int:
        return len(self.rows) * self.cell_height

    def __contains__(self, cell: Cell) -> bool:
        return cell[0] in self.rows and cell[1] in self.cols

    def bounds(self, cell: Cell) -> tuple[int, int, int, int]:
        """A cell's left, top, right and bottom."""
        left, top = (cell[1] - self.cols.start) * self.cell_width, (cell[0] - self.rows.start) * self.cell_height
        return left, top, left + self.cell_width, top + self.cell_height

    def middle(self, cell: Cell) -> tuple[int, int]:
        """The column and line of text at a cell's middle."""
        left, top, right, bottom = self.bounds(cell)
        return (left + right) // 2, (top + bottom - 1) // 4

    def cell_at(self, x: int, line: int) -> Cell:
        return self.rows.start + (2 * line + 1) // self.cell_height, self.cols.start + x // self.cell_width


def fit_view(grid: Cell, shape: float, width: int, height: int, cursor: Cell, before: BoardView | None) -> BoardView:
    """The whole board if it fits, or else the part around the cursor. `shape` is a cell's width over its height."""
    rows, cols = grid
    cell_height = max(SMALLEST_CELL, min(height // rows, round(width // cols / shape)))
    cell_width = max(SMALLEST_CELL, min(width // cols, round(cell_height * shape)))
    return BoardView(
        _window(rows, height // cell_height, cursor[0], before.rows.start if before else 0),
        _window(cols, width // cell_width, cursor[1], before.cols.start if before else 0),
        cell_width,
        cell_height,
    )


def _window(total: int, room: int, cursor: int, start: int) -> range:
    room = max(1, min(total, room))
    if not start <= cursor < start + room:
        start = cursor - room // 2
    ahead = min(LOOK_AHEAD, (room - 1) // 2)
    start = min(max(start, cursor + ahead + 1 - room), cursor - ahead)
    start = min(max(start, 0), total - room)
    return range(start, start + room)
