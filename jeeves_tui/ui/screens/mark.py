"""Mark a cell, a rectangle or the border as built, lost or open."""

from itertools import product
from typing import Literal

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Input, Label, OptionList

from jeeves_tui.assistant import Assistant, Cell, parse_cells
from jeeves_tui.ui.screens.dialog import MoveScreen, Problem

MARKS: dict[Literal["built", "lost", "open"], str] = {
    "built": "Built: the pieces are in",
    "lost": "Lost: the pieces are missing",
    "open": "Open: still to do",
}


class MarkScreen(MoveScreen):
    def __init__(self, assistant: Assistant, first: Cell, last: Cell) -> None:
        super().__init__()
        self._assistant, self._ends = assistant, (first, last)

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Mark cells", "Enter goes on · Esc cancels"
            for label, *ends in zip(("Rows", "Columns"), *self._ends, strict=True):
                with HorizontalGroup():
                    yield Label(label, classes="label")
                    yield Input("-".join(str(end + 1) for end in sorted(set(ends))), compact=True)
            yield Label("One number, or a range such as 3-7.", classes="aside row")
            yield OptionList(*MARKS.values(), None, "Instead, the whole border is built", compact=True)
            yield Problem()

    def on_input_submitted(self) -> None:
        self.focus_next()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index == len(MARKS):
            self.attempt(lambda: mark_border(self._assistant))
            return
        rows, cols = (field.value for field in self.query(Input))
        assistant, mark = self._assistant, list(MARKS)[event.option_index]
        self.attempt(lambda: assistant.mark(parse_cells(rows, cols, assistant.state.grid), mark))


def mark_border(assistant: Assistant) -> str:
    """Mark the border as built, but for any cells that are known to be lost."""
    state = assistant.state
    rows, cols = state.grid
    border = [
        (row, col) for row, col in product(range(rows), range(cols)) if row in (0, rows - 1) or col in (0, cols - 1)
    ]
    return assistant.mark([cell for cell in border if state.marks.get(cell) != "lost"], "built")
