"""A view of a board's findings: text, laid out for the room that it has."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.geometry import Size
from textual.widgets import Static

from jeeves_tui.counting.board import Cell
from jeeves_tui.counting.survey import Seeds
from jeeves_tui.counting.wording import Count, number
from jeeves_tui.ui.counting.charts import MUTED
from jeeves_tui.ui.counting.findings import Findings
from jeeves_tui.ui.counting.puzzle import OpenPuzzle

Lines = Iterator[Content | str]

NAME_WIDTH, NUMBER_WIDTH = 17, 22  # characters, for "Any first piece" and "about 3.31 x 10^20065"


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
