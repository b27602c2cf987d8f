"""Questions whose answers are pieces on the table: their photos in turn, in the viewer, and in a file."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.widgets import Button, Input, Label

from jeeves_tui.assistant.questions import showing
from jeeves_tui.assistant.questions.table_photos import by_photo
from jeeves_tui.progress import Progress
from jeeves_tui.ui.questions.answer import Panel
from jeeves_tui.ui.questions.question import QuestionScreen
from jeeves_tui.ui.widgets.dialogs import DialogScreen, Problem, framed
from jeeves_tui.ui.widgets.forms import save_file
from jeeves_tui.ui.widgets.paths import read_path
from jeeves_tui.ui.widgets.work_bar import WorkBar
from jeeves_tui.wording import letter

LONGEST_NAME = 60  # characters of a suggested name: within every file system's limit, in any script


class OnTableScreen(QuestionScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "view", "Full size", tooltip="Open the numbered photo in the system's viewer"),
        Binding("p", "turn_page(1)", "Photos", tooltip="The next photo that has some of these pieces"),
        Binding("P", "turn_page(-1)", "Previous photo", show=False),
        Binding("x", "export", "Export", tooltip="Save the marked photos as one picture"),
    ]

    _page = 0  # counts round the photos that hold the line's pieces

    def photo_panel(self, pieces: Sequence[str], progress: Progress) -> Panel:
        photo, here = self._photo(pieces)
        share = f": {len(here):,} of the {len(pieces):,} here" if len(here) < len(pieces) else ""
        return Panel(f"Photo {letter(photo)}{share}", self.table.marked(photo, here, progress))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        pieces = self.line.pieces if self.line else ()
        if action == "turn_page":
            return len(by_photo(self.state, pieces)) > 1
        if action == "export":
            return bool(self.line and self.line.name)
        return bool(pieces) if action == "view" else super().check_action(action, parameters)

    def action_turn_page(self, pages: int) -> None:
        if self.line:
            self._page += pages
            self.draw()
            photo, here = self._photo(self.line.pieces)
            self.say(f"Photo {letter(photo)} has {len(here):,} of them. Press v to see it full size.")

    def action_view(self) -> None:
        if self.line:
            photo, here = self._photo(self.line.pieces)

            def view(progress: Progress) -> None:
                picture = self.table.numbered(photo, here, progress)
                progress("Opening the viewer", 0.8)
                showing.view(picture, f"photo-{letter(photo)}")

            self.work("Numbering the pieces", view, lambda _: self.say(f"Opened photo {letter(photo)} in the viewer."))

    def sheet(self, pieces: Sequence[str], progress: Progress) -> np.ndarray:
        return self.table.sheet(pieces, progress)

    def action_export(self) -> None:
        if self.line:
            dialog = ExportScreen(f"{self.assistant.name} {self.line.name}", partial(self.sheet, self.line.pieces))
            self.app.push_screen(dialog, lambda said: self.say(said or self.KEYS))

    def _photo(self, pieces: Sequence[str]) -> tuple[int, list[str]]:
        photos = list(by_photo(self.state, pieces).items())
        return photos[self._page % len(photos)]


class ExportScreen(DialogScreen[str]):
    HELP = """\
The name ends in .jpg or .png, or for a time-lapse in .gif. \
A name without a folder goes where Jeeves was started, and ~ is your home. Jeeves asks before replacing."""

    def __init__(
        self, name: str, draw: Callable[[Progress], np.ndarray | list[np.ndarray]], moving: bool = False
    ) -> None:
        super().__init__()
        self._suggested = "-".join(re.findall(r"\w+", name.lower()))[-LONGEST_NAME:].lstrip("-")
        self._suggested += ".gif" if moving else ".jpg"
        self._draw_sheet, self._moving = draw, moving

    def compose(self) -> ComposeResult:
        with framed("Export as a picture"):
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
            showing.check_export(path, force, self._moving)
            picture = self._draw_sheet(progress)
            progress("Saving", 1)
            showing.export(picture, path, force)
            return f"Saved {path}"

        save_file(self, "Drawing", save)
