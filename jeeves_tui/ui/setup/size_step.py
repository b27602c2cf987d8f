"""With no box: give the grid, or the piece count in its place."""

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Input, Label

from jeeves_tui.assistant import Grid, check_count, parse_grid, read_count
from jeeves_tui.errors import InputError
from jeeves_tui.ui.setup import help_pages
from jeeves_tui.ui.setup.flow import Step

COUNT_TIP = "A rough count will do. Jeeves finds the grid once the pieces join from border to border."
CUT_TIP = "Count the border, corners included. If the pieces are not cut in rows and columns, give their count."


class SizeStep(Step):
    TITLE, ABOUT = "Grid", help_pages.SIZE

    def __init__(self, size: Grid | int | None = None, tip: str = COUNT_TIP) -> None:
        super().__init__()
        self._typed, self._tip = str(size or ""), tip

    def compose(self) -> ComposeResult:
        with VerticalGroup(id="size-form"):
            yield Label("How many pieces are there? Or give rows x columns.", classes="ask")
            yield Input(self._typed, placeholder="1000, or 27x38", id="size", compact=True)
            yield Label(self._tip, classes="tip")

    def size_given(self) -> Grid | int:
        """The grid or the piece count. Raises a JeevesError if what is typed is neither."""
        if not (typed := self.query_one(Input).value.strip()):
            raise InputError("Type the piece count, or rows x columns.")
        count = read_count(typed)
        return parse_grid(typed) if count is None else check_count(count)
