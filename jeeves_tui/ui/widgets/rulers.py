"""The numbers along the board's top and left."""

from rich.segment import Segment
from rich.style import Style

from jeeves_tui.assistant import Cell
from jeeves_tui.ui.widgets.board_view import BoardView


def column_ruler(view: BoardView, cursor: Cell | None, left: int, plain: Style, marked: Style) -> list[Segment]:
    """As many numbers as have room, the cursor's before any other. The picture starts at column `left`."""
    step = next(step for step in (1, 2, 5) if step * view.cell_width > len(str(view.cols.stop)))
    labels = [(cursor[1], marked)] if cursor and cursor in view else []
    labels += [(col, plain) for col in view.cols if (col + 1) % step == 0]
    ruler = [Segment(" ", plain)] * (left + view.width + 2)
    for col, style in labels:
        number = str(col + 1)
        x = left + view.middle((view.rows.start, col))[0] - len(number) // 2
        if all(segment.text == " " for segment in ruler[x - 1 : x + len(number) + 1]):
            ruler[x : x + len(number)] = [Segment(digit, style) for digit in number]
    return ruler


def row_ruler(view: BoardView, cursor: Cell | None, left: int, plain: Style, marked: Style) -> list[Segment]:
    """What stands to the left of each line of the picture."""
    ruler = [Segment(" " * left, plain)] * ((view.height + 1) // 2)
    for row in view.rows:
        line = view.middle((row, view.cols.start))[1]
        ruler[line] = Segment(f"{row + 1} ".rjust(left), marked if cursor and row == cursor[0] else plain)
    return ruler
