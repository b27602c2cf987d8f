"""Browse for a photo, a folder or an exported puzzle."""

from collections.abc import Callable
from pathlib import Path

from textual.app import ComposeResult
from textual_fspicker import FileOpen, Filters, SelectDirectory
from textual_fspicker.parts import CurrentDirectory

_HELP = "The arrows and Enter, or the mouse, choose. Backspace goes up a folder, Tab reaches the buttons, Esc leaves."


class FilePicker(FileOpen):
    HELP = _HELP

    def __init__(self, folder: Path, kind: str, is_wanted: Callable[[Path], bool]) -> None:
        super().__init__(folder, "Choose a file", filters=Filters((kind, is_wanted), ("All files", lambda _: True)))

    def _header_area(self) -> ComposeResult:
        yield CurrentDirectory(markup=False)  # the library would read brackets in a folder's name as markup


class FolderPicker(SelectDirectory):
    HELP = _HELP

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, "Open the folder, then press Select")

    def _input_bar(self) -> ComposeResult:
        yield CurrentDirectory(markup=False)
