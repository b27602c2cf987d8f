"""The puzzle's name, and how far it has come."""

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Label

from jeeves_tui.assistant import State
from jeeves_tui.ui.play.tally import Tally
from jeeves_tui.ui.widgets.lines import meter

METER_WIDTH = 14  # characters


class TitleBar(HorizontalGroup):
    _shown: State | None = None

    def compose(self) -> ComposeResult:
        yield Label(id="title")
        yield Label(id="tally")

    def show(self, name: str, state: State) -> None:
        if state is self._shown:
            return
        self._shown, tally = state, Tally.of(state)
        title = Content.assemble(("Jeeves  ", "bold $text-accent"), (name, "bold"))
        self.query_one("#title", Label).update(title, layout=False)
        lost = f", {tally.lost:,} lost" if tally.lost else ""
        end = Content.styled("★ Finished", "bold $text-success") if tally.finished else f"{tally.percent}%"
        bar = meter(tally.placed / tally.cells, METER_WIDTH)
        line = Content.assemble(f"{tally.placed:,} of {tally.cells:,} placed{lost}  ", bar, " ", end)
        label = self.query_one("#tally", Label)
        label.update(line, layout=len(line) != label.size.width)
