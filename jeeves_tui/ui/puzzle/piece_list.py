"""Every piece, with its best hint."""

from functools import lru_cache
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip

from jeeves_tui.assistant import Piece, State, say_place
from jeeves_tui.ui.puzzle.selection import Selection, SelectionChanged, cell_of
from jeeves_tui.ui.widgets.lines import CELL_WIDTH, chance_columns
from jeeves_tui.ui.widgets.long_list import LongList
from jeeves_tui.ui.wording import say_cell, say_neighbour

PLACED, CHANGED, JOINED = "✓", "*", "+"
LINES_KEPT = 200  # a few windows' worth


class PieceList(LongList):
    MARGIN = 1
    COMPONENT_CLASSES: ClassVar[set[str]] = {"piece-list--chosen"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "screen.step_hint(-1)", show=False),
        Binding("right", "screen.step_hint(1)", show=False),
    ]

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self._listed: State | None = None
        self._ids: list[str] = []
        self._shown: list[Strip] = []
        self._id_width = 0
        self._line = lru_cache(LINES_KEPT)(self._draw)

    def redraw(self) -> None:
        state, piece = self._selection.state, self._selection.piece
        if state is not self._listed:
            self._listed, self._ids = state, list(state.pieces)
            self._id_width = max(map(len, self._ids), default=0)
            self.set_count(len(self._ids))
            self.border_title = "Pieces"
            self.border_subtitle = f"{len(state.pieces) - len(state.board):,} loose"
        self.index = self._ids.index(piece.id) if piece else 0
        self.bring_into_view()
        (outer, height), width, top = self.size, self.scrollable_content_region.width, self.scroll_offset.y
        old, self._shown = self._shown, [self._line_for(top + y, width) for y in range(height)]
        if changed := [y for y, line in enumerate(self._shown) if y >= len(old) or line is not old[y]]:
            self.refresh(*(Region(0, y, outer, 1) for y in changed))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._line.cache_clear()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._shown = []

    def on_resize(self) -> None:
        self._shown = []

    def on_click(self, event: events.Click) -> None:
        if (index := self.line_under(event)) is not None:
            self.choose(index)

    def choose(self, index: int) -> None:
        self.index = index
        self._selection.choose(self._ids[index])
        self.post_message(SelectionChanged())

    def render_line(self, y: int) -> Strip:
        return self._line_for(y + self.scroll_offset.y, self.scrollable_content_region.width)

    def _line_for(self, index: int, width: int) -> Strip:
        piece = self._selection.state.pieces.get(self._ids[index]) if index < len(self._ids) else None
        if piece is None:
            return Strip.blank(width, self.rich_style)
        return self._line(piece.id, self._id_width, *self._describe(piece), index == self.index, width)

    def _describe(self, piece: Piece) -> tuple[str, float | None, str]:
        """A piece's place as closely as its step allows, the chance if that may be shown, and a sign."""
        selection = self._selection
        if piece.placed:
            return say_cell(piece.placed), None, PLACED
        step = selection.step_for(piece.id)
        sign = JOINED if selection.neighbours.is_joined(piece.id) else " "
        if selection.is_plain(piece):
            lead = selection.neighbours.leads(piece.id)[0]
            return say_neighbour(lead, step), lead.join.chance if step == "exact" else None, sign
        if hints := selection.hints_for(piece):
            place = say_place(selection.state.grid, cell_of(hints[0]), step)
            return (
                place,
                hints[0].chance if step == "exact" else None,
                CHANGED if piece.id in selection.changed else sign,
            )
        return "no hint" if selection.solved(piece) else "…", None, sign

    def _draw(
        self, name: str, name_width: int, place: str, chance: float | None, sign: str, chosen: bool, width: int
    ) -> Strip:
        line = Content.assemble(
            "▸" if chosen else " ",
            (f"{name:<{name_width}}", "bold"),
            (sign, "$text-success" if sign == PLACED else "bold $text-accent"),
            (f" {place:<{CELL_WIDTH}}", "dim" if sign == PLACED else ""),
        )
        if chance is not None:
            line += chance_columns(chance, width - len(line))
        style = self.get_visual_style("piece-list--chosen") if chosen else self.visual_style
        return Strip(line.truncate(width, pad=True).render_segments(style), width)
