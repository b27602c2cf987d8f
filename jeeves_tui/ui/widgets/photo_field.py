"""A field for photos: typed, dragged in or browsed for."""

from pathlib import Path
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.widgets import Button, Input

from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.paths import read_paths, write_paths
from jeeves_tui.ui.screens.photo_picker import PhotoPicker


class PathsInput(Input):
    """Keeps apart the paths of files that are dropped one after another."""

    def on_paste(self, event: events.Paste) -> None:
        event.text = " ".join(event.text.splitlines())
        if self.value.strip() and self.cursor_at_end and event.text.startswith(("/", "'", '"', "file:")):
            event.text = f" {event.text}"


class PhotoField(HorizontalGroup):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+o", "browse", "Browse")]

    def __init__(self, *, several: bool, id: str) -> None:
        super().__init__(id=id)
        self.several = several

    def compose(self) -> ComposeResult:
        if self.several:
            yield PathsInput(placeholder="Drag files here, or type ~/photos/*.jpg", compact=True, select_on_focus=False)
        else:
            yield Input(placeholder="Drag a file here, or type its path", compact=True)
        browse = Button("Browse", compact=True)
        browse.can_focus = False  # Tab goes from field to field, and Ctrl+O browses
        yield browse

    def paths(self) -> list[Path]:
        return read_paths(self.query_one(Input).value)

    @on(Button.Pressed)
    def action_browse(self) -> None:
        try:
            chosen = [path for path in self.paths() if path.is_file()]
        except (JeevesError, OSError):
            chosen = []  # what is half typed gives way to what is picked

        def picked(path: Path | None) -> None:
            field = self.query_one(Input)
            if path:
                field.value = write_paths([*chosen, path] if self.several else [path])
                field.action_end()
            field.focus()

        self.app.push_screen(PhotoPicker(chosen[-1].parent if chosen else Path()), picked)
