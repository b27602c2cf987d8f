"""The lines of an answer."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.strip import Strip

from jeeves_tui.ui.widgets.long_list import LongList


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
