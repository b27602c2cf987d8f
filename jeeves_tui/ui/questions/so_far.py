"""The story of the puzzle so far, which is also its ending."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Label

from jeeves_tui.assistant import Advice, Live
from jeeves_tui.assistant.questions.so_far import so_far, time_lapse
from jeeves_tui.assistant.questions.tally import Tally
from jeeves_tui.ui.questions.on_table import ExportScreen
from jeeves_tui.ui.widgets.dialogs import DialogScreen, framed
from jeeves_tui.ui.widgets.picture import Picture


class SoFarScreen(DialogScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "back_out", "Close"), Binding("t", "time_lapse")]

    def __init__(self, live: Live) -> None:
        super().__init__()
        self._live, self._tally, self._has_order = live, Tally.of(live.state), bool(live.state.built)

    def compose(self) -> ComposeResult:
        tally, assistant = self._tally, self._live.assistant
        lines = [tally.cheer if tally.finished else f"{tally}.", *so_far(assistant)]
        keys = "t saves a time-lapse · " * self._has_order + "Enter returns to the board"
        with framed("★ Finished ★" if tally.finished else "So far", keys):
            yield Picture()
            yield Label(Content.assemble((assistant.name, "bold $text-accent"), "\n", "\n".join(lines)), id="cheer")

    def on_mount(self) -> None:
        self.query_one(Picture).show(self._live.art)

    def action_time_lapse(self) -> None:
        live = self._live
        if self._has_order:
            draw = partial(time_lapse, live.assistant, live.advice or Advice(live.state, {}))
            dialog = ExportScreen(f"{live.assistant.name} time-lapse", draw, moving=True)
            self.app.push_screen(dialog, lambda said: self.notify(said, markup=False) if said else None)
