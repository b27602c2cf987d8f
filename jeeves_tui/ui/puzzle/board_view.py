"""Which cells the board shows, where, and their rulers. Places are in pixels: one a column of text, and two a line."""

from dataclasses import dataclass, replace

from rich.segment import Segment
from rich.style import Style

from jeeves_tui.assistant import Cell, Spot, cell_at

LEGIBLE_CELL = 2  # pixels: a cell needs a line of text of its own to carry a mark
ZOOMS = (2, 4, 6, 10, 16, 32, 64, 128)  # pixels down a cell: even, so that every row has as many lines
EVEN_FROM = 0.85  # share of the room: cells are whole pixels, and so all alike, if that uses this much of it
LOOK_AHEAD = 2  # cells kept in view beyond the cursor


STRIDES = (1, 2, 5, 10, 20, 50, 100, 1000)  # cells between numbers, as people count


@dataclass(frozen=True)
class BoardView:
    """With all of a large puzzle in view, a cell may be smaller than a pixel."""

    rows: range
    cols: range
    width: int
    height: int

    @property
    def cell_width(self) -> float:
        return self.width / len(self.cols)

    @property
    def cell_height(self) -> float:
        return self.height / len(self.rows)

    @property
    def legible(self) -> bool:
        return min(self.cell_width, self.cell_height) >= LEGIBLE_CELL

    def __contains__(self, cell: Cell) -> bool:
        return cell[0] in self.rows and cell[1] in self.cols

    def bounds(self, cell: Cell) -> tuple[int, int, int, int]:
        """A cell's left, top, right and bottom, at least a pixel apart."""
        row, col = cell[0] - self.rows.start, cell[1] - self.cols.start
        left, right = (side * self.width // len(self.cols) for side in (col, col + 1))
        top, bottom = (side * self.height // len(self.rows) for side in (row, row + 1))
        return left, top, max(right, left + 1), max(bottom, top + 1)

    def middle(self, spot: Spot) -> tuple[int, int]:
        """The column and line of text at a cell's middle, or at any other spot in it."""
        left, top, right, bottom = self.bounds(cell := cell_at(spot))
        down, across = round((spot[0] - cell[0]) * (bottom - top - 1)), round((spot[1] - cell[1]) * (right - left - 1))
        return min((left + right) // 2 + across, right - 1), min((top + bottom - 1 + 2 * down) // 4, (bottom - 1) // 2)

    def cell_at(self, x: int, line: int) -> Cell:
        return under(self.rows, self.height, 2 * line + 1), under(self.cols, self.width, x)

    def moved_to(self, corner: Cell, grid: Cell) -> "BoardView":
        """The view with this cell at its top left, or as near as the grid allows."""
        return replace(
            self, rows=_run(corner[0], len(self.rows), grid[0]), cols=_run(corner[1], len(self.cols), grid[1])
        )

    def centred(self, cell: Cell, grid: Cell) -> "BoardView":
        return self.moved_to((cell[0] - len(self.rows) // 2, cell[1] - len(self.cols) // 2), grid)

    def following(self, cell: Cell, grid: Cell) -> "BoardView":
        """The view moved no further than it takes to show a cell and a little beyond."""
        if cell not in self:
            return self.centred(cell, grid)
        return self.moved_to((_follow(self.rows, cell[0]), _follow(self.cols, cell[1])), grid)


def fit_view(grid: Cell, shape: float, width: int, height: int, zoom: int | None = None) -> BoardView:
    """The whole board, or its top left at `zoom` pixels down a cell. `shape` is a cell's width over its height."""
    (rows, cols), width, height = grid, max(width, 1), max(height, 1)
    if zoom:
        tall = max(1, min(zoom, height, int(width / shape)))
        wide = min(width, max(LEGIBLE_CELL, round(tall * shape)))
        rows, cols = min(rows, height // tall), min(cols, width // wide)
        return BoardView(range(rows), range(cols), cols * wide, rows * tall)
    tall = min(height // rows, round(width // cols / shape))
    wide = min(width // cols, round(tall * shape))
    scale = min(height / rows, width / cols / shape)
    if min(tall, wide) >= LEGIBLE_CELL and tall >= EVEN_FROM * scale:
        return BoardView(range(rows), range(cols), cols * wide, rows * tall)
    return BoardView(range(rows), range(cols), max(1, round(cols * scale * shape)), max(1, round(rows * scale)))


def under(run: range, pixels: int, pixel: int) -> int:
    """The row or column at a pixel, where a run of them takes so many pixels."""
    return run.start + ((pixel + 1) * len(run) - 1) // pixels


def _run(start: int, length: int, total: int) -> range:
    start = min(max(start, 0), total - length)
    return range(start, start + length)


def _follow(run: range, number: int) -> int:
    ahead = min(LOOK_AHEAD, (len(run) - 1) // 2)
    return min(max(run.start, number + ahead + 1 - len(run)), number - ahead)


def column_ruler(view: BoardView, notable: list[Cell], left: int, plain: Style, marked: Style) -> list[Segment]:
    """As many numbers as have room, the notable cells' before any other. The picture starts at column `left`."""
    stride = _stride(view.cell_width, len(str(view.cols.stop)) + 1)
    labels = [(col, marked) for _, col in notable if col in view.cols]
    labels += [(col, plain) for col in view.cols if (col + 1) % stride == 0]
    ruler = [Segment(" ", plain)] * (left + view.width + 2)
    for col, style in labels:
        number = str(col + 1)
        x = left + view.middle((view.rows.start, col))[0] - len(number) // 2
        if all(segment.text == " " for segment in ruler[x - 1 : x + len(number) + 1]):
            ruler[x : x + len(number)] = [Segment(digit, style) for digit in number]
    return ruler


def row_ruler(view: BoardView, notable: list[Cell], left: int, plain: Style, marked: Style) -> list[Segment]:
    """What stands to the left of each line of the picture."""
    stride = _stride(view.cell_height, 2)
    labels = [(row, plain) for row in view.rows if (row + 1) % stride == 0]
    labels += [(row, marked) for row, _ in notable if row in view.rows]
    ruler = [Segment(" " * left, plain)] * ((view.height + 1) // 2)
    for row, style in labels:
        ruler[view.middle((row, view.cols.start))[1]] = Segment(f"{row + 1} ".rjust(left), style)
    return ruler


def _stride(cell: float, room: int) -> int:
    return next((stride for stride in STRIDES if stride * cell >= room), STRIDES[-1])
