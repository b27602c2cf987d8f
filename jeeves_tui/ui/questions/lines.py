"""The lines of an answer. Only those in view are drawn, so length costs nothing."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip


class AnswerList(ScrollView, can_focus=True):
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
        self._words = words
        self._count = self.index = 0

    def fill(self, count: int, index: int = 0) -> None:
        self._count, self.index = count, index
        self.virtual_size = Size(0, count)
        self.call_after_refresh(self._bring_into_view)
        self.refresh()

    def on_resize(self) -> None:
        self._bring_into_view()

    async def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is not None and (index := at.y + self.scroll_offset.y) < self._count:
            if event.chain == 2 and index == self.index:
                await self.run_action("screen.accept")
            else:
                self.action_go(index)

    def action_go(self, index: int) -> None:
        index = max(min(index, self._count - 1), 0)
        if index != self.index:
            self.index = index
            self._bring_into_view()
            self.post_message(self.Moved())

    def action_last(self) -> None:
        self.action_go(self._count)

    def action_step(self, lines: int) -> None:
        self.action_go(self.index + lines)

    def action_page(self, pages: int) -> None:
        self.action_step(pages * self.size.height)

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        if index >= self._count:
            return Strip.blank(width, self.rich_style)
        chosen, (left, right) = index == self.index, self._words(index)
        start = Content.assemble("▸" if chosen else " ", left).truncate(
            max(width - len(right) - 1, 1), ellipsis=True, pad=True
        )
        style = self.get_visual_style("answer-list--chosen") if chosen else self.visual_style
        return Strip(Content.assemble(start, right, " ").render_segments(style)).adjust_cell_length(width)

    def _bring_into_view(self) -> None:
        self.scroll_to_region(Region(0, self.index, 1, 1), animate=False, immediate=True, x_axis=False)
