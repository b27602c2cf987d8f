"""The drawn grid, with its seeds, holes, cursor and heat map. All of it is always in view."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.color import Color, Gradient
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from jeeves_tui.counting.board import Board, Cell

SEED, HOLE = "●", "✗"
NAMES = {SEED: "seed", HOLE: "hole"}
TILES = ((12, 6), (10, 5), (8, 4), (6, 3), (4, 2), (2, 1))  # characters across and down, which look square
WARMTH = Gradient.from_colors("#2b1e5c", "#31688e", "#2aa784", "#d5f2c0")  # ever lighter, so it reads without colour
THIN = 4  # pieces: a side this short gets two dots for each, so that a strip stays in sight
RIGHT_BUTTON = 3


@dataclass(frozen=True)
class Scene:
    board: Board
    cursor: Cell = (0, 0)
    seeds: frozenset[Cell] = frozenset()
    heat: Mapping[Cell, float] = field(default_factory=dict)  # from 0 for the fewest orders to 1 for the most
    labels: Mapping[Cell, str] = field(default_factory=dict)


class BoardMap(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Pressed(Message):
        cell: Cell
        right: bool

    scene = Scene(Board(1, 1))

    def show(self, scene: Scene) -> None:
        if scene != self.scene:
            self.scene = scene
            self.refresh()

    @property
    def tile(self) -> Size | None:
        """A piece's size, or None where the board is so large that it is drawn in dots, two to a character."""
        board, (width, height) = self.scene.board, self.size
        fitting = (Size(*tile) for tile in TILES if tile[0] * board.cols <= width and tile[1] * board.rows <= height)
        return next(fitting, None)

    @property
    def dots(self) -> Size:
        """The board's size in dots, each of which stands for one piece or several."""
        board, (width, height) = self.scene.board, self.size
        scale = min(1, width / board.cols, 2 * height / board.rows)
        across, down = (
            2 * side if side <= THIN else max(THIN, round(side * scale)) for side in (board.cols, board.rows)
        )
        return Size(across, down)

    @property
    def drawn(self) -> Region:
        """Where the board lies in the widget."""
        board, (across, down) = self.scene.board, self.dots
        width, height = across, (down + 1) // 2
        if tile := self.tile:
            width, height = tile.width * board.cols - (tile.height > 1), tile.height * board.rows
        return Region((self.size.width - width) // 2, (self.size.height - height) // 2, width, height)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (drawn := self.drawn).contains(event.x, event.y):
            x, y = event.x - drawn.x, event.y - drawn.y
            if tile := self.tile:
                cell = y // tile.height, x // tile.width
            else:
                cell = self._foremost(
                    [*self._under_dot(x, 2 * y, self.dots), *self._under_dot(x, 2 * y + 1, self.dots)]
                )
            self.post_message(self.Pressed(cell, event.button == RIGHT_BUTTON))

    def render_line(self, y: int) -> Strip:
        drawn, back = self.drawn, self.background_colors[1]
        blank = _ink(back, back)
        y -= drawn.y
        if not 0 <= y < drawn.height:
            return Strip.blank(self.size.width, blank)
        parts = [Segment(" " * drawn.x, blank)]
        if tile := self.tile:
            row, line = divmod(y, tile.height)
            for col in range(self.scene.board.cols):
                parts += self._piece((row, col), line, tile, back)
        else:
            dots = self.dots
            parts += (self._two_dots(x, y, dots, back) for x in range(drawn.width))
        return Strip(parts).crop_extend(0, self.size.width, blank)

    def _under_dot(self, x: int, y: int, dots: Size) -> list[Cell]:
        board, (across, down) = self.scene.board, dots
        return list(product(_under(y, down, board.rows), _under(x, across, board.cols))) if y < down else []

    def _two_dots(self, x: int, line: int, dots: Size, back: Color) -> Segment:
        shown = {y: self._foremost(cells) for y in (2 * line, 2 * line + 1) if (cells := self._under_dot(x, y, dots))}
        first, board = self._foremost(list(shown.values())), self.scene.board
        if first in self.scene.seeds:
            return Segment(SEED, _lettering(self._paint(first, back, odd=False)))
        wide, tall = (1 + (side <= THIN) for side in (board.cols, board.rows))
        upper, *lower = (self._paint(cell, back, (x // wide + y // tall) % 2 == 1) for y, cell in shown.items())
        return Segment("▄", _ink(lower[0] if lower else back, upper))

    def _foremost(self, cells: list[Cell]) -> Cell:
        """The one to show of the cells that share a dot or a character."""
        scene = self.scene
        return max(cells, key=lambda cell: (cell == scene.cursor, cell in scene.seeds, cell in scene.board.holes))

    def _mark(self, cell: Cell) -> str:
        return SEED if cell in self.scene.seeds else HOLE if cell in self.scene.board.holes else ""

    def _piece(self, cell: Cell, line: int, tile: Size, back: Color) -> list[Segment]:
        mark, here = self._mark(cell), cell == self.scene.cursor
        if tile.height == 1:  # no room for gaps, so pieces are told apart as on a chessboard
            text = (f"{mark}]" if mark else "[]") if here else f"{mark:<2}"
            return [Segment(text, _lettering(self._paint(cell, back, odd=sum(cell) % 2 == 1)))]
        paint, width = self._paint(cell, back, odd=False), tile.width - 1
        gap = Segment(" ", _ink(back, back))
        if line == 0:
            return [Segment("▄" * width, _ink(paint, back)), gap]
        if cell in self.scene.heat and tile.height > 2:  # the cursor keeps only its rim, so the heat shows
            paint = _warmth(round(self.scene.heat[cell], 2))
        mark = f"{mark} {NAMES[mark]}" if mark and width >= len("[● seed]") else mark
        label, middle = self.scene.labels.get(cell, ""), max(1, (tile.height - 1) // 2)
        label = label if width >= len("100%") else label.rstrip("%")
        sign = f"[{mark or ' '}]" if here else mark
        text = (sign or label) if tile.height == 2 else {middle: sign, middle + 1: label}.get(line, "")
        return [Segment(f"{text:^{width}}", _lettering(paint)), gap]

    def _paint(self, cell: Cell, back: Color, odd: bool) -> Color:
        scene, theme = self.scene, self.app.theme_variables
        if cell == scene.cursor:
            return Color.parse(theme["accent"])
        if cell in scene.board.holes:
            return back
        if cell in scene.heat:
            return _warmth(round(scene.heat[cell], 2))
        if cell in scene.seeds:
            return Color.parse(theme["primary"])
        return back.blend(Color.parse(theme["primary"]), 0.35 if odd else 0.25)


def _under(place: int, places: int, cells: int) -> range:
    """The rows, or the columns, that one of so many dots stands for."""
    first = place * cells // places
    return range(first, max(first + 1, (place + 1) * cells // places))


@lru_cache(maxsize=128)
def _warmth(heat: float) -> Color:
    return WARMTH.get_color(heat)


@lru_cache(maxsize=4096)
def _ink(colour: Color, back: Color) -> Style:
    return Style(color=colour.rich_color, bgcolor=back.rich_color)


@lru_cache(maxsize=1024)
def _lettering(paint: Color) -> Style:
    return _ink(paint.get_contrast_text(1), paint)
