"""Pieces in rows and columns, as the frame and the tray both show them. It scrolls when they do not fit."""

from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.color import Color
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from jeeves_tui.edge_puzzle.puzzle import BOTTOM, FIRST, LEFT, RIGHT, TOP, Board, Puzzle
from jeeves_tui.ui.edges.motifs import motifs
from jeeves_tui.ui.edges.piece_art import CLASH, SCALES, Scale, draw_piece, ink_on

RIGHT_BUTTON = 3


@dataclass(frozen=True)
class Scene:
    puzzle: Puzzle
    slots: Board
    clashes: AbstractSet[tuple[int, int]] = frozenset()  # slot and side
    rings: Mapping[int, str] = field(default_factory=dict)  # a slot's ring, as a theme colour; later ones lie on top
    lifted: int | None = None


class PieceGrid(ScrollView, can_focus=False):
    ALLOW_SELECT = False

    @dataclass
    class Pressed(Message):
        grid: "PieceGrid"
        slot: int
        right: bool

    @dataclass
    class Released(Message):
        grid: "PieceGrid"
        slot: int

    @dataclass
    class Dragged(Message):
        grid: "PieceGrid"
        slot: int

    scene = Scene(FIRST, ())
    cols, scale = 1, SCALES[-1]
    trim = 0  # columns left off each end, where no ring will ever be drawn

    @property
    def rows(self) -> int:
        return -(-len(self.scene.slots) // self.cols)

    def arrange_pieces(self, cols: int, scale: Scale, room: Size) -> None:
        """Take the room that the pieces need, or else all of `room`, with scrollbars."""
        self.cols, self.scale = cols, scale
        width, height = self.virtual_size = Size(scale.across(cols) - 2 * self.trim, scale.down(self.rows))
        self.styles.width = min(room.width, width + (height + (width > room.width) > room.height))
        self.styles.height = min(room.height, height + (width + (height > room.height) > room.width))
        self.refresh()

    def show(self, scene: Scene) -> None:
        if scene != self.scene:
            self.scene = scene
            self.refresh()

    def spot(self, slot: int) -> Region:
        """Where a slot is, with its ring."""
        (row, col), (width, height, gap) = divmod(slot, self.cols), self.scale
        return Region(col * (width + 1) - self.trim, row * (height + gap), width + 2, height + 2 * gap)

    def reveal(self, slot: int) -> None:
        self.scroll_to_region(self.spot(slot), animate=False, immediate=True)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (slot := self._under(event)) is not None:
            self.post_message(self.Pressed(self, slot, event.button == RIGHT_BUTTON))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if event.button != RIGHT_BUTTON and (slot := self._under(event)) is not None:
            self.post_message(self.Released(self, slot))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and (slot := self._under(event)) is not None:
            self.post_message(self.Dragged(self, slot))

    def _under(self, event: events.MouseEvent) -> int | None:
        if not self.scrollable_content_region.contains_point(event.screen_offset):
            return None
        x, y = event.screen_offset - self.content_region.offset + self.scroll_offset
        width, height, gap = self.scale
        return self._slot(max(0, y - gap) // (height + gap), max(0, x + self.trim - 1) // (width + 1))

    def _slot(self, row: int, col: int) -> int | None:
        slot = row * self.cols + col
        return slot if 0 <= col < self.cols and 0 <= slot < len(self.scene.slots) else None

    def render_line(self, y: int) -> Strip:
        back = self.background_colors[1]
        row, line = divmod(y + self.scroll_offset.y, self.scale.height + self.scale.gap)
        line -= self.scale.gap
        parts = self._between_rows(row, back) if line < 0 else self._through_row(row, line, back)
        left = self.scroll_offset.x + self.trim
        return Strip(parts).crop_extend(left, left + self.size.width, ink_on(back, back))

    def _through_row(self, row: int, line: int, back: Color) -> list[Segment]:
        parts = []
        for col in range(self.cols + 1):
            before, slot = self._slot(row, col - 1), self._slot(row, col)
            ring = self._ring(back, before, slot)
            clash = bool({(before, RIGHT), (slot, LEFT)} & self.scene.clashes)
            if clash and (not ring or line == (self.scale.height - 1) // 2):
                parts.append(Segment("✗", CLASH))
            elif ring:
                parts.append(Segment("┃" if self.scale.gap else self._bracket(line, slot == ring[0]), ring[1]))
            else:
                parts.append(Segment(" ", ink_on(back, back)))
            if slot is None:
                break
            parts += self._face(slot, line, back)
        return parts

    def _bracket(self, line: int, opening: bool) -> str:
        shape = "┏┃┗" if opening else "┓┃┛"
        return shape[0 if line == 0 else 2 if line == self.scale.height - 1 else 1]

    def _between_rows(self, row: int, back: Color) -> list[Segment]:
        parts, width, blank = [], self.scale.width, ink_on(back, back)
        for col in range(self.cols + 1):
            above, below = self._slot(row - 1, col), self._slot(row, col)
            around = [self._slot(row - 1, col - 1), above, self._slot(row, col - 1), below]
            corner = self._ring(back, *around)
            parts.append(Segment("┛┗┓┏"[around.index(corner[0])], corner[1]) if corner else Segment(" ", blank))
            ring = self._ring(back, above, below)
            letter, style = ("━", ring[1]) if ring else (" ", blank)
            ends = width // 4 if {(above, BOTTOM), (below, TOP)} & self.scene.clashes else None
            if ends is None:
                parts.append(Segment(letter * width, style))
            else:
                end = Segment(letter * ends, style)
                parts += [end, Segment("✗" * (width - 2 * ends), CLASH), end]
        return parts

    def _ring(self, back: Color, *slots: int | None) -> tuple[int, Style] | None:
        """The topmost ring among these slots."""
        for slot, colour in reversed(list(self.scene.rings.items())):
            if slot in slots:
                return slot, ink_on(Color.parse(self.app.theme_variables[colour]), back, bold=True)
        return None

    def _face(self, slot: int, line: int, back: Color) -> Sequence[Segment]:
        if laid := self.scene.slots[slot]:
            looks = motifs(self.scene.puzzle, self.scale.room, self.scale.lines)
            sides = tuple(looks[colour] for colour in self.scene.puzzle.sides(laid))
            clashing = frozenset(side for side in (TOP, BOTTOM) if (slot, side) in self.scene.clashes)
            label = str(self.scene.puzzle.label(laid[0]))
            return draw_piece(sides, self.scale, clashing, back, slot == self.scene.lifted, label)[line]
        # With nothing between their rows, empty cells are told apart as on a chessboard.
        odd = self.scale.height == 2 and sum(divmod(slot, self.cols)) % 2
        hollow = back.blend(self.colors[3], (0.12 if odd else 0.07) * (0.5 if self.id == "tray" else 1))
        if not self.scale.gap and line == 2:
            return [Segment("▀" * self.scale.width, ink_on(hollow, back))]
        return [Segment(" " * self.scale.width, ink_on(hollow, hollow))]
