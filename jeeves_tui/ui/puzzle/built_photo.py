"""Read a photo of the puzzle as it stands, and ask whether to mark what it shows."""

from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.widgets import Label

from jeeves_tui.assistant import Assistant, BoardUpdate
from jeeves_tui.errors import InputError
from jeeves_tui.progress import Progress
from jeeves_tui.ui.widgets.dialogs import MoveScreen, Problem
from jeeves_tui.ui.widgets.file_fields import PhotoDialog, PhotoField
from jeeves_tui.ui.widgets.picture import Picture, resized
from jeeves_tui.ui.widgets.work_bar import WorkBar

PLAN_CELL = 8  # pixels: enough that shrinking to the dialog keeps the cells' edges
GAP, NOT_SEEN = (8, 9, 12), (110, 110, 110)
BUILT_HELP = """\
[b]The puzzle so far[/]
Shoot from above, without glare. Take in the whole frame, or a built part that has some detail. Jeeves offers to mark \
the built cells, and reads the tabs and blanks around each gap to find the pieces that fill it.

Loose pieces in the photo are not added. To take in both at once, with no preview, use [b $text-accent]a[/]."""


class BuiltPhotoScreen(PhotoDialog[BoardUpdate]):
    HELP = BUILT_HELP

    def __init__(self, assistant: Assistant) -> None:
        super().__init__()
        self._assistant = assistant

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title = "The puzzle so far"
            dialog.border_subtitle = "Enter reads · Ctrl+O browses · Esc cancels"
            yield PhotoField(several=False, id="photo")
            yield Label("One photo of what you have built, whole or in part, from above.", classes="aside")
            yield Problem()
            yield WorkBar()

    def read(self, photos: list[Path], progress: Progress) -> BoardUpdate:
        if len(photos) != 1:
            raise InputError("Give one photo.")
        return self._assistant.read_built_photo(photos[0], progress)


class BoardUpdateScreen(MoveScreen):
    HELP = BUILT_HELP
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", "Accept")]

    def __init__(self, assistant: Assistant, update: BoardUpdate, art: np.ndarray) -> None:
        super().__init__()
        self._assistant, self._update, self._art = assistant, update, art

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Update the board?", "Enter accepts · Esc cancels"
            yield Picture()
            yield Label("Open cells are black, and those not seen are grey.", classes="aside")
            sentences = [*self._update.findings, f"If you accept: {self._update.changes}."]
            yield Label("\n".join(sentences), id="findings", markup=False)
            yield Problem()

    def on_mount(self) -> None:
        cells = self._update.reading.cells.repeat(PLAN_CELL, 0).repeat(PLAN_CELL, 1)[..., None]
        art = resized(self._art, cells.shape[1], cells.shape[0])
        self.query_one(Picture).show(np.select([cells > 0, cells == 0], [art, GAP], NOT_SEEN).astype(np.uint8))

    def action_accept(self) -> None:
        self.attempt(partial(self._assistant.accept, self._update))
