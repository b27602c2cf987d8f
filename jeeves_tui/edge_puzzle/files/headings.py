"""What a file says in words: headings that name the four sides, and rules such as `# jeeves: turns=no`."""

import re
from collections.abc import Sequence

from jeeves_tui.errors import InputError
from jeeves_tui.sizes import read_size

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


Rules = dict[str, str]  # turns, frame and halves are yes or no, sides is an order, and rows and columns are numbers

_SPELLINGS = {
    "turns": "turns turn turning rotate rotation rotations",
    "frame": "frame border",
    "halves": "halves",
    "sides": "sides order",
    "size": "size grid board",
    "rows": "rows height",
    "columns": "columns cols width",
}
_RULE_NAMES = {word: name for name, words in _SPELLINGS.items() for word in words.split()}
_ANSWERS = dict.fromkeys(("yes", "y", "true", "on", "1"), "yes") | dict.fromkeys(("no", "n", "false", "off", "0"), "no")
_NAME = "|".join(_RULE_NAMES)
_BETWEEN = " \t,;:=.|\"'"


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


def paired_columns(cells: Sequence[str]) -> dict[str, list[int]] | None:
    """Each side's two columns, if the cells are a heading row such as `Top picture, Top half, Right picture`."""
    columns: dict[str, list[int]] = {}
    for column, cell in enumerate(cells):
        if len(sides := _sides_in(_words(cell))) == 1:
            columns.setdefault(sides[0], []).append(column)
    return columns if [len(pair) for pair in columns.values()] == [2] * 4 else None


def names_some_sides(cells: Sequence[str]) -> bool:
    """Whether most of the cells are sides' names, as in a heading row with a slip in it."""
    count = sum(" ".join(_words(cell)) in _SIDES for cell in cells)
    return count > 1 and 2 * count >= len(cells)


def _sides_in(words: Sequence[str]) -> list[str]:
    return [_SIDES[word] for word in words if word in _SIDES]


def _words(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()  # topEdge is two words
    return [word for word in re.findall(r"[^\W\d_]+", re.sub(_CORNER, "corner", spaced)) if word not in _FILLERS]


def stated(text: str) -> list[tuple[str, str]]:
    """The rules in a comment or a title. Text that is addressed to Jeeves must be understood whole."""
    text = text.casefold().strip(_BETWEEN + "#/")
    if addressed := re.match(rf"jeeves(?: rules)?(?:\s*:|\W+(?=(?:no[ -])?(?:{_NAME})\b|\w+=))(.*)", text):
        return _rules(addressed[1])
    try:
        found = _rules(text.removeprefix("rules"))
    except InputError:
        return []  # prose
    # Another tool's `size: 4x3` may give the width first, so only words can say which are the rows.
    named = re.search(r"row|col|height|width", text)
    return [(name, value) for name, value in found if named or name not in ("rows", "columns")]


def add(rules: Rules, found: list[tuple[str, str]]) -> None:
    for name, value in found:
        if rules.setdefault(name, value) != value:
            raise InputError(f"{name} is given as both {rules[name]} and {value}.")


def as_rules(size: tuple[int, int]) -> list[tuple[str, str]]:
    return [("rows", str(size[0])), ("columns", str(size[1]))]


def _rules(text: str) -> list[tuple[str, str]]:
    # In `turns: no frame: yes` the `no` is an answer, and in `no turns` it is not.
    text = re.sub(rf"\bno[ -]({_NAME})\b(?!\s*[:=]|\s+(?:{'|'.join(_ANSWERS)})\b(?![ -](?:{_NAME})))", r"\1=no", text)
    parts = (part.strip(_BETWEEN) for part in re.split(rf"\b(?=(?:{_NAME})\b)", text))
    return [rule for part in parts if part for rule in _rule(part)]


def _rule(text: str) -> list[tuple[str, str]]:
    word, value, *_ = *re.split(r"[\s:=,;\"']+", text, maxsplit=1), ""
    name = _RULE_NAMES.get(word)
    if name in ("turns", "frame", "halves") and value in _ANSWERS:
        return [(name, _ANSWERS[value])]
    if name == "sides" and len(re.findall(r"\w+", value)) in (1, 4):
        return [(name, parse_order(value))]
    if name == "size" and (size := read_size(value)):
        return as_rules(size)
    if name in ("rows", "columns") and re.fullmatch(r"\d{1,9}", value):
        return [(name, str(int(value)))]
    raise InputError(f"'{text[: 2 * QUOTED]}' is not a rule: write them as sides=nesw turns=yes frame=no.")
