"""Auto-solve: plain backtracking beside the fast search."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, HorizontalGroup
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Label

from jeeves_tui.edge_puzzle.checker import is_solved
from jeeves_tui.edge_puzzle.puzzle import Board, Puzzle
from jeeves_tui.ui.edges import keys, wording
from jeeves_tui.ui.edges.growth import GrowthChart, GrowthScreen
from jeeves_tui.ui.edges.panes import FastPane, PlainPane
from jeeves_tui.ui.widgets.key_footer import KeyFooter
from jeeves_tui.ui.widgets.lines import key_link

ROOM_AROUND_BOARD = 11  # lines for the chart, the figures and the bars: the chart shows when the board has enough left
LINES_A_ROW = 4  # enough for pieces with triangles


class SolveScreen(Screen[Board | None]):
    """Answers with a board for the game, if the user takes one."""

    HELP = keys.SOLVE_HELP
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(keys.SOLVE)

    def __init__(self, puzzle: Puzzle, placed: Board) -> None:
        super().__init__()
        self._puzzle, self._placed = puzzle, placed
        self._keep: Board | None = None
        self.plain, self.fast = PlainPane(puzzle), FastPane(puzzle)

    def compose(self) -> ComposeResult:
        with HorizontalGroup(classes="top-line"):
            yield Label(wording.title("Auto-solve", self._puzzle), id="title")
            yield Label(self._extras(), id="tally")
        with Horizontal(id="solvers"):
            yield self.plain
            yield self.fast
        yield GrowthChart(id="growth")
        yield KeyFooter()

    def on_resize(self) -> None:
        self.query_one("#growth").display = self.size.height - ROOM_AROUND_BOARD > LINES_A_ROW * self._puzzle.rows

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "keep" or any(self._placed)

    def action_pause(self) -> None:
        if self.plain.ended:
            self.action_restart()
        else:
            self.plain.set_running(not self.plain.running)

    def action_step(self) -> None:
        self.plain.set_running(False)
        self.plain.advance(1)

    def action_speed(self, notches: int) -> None:
        self.plain.change_speed(notches)
        self.plain.set_running(True)

    def action_restart(self) -> None:
        self.plain.restart(self._keep)

    def action_search(self, count: bool) -> None:
        self.fast.begin(count)

    def action_keep(self) -> None:
        self._keep = None if self._keep else self._placed
        self.plain.restart(self._keep)
        self.fast.clear(self._keep)
        self.query_one("#tally", Label).update(self._extras())

    def action_take(self) -> None:
        """A solution if either has one, or else the fuller board."""
        boards = self.fast.board, self.plain.board
        best = max(boards, key=lambda board: (is_solved(self._puzzle, board), -board.count(None)))
        self.dismiss(best if any(best) else None)

    def action_growth(self) -> None:
        self.app.push_screen(GrowthScreen())

    def action_back_out(self) -> None:
        if self.fast.work.busy:
            self.fast.stop()
        else:
            self.dismiss(None)

    def _extras(self) -> Content:
        keep = key_link("k", f"[{'✓' if self._keep else ' '}] keep mine  ") if any(self._placed) else ""
        return Content.assemble(keep, key_link("g", "chart"))
