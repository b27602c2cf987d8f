"""What an answer is made of: lines to choose among, and a view of each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.strip import Strip

from jeeves_tui.assistant import Cell, Hint, HintStep
from jeeves_tui.progress import Progress
from jeeves_tui.ui.widgets.long_list import LongList


class Jump(NamedTuple):
    """Where the puzzle screen should go next, and what it should say of a move that was made."""

    piece: str | None = None
    cell: Cell | None = None
    said: str | None = None
    neighbour: bool | None = None  # whether the piece's hint should be a neighbour or a cell, if that matters


class Panel(NamedTuple):
    title: str
    picture: np.ndarray
    chosen: bool = False


@dataclass(frozen=True)
class View:
    note: str
    panels: Sequence[Panel] = ()
    inset: Panel | None = None  # under the list


@dataclass(frozen=True)
class Line:
    """One thing in an answer. Its words and its view show no more than the step that they are given."""

    words: Callable[[HintStep], tuple[Content | str, str]]  # for the left of the line, and for the right
    draw: Callable[[HintStep, Progress], View]  # runs in a worker
    pieces: Sequence[str] = ()  # to pick out on the table
    jump: Jump | None = None
    moves: dict[str, Hint] | None = None  # the pieces that Enter would place
    reveals: bool = False  # whether a later step shows more
    name: str = ""  # of an exported picture


class AnswerList(LongList):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"answer-list--chosen"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "screen.sideways(-1)", show=False),
        Binding("right", "screen.sideways(1)", show=False),
    ]

    class Moved(Message):
        """Another line was chosen."""

    def __init__(self, words: Callable[[int], tuple[Content | str, str]]) -> None:
        super().__init__()
        self._words = words

    def fill(self, count: int, index: int = 0) -> None:
        self.index = index
        self.set_count(count)
        self.refresh()

    async def on_click(self, event: events.Click) -> None:
        index = self.line_under(event)
        if event.chain == 2 and index == self.index:
            await self.run_action("screen.accept")
        elif index is not None:
            self.choose(index)

    def choose(self, index: int) -> None:
        if index != self.index:
            self.index = index
            self.bring_into_view()
            self.post_message(self.Moved())

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        if index >= self.count:
            return Strip.blank(width, self.rich_style)
        chosen, (left, right) = index == self.index, self._words(index)
        start = Content.assemble("▸" if chosen else " ", left).truncate(
            max(width - len(right) - 1, 1), ellipsis=True, pad=True
        )
        style = self.get_visual_style("answer-list--chosen") if chosen else self.visual_style
        return Strip(Content.assemble(start, right, " ").render_segments(style)).adjust_cell_length(width)
