"""Part a sighting from the piece that it was wrongly merged with."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Label, OptionList

from jeeves_tui.assistant import Assistant, Piece
from jeeves_tui.ui.screens.dialog import MoveScreen, Problem


class PartScreen(MoveScreen):
    def __init__(self, assistant: Assistant, piece: Piece) -> None:
        super().__init__()
        self._assistant, self._piece = assistant, piece
        self._sightings = piece.sightings[::-1]  # the newest is the likeliest mistake

    def compose(self) -> ComposeResult:
        photos = self._assistant.state.photos
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = f"Part {self._piece.id}", "Enter parts · Esc cancels"
            yield Label("Which of these is a different piece?", classes="row")
            lines = [Content(f"{seen.id} in {photos[seen.photo].name}") for seen in self._sightings]
            yield OptionList(*lines, compact=True)
            yield Problem()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.attempt(partial(self._assistant.part, self._sightings[event.option_index].id))
