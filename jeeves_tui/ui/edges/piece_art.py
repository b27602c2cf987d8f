"""A piece in characters, at each size: four triangles, with a symbol on each."""

from functools import lru_cache
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.color import Color

from jeeves_tui.edge_puzzle.puzzle import BOTTOM, LEFT, RIGHT, TOP, Sides
from jeeves_tui.ui.edges.colours import DARK_INK, LIGHT_INK, ink, paint, symbol

CLASH = Style(color=LIGHT_INK.rich_color, bgcolor="#e01030", bold=True)
FADED = 0.55  # share of the background in a piece that has been lifted from its place

Art = tuple[tuple[Segment, ...], ...]


class Scale(NamedTuple):
    """A piece's size in characters. A column always parts two pieces, and a line does if `gap` is 1."""

    width: int
    height: int
    gap: int

    def across(self, cols: int) -> int:
        return cols * (self.width + 1) + 1

    def down(self, rows: int) -> int:
        return rows * (self.height + self.gap) + self.gap


# Largest first. Characters are twice as tall as wide, so these are about square.
SCALES = (
    Scale(19, 9, 1),
    Scale(15, 7, 1),
    Scale(11, 5, 1),
    Scale(8, 4, 1),
    Scale(7, 3, 1),
    Scale(6, 3, 1),
    Scale(5, 3, 0),
    Scale(4, 2, 0),
)


def ink_on(fore: Color, back: Color, bold: bool = False) -> Style:
    return Style(color=fore.rich_color, bgcolor=back.rich_color, bold=bold)


@lru_cache(maxsize=4096)
def draw_piece(sides: Sides, scale: Scale, clashing: frozenset[int], back: Color, faded: bool) -> Art:
    width, height, gap = scale

    def shown(colour: Color) -> Color:
        return colour.blend(back, FADED) if faded else colour

    def dot(x: int, y: int) -> Color:
        if not gap and x in (0, width - 1) and (y == 2 * height - 1 or (y == 0 and height > 2)):
            return back  # clipped corners show where one piece ends and the next begins
        return shown(paint(sides[_nearest(x, y, scale)]))

    art = [[Segment("▀", ink_on(dot(x, 2 * y), dot(x, 2 * y + 1))) for x in range(width)] for y in range(height)]
    art = [[Segment(" ", one.style) if _plain(one) else one for one in line] for line in art]
    for side, (x, y) in enumerate(_symbol_spots(scale)):
        art[y][x] = Segment(symbol(sides[side]), ink_on(shown(ink(sides[side])), shown(paint(sides[side])), True))
    if not gap:
        # With no line between pieces, an underline parts them, and a clash is marked on the piece itself.
        for side in clashing & {TOP, BOTTOM}:
            x, y = _symbol_spots(scale)[side]
            art[y][x + 1] = Segment("✗", CLASH)
        rule = Style(underline=True, color=DARK_INK.rich_color)
        art[-1] = [_underlined(one, rule) for one in art[-1]]
    return tuple(tuple(Segment.simplify(line)) for line in art)


def _plain(segment: Segment) -> bool:
    return segment.style is not None and segment.style.color == segment.style.bgcolor


def _underlined(segment: Segment, rule: Style) -> Segment:
    """An underline takes the colour of the ink, so a symbol keeps its own."""
    if segment.text == "▀":
        return segment
    style = segment.style or Style()
    return Segment(segment.text, style + (rule if segment.text == " " else Style(underline=True)))


def _nearest(x: int, y: int, scale: Scale) -> int:
    """The side that a dot belongs to. A character holds two dots, one above the other."""
    width, height = scale.width, 2 * scale.height
    if not scale.gap:  # too small for triangles: a strip for each side
        if scale.height == 3 and y // 2 == 1:
            return LEFT if x < width // 2 else RIGHT if x > width // 2 else TOP if y == 2 else BOTTOM
        return LEFT if x == 0 else RIGHT if x == width - 1 else TOP if y < height // 2 else BOTTOM
    top, left = (2 * y + 1) * width, (2 * x + 1) * height
    distances = top, 2 * width * height - left, 2 * width * height - top, left
    # Each side gets one of its two diagonals, so that the four triangles are alike.
    return min(range(4), key=lambda side: (distances[side], distances[(side + 1) % 4]))


def _symbol_spots(scale: Scale) -> list[tuple[int, int]]:
    width, height, _ = scale
    middle, waist = (width - 1) // 2, (height - 1) // 2
    inset, drop = width // 7, height // 7
    return [(middle, drop), (width - 1 - inset, waist), (middle, height - 1 - drop), (inset, waist)]
