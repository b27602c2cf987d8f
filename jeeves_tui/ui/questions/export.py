"""Ask where to save a picture, and save it."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
from textual import on
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Button, Input, Label

from jeeves_tui.assistant.questions import showing
from jeeves_tui.progress import Progress
from jeeves_tui.ui.paths import read_path
from jeeves_tui.ui.screens.dialog import DialogScreen, Problem
from jeeves_tui.ui.setup.ask import save_file
from jeeves_tui.ui.widgets.work_bar import WorkBar

LONGEST_NAME = 60  # characters of a suggested name: within every file system's limit, in any script


class ExportScreen(DialogScreen[str]):
    HELP = """\
Saves the table photos as one picture, with these pieces picked out and every piece numbered. The name ends in .jpg \
or .png. A name without a folder goes where Jeeves was started, and ~ is your home. Jeeves asks before replacing."""

    def __init__(self, name: str, draw: Callable[[Progress], np.ndarray]) -> None:
        super().__init__()
        self._suggested = "-".join(re.findall(r"\w+", name.lower()))[-LONGEST_NAME:].lstrip("-") + ".jpg"
        self._draw_sheet = draw

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title = "Export as a picture"
            with HorizontalGroup(classes="row"):
                yield Label("Save as", classes="label")
                yield Input(self._suggested, compact=True)
            with HorizontalGroup(id="buttons"):
                yield Button("Cancel", compact=True, action="screen.back_out")
                yield Button("Save", "primary", id="save", compact=True)
            yield Problem()
            yield WorkBar()

    @on(Input.Submitted)
    @on(Button.Pressed, "#save")
    def _save(self) -> None:
        typed = self.query_one(Input).value.strip()

        def save(progress: Progress, force: bool) -> str:
            path = (read_path(typed) or Path()).absolute()
            showing.check_export(path, force)
            picture = self._draw_sheet(progress)
            progress("Saving", 1)
            showing.export(picture, path, force)
            return f"Saved {path}"

        save_file(self, "Drawing", save)
