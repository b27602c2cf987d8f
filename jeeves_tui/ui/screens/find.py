"""Go to a piece by its id."""

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Input, Label

from jeeves_tui.assistant import State
from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.screens.dialog import DialogScreen, Problem


class FindScreen(DialogScreen[str]):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Find a piece", "Enter finds · Esc cancels"
            yield Input(placeholder="A7", compact=True)
            yield Label("A7 is photo A's seventh piece, in reading order.", classes="aside")
            yield Problem()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self.dismiss(self._state.piece(event.value).id)
        except JeevesError as error:
            self.complain(str(error))
