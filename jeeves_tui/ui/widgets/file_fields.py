"""Ask for photos, files and folders: typed, dragged in or browsed for."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.screen import ModalScreen
from textual.widgets import Button, Input
from textual_fspicker import FileOpen, Filters, SelectDirectory
from textual_fspicker.parts import CurrentDirectory

from jeeves_tui.assistant import SUFFIX, is_photo
from jeeves_tui.errors import InputError, JeevesError
from jeeves_tui.progress import Progress
from jeeves_tui.ui.widgets.dialogs import DialogScreen, Result
from jeeves_tui.ui.widgets.paths import add_dropped, photos_in, read_paths, write_paths
from jeeves_tui.ui.widgets.work_bar import WorkBar

_HELP = "The arrows and Enter, or the mouse, choose. Backspace goes up a folder, Tab reaches the buttons, Esc leaves."


class FilePicker(FileOpen):
    HELP = _HELP

    def __init__(self, folder: Path, kind: str, is_wanted: Callable[[Path], bool]) -> None:
        super().__init__(folder, "Choose a file", filters=Filters((kind, is_wanted), ("All files", lambda _: True)))

    @on(events.Mount)
    async def _plain_label(self) -> None:
        await _without_markup(self.query_one(CurrentDirectory))


class FolderPicker(SelectDirectory):
    HELP = _HELP

    @on(events.Mount)
    async def _plain_label(self) -> None:
        await _without_markup(self.query_one(CurrentDirectory))


async def _without_markup(label: CurrentDirectory) -> None:
    """Replace the library's label before it is filled in, since it would read brackets in a folder's name as markup."""
    await label.screen.mount(CurrentDirectory(markup=False), after=label)
    await label.remove()


class PathsInput(Input):
    """Keeps apart the paths of files that are dropped one after another."""

    def on_paste(self, event: events.Paste) -> None:
        if self.cursor_at_end and self.selection.is_empty:
            self.value, event.text = "", add_dropped(self.value, event.text)
        else:
            event.text = add_dropped("", event.text)


class FileField(HorizontalGroup):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+o", "browse", "Browse")]
    PLACEHOLDER = "Drag a file here, or type its path"

    several = False

    def __init__(self, value: str = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self._value = value

    def compose(self) -> ComposeResult:
        if self.several:
            yield PathsInput(
                self._value, placeholder="Drag photos or a folder here", compact=True, select_on_focus=False
            )
        else:
            yield Input(self._value, placeholder=self.PLACEHOLDER, compact=True)
        browse = Button("Browse", compact=True)
        browse.can_focus = False  # Tab goes from field to field, and Ctrl+O browses
        yield browse

    def picker(self, folder: Path) -> ModalScreen[Path | None]:
        return FilePicker(folder, "Puzzles", lambda path: path.suffix.lower() == SUFFIX)

    @on(Button.Pressed)
    def action_browse(self) -> None:
        field = self.query_one(Input)

        def picked(path: Path | None) -> None:
            if path:
                self.take(path)
            field.focus()

        near = [Path(), *self._chosen()][-1]
        self.app.push_screen(self.picker(near if near.is_dir() else near.parent), picked)

    def take(self, path: Path) -> None:
        field = self.query_one(Input)
        field.value = write_paths([*self._chosen(), path] if self.several else [path])
        field.action_end()

    def _chosen(self) -> list[Path]:
        try:
            return [path for path in read_paths(self.query_one(Input).value) if path.exists()]
        except (JeevesError, OSError):
            return []  # what is half typed gives way to what is picked


class PhotoField(FileField):
    def __init__(self, *, several: bool, id: str, value: str = "") -> None:
        super().__init__(value, id)
        self.several = several

    def paths(self) -> list[Path]:
        paths = read_paths(self.query_one(Input).value)
        if not self.several and len(paths) != 1:
            raise InputError("Give one photo.")
        return photos_in(paths) if self.several else paths

    def picker(self, folder: Path) -> ModalScreen[Path | None]:
        return FilePicker(folder, "Photos", is_photo)


class FolderField(FileField):
    PLACEHOLDER = "Drag a folder here, or type its path"

    def picker(self, folder: Path) -> ModalScreen[Path | None]:
        return FolderPicker(folder, "Open the folder, then press Select")


class PhotoDialog(DialogScreen[Result]):
    """A subclass has a PhotoField, a Problem and a WorkBar."""

    def read(self, photos: list[Path], progress: Progress) -> Result:
        """Runs in a worker."""
        raise NotImplementedError

    def show(self, result: Result) -> None:
        self.finish(result)

    @on(Input.Submitted)
    def action_accept(self) -> None:
        work = self.query_one(WorkBar)
        if not work.busy:
            with self.complaining():
                work.start("Reading", partial(self.read, self.query_one(PhotoField).paths()), self.show, self.complain)
