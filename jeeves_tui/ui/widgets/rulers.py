"""The numbers along the board's top and left."""

from rich.segment import Segment
from rich.style import Style

from jeeves_tui.assistant import Cell
from jeeves_tui.ui.widgets.board_view import BoardView

STRIDES = (1, 2, 5, 10, 20, 50, 100, 1000)  # cells between numbers, as people count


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
