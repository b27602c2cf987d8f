"""Add photos of pieces to the puzzle in play."""

from collections.abc import Sequence
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Label

from jeeves_tui.assistant import Added, Assistant
from jeeves_tui.progress import Progress
from jeeves_tui.ui.paths import write_paths
from jeeves_tui.ui.screens.dialog import Problem
from jeeves_tui.ui.screens.photo_dialog import PhotoDialog
from jeeves_tui.ui.setup import help_pages
from jeeves_tui.ui.setup.found import FoundScreen
from jeeves_tui.ui.setup.parts import SetupScreen, key_button
from jeeves_tui.ui.widgets.photo_field import PhotoField
from jeeves_tui.ui.widgets.work_bar import WorkBar


class AddPhotosScreen(SetupScreen[Added], PhotoDialog[Added]):  # in this order, since styles follow the first base
    """Adds the first photo, and shows what was found, unless it is a close-up of one piece or more are to be read."""

    HELP = help_pages.PHOTOS

    def __init__(self, assistant: Assistant, offered: Sequence[Path] = ()) -> None:
        super().__init__()
        self._assistant, self._offered = assistant, offered

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Add photos", "Ctrl+O browses · F2 help"
            yield Label("Photos of loose pieces, or a close-up of one", classes="ask")
            yield PhotoField(several=True, id="photos", value=write_paths(list(self._offered)))
            yield Label("Pieces face up and apart, on a plain surface, seen from above.", classes="tip")
            yield Problem()
            yield WorkBar()
            with HorizontalGroup(classes="actions"):
                yield key_button("Cancel", "Esc", "screen.back_out")
                yield key_button("Add", "Enter", "screen.accept", primary=True)

    def read(self, photos: list[Path], progress: Progress) -> Added:
        return self._assistant.add_first_photo(photos, progress)

    def show(self, added: Added) -> None:
        if added.later or not added.photos or (added.piece and not added.left_out):
            self.finish(added)
        else:
            found = FoundScreen(self._assistant, added.photos, added.left_out)
            self.app.push_screen(found, lambda _: self.finish(added))
