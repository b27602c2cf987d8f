"""Add photos of pieces to the puzzle in play."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Input, Label

from jeeves_tui.assistant import Assistant
from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.help_pages import PHOTOS_HELP
from jeeves_tui.ui.screens.dialog import DialogScreen, Problem
from jeeves_tui.ui.widgets.photo_field import PhotoField
from jeeves_tui.ui.widgets.work_bar import WorkBar


class AddPhotosScreen(DialogScreen[list[str]]):
    """Answers with what the assistant said of the photos."""

    HELP = PHOTOS_HELP

    def __init__(self, assistant: Assistant) -> None:
        super().__init__()
        self._assistant = assistant

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Add photos", "Enter adds · Ctrl+O browses · Esc cancels"
            yield PhotoField(several=True, id="photos")
            yield Label("Pieces face up and apart, on a plain surface, seen from above.", classes="aside")
            yield Problem()
            yield WorkBar()

    @on(Input.Submitted)
    def _add(self) -> None:
        work = self.query_one(WorkBar)
        if work.busy:
            return
        try:
            photos = self.query_one(PhotoField).paths()
        except JeevesError as error:
            self.complain(str(error))
            return
        self.complain("")
        work.start("Reading", partial(self._assistant.add_photos, photos), self.finish, self.complain)
