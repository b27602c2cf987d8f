"""Panels of text laid out for the room that they have, with bars and histograms made of characters."""

import math
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.geometry import Size
from textual.widgets import Static

from jeeves_tui.counting.board import Cell, Seeds
from jeeves_tui.counting.wording import Count, number
from jeeves_tui.ui.counting.findings import Findings, OpenPuzzle

MUTED = "$foreground 70%"
EIGHTHS = " ▁▂▃▄▅▆▇█"
WIDEST_COLUMN = 6  # characters: a share such as 32% in the middle, and a gap
VISIBLE = 0.002  # of the tallest column: the tails beyond it are left out when room is short


Lines = Iterator[Content | str]

NAME_WIDTH, NUMBER_WIDTH = 17, 22  # characters, for "Any first piece" and "about 3.31 x 10^20065"


def bar(share: float, width: int, colour: str, doubt: float = 0) -> Content:
    """A bar, which ends in dashes for as far as its length is in doubt: all of it, without an error bar."""
    ends = (0, share) if math.isinf(doubt) else (share - doubt, share + doubt)
    sure, reach = (max(1, min(width, round(part * width))) for part in ends)
    return Content.assemble(("━" * sure + "╍" * (reach - sure), colour), ("─" * (width - reach), "$foreground 15%"))


def decades(logs: Sequence[float]) -> tuple[int, int]:
    """The powers of ten at the ends of a log scale that shows these apart."""
    low, high = min(logs), max(logs)
    return max(0, math.floor(low - max(0.5, (high - low) / 8))), max(1, math.ceil(high))


def percent(share: float) -> str:
    return "<1%" if share < 0.005 else f"{share:.0%}"


def spread(left: str, middle: str, right: str, width: int) -> Content:
    return Content.styled(left + middle.center(width - len(left) - len(right)) + right, MUTED)


def histogram(shares: Mapping[int, float], marks: Mapping[str, float], width: int, height: int) -> Content:
    """Columns for the shares by k, with a line under them for each named mark."""
    marked = [round(at) for at in marks.values()]
    shown = [k for k, share in shares.items() if share > 0]
    if max(shown) - min(shown) >= width // 3:
        tallest = max(shares.values())
        shown = [k for k in shown if shares[k] >= VISIBLE * tallest]
    first, last = min(*shown, *marked), max(*shown, *marked)
    step = math.ceil((last - first + 1) / width)
    starts = range(first, last + 1, step)
    sums = [sum(shares.get(k, 0) for k in range(start, start + step)) for start in starts]
    pitch = min(WIDEST_COLUMN, width // len(sums))
    thick = pitch - (pitch > 1)
    margin = " " * ((width - pitch * len(sums)) // 2)
    labelled = thick >= len("<1%")
    tops = [max(share > 0, round(8 * (height - labelled) * share / max(sums))) for share in sums]

    def piece(top: int, share: float, level: int) -> Content:
        if labelled and share > 0 and level == math.ceil(top / 8):
            return Content.styled(f"{percent(share):^{thick}}".ljust(pitch), MUTED)
        return Content.styled((EIGHTHS[max(0, min(8, top - 8 * level))] * thick).ljust(pitch), "$primary")

    lines = [
        Content.assemble(margin, *(piece(top, share, level) for top, share in zip(tops, sums, strict=True)))
        for level in reversed(range(height))
    ]
    every = math.ceil((len(str(last)) + (1 if pitch > 2 else 3)) / pitch)
    axis = "".join(f"{start:^{thick}}".ljust(every * pitch) for start in starts[::every]).rstrip()
    lines.append(Content(margin + (axis if len(margin + axis) <= width else axis.rpartition(" ")[0].rstrip())))
    for name, at in marks.items():
        x = min(width - 1, len(margin) + max(0, round((at - first - (step - 1) / 2) / step * pitch + (thick - 1) / 2)))
        text = " " * x + f"▲ {name}" if x + len(name) + 2 <= width else f"{name} ▲".rjust(x + 1)
        lines.append(Content.styled(text, "$text-accent"))
    return Content("\n").join(lines)


@dataclass(frozen=True)
class Outlook:
    """All that the panels show."""

    found: Findings
    seeds: frozenset[Cell]
    seed_orders: bool
    busy: bool  # with anything but the heat map
    heat_busy: bool
    puzzle: OpenPuzzle | None  # if this is its grid
    has_puzzle: bool

    def count(self, seeds: Seeds | None) -> Count | None:
        return self.found.count(seeds, self.seed_orders)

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
            rewrite(self._text, _joined(self._lay_out(self._outlook, room)))


def rewrite(widget: Static, text: Content) -> None:
    """Change the text only if it differs, since each change lays the screen out again."""
    if not (isinstance(widget.content, Content) and text.is_same(widget.content)):
        widget.update(text)


def headline(sentence: str, width: int) -> Content:
    """Wrapped here, since Textual would break a number at its no-break spaces."""
    return Content.styled(textwrap.fill(sentence, width), "bold")


def muted(text: str) -> Content:
    return Content.styled(text, MUTED)


def ends(left: Content, right: Content, width: int) -> Content:
    return Content.assemble(left, " " * max(1, width - len(left) - len(right)), right)


def height_of(lines: Iterable[Content | str], width: int) -> int:
    return _joined(lines).get_height({}, width)


def _joined(lines: Iterable[Content | str]) -> Content:
    return Content("\n").join(Content(one) if isinstance(one, str) else one for one in lines)
