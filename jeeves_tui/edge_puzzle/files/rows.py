"""A file's lines as rows of cells, without its comments, rules and decoration."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from jeeves_tui.edge_puzzle.files import headings
from jeeves_tui.edge_puzzle.files.headings import Rules
from jeeves_tui.edge_puzzle.puzzle import LONGEST_SIDE
from jeeves_tui.errors import InputError

COMMENT = r"#(?!N/A\b|(?:DIV/0|NULL|NUM|REF|VALUE)!|NAME\?)|(?<!:)//"  # not a spreadsheet's error, nor a link
DECORATION = r'"?sep=."?|```.*|[-=+|:*_,;"\[\](){}\s\x1a]*'  # Excel's note, Markdown's marks and empty rows
NUMBER = r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d{1,2})?"
BRACKETED_NEGATIVE = r'[\d)"] *[,;\t ] *"?\(\d+\)|\(\d+\)"?[,;\t]'  # as in accounts, and not an id such as `(1) `
MOST_WORDS = 40 * LONGEST_SIDE**2  # outside comments: the largest board, with long names and a note on each piece
# Word processors put dashes for minus signs, and spreadsheets leave marks that cannot be seen.
PLAIN = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}\N{HYPHEN}", "----", "\ufeff\u200b\u200e\u200f\x1a")


class Row(NamedTuple):
    place: int  # its line, from 1
    text: str
    cells: list[str]  # without brackets or quotes

    @property
    def words(self) -> list[str]:
        """Whatever parts them. A cell such as `5,0` is one number."""
        parts = ([cell] if re.fullmatch(r"[-+]?\d+,0+", cell) else re.split(r"[\s,;:]+", cell) for cell in self.cells)
        return [word for part in parts for word in part if word]

    @property
    def numbers(self) -> int:
        return sum(map(is_number, self.words))

    @property
    def names(self) -> list[str]:
        """The cells as they were written, since brackets and primes may be part of a name."""
        listed = re.fullmatch(r"\[+([^\[\]]*)[\],]+|\(([^()]*)\),?", self.text.strip())
        cells = _split(listed[1] or listed[2] or "" if listed else self.text)
        return [_unquoted(" ".join(cell.split())) for cell in cells]


def is_number(word: str) -> bool:
    return bool(re.fullmatch(NUMBER, word))


@contextmanager
def at_line(place: int) -> Iterator[None]:
    try:
        yield
    except (InputError, csv.Error) as error:
        raise InputError(f"Line {place}: {error}") from None


def read_rows(text: str, stated: Rules) -> tuple[list[Row], list[Row]]:
    """The lines of content, and those that are only a comment. Rules are taken out, into `stated`."""
    rows, remarks, words = [], [], 0
    for place, line in enumerate(unicodedata.normalize("NFKC", text).translate(PLAIN).splitlines(), 1):
        if not line.strip(",;\t "):
            continue
        content, comment, *_ = *re.split(COMMENT, line, maxsplit=1), ""
        with at_line(place):
            words += len(re.findall(r"\w{1,20}", content))
            if words > MOST_WORDS:
                raise InputError(f"this is more than the pieces of a board, which is at most {LONGEST_SIDE} a side.")
            headings.add(stated, headings.stated(comment))
            if re.fullmatch(DECORATION, content.strip()):
                remarks += [Row(place, comment, [comment])] if comment else []
            elif found := headings.stated(content):
                headings.add(stated, found)
            elif comment and headings.side_columns(_cells(line)) and not headings.side_columns(_cells(content)):
                rows.append(Row(place, line, _cells(line)))  # a heading such as `Piece #`
            else:
                rows.append(Row(place, content, _cells(content)))
    return rows, remarks


def count_up(words: Sequence[str]) -> bool:
    """Whether these are consecutive numbers, in any order, as ids are."""
    if not words or not all(re.fullmatch(r"-?\d{1,9}(?:\.0*)?", word) for word in words):
        return False
    ids = sorted(int(float(word)) for word in words)
    return ids == list(range(ids[0], ids[0] + len(ids)))


def _cells(line: str) -> list[str]:
    line = re.sub(r"\((\d+)\)", r"-\1", line) if re.search(BRACKETED_NEGATIVE, line) else line
    return [_unquoted(cell.strip().strip('"')) for cell in _split(re.sub(r"[\[\](){}]", " ", line))]


def _unquoted(cell: str) -> str:
    """A mark at the end alone is a prime, as in `A'`."""
    return re.sub(r"^'(.+?)'?$", r"\1", cell)


def _split(line: str) -> list[str]:
    unquoted = re.sub(r'"[^"]*"', "", line)
    separator = next((mark for mark in "\t;|," if mark in unquoted), None)
    spaced = line if separator else " ".join(line.split())
    return next(csv.reader([spaced], delimiter=separator or " ", skipinitialspace=True))
