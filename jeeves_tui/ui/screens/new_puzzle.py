"""The form for a new puzzle."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from textual import on
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widget import Widget
from textual.widgets import Button, Input, Label

from jeeves_tui.assistant import Assistant, parse_corners, parse_grid
from jeeves_tui.errors import InputError, JeevesError
from jeeves_tui.ui.help_pages import NEW_PUZZLE_HELP
from jeeves_tui.ui.opening import Opener, with_pictures
from jeeves_tui.ui.paths import read_paths
from jeeves_tui.ui.screens.dialog import DialogScreen, Problem
from jeeves_tui.ui.widgets.photo_field import PhotoField
from jeeves_tui.ui.widgets.work_bar import WorkBar

Value = TypeVar("Value")


class NewPuzzleScreen(DialogScreen[Assistant]):
    HELP = NEW_PUZZLE_HELP

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "New puzzle", "Enter next · Ctrl+O browses · F1 help · Esc"
            yield _row("Name", Input(placeholder="What to call it", id="name", compact=True))
            yield _row("Box photo", PhotoField(several=False, id="box"))
            yield _row("Piece photos", PhotoField(several=True, id="photos"), "You can add more later.")
            grid = Input(placeholder="27x38", id="grid", compact=True)
            yield _row("Grid", grid, "Rows x columns: the pieces down and across the border.")
            corners = Input(placeholder="Found automatically", id="corners", compact=True)
            yield _row("Corners", corners, "Optional: X,Y of each, clockwise from the top left.")
            with HorizontalGroup(id="buttons"):
                yield Button("Start", id="start", variant="primary", compact=True)
                yield Button("Cancel", id="cancel", compact=True, action="screen.back_out")
            yield Problem()
            yield WorkBar()

    @on(Input.Submitted)
    def _next_field(self, event: Input.Submitted) -> None:
        if event.input.id == "corners":
            self._start()
        else:
            self.focus_next()

    @on(Button.Pressed, "#start")
    def _start(self) -> None:
        work = self.query_one(WorkBar)
        if work.busy:
            return
        try:
            opener = self._opener()
        except JeevesError as error:
            self.complain(str(error))
            return
        self.complain("")
        work.start("Reading the box", partial(with_pictures, opener), self.finish, self.complain)

    def _opener(self) -> Opener:
        name = self._read("#name", _name)
        box = self._read("#box Input", _box)
        photos = self._read("#photos Input", read_paths)
        grid = self._read("#grid", parse_grid)
        corners = self._read("#corners", lambda text: parse_corners(text) if text.strip() else None)
        return partial(Assistant.create, name, box, photos, grid, corners)

    def _read(self, selector: str, parse: Callable[[str], Value]) -> Value:
        """A field's value. A field that makes no sense takes the focus."""
        field = self.query_one(selector, Input)
        try:
            return parse(field.value)
        except JeevesError:
            field.focus()
            raise


def _row(label: str, field: Widget, aside: str = "") -> Widget:
    below = [Label(aside, classes="aside")] if aside else []
    return HorizontalGroup(Label(label, classes="label"), VerticalGroup(field, *below), classes="row")


def _name(text: str) -> str:
    if not text.strip():
        raise InputError("Give the puzzle a name.")
    return text


def _box(text: str) -> Path:
    paths = read_paths(text)
    if not paths:
        raise InputError("Give a photo of the box.")
    if len(paths) > 1:
        raise InputError(f"The box photo must be one file, and there is none called {text.strip()}.")
    return paths[0]
