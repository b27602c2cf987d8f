"""Headings that name the four sides."""

import re
from collections.abc import Sequence

from jeeves_tui.errors import InputError

CLOCKWISE = "nesw"
OPPOSITES = "nswe"  # the other order in public use
QUOTED = 20  # characters of a bad word that a message repeats

_NAMES = {  # in English, German, French, Spanish, Italian and Dutch
    "n": "top up upper north oben nord haut arriba norte alto sopra boven noord",
    "e": "right east rechts ost droite est derecha este destra oost",
    "s": "bottom down lower south unten süd bas sud abajo sur basso sotto onder zuid",
    "w": "left west links gauche ouest izquierda oeste sinistra ovest",
}
_SIDES = {name: side for side, names in _NAMES.items() for name in names.split()}
_INITIALS = (CLOCKWISE, "trbl", "urdl")
_FILLERS = {"edge", "side", "colour", "color", "and", "then"}
_CORNER = r"(?<!-)\b(?:top|bottom)-(?:left|right)\b(?!-)"


def order_named(text: str) -> str | None:
    """The compass letters of the sides, if the text names all four in a row."""
    words = _words(text)
    for names in (_SIDES, *(dict(zip(initials, CLOCKWISE, strict=True)) for initials in _INITIALS)):
        for run in re.findall(r"[nesw]+", "".join(names.get(word, " ") for word in words)):
            if sorted(run) == sorted(CLOCKWISE):
                return str(run)
    return None


def parse_order(text: str) -> str:
    """The order from `nswe`, `TRBL` or `top, bottom, left, right`."""
    if order := order_named(text) or order_named(" ".join(text)):
        return order
    raise InputError(f"'{text[:QUOTED]}' is not an order of sides: use n, e, s and w once each, such as nswe.")


def side_columns(cells: Sequence[str]) -> dict[int, str] | None:
    """The side that each column holds, if the cells are a heading row."""
    words = {column: _words(cell) for column, cell in enumerate(cells)}
    short = {column: found[0] for column, found in words.items() if len(found) == 1}
    named = {column: sides[0] for column, found in words.items() if len(sides := _sides_in(found)) == 1}
    lettered = (
        {column: CLOCKWISE[initials.index(word)] for column, word in short.items() if word in set(initials)}
        for initials in _INITIALS
    )
    exact = {column: _SIDES[word] for column, word in short.items() if word in _SIDES}
    return next((found for found in (exact, named, *lettered) if sorted(found.values()) == sorted(CLOCKWISE)), None)


def names_some_sides(cells: Sequence[str]) -> bool:
    """Whether most of the cells are sides' names, as in a heading row with a slip in it."""
    count = sum(" ".join(_words(cell)) in _SIDES for cell in cells)
    return count > 1 and 2 * count >= len(cells)


def _sides_in(words: Sequence[str]) -> list[str]:
    return [_SIDES[word] for word in words if word in _SIDES]


def _words(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()  # topEdge is two words
    return [word for word in re.findall(r"[^\W\d_]+", re.sub(_CORNER, "corner", spaced)) if word not in _FILLERS]
