"""With no box: give the grid, or for a new puzzle the piece count in its place."""

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Input, Label

from jeeves_tui.assistant import Grid, check_count, parse_grid, read_count
from jeeves_tui.errors import InputError
from jeeves_tui.ui.setup import help_pages
from jeeves_tui.ui.setup.flow import Step

COUNT_TIP = "A rough count will do. Jeeves finds the grid once the pieces join from border to border."
GRID_TIP = "Count the border: rows down one side, columns along the top, corners included."


class SizeStep(Step):
    TITLE, ABOUT = "Grid", help_pages.SIZE

    def __init__(self, grid: Grid | None = None, or_count: bool = True) -> None:
        super().__init__()
        self._typed, self._or_count = str(grid or ""), or_count

    def compose(self) -> ComposeResult:
        with VerticalGroup(id="size-form"):
            if self._or_count:
                yield Label("How many pieces are there? Or give rows x columns.", classes="ask")
            else:
                yield Label("How many rows and columns are there?", classes="ask")
            example = "1000, or 27x38" if self._or_count else "27x38"
            yield Input(self._typed, placeholder=example, id="size", compact=True)
            yield Label(COUNT_TIP if self._or_count else GRID_TIP, classes="tip")

    def grid(self) -> Grid:
        """Raises a JeevesError if what is typed is none."""
        if typed := self.query_one(Input).value.strip():
            return parse_grid(typed)
        raise InputError("Type the piece count, or rows x columns." if self._or_count else "Type rows x columns.")

    def size_given(self) -> Grid | int:
        """The grid or the piece count. Raises a JeevesError if what is typed is neither."""
        count = read_count(self.query_one(Input).value)
        return self.grid() if count is None else check_count(count)
