"""Read a photo of the puzzle as it stands, and ask whether to mark what it shows."""

from pathlib import Path
from typing import ClassVar

import cv2
import numpy as np
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Label

from jeeves_tui.assistant import Assistant, BoardUpdate
from jeeves_tui.progress import Progress
from jeeves_tui.ui.widgets.dialogs import DialogScreen, Problem, framed
from jeeves_tui.ui.widgets.file_fields import PhotoDialog, PhotoField
from jeeves_tui.ui.widgets.picture import Picture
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
        with framed("The puzzle so far", "Enter reads · Ctrl+O browses · Esc cancels"):
            yield PhotoField(several=False, id="photo")
            yield Label("One photo of what you have built, whole or in part, from above.", classes="aside")
            yield Problem()
            yield WorkBar()

    def read(self, photos: list[Path], progress: Progress) -> BoardUpdate:
        return self._assistant.read_built_photo(photos[0], progress)


class BoardUpdateScreen(DialogScreen[str]):
    HELP = BUILT_HELP
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", "Accept")]

    def __init__(self, assistant: Assistant, update: BoardUpdate, art: np.ndarray) -> None:
        super().__init__()
        self._assistant, self._update, self._art = assistant, update, art

    def compose(self) -> ComposeResult:
        with framed("Update the board?", "Enter accepts · Esc cancels"):
            yield Picture()
            yield Label("Open cells are black, and those not seen are grey.", classes="aside")
            sentences = [*self._update.findings, f"If you accept: {self._update.changes}."]
            yield Label("\n".join(sentences), id="findings", markup=False)
            yield Problem()

    def on_mount(self) -> None:
        cells = self._update.reading.cells.repeat(PLAN_CELL, 0).repeat(PLAN_CELL, 1)[..., None]
        art = cv2.resize(self._art, cells.shape[1::-1], interpolation=cv2.INTER_AREA)
        self.query_one(Picture).show(np.select([cells > 0, cells == 0], [art, GAP], NOT_SEEN).astype(np.uint8))

    def action_accept(self) -> None:
        with self.complaining():
            self.dismiss(self._assistant.accept(self._update))
