"""The chart of plain backtracking's attempts against board size, beside the number of arrangements."""

import math
from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Label

from jeeves_tui.edge_puzzle.growth import SAMPLES, SIZES, Point, measure
from jeeves_tui.ui.edges.search_bar import SearchBar
from jeeves_tui.ui.screens.dialog import DialogScreen

BAR_WIDTH = 24  # characters, for the largest number: with both columns the chart fits a dialog
LEFT_WIDTH = 22  # characters for the attempts' bar and number
ABOUT = f"""\
Attempts are measured here and now: the median to a first solution over {SAMPLES} generated \
puzzles of each size, with turning and the frame rule. n! x 4^n counts every way to lay n pieces.

Backtracking skips nearly all of those, and still each size costs many times the one before."""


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
