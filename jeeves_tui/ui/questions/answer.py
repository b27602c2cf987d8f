"""What an answer is made of: lines to choose among, and a view of each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from textual import events, on
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from jeeves_tui.assistant import Hint, HintStep, Spot
from jeeves_tui.progress import Progress


class Jump(NamedTuple):
    """Where the puzzle screen should go next, and what it should say of a move that was made."""

    piece: str | None = None
    cell: Spot | None = None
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


class AnswerList(ScrollView, can_focus=True):
    """Only the lines in view are drawn, so length costs nothing."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"answer-list--chosen"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)", show=False),
        Binding("down", "step(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "go(0)", show=False),
        Binding("end", "last", show=False),
        Binding("left", "screen.sideways(-1)", show=False),
        Binding("right", "screen.sideways(1)", show=False),
    ]

    class Moved(Message):
        """Another line was chosen."""

    def __init__(self, words: Callable[[int], tuple[Content | str, str]]) -> None:
        super().__init__()
        self._words, self.count, self.index = words, 0, 0

    def fill(self, count: int, index: int = 0) -> None:
        self.count, self.index, self.virtual_size = count, index, Size(0, count)
        self.call_after_refresh(self._bring_into_view)
        self.refresh()

    async def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is not None and (index := at.y + self.scroll_offset.y) < self.count:
            await self.run_action("screen.accept" if event.chain == 2 and index == self.index else f"go({index})")

    def action_go(self, index: int) -> None:
        index = max(min(index, self.count - 1), 0)
        if index != self.index:
            self.index = index
            self._bring_into_view()
            self.post_message(self.Moved())

    def action_last(self) -> None:
        self.action_go(self.count)

    def action_step(self, lines: int) -> None:
        self.action_go(self.index + lines)

    def action_page(self, pages: int) -> None:
        self.action_step(pages * self.size.height)

    @on(events.Resize)
    def _bring_into_view(self) -> None:
        self.scroll_to_region(Region(0, self.index, 1, 1), animate=False, immediate=True, x_axis=False)

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        if index >= self.count:
            return Strip.blank(width, self.rich_style)
        chosen, (left, right) = index == self.index, self._words(index)
        room = max(width - len(right) - 1, 1)
        start = Content.assemble("▸" if chosen else " ", left).truncate(room, ellipsis=True, pad=True)
        style = self.get_visual_style("answer-list--chosen") if chosen else self.visual_style
        return Strip(Content.assemble(start, right, " ").render_segments(style)).adjust_cell_length(width)
