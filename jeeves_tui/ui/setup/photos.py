"""Add photos of the table, or choose a folder where they arrive from the phone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from textual import on
from textual.widgets import Input

from jeeves_tui.assistant import Added, Assistant
from jeeves_tui.progress import Progress
from jeeves_tui.ui.setup import help_pages
from jeeves_tui.ui.setup.album import AlbumScreen
from jeeves_tui.ui.widgets.file_fields import FolderField, PhotoDialog, PhotoField
from jeeves_tui.ui.widgets.forms import OneFieldScreen, key_button
from jeeves_tui.ui.widgets.paths import read_path, write_paths
from jeeves_tui.ui.widgets.picture import Picture
from jeeves_tui.ui.widgets.work_bar import WorkBar

GLIMPSE_EVERY = 0.25  # seconds


class AddPhotosScreen(OneFieldScreen[Added], PhotoDialog[Added]):  # in this order, since styles follow the first base
    """Adds the first photo, and shows what was found, unless it is a close-up of one piece or more are to be read."""

    HEADING, VERB = "The table as it is now", "Add"
    TIP = "From above. Jeeves works out what is built, loose and joined."
    HELP = help_pages.PHOTOS

    def __init__(self, assistant: Assistant, suggested: Sequence[Path] = ()) -> None:
        field = PhotoField(several=True, id="photos", value=write_paths(list(suggested)))
        super().__init__("Photos of whatever is there, or a close-up of one piece", field)
        self._assistant = assistant

    def on_mount(self) -> None:
        self.mount(Picture(id="glimpse"), before=self.query_one(WorkBar))
        self.set_interval(GLIMPSE_EVERY, self._show_glimpse)

    def _show_glimpse(self) -> None:
        """The pieces are found seconds before what is built has been worked out."""
        picture, glimpse = self.query_one(Picture), self._assistant.glimpse if self.query_one(WorkBar).busy else None
        picture.display = glimpse is not None
        if glimpse and glimpse.picture is not picture.picture:
            picture.border_title = glimpse.title
            picture.show(glimpse.picture)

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


class WatchScreen(OneFieldScreen[str]):
    """Answers with a sentence on what is watched now."""

    HEADING, VERB = "Watch a folder", "Watch"
    TIP = "Each new photo of the table is taken in. Those there now are left alone."
    HELP = help_pages.WATCH

    def __init__(self, assistant: Assistant) -> None:
        self._assistant, watched = assistant, assistant.watched_folder()
        field = FolderField(write_paths([watched.folder]) if watched else "")
        stop = [key_button("Stop watching", "", "screen.stop")] if watched else []
        super().__init__("Where do photos from your phone arrive?", field, *stop)

    def action_stop(self) -> None:
        self._watch("")

    @on(Input.Submitted)
    def action_accept(self) -> None:
        self._watch(self.query_one(Input).value)

    def _watch(self, typed: str) -> None:
        with self.complaining():
            self.dismiss(self._assistant.watch(read_path(typed)))
