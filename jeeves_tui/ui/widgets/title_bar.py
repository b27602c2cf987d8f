"""The puzzle's name, and how far it has come."""

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Label

from jeeves_tui.assistant import State
from jeeves_tui.ui.widgets.lines import meter

METER_WIDTH = 16  # characters


class TitleBar(HorizontalGroup):
    def compose(self) -> ComposeResult:
        yield Label(id="title")
        yield Label(id="tally")

    def show(self, name: str, state: State) -> None:
        placed, cells = len(state.board) + sum(mark == "built" for mark in state.marks.values()), state.grid.cells
        self.query_one("#title", Label).update(Content.assemble(("Jeeves  ", "bold $text-accent"), (name, "bold")))
        tally = Content.assemble(f"{placed:,} of {cells:,} placed  ", meter(placed / cells, METER_WIDTH))
        self.query_one("#tally", Label).update(tally)
