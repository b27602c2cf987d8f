"""A piece in characters: four triangles, each with a colour and a symbol, at the largest size that fits the window."""

from colorsys import hsv_to_rgb
from functools import cache, lru_cache
from string import ascii_letters, digits
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.geometry import Size

from jeeves_tui.edge_puzzle.puzzle import BOTTOM, LEFT, RIGHT, TOP, Puzzle, Sides

# Grey first, for the frame. The early ones differ most, since most puzzles use only those. Clashes keep pure red.
PAINTS = """#8b909a #f2c744 #3f7fe0 #4fb562 #f08a3c #a06ad8 #5fd4d6 #f29ac4 #b0397f #8a5a36 #b5dc55 #1f7f78
#c9b48a #a9c4f5 #77801f #4b449c #f5c9a0 #a8e8bd #2c6331 #d6b8f0 #b08f2a #2a5573 #70314a""".split()  # noqa: SIM905
SYMBOLS = digits + "".join(letter for letter in ascii_letters if letter not in "loxIOX")  # none like 0, 1 or a clash
SPARE_SYMBOLS = 0x100  # the code point of the accented letters, each one column wide
GOLDEN_TURN = 0.381966  # of the colour wheel: each further hue falls far from the ones before
DARK_INK, LIGHT_INK = Color(16, 18, 24), Color(255, 255, 255)


CLASH = Style(color=LIGHT_INK.rich_color, bgcolor="#e01030", bold=True)
FADED = 0.55  # share of the background in a piece that has been lifted from its place

Art = tuple[tuple[Segment, ...], ...]


BETWEEN = 2  # columns between the frame and the tray
FRAME_SHARE = 0.68  # of the width, at most, when the frame must scroll: the rest keeps a few pieces of the tray in view


@cache
def paint(colour: int) -> Color:
    if colour < len(PAINTS):
        return Color.parse(PAINTS[colour])
    red, green, blue = hsv_to_rgb(colour * GOLDEN_TURN % 1, 0.55, 0.9 - colour % 3 * 0.2)
    return Color(round(red * 255), round(green * 255), round(blue * 255))


def ink(colour: int) -> Color:
    return DARK_INK if paint(colour).brightness > 0.48 else LIGHT_INK


def symbol(colour: int) -> str:
    return SYMBOLS[colour] if colour < len(SYMBOLS) else chr(SPARE_SYMBOLS + colour - len(SYMBOLS))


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


def fit_with_tray(puzzle: Puzzle, room: Size) -> tuple[Scale, int, int]:
    """The scale, the frame's width in characters, and the tray's in pieces."""
    for scale in SCALES:
        frame = scale.across(puzzle.cols)
        most = (room.width - frame - BETWEEN - 1) // (scale.width + 1)
        for cols in sorted(range(1, most + 1), key=lambda cols: abs(cols - puzzle.cols)):
            if scale.down(max(puzzle.rows, -(-len(puzzle.pieces) // cols))) <= room.height:
                return scale, frame, cols
    scale = SCALES[-1]
    frame = min(scale.across(puzzle.cols) + 1, int(room.width * FRAME_SHARE))
    return scale, frame, max(1, (room.width - frame - BETWEEN - 2) // (scale.width + 1))


def fit_alone(puzzle: Puzzle, room: Size) -> Scale:
    """For a board that nobody points at, which needs no room for a ring at its sides."""
    fits = (one for one in SCALES if one.across(puzzle.cols) - 2 <= room.width and one.down(puzzle.rows) <= room.height)
    return next(fits, SCALES[-1])
