"""Mark a cell, or a rectangle of them, as built, lost or open."""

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
    def __init__(self, assistant: Assistant, cell: Cell) -> None:
        super().__init__()
        self._assistant, self._cell = assistant, cell

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Mark cells", "Enter goes on · Esc cancels"
            for label, number in zip(("Rows", "Columns"), self._cell, strict=True):
                with HorizontalGroup():
                    yield Label(label, classes="label")
                    yield Input(str(number + 1), compact=True)
            yield Label("One number, or a range such as 3-7.", classes="aside row")
            yield OptionList(*MARKS.values(), compact=True)
            yield Problem()

    def on_input_submitted(self) -> None:
        self.focus_next()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        rows, cols = (field.value for field in self.query(Input))
        assistant, mark = self._assistant, list(MARKS)[event.option_index]
        self.attempt(lambda: assistant.mark(parse_cells(rows, cols, assistant.state.grid), mark))
