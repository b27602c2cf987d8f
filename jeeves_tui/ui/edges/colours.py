"""Each side's colour, and the symbol that tells it apart without colour."""

from colorsys import hsv_to_rgb
from functools import cache
from string import ascii_letters, digits

from textual.color import Color

# Grey first, for the frame. The early ones differ most, since most puzzles use only those. Clashes keep pure red.
PAINTS = """#8b909a #f2c744 #3f7fe0 #4fb562 #f08a3c #a06ad8 #5fd4d6 #f29ac4 #b0397f #8a5a36 #b5dc55 #1f7f78
#c9b48a #a9c4f5 #77801f #4b449c #f5c9a0 #a8e8bd #2c6331 #d6b8f0 #b08f2a #2a5573 #70314a""".split()  # noqa: SIM905
SYMBOLS = digits + "".join(letter for letter in ascii_letters if letter not in "loxIOX")  # none like 0, 1 or a clash
SPARE_SYMBOLS = 0x100  # the code point of the accented letters, each one column wide
GOLDEN_TURN = 0.381966  # of the colour wheel: each further hue falls far from the ones before
DARK_INK, LIGHT_INK = Color(16, 18, 24), Color(255, 255, 255)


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
