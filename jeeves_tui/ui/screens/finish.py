"""The last piece is in."""

from typing import ClassVar

import numpy as np
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Label

from jeeves_tui.ui.play.tally import Tally
from jeeves_tui.ui.screens.dialog import DialogScreen
from jeeves_tui.ui.widgets.picture import Picture


class FinishScreen(DialogScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "back_out", "Close")]

    def __init__(self, puzzle: str, tally: Tally, art: np.ndarray) -> None:
        super().__init__()
        self._puzzle, self._tally, self._art = puzzle, tally, art

    def compose(self) -> ComposeResult:
        placed, lost, _ = self._tally
        count = f"{placed:,} pieces are in, and {lost:,} lost." if lost else f"All {placed:,} pieces are in."
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "★ Finished ★", "Enter returns to the board"
            yield Picture()
            yield Label(
                Content.assemble((self._puzzle, "bold $text-accent"), f"\n{count} Very good indeed."), id="cheer"
            )

    def on_mount(self) -> None:
        self.query_one(Picture).show(self._art)
