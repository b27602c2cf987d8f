"""Rename, export and import: each asks for one line, and answers with a sentence on what was done."""

from functools import partial
from pathlib import Path

from textual import on
from textual.widgets import Input

from jeeves_tui.assistant import Summary, export_name, export_session, import_session, rename_session
from jeeves_tui.errors import InputError
from jeeves_tui.progress import Progress
from jeeves_tui.ui.widgets.file_fields import FileField, FolderField
from jeeves_tui.ui.widgets.forms import OneFieldScreen, save_file
from jeeves_tui.ui.widgets.paths import read_path, write_paths
from jeeves_tui.ui.widgets.work_bar import WorkBar


class LineScreen(OneFieldScreen[str]):
    KEYS = ""

    def act(self, typed: str, progress: Progress, force: bool) -> str:
        """Do it, in a thread. `force` is the user's leave to replace a file."""
        raise NotImplementedError

    @on(Input.Submitted)
    def action_accept(self) -> None:
        work, typed = self.query_one(WorkBar), self.query_one(Input).value
        if not work.busy:
            save_file(self, self.VERB, partial(self.act, typed))


class RenameScreen(LineScreen):
    VERB, TIP = "Rename", "Any name that no other puzzle has."
    HELP = "Type the new name and press Enter. The moves and photos stay as they are. Esc keeps the old name."

    def __init__(self, puzzle: Summary) -> None:
        super().__init__("What is this puzzle to be called?", Input(puzzle.name, compact=True))
        self._puzzle = puzzle

    def act(self, typed: str, progress: Progress, force: bool) -> str:
        return rename_session(str(self._puzzle.folder), typed)


class ExportScreen(LineScreen):
    VERB, TIP = "Export", "One file with the moves and the photos, without their GPS tags."
    HELP = (
        "Give a file's path, or a folder to put it in; Ctrl+O browses for a folder. Jeeves asks before replacing a "
        "file. The photos are saved without loss and without any of the camera's tags, so the file can be large."
    )

    def __init__(self, puzzle: Summary) -> None:
        out = write_paths([Path.cwd() / export_name(puzzle.name)])
        super().__init__(f"Where shall '{puzzle.name}' go?", FolderField(out))
        self._puzzle = puzzle

    def act(self, typed: str, progress: Progress, force: bool) -> str:
        return export_session(str(self._puzzle.folder), _path(typed), progress, force)


class ImportScreen(LineScreen):
    VERB, TIP = "Import", "A .jeeves file. It is added beside your puzzles, and replaces none."
    HELP = (
        "Drag in a file that Jeeves exported, type its path, or press Ctrl+O to browse. If you have a puzzle of the "
        "same name, the new one gets a number."
    )

    def __init__(self) -> None:
        super().__init__("Which exported puzzle?", FileField())

    def act(self, typed: str, progress: Progress, force: bool) -> str:
        return import_session(_path(typed), progress)


def _path(typed: str) -> Path:
    path = read_path(typed)
    if path is None:
        raise InputError("Type a path, or browse for one.")
    return path
