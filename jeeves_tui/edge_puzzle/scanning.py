"""Sort a file's lines into titles, rules, a size, headings and pieces."""

import csv
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from jeeves_tui.edge_puzzle import headings
from jeeves_tui.edge_puzzle.headings import QUOTED, Rules
from jeeves_tui.edge_puzzle.puzzle import MOST_COLOURS
from jeeves_tui.errors import InputError
from jeeves_tui.sizes import read_size

COMMENT = r"#(?!N/A\b|(?:DIV/0|NULL|NUM|REF|VALUE)!|NAME\?)|(?<!:)//"  # not a spreadsheet's error, nor a link
DECORATION = r'"?sep=."?|```.*|[-=+|:*_,;"\[\](){}\s\x1a]*'  # Excel's note, Markdown's marks and empty rows
NUMBER = r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d{1,2})?"
TIME = r"(?<![\d:])\d\d?:\d\d(?::\d\d)?(?![\d:])"
ONLY_NUMBERS = "Sides are whole numbers from 0: heads and tails, letters, words and links cannot be read."


class Row(NamedTuple):
    place: int  # its line, from 1
    cells: list[str]

    @property
    def words(self) -> list[str]:
        """Whatever parts them. A cell such as `5,0` is one number."""
        parts = ([cell] if re.fullmatch(r"\d+,0+", cell) else re.split(r"[\s,;:]+", cell) for cell in self.cells)
        return [word for part in parts for word in part if word]

    @property
    def numbers(self) -> int:
        return sum(bool(re.fullmatch(NUMBER, word)) for word in self.words)


class Header(NamedTuple):
    place: int
    numbers: tuple[int, ...]  # one, or two with the likelier rows first


@dataclass
class Scan:
    rules: Rules = field(default_factory=dict)
    header: Header | None = None
    title_size: tuple[int, int] | None = None  # rows and columns that a title mentions in passing
    order: str | None = None  # of the sides, as a heading names them
    unknown_heading: int | None = None  # the line of what looks like a heading, and names no sides
    pieces: list[list[int]] = field(default_factory=list)  # the sides in the file's order
    places: list[int] = field(default_factory=list)  # the line of each piece


def scan(text: str) -> Scan:
    found = Scan()
    rows, remarks = _rows(text, found.rules)
    start = next((at for at, row in enumerate(rows) if _is_piece(row)), len(rows))
    above, body = rows[:start], rows[start:]
    if not body:
        raise _no_pieces(above)
    remarks = [remark for remark in remarks if remark.place < body[0].place]
    columns = _read_headings(found, above, remarks, body[0])
    _read_size(found, above, remarks)
    if len(body) > 1 and body[-1].words and body[-1].words[0].casefold() in ("total", "totals", "sum"):
        body.pop()  # a spreadsheet's sums
    if not columns and _numbers_the_columns(body, found.header):
        found.unknown_heading = body.pop(0).place
    table = [_picked(row, columns) for row in body] if columns else _without_ids([row.words for row in body])
    for row, words in zip(body, table, strict=True):
        with at_line(row.place):
            found.pieces.append(_piece(words))
        found.places.append(row.place)
    return found


@contextmanager
def at_line(place: int) -> Iterator[None]:
    try:
        yield
    except (InputError, csv.Error) as error:
        raise InputError(f"Line {place}: {error}") from None


def _rows(text: str, stated: Rules) -> tuple[list[Row], list[Row]]:
    """The lines of content, and those that are only a comment. Rules are taken out."""
    rows, remarks = [], []
    for place, line in enumerate(unicodedata.normalize("NFKC", text).replace("\ufeff", "").splitlines(), 1):
        content, comment, *_ = *re.split(COMMENT, line, maxsplit=1), ""
        with at_line(place):
            headings.add(stated, headings.stated(comment))
            if re.fullmatch(DECORATION, content.strip()):
                remarks += [Row(place, [comment])] if comment else []
            elif found := headings.stated(content):
                headings.add(stated, found)
            elif headings.side_columns(whole := _cells(line)) and not headings.side_columns(_cells(content)):
                rows.append(Row(place, whole))  # a heading such as `Piece #`
            else:
                rows.append(Row(place, _cells(content)))
    return rows, remarks


def _cells(line: str) -> list[str]:
    line = re.sub(r"[\[\](){}\x1a]", " ", line)
    unquoted = re.sub(r'"[^"]*"', "", line)
    separator = next((mark for mark in "\t;|," if mark in unquoted), None)
    cells = next(
        csv.reader([line if separator else " ".join(line.split())], delimiter=separator or " ", skipinitialspace=True)
    )
    return [cell.strip().strip("\"'") for cell in cells]


def _is_piece(row: Row) -> bool:
    """A piece with one bad side counts, so that it is refused and not skipped as a title."""
    row = Row(row.place, [re.sub(TIME, "time", cell) for cell in row.cells])
    if row.words[-7::2] in (list("1234"), list("0123")) and len(set(row.words[-8::2])) == 1 and row.numbers == 4:
        return False  # Side 1, Side 2, Side 3, Side 4
    return row.numbers >= 4 or (row.numbers == 3 and len(row.words) <= 5)


def _no_pieces(rows: Sequence[Row]) -> InputError:
    for row in reversed(rows):  # from the end, as titles come first
        if not headings.order_named(" ".join(row.cells)):
            for word in row.words:
                if not re.fullmatch(NUMBER, word) or len(word) == 4:
                    return InputError(f"Line {row.place}: '{word[:QUOTED]}' is not a piece. {ONLY_NUMBERS}")
    return InputError("Line 1: the file has no pieces. A piece is four numbers on a line.")


def _read_headings(found: Scan, above: Sequence[Row], remarks: Sequence[Row], first: Row) -> list[int]:
    """Learn the order of the sides. Returns their columns, if a heading row lines up with the pieces."""
    for row in reversed(above):
        if columns := headings.side_columns(row.cells):
            last = max(columns)
            if last < len(first.cells) and (len(first.cells) <= len(row.cells) or any(row.cells[last + 1 :])):
                found.order = "".join(columns.values())
                return list(columns)
    for row in (*reversed(above), *reversed(remarks)):
        if order := headings.order_named(" ".join(row.cells)):
            found.order = order
            return []
        if row in above and headings.names_some_sides(row.cells):
            raise InputError(f"Line {row.place}: the headings must name top, right, bottom and left once each.")
    if above and len(above[-1].cells) == len(first.cells) >= 4 and all(above[-1].cells[1:4]):
        found.unknown_heading = above[-1].place
    return []


def _read_size(found: Scan, above: Sequence[Row], remarks: Sequence[Row]) -> None:
    """Two bare numbers are `width height`, as in the public sets. `3x4` is rows first, as everywhere in Jeeves."""
    texts = [" ".join(row.words).casefold() for row in (*above, *remarks)]
    rows_first = any(re.fullmatch(r"(rows|height) (x )?(columns|cols|width)", text) for text in texts)
    bare: list[int] = []
    for row, text in zip((*above, *remarks), texts, strict=True):
        with at_line(row.place):
            if row not in above or not (row.numbers == len(row.words) or read_size(text)):
                if mention := re.search(r"\b\d+ ?(?:[x\N{MULTIPLICATION SIGN}]|by) ?\d+\b", text):
                    found.title_size = read_size(mention[0])
            elif row.numbers == len(row.words):
                bare += map(_number, row.words)
                if len(bare) > 2:
                    raise InputError(f"a piece has 4 colours, not {len(row.words)}.")
                found.header = Header(row.place, tuple(bare if rows_first else reversed(bare)))
            elif size := read_size(text):
                found.header = Header(row.place, size)
                if re.search(r"[a-z]{3}", text):  # it says which are the rows
                    headings.add(found.rules, headings.as_rules(size))


def _numbers_the_columns(body: Sequence[Row], header: Header | None) -> bool:
    """Whether the first row is the 0, 1, 2, 3 that pandas writes above a table without headings."""
    if header or len(body) < 2 or body[0].words != list("0123"):
        return False
    return len(body[1].words) > 4 or (len(body) > 2 and math.sqrt(len(body) - 1).is_integer())


def _picked(row: Row, columns: Sequence[int]) -> list[str]:
    return [cell for column, cell in enumerate(row.cells) if column in columns and cell]


def _without_ids(table: list[list[str]]) -> list[list[str]]:
    """Drop an outer column that only numbers or names the pieces."""
    if len(table) > 1 and sum(len(words) == 5 for words in table) > len(table) / 2:
        if _are_ids([words[0] for words in table if words]):
            return [words[1:] for words in table]
        if _are_ids([words[-1] for words in table if words]):
            return [words[:-1] for words in table]
    return table


def _are_ids(words: Sequence[str]) -> bool:
    if not all(re.fullmatch(r"\d{1,9}(?:\.0*)?", word) for word in words):
        return not any(re.fullmatch(NUMBER, word) for word in words)
    ids = sorted(int(float(word)) for word in words)
    return ids == list(range(ids[0], ids[0] + len(ids)))


def _piece(words: Sequence[str]) -> list[int]:
    colours = [_number(word) for word in words]
    if len(colours) != 4:
        advice = " Name the sides' columns in a heading row." if len(colours) > 4 else ""
        raise InputError(f"a piece has 4 colours, not {len(colours)}.{advice}")
    if max(colours) >= MOST_COLOURS:
        raise InputError(f"colours go from 0 to {MOST_COLOURS - 1}, not to {max(colours)}.")
    return colours


def _number(word: str) -> int:
    if re.fullmatch(NUMBER, word) and not re.fullmatch(r"\d{4}|-.*", word):  # four digits are a whole Tetravex tile
        value = float(word.replace(",", "."))
        if value.is_integer():
            return int(value)
    raise InputError(f"'{word[:QUOTED]}' is not a colour. {ONLY_NUMBERS}")
