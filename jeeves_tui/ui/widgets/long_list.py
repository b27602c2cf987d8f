"""A list with one chosen line. Only the lines in view are drawn, so length costs nothing."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView


class LongList(ScrollView, can_focus=True):
    """A subclass calls `set_count`, draws the lines, and says in `choose` what choosing one does."""

    ALLOW_SELECT = False
    MARGIN = 0  # lines kept in view on each side of the chosen one
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)", show=False),
        Binding("down", "step(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "go(0)", show=False),
        Binding("end", "last", show=False),
    ]

    count = index = 0

    def set_count(self, count: int) -> None:
        self.count, self.virtual_size = count, Size(0, count)
        self.call_after_refresh(self.bring_into_view)

    def choose(self, index: int) -> None:
        raise NotImplementedError

    def line_under(self, event: events.Click) -> int | None:
        at = event.get_content_offset(self)
        index = None if at is None else at.y + self.scroll_offset.y
        return index if index is not None and index < self.count else None

    def action_go(self, index: int) -> None:
        if self.count:
            self.choose(min(max(index, 0), self.count - 1))

    def action_last(self) -> None:
        self.action_go(self.count)

    def action_step(self, lines: int) -> None:
        self.action_go(self.index + lines)

    def action_page(self, pages: int) -> None:
        self.action_step(pages * self.size.height)

    def on_resize(self) -> None:
        self.bring_into_view()

    def bring_into_view(self) -> None:
        lines = Region(0, self.index - self.MARGIN, 1, 2 * self.MARGIN + 1)
        self.scroll_to_region(lines, animate=False, immediate=True, x_axis=False)
