"""Pieces written as one word each, any number to a line: four digits as in Tetravex, or four letters."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from jeeves_tui.edge_puzzle.files import headings
from jeeves_tui.edge_puzzle.files.headings import QUOTED
from jeeves_tui.edge_puzzle.files.rows import Row, count_up
from jeeves_tui.errors import InputError

DIGITS, LETTERS = r"[0-9]{4}", r"[a-zA-Z]{4}"
HEADINGS = {"card", "code", "edge", "name", "side", "tile", "word"}  # which would pass for letter codes


class Codes(NamedTuple):
    lines: dict[int, list[str]]  # by line number
    padded: bool = False  # zeros were put back at the front of some

    @property
    def tetravex(self) -> bool:
        return all(words[0].isdecimal() for words in self.lines.values())

    def shape(self) -> tuple[int, int] | None:
        """Rows and columns, if a line is a row of the board."""
        width = Counter(map(len, self.lines.values())).most_common(1)[0][0]
        if width == 1 or (len(self.lines) == 1 and math.isqrt(width) ** 2 == width):
            return None
        for place, words in self.lines.items():
            if len(words) != width:
                raise InputError(f"Line {place}: the rows have {width} pieces, and this one has {len(words)}.")
        return len(self.lines), width


def find(rows: Sequence[Row]) -> Codes | None:
    """The codes, if that is what the rows mostly hold. Rows above the first of them are left to the caller."""
    lines = {row.place: _words(row) for row in rows if row.words}
    return _in_digits(lines) or _in_letters(lines, rows)


def _words(row: Row) -> list[str]:
    """Without what a spreadsheet adds to a number: 3,936 and 3936.0."""
    cells = [re.sub(r"^(\d)[,.](\d{3})$", r"\1\2", cell) for cell in row.cells]
    words = [
        re.sub(r"^(\d+)[.,]0{0,2}$", r"\1", word.lstrip("=").strip('"')) for word in row._replace(cells=cells).words
    ]
    if len(words) == 1 and re.fullmatch(r"(?:[a-z]{4}){4,}", words[0]):
        return re.findall("....", words[0])  # a link's board_edges by itself
    return words


def _in_digits(lines: dict[int, list[str]]) -> Codes | None:
    def mostly(words: Sequence[str]) -> bool:
        return 2 * sum(bool(re.fullmatch(r"[0-9]{3,4}", word)) for word in words) >= len(words)

    places = list(lines)
    start = next((at for at, place in enumerate(places) if mostly(lines[place]) and _numeric(lines[place])), None)
    if start is None:
        return None
    # A first row may have lost so many zeros that it does not look like one.
    while start and _lost_zeros(lines[places[start - 1]], lines[places[start]], len(places) - start):
        start -= 1
    body = _without_ids({place: lines[place] for place in places[start:]})
    words = [word for line in body.values() for word in line]
    if not mostly(words) or not any(re.fullmatch(DIGITS, word) for word in words):
        return None
    zeros_kept = any(len(word) == 4 and word.startswith("0") for word in words)
    _check(body, DIGITS if zeros_kept else r"[0-9]{1,4}", "digits")
    padded = {place: [word.zfill(4) for word in line] for place, line in body.items()}
    return Codes(padded, padded != body)


def _numeric(words: Sequence[str]) -> bool:
    """Unlike a title such as `Tetravex 2026`. One slip is allowed in a word, so that it is refused and not skipped."""
    return all(len(word) <= 5 and sum(map(str.isalpha, word)) <= 1 for word in words)


def _lost_zeros(above: Sequence[str], first: Sequence[str], rows: int) -> bool:
    if len(above) != len(first) or not all(map(str.isdecimal, above)):
        return False
    if len(above) > 2:
        return not count_up(above)  # else it numbers the columns
    numbers = [int(word[:9]) for word in above]
    return rows * len(first) not in (numbers[0] * numbers[-1], numbers[0])  # else it is the size


def _in_letters(lines: dict[int, list[str]], rows: Sequence[Row]) -> Codes | None:
    def coded(words: Sequence[str]) -> bool:
        codes = [word for word in words if re.fullmatch(LETTERS, word) and word.lower() not in HEADINGS]
        return bool(codes) and 2 * len(codes) >= sum(not word.isdecimal() for word in words)

    widths = Counter(len(words) for words in lines.values() if coded(words))
    if not widths:
        return None
    usual = max(widths, key=lambda width: (widths[width], width))
    # A line of another length is a title, unless it is all in small letters: then it is a row with a slip in it.
    start = next(
        at for at, words in lines.items() if coded(words) and (len(words) == usual or "".join(words).islower())
    )
    body = _without_ids({place: words for place, words in lines.items() if place >= start})
    words = [word.lower() for line in body.values() for word in line]
    if 4 * sum(bool(re.fullmatch(LETTERS, word)) for word in words) < 3 * len(words):
        return None
    # Names may have four letters too, but they come under headings, or again and again.
    headed = any(headings.side_columns(row.cells) for row in rows if row.place <= start)
    if usual >= 4 and (headed or 2 * len(set(words)) <= len(words)):
        return None
    _check(body, LETTERS, "letters")
    return Codes(body)


def _without_ids(lines: dict[int, list[str]]) -> dict[int, list[str]]:
    firsts = [words[0] for words in lines.values()]
    if len(lines) > 1 and min(map(len, lines.values())) > 1 and count_up(firsts) and max(map(len, firsts)) < 4:
        return {place: words[1:] for place, words in lines.items()}
    return lines


def _check(lines: dict[int, list[str]], code: str, of: str) -> None:
    for place, words in lines.items():
        for word in words:
            if not re.fullmatch(code, word):
                raise InputError(f"Line {place}: '{word[:QUOTED]}' is not a piece, which is four {of} in this file.")
