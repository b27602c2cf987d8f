"""Find the pieces in a table whose sides have names."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from jeeves_tui.edge_puzzle.files import headings
from jeeves_tui.edge_puzzle.files.rows import Row, at_line, count_up
from jeeves_tui.errors import InputError, one_line

ID_HEADING = r"#|(?:(?:card|piece|tile)\W*)?(?:id|no|nr|num|number|name|label|#)\.?|card|piece|tile"
LONGEST_ID = 12  # characters: it must fit in the middle of a printed piece


class Table(NamedTuple):
    sides: dict[int, list[str]]  # by line number, in the file's order
    order: str | None  # of the sides, if a heading row gives it
    labels: tuple[int | str, ...]


def find(rows: Sequence[Row]) -> Table | None:
    """Rows above the first piece are left to the caller."""
    tokens = Counter(token for row in rows for token in _tokens(row.text))
    start = next((at for at, row in enumerate(rows) if _is_piece(row, rows[at:], tokens)), len(rows))
    for at, row in enumerate(rows):
        # Below a piece, `n e s w` is one more piece. Only plain words show that it was a title after all.
        if (columns := _columns(row)) and (at <= start or re.fullmatch(r"[^\W_]{2,}", row.cells[columns["n"][0]])):
            return _under_heading(row, columns, rows[at + 1 :]) if rows[at + 1 :] else None
    return _without_heading(rows[start:]) if rows[start:] else None


def _tokens(text: str) -> set[str]:
    return set(re.findall(r"[^\s\d,;|/:_\"()-]+", text.casefold()))


def _is_piece(row: Row, rest: Sequence[Row], tokens: Counter[str]) -> bool:
    """Unlike a title's words, a piece's come up again on other lines."""
    if len(_filled(row)) < 3:
        return False
    named = [own for cell in _filled(row) if (own := _tokens(cell))]
    again = sum(any(tokens[token] > 1 for token in own) for own in named)
    if len(_filled(row)) == len(_filled(rest[-1])) >= 4:
        return 2 * again >= len(named) > 0 or math.isqrt(len(rest)) ** 2 == len(rest)
    return again == len(named) > 1


def _filled(row: Row) -> list[str]:
    cells = [cell for cell in row.names if cell]
    if len(cells) == 1:  # a spreadsheet has put the whole line in one cell
        return [cell for cell in row._replace(text=cells[0]).names if cell]
    return cells


def _columns(row: Row) -> dict[str, list[int]] | None:
    single = headings.side_columns(row.cells)
    return {side: [column] for column, side in single.items()} if single else headings.paired_columns(row.cells)


def _under_heading(heading: Row, columns: dict[str, list[int]], body: Sequence[Row]) -> Table:
    order, titles = "".join(columns), heading.names
    spaced = titles == heading.text.split()  # then `Card ID` counts as two columns
    if all(len(_filled(row)) > len(titles) or (spaced and len(row.names) != len(titles)) for row in body):
        return _without_heading(body)._replace(order=order)
    table = {row.place: dict(enumerate(row.names)) for row in body}
    sides = {}
    for place, cells in table.items():
        named = [[cells.get(column, "") for column in both] for both in columns.values()]
        with at_line(place):
            sides[place] = _four(["/".join(filter(None, parts)) for parts in named if any(parts)])
    column = next((at for at, title in enumerate(titles) if re.fullmatch(ID_HEADING, title.casefold())), -1)
    return Table(sides, order, _labels([cells.get(column, "") for cells in table.values()]))


def _without_heading(body: Sequence[Row]) -> Table:
    table = [_filled(row) for row in body]
    for cells in table:
        if numbered := re.fullmatch(r"(\d+)[.:)] (.+)", cells[0] if cells else ""):  # a numbered list
            cells[:1] = numbered.groups()
    width = Counter(map(len, table)).most_common(1)[0][0]
    ids: list[str] = []
    if width in (5, 9) and all(table):
        firsts, lasts = ([cells[end] for cells in table] for end in (0, -1))
        if count_up(lasts) and not count_up(firsts):
            ids, table = lasts, [cells[:-1] for cells in table]
        elif len(set(firsts)) == len(firsts):
            ids, table = firsts, [cells[1:] for cells in table]
    sides = {}
    for row, cells in zip(body, table, strict=True):
        if len(cells) == 8:  # owl head fox tail...
            cells = [f"{picture} {half}" for picture, half in zip(cells[::2], cells[1::2], strict=True)]
        with at_line(row.place):
            sides[row.place] = _four(cells)
    return Table(sides, None, _labels([one.rstrip(".:)") for one in ids]))


def _four(names: list[str]) -> list[str]:
    if len(names) != 4:
        advice = " Put commas between them, or name their columns in a heading row." if len(names) > 4 else ""
        raise InputError(f"a piece has 4 sides, not {len(names)}.{advice}")
    return names


def _labels(ids: Sequence[str]) -> tuple[int | str, ...]:
    """The file's own ids, if they tell the pieces apart."""
    if not all(0 < len(one) <= LONGEST_ID for one in ids) or len(set(ids)) < len(ids):
        return ()
    return tuple(int(float(one)) if re.fullmatch(r"\d+(?:\.0*)?", one) else one_line(one) for one in ids)
