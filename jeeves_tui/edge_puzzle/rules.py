"""What a file says about its puzzle in words, such as `# jeeves: turns=no`."""

import re

from jeeves_tui.edge_puzzle.headings import QUOTED, parse_order
from jeeves_tui.errors import InputError
from jeeves_tui.sizes import read_size

Rules = dict[str, str]  # turns and frame are yes or no, sides is an order, and rows and columns are numbers

_SPELLINGS = {
    "turns": "turns turn turning rotate rotation rotations",
    "frame": "frame border",
    "sides": "sides order",
    "size": "size grid board",
    "rows": "rows height",
    "columns": "columns cols width",
}
_NAMES = {word: name for name, words in _SPELLINGS.items() for word in words.split()}
_ANSWERS = dict.fromkeys(("yes", "y", "true", "on", "1"), "yes") | dict.fromkeys(("no", "n", "false", "off", "0"), "no")
_NAME = "|".join(_NAMES)
_BETWEEN = " \t,;:=.|\"'"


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
    name = _NAMES.get(word)
    if name in ("turns", "frame") and value in _ANSWERS:
        return [(name, _ANSWERS[value])]
    if name == "sides" and len(re.findall(r"\w+", value)) in (1, 4):
        return [(name, parse_order(value))]
    if name == "size" and (size := read_size(value)):
        return as_rules(size)
    if name in ("rows", "columns") and re.fullmatch(r"\d{1,9}", value):
        return [(name, str(int(value)))]
    raise InputError(f"'{text[: 2 * QUOTED]}' is not a rule: write them as sides=nesw turns=yes frame=no.")
