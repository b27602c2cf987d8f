"""How each of a puzzle's colours looks: its paint, its symbol, and its owner's name for it where there is room."""

from collections.abc import Mapping, Sequence
from colorsys import hsv_to_rgb
from functools import cache, lru_cache
from itertools import count
from string import ascii_letters, ascii_lowercase, digits
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from textual.color import Color

from jeeves_tui.edge_puzzle.puzzle import FRAME, Name, Puzzle

# Grey first, for the frame. The early ones differ most, since most puzzles use only those. Clashes keep pure red.
PAINTS = """#8b909a #f2c744 #3f7fe0 #4fb562 #f08a3c #a06ad8 #5fd4d6 #f29ac4 #b0397f #8a5a36 #b5dc55 #1f7f78
#c9b48a #a9c4f5 #77801f #4b449c #f5c9a0 #a8e8bd #2c6331 #d6b8f0 #b08f2a #2a5573 #70314a""".split()  # noqa: SIM905
CALLED = dict(zip("grey yellow blue green orange purple cyan pink magenta brown".split(), PAINTS, strict=False))  # noqa: SIM905
CALLED |= {"red": "#c4493d", "white": "#d9d9d4", "black": "#3a3a42"}
SYMBOLS = digits + "".join(letter for letter in ascii_letters if letter not in "loxIOX")  # none like 0, 1 or a clash
SPARE_SYMBOLS = 0x100  # the code point of the accented letters, each one column wide
# Small letters that have a capital, enough for every picture.
INITIALS = ascii_lowercase + "".join(map(chr, (*range(0xE0, 0xF7), *range(0x101, 0x130, 2))))
GOLDEN_TURN = 0.381966  # of the colour wheel: each further hue falls far from the ones before
DARK_INK, LIGHT_INK = Color(16, 18, 24), Color(255, 255, 255)
TAIL_SHADE = 0.45  # share of dark ink in a tail's paint: plainly the same hue, and plainly not the head
SHORTEST_CUT = 5  # characters: a name cut shorter than this is no easier to read than its initial


class Motif(NamedTuple):
    paint: Color
    symbol: str
    words: tuple[str, ...] = ()  # written in place of the symbol: the picture, then any half
    banded: bool = False  # the puzzle has words too long for a triangle
    name: str = ""  # whole, for the top and the bottom, which have more room

    @property
    def ink(self) -> Color:
        return DARK_INK if self.paint.brightness > 0.48 else LIGHT_INK


@cache
def paint(colour: int) -> Color:
    if colour < len(PAINTS):
        return Color.parse(PAINTS[colour])
    red, green, blue = hsv_to_rgb(colour * GOLDEN_TURN % 1, 0.55, 0.9 - colour % 3 * 0.2)
    return Color(round(red * 255), round(green * 255), round(blue * 255))


def symbol(colour: int) -> str:
    return SYMBOLS[colour] if colour < len(SYMBOLS) else chr(SPARE_SYMBOLS + colour - len(SYMBOLS))


def has_words(puzzle: Puzzle) -> bool:
    """Whether one character is too little to say what a side is."""
    return puzzle.halves or any(cell_len(name.text) > 1 for name in puzzle.names)


@lru_cache(maxsize=16)
def motifs(puzzle: Puzzle, room: int = 0, lines: int = 0) -> Mapping[int, Motif]:
    """By colour, for sides with `lines` of `room` characters. A head's symbol is a capital, its tail's small."""
    if not has_words(puzzle):
        return {
            colour: Motif(paint(colour), puzzle.name(colour).text if puzzle.names else symbol(colour))
            for colour in puzzle.colours
        }
    names = [puzzle.name(colour) for colour in sorted(puzzle.colours)]
    pictures = dict(sorted({abs(name.colour): name.picture.casefold() for name in names}.items()))
    paints, initials, words = _paints(pictures), _initials(pictures), _words(names, room, lines)
    banded = any(cell_len(" ".join(some)) > len("-1") for some in words.values())
    return {
        colour: Motif(
            paints[abs(colour)].blend(DARK_INK, TAIL_SHADE if colour < 0 else 0),
            initials[abs(colour)].upper() if colour > 0 else initials[abs(colour)],
            words.get(colour, ()),
            banded,
            puzzle.name(colour).text,
        )
        for colour in puzzle.colours
    }


def _paints(pictures: Mapping[int, str]) -> dict[int, Color]:
    """A side called blue is painted blue, and no other is."""
    chosen = {FRAME: paint(FRAME)}
    for number, picture in pictures.items():
        called = (Color.parse(CALLED[word]) for word in picture.split() if word in CALLED)
        if number != FRAME and (free := next((one for one in called if one not in chosen.values()), None)):
            chosen[number] = free
    for number in pictures:
        if number not in chosen:
            chosen[number] = next(one for one in map(paint, count(number)) if one not in chosen.values())
    return chosen


def _initials(pictures: Mapping[int, str]) -> dict[int, str]:
    chosen = {FRAME: symbol(FRAME)}
    for number, picture in pictures.items():
        free = (letter for letter in picture + INITIALS if letter in INITIALS and letter not in chosen.values())
        chosen.setdefault(number, next(free))
    return chosen


def _words(names: Sequence[Name], room: int, lines: int) -> dict[int, tuple[str, ...]]:
    """Empty unless every name fits, or can be cut to fit and still be told from the others."""
    if all(cell_len(name.text) <= min(room, SHORTEST_CUT) for name in names):
        return {name.colour: (name.text,) for name in names}
    if lines < 2:
        return {}
    whole = {name.colour: tuple(filter(None, (name.picture, name.half))) or (name.text,) for name in names}

    def fitted(word: str) -> str:
        return word if cell_len(word) <= room else set_cell_size(word, room - 1).strip() + "…"

    cut = {colour: tuple(map(fitted, words)) for colour, words in whole.items()}
    return cut if cut == whole or (room >= SHORTEST_CUT and len(set(cut.values())) == len(cut)) else {}
