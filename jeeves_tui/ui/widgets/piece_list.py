"""Every piece, with its best hint. Only the lines in view are drawn, so length costs nothing."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from jeeves_tui.assistant import Piece
from jeeves_tui.ui.choice import Choice, cell_of
from jeeves_tui.ui.widgets.lines import CELL_WIDTH, chance_columns
from jeeves_tui.ui.widgets.messages import ChoiceChanged
from jeeves_tui.ui.wording import say_cell


class PieceList(ScrollView, can_focus=True):
    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"piece-list--chosen"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)", show=False),
        Binding("down", "step(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "go(0)", show=False),
        Binding("end", "go(-1)", show=False),
        Binding("left", "screen.step_hint(-1)", show=False),
        Binding("right", "screen.step_hint(1)", show=False),
    ]

    def __init__(self, choice: Choice) -> None:
        super().__init__()
        self._choice = choice
        self._ids: list[str] = []
        self._index = 0
        self._id_width = 0

    def redraw(self) -> None:
        state, piece = self._choice.state, self._choice.piece
        self._ids = list(state.pieces)
        self._id_width = max(map(len, self._ids), default=0)
        self._index = self._ids.index(piece.id) if piece else 0
        self.virtual_size = Size(0, len(self._ids))
        self.border_title = "Pieces"
        self.border_subtitle = f"{len(state.pieces) - len(state.board):,} loose"
        self.call_after_refresh(self._bring_into_view)
        self.refresh()

    def on_resize(self) -> None:
        self._bring_into_view()

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is not None and (index := at.y + self.scroll_offset.y) < len(self._ids):
            self.action_go(index)

    def action_go(self, index: int) -> None:
        if self._ids:
            self._index = index % len(self._ids)
            self._choice.choose(self._ids[index])
            self.post_message(ChoiceChanged())

    def action_step(self, lines: int) -> None:
        self.action_go(min(max(self._index + lines, 0), len(self._ids) - 1))

    def action_page(self, pages: int) -> None:
        self.action_step(pages * self.size.height)

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        piece = self._choice.state.pieces.get(self._ids[index]) if index < len(self._ids) else None
        if piece is None:
            return Strip.blank(width, self.rich_style)
        chosen = index == self._index
        style = self.get_visual_style("piece-list--chosen") if chosen else self.visual_style
        line = self._describe(piece, chosen, width).truncate(width, pad=True)
        return Strip(line.render_segments(style), width)

    def _describe(self, piece: Piece, chosen: bool, width: int) -> Content:
        name = Content.assemble("▸" if chosen else " ", (f"{piece.id:<{self._id_width}} ", "bold"))
        if piece.placed:
            return name + Content.assemble((f"{say_cell(piece.placed):<{CELL_WIDTH}}", "dim"), ("   ✓", "bold"))
        if hints := self._choice.hints_for(piece):
            place = f"{say_cell(cell_of(hints[0])):<{CELL_WIDTH}}"
            return name + place + chance_columns(hints[0].chance, width - len(name) - len(place))
        return name + Content.styled("no hint" if self._choice.fresh else "…", "dim")

    def _bring_into_view(self) -> None:
        self.scroll_to_region(Region(0, self._index - 1, 1, 3), animate=False, immediate=True, x_axis=False)
