"""Add photos of the table, or choose a folder where they arrive from the phone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Input, Label

from jeeves_tui.assistant import Added, Assistant
from jeeves_tui.errors import JeevesError
from jeeves_tui.progress import Progress
from jeeves_tui.ui.setup import help_pages
from jeeves_tui.ui.setup.album import AlbumScreen
from jeeves_tui.ui.widgets.dialogs import Problem
from jeeves_tui.ui.widgets.file_fields import FolderField, PhotoDialog, PhotoField
from jeeves_tui.ui.widgets.forms import FormScreen, key_button
from jeeves_tui.ui.widgets.paths import read_path, write_paths
from jeeves_tui.ui.widgets.work_bar import WorkBar


class AddPhotosScreen(FormScreen[Added], PhotoDialog[Added]):  # in this order, since styles follow the first base
    """Adds the first photo, and shows what was found, unless it is a close-up of one piece or more are to be read."""

    HELP = help_pages.PHOTOS

    def __init__(self, assistant: Assistant, suggested: Sequence[Path] = ()) -> None:
        super().__init__()
        self._assistant, self._suggested = assistant, suggested

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "The table as it is now", "Ctrl+O browses · F2 help"
            yield Label("Photos of whatever is there, or a close-up of one piece", classes="ask")
            yield PhotoField(several=True, id="photos", value=write_paths(list(self._suggested)))
            yield Label("From above. Jeeves works out what is built, loose and joined.", classes="tip")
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
            self.app.push_screen(AlbumScreen(self._assistant, added), partial(self._looked_at, added))

    def _looked_at(self, added: Added, changed: Added | None) -> None:
        """What was changed since is the news, but the warnings still hold."""
        self.finish(replace(changed, sentences=[*changed.sentences, *added.sentences[1:]]) if changed else added)


class WatchScreen(FormScreen[str]):
    """Answers with a sentence on what is watched now."""

    HELP = help_pages.WATCH

    def __init__(self, assistant: Assistant) -> None:
        super().__init__()
        self._assistant = assistant

    def compose(self) -> ComposeResult:
        watched = self._assistant.watched_folder()
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Watch a folder", "Ctrl+O browses · F2 help"
            yield Label("Where do photos from your phone arrive?", classes="ask")
            yield FolderField(write_paths([watched.folder]) if watched else "")
            yield Label("Each new photo of the table is taken in. Those there now are left alone.", classes="tip")
            yield Problem()
            with HorizontalGroup(classes="actions"):
                if watched:
                    yield key_button("Stop watching", "", "screen.stop")
                yield key_button("Cancel", "Esc", "screen.back_out")
                yield key_button("Watch", "Enter", "screen.accept", primary=True)

    def action_stop(self) -> None:
        self._watch("")

    @on(Input.Submitted)
    def action_accept(self) -> None:
        self._watch(self.query_one(Input).value)

    def _watch(self, typed: str) -> None:
        try:
            self.dismiss(self._assistant.watch(read_path(typed)))
        except JeevesError as error:
            self.complain(str(error))
