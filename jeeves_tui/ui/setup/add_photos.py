"""Add photos of pieces to the puzzle in play."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Input, Label

from jeeves_tui.assistant import Added, Assistant
from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.screens.dialog import Problem
from jeeves_tui.ui.setup import help_pages
from jeeves_tui.ui.setup.found import FoundScreen
from jeeves_tui.ui.setup.parts import SetupScreen, key_button
from jeeves_tui.ui.widgets.photo_field import PhotoField
from jeeves_tui.ui.widgets.work_bar import WorkBar


class AddPhotosScreen(SetupScreen[Added]):
    """Shows what was found before it answers, unless that is a close-up of one piece."""

    HELP = help_pages.PHOTOS

    def __init__(self, assistant: Assistant) -> None:
        super().__init__()
        self._assistant = assistant

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Add photos", "Ctrl+O browses · F1 help"
            yield Label("Photos of loose pieces, or a close-up of one", classes="ask")
            yield PhotoField(several=True, id="photos")
            yield Label("Pieces face up and apart, on a plain surface, seen from above.", classes="tip")
            yield Problem()
            yield WorkBar()
            with HorizontalGroup(classes="actions"):
                yield key_button("Cancel", "Esc", "screen.back_out")
                yield key_button("Add", "Enter", "screen.accept", primary=True)

    @on(Input.Submitted)
    def action_accept(self) -> None:
        work = self.query_one(WorkBar)
        if work.busy:
            return
        try:
            photos = self.query_one(PhotoField).paths()
        except JeevesError as error:
            self.complain(str(error))
            return
        self.complain("")
        work.start("Reading", partial(self._assistant.take_in, photos), self._show, self.complain)

    def _show(self, added: Added) -> None:
        if added.piece and not added.left_out:
            self.finish(added)
        else:
            found = FoundScreen(self._assistant, added.photos, added.left_out)
            self.app.push_screen(found, lambda _: self.finish(added))
