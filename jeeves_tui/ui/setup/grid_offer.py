"""Offer the grid that the pieces show, in place of the one that was given."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Label

from jeeves_tui.assistant import Assistant, Grid, losses
from jeeves_tui.ui.setup import help_pages
from jeeves_tui.ui.setup.correct import CorrectScreen
from jeeves_tui.ui.widgets.dialogs import DialogScreen, Problem, framed
from jeeves_tui.ui.widgets.work_bar import WorkBar
from jeeves_tui.wording import counted


class GridOfferScreen(DialogScreen[str]):
    HELP = help_pages.GRID
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", "Accept"), Binding("G", "correct")]

    def __init__(self, assistant: Assistant, grid: Grid) -> None:
        super().__init__()
        self._assistant, self._grid = assistant, grid

    def compose(self) -> ComposeResult:
        state, grid = self._assistant.state, self._grid
        lines = [f"The pieces fit {grid.rows} rows and {grid.cols} columns better than {state.grid}."]
        if state.board:
            lines.append(f"Jeeves finds the new cell of the {counted(len(state.board), 'piece')} that you placed.")
        if lost := losses(state, grid, 0, keep_placed=True):
            lines.append(f"That clears {', '.join(lost)}. Undo brings it all back.")
        with framed(f"Change the grid to {grid}?", "Enter accepts · G corrects it by hand · Esc cancels"):
            yield Label("\n".join(lines), classes="row")
            yield Problem()
            yield WorkBar()

    def action_accept(self) -> None:
        if not (work := self.query_one(WorkBar)).busy:
            work.start("Matching", partial(self._assistant.regrid, self._grid), self.finish, self.complain)

    def action_correct(self) -> None:
        def corrected(sentence: str | None) -> None:
            if sentence:
                self.finish(sentence)

        self.query_one(WorkBar).give_up()
        self.app.push_screen(CorrectScreen(self._assistant), corrected)
