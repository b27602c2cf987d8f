"""The views of a board's findings. Each is text, laid out for the room that it has."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.geometry import Size
from textual.widgets import Static

from jeeves_tui.counting.board import Cell
from jeeves_tui.counting.estimates import Estimate
from jeeves_tui.counting.islands import SAMPLES
from jeeves_tui.counting.wording import Count, error_bar, log10, number
from jeeves_tui.ui.counting import charts, wording
from jeeves_tui.ui.counting.board_map import WARMTH
from jeeves_tui.ui.counting.charts import MUTED
from jeeves_tui.ui.counting.findings import Findings
from jeeves_tui.ui.edges.wording import counted
from jeeves_tui.ui.widgets.lines import key_link
from jeeves_tui.ui.wording import say_cell

Lines = Iterator[Content | str]

ONE_LINE = 84  # characters from which a name, a bar and a number share a line
NAME_WIDTH, NUMBER_WIDTH = 17, 22  # characters, for "Any first piece" and "about 3.31 x 10^20065"
ERROR_WIDTH = 13  # characters, for "no error bar"
CROWDED = 20  # lines: in no more than these, five bars leave none to spare
LOWEST_CHART = 3  # lines


@dataclass(frozen=True)
class Outlook:
    """All that the panels show."""

    found: Findings
    seeds: frozenset[Cell]
    seed_orders: bool
    busy: bool
    puzzle: str | None  # its name, if this is its grid
    has_puzzle: bool
    has_moves: bool

    def figure(self, count: Count | None) -> str:
        return number(count) if count is not None else "counting…" if self.busy else "stopped"


class Panel(VerticalScroll, can_focus=False):
    def __init__(self, id: str, title: str, lay_out: Callable[[Outlook, Size], Lines]) -> None:
        super().__init__(id=id)
        self.border_title, self._lay_out = title, lay_out
        self._text = Static()
        self._outlook: Outlook | None = None

    def compose(self) -> ComposeResult:
        yield self._text

    def show(self, outlook: Outlook) -> None:
        self._outlook = outlook
        self.on_resize()

    def on_resize(self) -> None:
        room = self.scrollable_content_region.size
        if self._outlook and self.display and room.width >= NAME_WIDTH:
            lines = self._lay_out(self._outlook, room)
            self._text.update(Content("\n").join(Content(one) if isinstance(one, str) else one for one in lines))


def _muted(text: str) -> Content:
    return Content.styled(text, MUTED)


def _ends(left: Content, right: Content, width: int) -> Content:
    return Content.assemble(left, " " * max(1, width - len(left) - len(right)), right)


def _lines_for(text: str, width: int) -> int:
    return Content(text).get_height({}, width)


def starts(outlook: Outlook, room: Size) -> Lines:
    found, wide = outlook.found, room.width >= ONE_LINE
    named = found.starts(outlook.seeds)
    counts = {seeds: found.count(seeds, outlook.seed_orders) for seeds in (None, *(start.seeds for start in named))}
    known = [(start, count) for start in named if (count := counts[start.seeds])]
    if len(known) == len(named) or (len(known) > 1 and outlook.busy):
        yield Content.styled(wording.verdict(known), "bold")
    else:
        yield "Which start leaves more ways? " + ("Counting…" if outlook.busy else "Press r to go on counting.")
    if note := wording.touching(found.board, named):
        yield Content.styled(note, "$text-warning")
    if wide or not (note or outlook.seeds) or room.height > CROWDED:
        yield ""
    low, high = charts.decades([log10(count) for count in counts.values() if count] or [1])
    estimated = any(isinstance(count, Estimate) for count in counts.values())
    length = room.width - (NAME_WIDTH + NUMBER_WIDTH if wide else ERROR_WIDTH * estimated)
    rows = [(start.name, start.seeds, "$accent" if start.key == "own" else "$primary") for start in named]
    for name, seeds, colour in [*rows, ("Any first piece", None, "$secondary")]:
        count = counts[seeds]
        figure = Content.styled(outlook.figure(count), "bold" if count else MUTED)
        bar, notes = Content(), []
        if count:
            unsure = count.plus_minus or 0 if isinstance(count, Estimate) else 0
            bar = charts.bar((log10(count) - low) / (high - low), length, colour, unsure / (high - low))
        if count and seeds and len(seeds) > 1:
            other = outlook.figure(found.count(seeds, not outlook.seed_orders))
            notes.append((f"  {'without' if outlook.seed_orders else 'with'} the {len(seeds)}! orders", other))
        if wide:
            yield _ends(Content.assemble(name.ljust(NAME_WIDTH), bar), figure, room.width)
            error = f"estimate, {error_bar(count)}" if isinstance(count, Estimate) else ""
            yield _ends(_muted("".join(map(": ".join, notes))), _muted(error), room.width)
        else:
            yield _ends(Content(name), figure, room.width)
            yield from (_ends(_muted(what), _muted(other), room.width) for what, other in notes)
            yield _ends(bar, _muted(wording.short_bar(count)), room.width) if isinstance(count, Estimate) else bar
    if known:
        yield Content(" " * NAME_WIDTH * wide) + charts.spread(f"10^{low}", "log scale", f"10^{high}", length)


def heat(outlook: Outlook, room: Size) -> Lines:
    found = outlook.found
    counts = found.heat
    if not counts:
        yield "The number of ways from each starting cell."
        yield ""
        yield _muted("Counting…") if outlook.busy else key_link("2", "draws it on the board")
        return
    best, worst = (pick(sorted(counts), key=lambda cell: log10(counts[cell])) for pick in (max, min))
    whole = len(counts) + len(found.filled_in) >= len(found.board.cells)
    if counts[best] == counts[worst]:
        yield Content.styled(f"Every cell {'' if whole else 'so far '}leaves the same number of ways.", "bold")
    else:
        lead = f"{wording.ratio(counts[best], counts[worst])} times as many ways as the worst"
        yield Content.styled(f"The best start {'' if whole else 'so far '}leaves {lead}.", "bold")
    gap = [""] * (room.height > CROWDED // 2)
    yield from gap
    for name, cell in (("Best", best), ("Worst", worst)):
        yield _ends(Content(f"{name:<6}{say_cell(cell)}"), Content(number(counts[cell])), room.width)
    yield ""
    yield Content.assemble(*(("█", WARMTH.get_color(x / (room.width - 1)).hex) for x in range(room.width)))
    yield charts.spread("fewest", "log scale", "most", room.width)
    yield from gap
    if isinstance(most := counts[best], int):
        yield _muted("Lighter is more. A figure on a piece is its count as a percentage of the best.")
    else:
        between = f" for {len(counts)} cells, and filled in between" if found.filled_in else ""
        yield _muted(f"Lighter is more. Estimated{between}. The best: {error_bar(most)}.")


def islands(outlook: Outlook, room: Size) -> Lines:
    found = outlook.found
    if not found.moments:
        yield _muted("Counting…")
        return
    mean, variance = map(float, found.moments)
    summary = f"A random order starts {mean:.2f} extra islands on average (variance {variance:.2f})."
    summary = f"{summary} {wording.connected_share(found)}"
    yield Content.styled(summary, "bold")
    beside = found.starts(outlook.seeds)[:0:-1]
    beside.sort(key=lambda start: len(start.seeds))
    height = max(LOWEST_CHART, room.height - _lines_for(summary, room.width) - len(beside) - 5)
    if found.shares:
        how = "A_k, exact" if found.by_islands else f"estimated from {SAMPLES:,} random orders"
        yield _muted(f"Share of all orders by extra islands k: {how}")
        yield charts.histogram(dict(enumerate(found.shares)), {f"mean {mean:.2f}": mean}, room.width, height)
    yield ""
    yield _muted(f"{'s':{NAME_WIDTH + 2}}{'s seeds, fixed at first':<25}s islands, started at any time")
    for start in beside:
        extra = len(start.seeds) - 1
        free = found.with_islands(extra)
        rare = free is None and extra and found.shares and wording.kind(found.board) != "exact"
        said = f"A_{extra} " + ("is too rare to sample" if rare else f"= {outlook.figure(free)}")
        name = f"{len(start.seeds):<3}{start.name}"
        yield f"{name:<{NAME_WIDTH + 2}}{outlook.figure(found.count(start.seeds)):<25}{said}"


def yours(outlook: Outlook, room: Size) -> Lines:
    placing = outlook.found.placing
    if not outlook.puzzle or not outlook.has_moves or not placing:
        yield "How many islands you started in your own puzzle, against a random order."
        yield ""
        if not outlook.has_puzzle:
            yield _muted("Start a puzzle, or try the demo, and place some pieces first.")
        elif not outlook.puzzle:
            yield key_link("p", "takes your puzzle's grid")
        else:
            yield _muted(outlook.figure(None) if outlook.has_moves else f"Nothing is placed in {outlook.puzzle} yet.")
        return
    started = counted(placing.extra_islands, "extra island")
    summary = f"In {counted(placing.placed, 'piece')} you started {started}. {wording.standing(placing)}"
    yield Content.styled(summary, "bold")
    yield _muted("Random orders this long, by extra islands")
    marks = {
        f"you {placing.extra_islands}": placing.extra_islands,
        f"random {placing.random_mean:.1f}": placing.random_mean,
    }
    height = max(LOWEST_CHART, room.height - _lines_for(summary, room.width) - 4)
    yield charts.histogram(dict(enumerate(placing.random_shares)), marks, room.width, height)


def warmth(found: Findings) -> tuple[dict[Cell, float], dict[Cell, str]]:
    """Each cell's place on the heat map's scale, and its count as a percentage of the best where both are exact."""
    counts = found.heat
    logs = {**found.filled_in, **{cell: log10(count) for cell, count in counts.items()}}
    low, high = min(logs.values(), default=0), max(logs.values(), default=0)
    shares = {cell: math.pow(10, logs[cell] - high) for cell, count in counts.items() if isinstance(count, int)}
    return (
        {cell: (log - low) / (high - low) if high > low else 1 for cell, log in logs.items()},
        {cell: "<1%" if share < 0.01 else f"{share:.0%}" for cell, share in shares.items()},
    )
