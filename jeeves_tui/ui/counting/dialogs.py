"""Ask for a grid, or for a file to export to."""

from collections.abc import Callable
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.widgets import Input, Label

from jeeves_tui.counting.board import MOST_PIECES, Board
from jeeves_tui.counting.typed import parse_grid
from jeeves_tui.progress import Progress
from jeeves_tui.ui.widgets.forms import SAVING_HELP, FieldsDialog, save_file

SIZES = f"""\
Up to 7x7, and narrow strips, are counted exactly. Larger boards are estimated, up to {MOST_PIECES:,} pieces. \
A piece count gets a usual grid: 500 is 20x25, and 1000 is 25x40."""


class GridScreen(FieldsDialog[Board]):
    HEADING, VERB = "Choose a grid", "Count"
    HELP = f"Write rows and then columns, such as 6x8, or a piece count. A new grid has no holes or seeds.\n\n{SIZES}"

    def __init__(self, board: Board) -> None:
        super().__init__()
        self._board = board

    def fields(self) -> ComposeResult:
        with HorizontalGroup(classes="row"):
            yield Label("Grid", classes="label")
            yield Input(f"{self._board.rows}x{self._board.cols}", classes="short", compact=True, max_length=20)
            yield Label("rows x columns, or a piece count", classes="aside")
        yield Label(SIZES, classes="aside")

    def accept(self) -> None:
        try:
            self.dismiss(Board(*parse_grid(self.query_one(Input).value)))
        finally:
            self.query_one(Input).select_all()


class CountsExportScreen(FieldsDialog[str]):
    HEADING, VERB = "Export the counts", "Save"
    HELP = SAVING_HELP

    def __init__(self, board: Board, export: Callable[[Path, bool], None], finished: bool) -> None:
        super().__init__()
        self._board, self._export, self._finished = board, export, finished

    def fields(self) -> ComposeResult:
        with HorizontalGroup(classes="row"):
            yield Label("Save as", classes="label")
            yield Input(f"orders-{self._board.rows}x{self._board.cols}.csv", compact=True)
        yield Label("End the name in .csv or .json. Exact counts keep every digit.", classes="aside")
        if not self._finished:
            yield Label("Counting is not finished: the file holds what is known so far.", classes="aside")

    def accept(self) -> None:
        path = self._path()

        def save(progress: Progress, force: bool) -> str:
            self._export(path, force)
            return f"Saved {path}"

        save_file(self, "Saving", save)
