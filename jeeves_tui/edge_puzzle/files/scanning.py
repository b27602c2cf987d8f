"""Sort a file's lines into titles, rules, a size, headings and pieces, whichever way the pieces are written."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from jeeves_tui.edge_puzzle.files import codes, headings, links, named_rows, names
from jeeves_tui.edge_puzzle.files.headings import QUOTED, Rules
from jeeves_tui.edge_puzzle.files.rows import Row, at_line, count_up, is_number, read_rows
from jeeves_tui.edge_puzzle.puzzle import MOST_COLOURS, Name
from jeeves_tui.errors import InputError
from jeeves_tui.sizes import read_size

TIME = r"(?<![\d:])\d\d?:\d\d(?::\d\d)?(?![\d:])"
A_PIECE = "A piece is four numbers or names on a line, or one word of four letters or digits."

Note = Callable[[str], None]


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
    halves: bool | None = None  # None until the user, the file's rules or the sides settle it
    names: tuple[Name, ...] = ()
    labels: tuple[int | str, ...] = ()


def scan(text: str, halves: bool | None, note: Note) -> Scan:
    found = Scan(halves=halves)
    if link := _only_link(text):
        place, address = link
        with at_line(place):
            pieces, found.rules = links.read(address)
        if sum(len(row.words) >= 4 for row in read_rows(text, {})[0]) >= len(pieces):
            note(f"Line {place}: the link is read as the puzzle. To read the other lines, put # and a space before it.")
        _take_names(found, [(place, code) for code in pieces], note)
        return found
    rows, remarks = read_rows(text, found.rules)
    if halves is None and "halves" in found.rules:
        found.halves = found.rules["halves"] == "yes"
    start = next((at for at, row in enumerate(rows) if _is_piece(row)), len(rows))
    if coded := codes.find(rows):
        _read_above(found, rows, remarks, min(coded.lines))
        _take_codes(found, coded, note)
    elif _in_numbers(rows[:start], rows[start:]):
        _take_numbers(found, rows[:start], rows[start:], remarks, note)
    elif table := named_rows.find(rows):
        found.order, found.labels = table.order, table.labels
        _read_above(found, rows, remarks, min(table.sides))
        _take_names(found, list(table.sides.items()), note)
    else:
        raise _no_pieces(rows)
    return found


def _only_link(text: str) -> tuple[int, str] | None:
    """The link to the viewer, with its line."""
    lines = enumerate(text.splitlines(), 1)
    found = {link: place for place, line in lines if "board_" in line and (link := links.find(line))}
    if len(found) > 1:
        raise InputError(f"Line {sorted(found.values())[1]}: a second link. A file holds one puzzle.")
    return next(((place, link) for link, place in found.items()), None)


def _read_above(found: Scan, rows: Sequence[Row], remarks: Sequence[Row], start: int) -> None:
    """Take in what stands above the line `start`, where pieces in codes or names begin."""
    above, remarks = ([row for row in some if row.place < start] for some in (rows, remarks))
    above = [row for row in above if row.numbers < 3 or not count_up(row.words)]  # pandas numbers the columns
    if not found.order:
        _read_headings(found, above, remarks, next(row for row in rows if row.place == start))
    _read_size(found, above, remarks)


def _take_codes(found: Scan, coded: codes.Codes, note: Note) -> None:
    found.unknown_heading = None  # a column is no side here
    if not (found.header or {"rows", "columns"} & set(found.rules)) and (shape := coded.shape()):
        headings.add(found.rules, headings.as_rules(shape))
    pieces = [(place, code) for place, line in coded.lines.items() for code in line]
    if not coded.tetravex:
        _take_names(found, pieces, note)
        return
    if found.halves:
        raise InputError("Tetravex words have no heads and tails.")
    if coded.padded:
        note("Words of fewer than four digits are read with zeros in front, which spreadsheets drop.")
    found.rules = {"turns": "no", "frame": "no"} | found.rules
    found.places, found.pieces = [place for place, _ in pieces], [list(map(int, code)) for _, code in pieces]


def _take_names(found: Scan, pieces: Sequence[tuple[int, Sequence[str]]], note: Note) -> None:
    sides = [(place, side) for place, piece in pieces for side in piece]
    colours, found.names, found.halves = names.read(sides, found.halves, note)
    found.places = [place for place, _ in pieces]
    found.pieces = [[colours[side] for side in piece] for _, piece in pieces]


def _in_numbers(above: Sequence[Row], body: Sequence[Row]) -> bool:
    """Whether most sides are numbers. A table of names has some too, as ids or in names such as `owl 1`."""
    columns = next(filter(None, (headings.side_columns(row.cells) for row in reversed(above))), None)
    sides = [_picked(row, list(columns)) if columns and len(row.cells) > max(columns) else row.words for row in body]
    words = [word for piece in sides for word in piece]
    return 5 * sum(map(is_number, words)) >= 3 * len(words) > 0


def _take_numbers(found: Scan, above: list[Row], body: list[Row], remarks: Sequence[Row], note: Note) -> None:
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
            found.pieces.append(_piece(words, signed=found.halves is not False))
        found.places.append(row.place)
    sides = [(place, colour) for place, piece in zip(found.places, found.pieces, strict=True) for colour in piece]
    tails, heads = [place for place, colour in sides if colour < 0], sum(colour > 0 for _, colour in sides)
    if tails and found.halves is None:
        found.halves = True
        if 3 * len(tails) < heads:  # the inner borders take as many of each
            note(f"Line {tails[0]}: a negative side makes this heads and tails, yet few are negative. Check it.")


def _is_piece(row: Row) -> bool:
    """A piece with one bad side counts, so that it is refused and not skipped as a title."""
    row = row._replace(cells=[re.sub(TIME, "time", cell) for cell in row.cells])
    if row.words[-7::2] in (list("1234"), list("0123")) and len(set(row.words[-8::2])) == 1 and row.numbers == 4:
        return False  # Side 1, Side 2, Side 3, Side 4
    return row.numbers >= 4 or (row.numbers == 3 and len(row.words) <= 5)


def _no_pieces(rows: Sequence[Row]) -> InputError:
    for row in reversed(rows):  # from the end, as titles come first
        if not headings.order_named(" ".join(row.cells)):
            for word in row.words:
                if not is_number(word):
                    return InputError(f"Line {row.place}: '{word[:QUOTED]}' is not a piece. {A_PIECE}")
    return InputError(f"Line 1: the file has no pieces. {A_PIECE}")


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
    numbered = all(is_number(word.rstrip(".")) for word in words)
    return count_up(words) if numbered else not any(map(is_number, words))


def _piece(words: Sequence[str], signed: bool) -> list[int]:
    colours = [_number(word) for word in words]
    if len(colours) != 4:
        advice = " Name the sides' columns in a heading row." if len(colours) > 4 else ""
        raise InputError(f"a piece has 4 colours, not {len(colours)}.{advice}")
    if (largest := max(map(abs, colours))) >= MOST_COLOURS:
        raise InputError(f"colours go from 0 to {MOST_COLOURS - 1}, not to {largest}.")
    if min(colours) < 0 and not signed:
        raise InputError(f"'{min(colours)}' is a colour only with heads and tails, and that rule is off.")
    return colours


def _number(word: str) -> int:
    if is_number(word):
        value = float(word.replace(",", "."))
        if value.is_integer():
            return int(value)
    raise InputError(f"'{word[:QUOTED]}' is not a colour: this file's sides are whole numbers.")
