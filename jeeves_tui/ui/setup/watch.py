"""Choose the folder where photos from the phone arrive."""

from textual import on
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Input, Label

from jeeves_tui.assistant import Assistant
from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.paths import read_path, write_paths
from jeeves_tui.ui.screens.dialog import Problem
from jeeves_tui.ui.setup import help_pages
from jeeves_tui.ui.setup.parts import SetupScreen, key_button
from jeeves_tui.ui.widgets.photo_field import FolderField


class WatchScreen(SetupScreen[str]):
    """Answers with a sentence on what is watched now."""

    HELP = help_pages.WATCH

    def __init__(self, assistant: Assistant) -> None:
        super().__init__()
        self._assistant = assistant

    def compose(self) -> ComposeResult:
        inbox = self._assistant.watched_folder()
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Watch a folder", "Ctrl+O browses · F2 help"
            yield Label("Where do photos from your phone arrive?", classes="ask")
            yield FolderField(write_paths([inbox.folder]) if inbox else "")
            yield Label("New photos are added by themselves. Those there now are left alone.", classes="tip")
            yield Problem()
            with HorizontalGroup(classes="actions"):
                if inbox:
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
