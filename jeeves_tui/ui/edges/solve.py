"""Auto-solve: plain backtracking beside the fast search, and a chart of how its attempts grow with the board."""

import math
from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, HorizontalGroup, VerticalGroup
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Label

from jeeves_tui.edge_puzzle.checker import is_solved
from jeeves_tui.edge_puzzle.growth import SAMPLES, SIZES, Point, measure
from jeeves_tui.edge_puzzle.puzzle import Board, Puzzle
from jeeves_tui.ui.edges import keys, wording
from jeeves_tui.ui.edges.motifs import has_words
from jeeves_tui.ui.edges.panes import FastPane, PlainPane
from jeeves_tui.ui.widgets.dialogs import DialogScreen
from jeeves_tui.ui.widgets.keys import KeyFooter, bindings
from jeeves_tui.ui.widgets.lines import key_link
from jeeves_tui.ui.widgets.work_bar import SearchBar

ROOM_AROUND_BOARD = 11  # lines for the chart, the figures and the bars: the chart shows when the board has enough left
LINES_A_ROW = 4  # enough for pieces with triangles
LINES_A_NAMED_ROW = 6  # enough for pieces with names
BAR_WIDTH = 24  # characters, for the largest number: with both columns the chart fits a dialog
LEFT_WIDTH = 22  # characters for the attempts' bar and number
ABOUT = f"""\
Attempts are measured here and now: the median to a first solution over {SAMPLES} generated \
puzzles of each size, with turning and the frame rule. n! x 4^n counts every way to lay n pieces.

Backtracking skips nearly all of those, and still each size costs many times the one before."""


class SolveScreen(Screen[Board | None]):
    """Answers with a board for the game, if the user takes one."""

    HELP = keys.SOLVE_HELP
    BINDINGS: ClassVar[list[BindingType]] = bindings(keys.SOLVE)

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
        lines = LINES_A_NAMED_ROW if has_words(self._puzzle) else LINES_A_ROW
        self.query_one("#growth").display = self.size.height - ROOM_AROUND_BOARD > lines * self._puzzle.rows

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


class GrowthChart(VerticalGroup):
    """Measures when it is first seen."""

    points: Sequence[Point] = ()  # kept on the class, since they come out the same every time

    def compose(self) -> ComposeResult:
        yield Label(_chart(self.points))
        yield SearchBar()

    def on_show(self) -> None:
        label, work = self.query_one(Label), self.query_one(SearchBar)

        def plot(points: list[Point]) -> None:
            GrowthChart.points = points
            label.update(_chart(points))

        if self.points:
            label.update(_chart(self.points))
        elif not work.busy:
            work.start("", lambda progress: list(measure(progress)), plot, label.update)


class GrowthScreen(DialogScreen[None]):
    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "How the work grows", "Esc closes"
            yield GrowthChart(classes="row")
            yield Label(ABOUT, classes="aside")

    def action_back_out(self) -> None:
        self.dismiss(None)


def _chart(points: Sequence[Point]) -> Content:
    heading = Content.styled(
        f"{'':5}{'Attempts, measured':<{LEFT_WIDTH}}{'n! x 4^n  (log scale)':<{BAR_WIDTH + 13}}", "bold"
    )
    if not points:
        return Content("\n").join([heading, *(Content(f"{size}x{size}  measuring…") for size in SIZES)])
    longest = math.log10(max(point.arrangements for point in points))

    def bar(number: int, colour: str, text: str) -> Content:
        halves = max(1, round(2 * BAR_WIDTH * math.log10(number) / longest))
        return Content.assemble(("━" * (halves // 2) + "╸" * (halves % 2), colour), f" {text}")

    lines = [heading]
    for size, attempts, arrangements in points:
        tried = bar(attempts, "$primary", f"{attempts:,}")
        every = bar(
            arrangements,
            "$warning",
            f"{arrangements:,}" if arrangements < 1e6 else f"{arrangements:.1e}".replace("e+", " x 10^"),
        )
        lines.append(Content.assemble(f"{size}x{size}  ", tried, " " * (LEFT_WIDTH - len(tried)), every))
    return Content("\n").join(lines)
