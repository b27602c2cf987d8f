"""A piece in characters: four sides, each with a colour and a symbol or name, at the largest size that fits."""

from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.geometry import Size

from jeeves_tui.edge_puzzle.puzzle import BOTTOM, LEFT, RIGHT, TOP, Puzzle
from jeeves_tui.ui.edges.motifs import DARK_INK, LIGHT_INK, Motif

CLASH = Style(color=LIGHT_INK.rich_color, bgcolor="#e01030", bold=True)
FADED = 0.55  # share of the background in a piece that has been lifted from its place
BETWEEN = 2  # columns between the frame and the tray
FRAME_SHARE = 0.68  # of the width, at most, when the frame must scroll: the rest keeps a few pieces of the tray in view

Art = tuple[tuple[Segment, ...], ...]


class Scale(NamedTuple):
    """A piece's size in characters. A column always parts two pieces, and a line does if `gap` is 1.

    Without that line, a piece three lines high leaves the lower half of its last one empty.
    """

    width: int
    height: int
    gap: int

    @property
    def room(self) -> int:
        """Characters for a word on the left or the right."""
        return (self.width - 1) // 2 if self.gap else 0

    @property
    def lines(self) -> int:
        """Lines for those words."""
        return 2 if self.height > 3 else 1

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
    Scale(4, 3, 0),
    Scale(4, 2, 0),
)


def ink_on(fore: Color, back: Color, bold: bool = False) -> Style:
    return Style(color=fore.rich_color, bgcolor=back.rich_color, bold=bold)


@lru_cache(maxsize=4096)
def draw_piece(
    sides: tuple[Motif, ...], scale: Scale, clashing: frozenset[int], back: Color, faded: bool, label: str
) -> Art:
    """A piece with names is a real card, so it also shows the `label` by which its owner finds it."""
    width, height, gap = scale
    banded = any(side.banded for side in sides)

    def shown(colour: Color) -> Color:
        return colour.blend(back, FADED) if faded else colour

    def dot(x: int, y: int) -> Color:
        if not gap and y == 2 * height - 1 and (height > 2 or x in (0, width - 1)):
            return back  # half a line, or at the least a clipped corner, shows where the next piece begins
        return shown(sides[_band(x, y, scale) if banded else _nearest(x, y, scale)].paint)

    art = [[Segment("▀", ink_on(dot(x, 2 * y), dot(x, 2 * y + 1))) for x in range(width)] for y in range(height)]
    art = [[Segment(" ", one.style) if _plain(one) else one for one in line] for line in art]

    def write(x: int, y: int, text: str, ink: Color, paint: Color) -> None:
        written = Segment(text, ink_on(shown(ink), shown(paint), True))
        art[y][x : x + cell_len(text)] = [written, *[Segment("")] * (cell_len(text) - 1)]

    for side, motif in enumerate(sides):
        for x, y, text in _writing(side, motif, scale, banded):
            write(x, y, text, motif.ink, motif.paint)
    if banded and height > 4 and cell_len(tag := f" {label} ") <= width:
        write((width - cell_len(tag)) // 2, height // 2 + 1, tag, DARK_INK, LIGHT_INK)
    if not gap:
        # With no line between pieces, a clash is marked on the piece itself.
        for side in clashing & {TOP, BOTTOM}:
            art[0 if side == TOP else -1][(width - 1) // 2 + (side == TOP or height == 2)] = Segment("✗", CLASH)
        if height == 2:
            rule = Style(underline=True, color=DARK_INK.rich_color)
            art[-1] = [_underlined(one, rule) for one in art[-1]]
    return tuple(tuple(Segment.simplify(one for one in line if one.text)) for line in art)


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
        if scale.height == 3 and y in (0, height - 2):
            return TOP if y == 0 else BOTTOM
        return LEFT if x == 0 else RIGHT if x == width - 1 else TOP if y < 2 else BOTTOM
    top, left = (2 * y + 1) * width, (2 * x + 1) * height
    distances = top, 2 * width * height - left, 2 * width * height - top, left
    # Each side gets one of its two diagonals, so that the four triangles are alike.
    return min(range(4), key=lambda side: (distances[side], distances[(side + 1) % 4]))


def _band(x: int, y: int, scale: Scale) -> int:
    """The same for a piece with names, whose left and right need room for two lines each."""
    deep = 2 * _band_lines(scale)
    if not deep <= y < 2 * scale.height - deep:
        return TOP if y < deep else BOTTOM
    return LEFT if 2 * x < scale.width else RIGHT


def _band_lines(scale: Scale) -> int:
    return max(1, (scale.height - 1) // 3)


def _writing(side: int, motif: Motif, scale: Scale, banded: bool) -> list[tuple[int, int, str]]:
    """Each text of a side, with the column and line where it starts."""
    width, height, gap = scale
    words, waist = motif.words or (motif.symbol,), (height - 1) // 2
    inset, drop = (width // 15, height // 9) if banded else (width // 7, height // 7)
    if side in (LEFT, RIGHT):
        inset = min(inset, scale.room - max(map(cell_len, words))) if motif.words else inset
        first = (height - len(words)) // 2 if len(words) > 1 else waist
        return [
            (inset if side == LEFT else width - inset - cell_len(word), y, word) for y, word in enumerate(words, first)
        ]
    text = motif.name if motif.words and cell_len(motif.name) <= width else " ".join(words)
    line = drop if side == TOP else height - 1 - drop if gap else 1
    return [((width - cell_len(text)) // 2, line, text)]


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
