"""Say that the chosen piece is the same as another."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Input, Label

from jeeves_tui.assistant import Assistant, Piece
from jeeves_tui.ui.screens.dialog import MoveScreen, Problem


class MergeScreen(MoveScreen):
    def __init__(self, assistant: Assistant, piece: Piece) -> None:
        super().__init__()
        self._assistant, self._piece = assistant, piece

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title = f"{self._piece.id} is the same piece as"
            dialog.border_subtitle = "Enter merges · Esc cancels"
            yield Input(placeholder="B7", compact=True)
            yield Label("Its id in another photo. The older id is kept.", classes="aside")
            yield Problem()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.attempt(partial(self._assistant.merge, self._piece.id, event.value))
