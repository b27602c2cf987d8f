"""The drawn grid, with its seeds, holes, cursor and heat map. All of it is always in view."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.color import Color, Gradient
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from jeeves_tui.counting.board import Board, Cell

SEED, HOLE = "●", "✗"
NAMES = {SEED: "seed", HOLE: "hole"}
TILES = ((12, 6), (10, 5), (8, 4), (6, 3), (4, 2), (2, 1))  # characters across and down, which look square
WARMTH = Gradient.from_colors("#2b1e5c", "#31688e", "#2aa784", "#d5f2c0")  # ever lighter, so it reads without colour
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
    def tile(self) -> Size:
        """A piece's size. Where the smallest is too large, a character stands for one piece or several."""
        board, (width, height) = self.scene.board, self.size
        fitting = (tile for tile in TILES if tile[0] * board.cols <= width and tile[1] * board.rows <= height)
        return Size(*next(fitting, (1, 1)))

    @property
    def drawn(self) -> Size:
        """The whole board's size."""
        board, tile = self.scene.board, self.tile
        if tile.width > 1:
            return Size(tile.width * board.cols, tile.height * board.rows)
        lines = min(self.size.height, board.rows, max(1, round(self.size.width * board.rows / board.cols)))
        return Size(min(self.size.width, max(1, round(2 * lines * board.cols / board.rows))), lines)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        (width, height), board = self.drawn, self.scene.board
        x, y = event.x - (self.size.width - width) // 2, event.y - (self.size.height - height) // 2
        if 0 <= x < width and 0 <= y < height:
            cells = list(product(_under(y, height, board.rows), _under(x, width, board.cols)))
            self.post_message(self.Pressed(self._foremost(cells), event.button == RIGHT_BUTTON))

    def render_line(self, y: int) -> Strip:
        (width, height), board, tile = self.drawn, self.scene.board, self.tile
        back = self.background_colors[1]
        blank = _ink(back, back)
        y -= (self.size.height - height) // 2
        if not 0 <= y < height:
            return Strip.blank(self.size.width, blank)
        parts = [Segment(" " * ((self.size.width - width + (tile.height > 1)) // 2), blank)]
        if tile.width > 1:
            row, line = divmod(y, tile.height)
            for col in range(board.cols):
                parts += self._piece((row, col), line, tile, back)
        else:
            rows = _under(y, height, board.rows)
            for x in range(width):
                cell = self._foremost(list(product(rows, _under(x, width, board.cols))))
                mark = self._mark(cell) or ("+" if cell == self.scene.cursor else " ")
                parts.append(Segment(mark, _lettering(self._paint(cell, back, odd=False))))
        return Strip(parts).crop_extend(0, self.size.width, blank)

    def _foremost(self, cells: list[Cell]) -> Cell:
        """The one to show of the cells that share a character."""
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
            paint = WARMTH.get_color(self.scene.heat[cell])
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
            return WARMTH.get_color(scene.heat[cell])
        if cell in scene.seeds:
            return Color.parse(theme["primary"])
        return back.blend(Color.parse(theme["primary"]), 0.3 if odd else 0.2)


def _under(place: int, places: int, cells: int) -> range:
    """The rows, or the columns, that one of so many characters stands for."""
    first = place * cells // places
    return range(first, max(first + 1, (place + 1) * cells // places))


@lru_cache(maxsize=1024)
def _ink(colour: Color, back: Color) -> Style:
    return Style(color=colour.rich_color, bgcolor=back.rich_color)


@lru_cache(maxsize=1024)
def _lettering(paint: Color) -> Style:
    return _ink(paint.get_contrast_text(1), paint)
