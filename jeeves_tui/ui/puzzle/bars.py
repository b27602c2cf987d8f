"""The puzzle screen's bars: how far the puzzle has come, and how far the work in hand."""

from functools import partial
from typing import NamedTuple, Self

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.timer import Timer
from textual.widgets import Label

from jeeves_tui.assistant import State
from jeeves_tui.jobs import Runner
from jeeves_tui.ui.widgets.lines import meter
from jeeves_tui.ui.widgets.work_bar import ProgressLine

METER_WIDTH = 14  # characters
SHOW_AFTER = 0.4  # seconds: most solves are over sooner


class Tally(NamedTuple):
    placed: int  # with the cells marked as built
    lost: int
    cells: int

    @classmethod
    def of(cls, state: State) -> Self:
        lost = sum(mark == "lost" for mark in state.marks.values())
        return cls(
            len(state.board) + len(state.marks) - lost, lost, state.grid.cells if state.grid_known else state.count or 0
        )

    @property
    def finished(self) -> bool:
        return self.placed > 0 and self.placed + self.lost == self.cells

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means all."""
        return 100 * self.placed // self.cells


class TitleBar(HorizontalGroup):
    _shown: State | None = None

    def compose(self) -> ComposeResult:
        yield Label(id="title")
        yield Label(id="tally")

    def show(self, name: str, state: State) -> None:
        if state is self._shown:
            return
        self._shown, tally = state, Tally.of(state)
        title = Content.assemble(("Jeeves  ", "bold $text-accent"), (name, "bold"))
        self.query_one("#title", Label).update(title, layout=False)
        lost = f", {tally.lost:,} lost" if tally.lost else ""
        end = Content.styled("★ Finished", "bold $text-success") if tally.finished else f"{tally.percent}%"
        bar = meter(tally.placed / tally.cells, METER_WIDTH)
        line = Content.assemble(f"{tally.placed:,} of {tally.cells:,} placed{lost}  ", bar, " ", end)
        label = self.query_one("#tally", Label)
        label.update(line, layout=len(line) != label.size.width)


class SolverBar(ProgressLine):
    """It shows only for a slow solve. To come and go at every move would flicker, and lay the screen out twice."""

    _showing: Timer | None = None

    def show(self, runner: Runner) -> None:
        if not runner.busy and self._showing:
            self._showing.stop()
            self._showing = None
        if self.has_class("-busy"):
            super().show(runner)
        elif runner.busy and not self._showing:
            self._showing = self.set_timer(SHOW_AFTER, partial(super().show, runner))


class BacklogBar(ProgressLine):
    HOW_TO_STOP = "S stops"  # not Esc, which is pressed all the time in play
