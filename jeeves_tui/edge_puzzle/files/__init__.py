"""The public text formats: an optional size, then the pieces in numbers, names or codes; or a link.

A file can mean several puzzles. The pieces settle what it leaves open, wherever they can.
"""

import csv
import io
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import chardet

from jeeves_tui import storage
from jeeves_tui.edge_puzzle.files import links
from jeeves_tui.edge_puzzle.files.headings import CLOCKWISE, OPPOSITES, parse_order
from jeeves_tui.edge_puzzle.files.rows import at_line
from jeeves_tui.edge_puzzle.files.scanning import Note, Scan, scan
from jeeves_tui.edge_puzzle.puzzle import BOTTOM, FRAME, LONGEST_SIDE, TOP, Puzzle, Sides, check_size, mate
from jeeves_tui.errors import InputError

MOST_BYTES = 1_000_000  # the largest board takes 3,000, which leaves room for any comments
TRIAL = 1.0  # seconds of search for each reading: small boards take far less, and opening a file must stay quick

Size = tuple[int, int]  # rows and columns


class Stated(NamedTuple):
    """What the user says of a puzzle. The rest comes from the file's words, or else from its pieces."""

    sides: str | None = None
    turns: bool | None = None
    frame: bool | None = None
    halves: bool | None = None


def read(source: Path | str, stated: Stated, note: Note) -> list[Puzzle]:
    """Parse a file, or a link that is given in place of its name."""
    stated = stated._replace(sides=None if stated.sides is None else parse_order(stated.sides))
    if isinstance(source, str) and links.is_link(source):
        if not links.find(source):
            raise InputError("This link holds no board, and Jeeves fetches nothing. Give a file, or a viewer's link.")
        return parse(source, stated, note)
    path = Path(source)
    with storage.trying_to("read", path), path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    try:
        _check_length(len(content))
        encoding = chardet.detect(content, max_bytes=MOST_BYTES)["encoding"]
        if encoding is None or "\0" in (text := content.decode(encoding, "replace")):
            raise InputError("This is not a text file. Save the puzzle as plain text or CSV.")
        return parse(text, stated, note)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _check_length(length: int) -> None:
    if length > MOST_BYTES:
        raise InputError(f"A puzzle file has at most {MOST_BYTES:,} bytes.")


def as_text(puzzle: Puzzle) -> str:
    turns, frame = ("yes" if rule else "no" for rule in (puzzle.turns, puzzle.frame))
    rules = f"# jeeves: sides={CLOCKWISE} turns={turns} frame={frame}"
    if puzzle.halves or puzzle.names:
        rules += f" halves={'yes' if puzzle.halves else 'no'}"
    if puzzle.names:
        return f"{rules} size={puzzle.rows}x{puzzle.cols}\n{_as_spreadsheet(puzzle)}"
    if not (puzzle.turns or puzzle.frame or puzzle.rows == puzzle.cols):  # nothing else would show which are the rows
        rules += f" size={puzzle.rows}x{puzzle.cols}"
    lines = [rules, f"{puzzle.cols} {puzzle.rows}"]
    return "\n".join([*lines, *(" ".join(map(str, piece)) for piece in puzzle.pieces), ""])


def _as_spreadsheet(puzzle: Puzzle) -> str:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    table.writerow(["ID", "Top", "Right", "Bottom", "Left"])
    for at, piece in enumerate(puzzle.pieces):
        table.writerow([puzzle.label(at), *(puzzle.name(colour).text for colour in piece)])
    return text.getvalue()


def parse(text: str, stated: Stated, note: Note) -> list[Puzzle]:
    """The likeliest reading first, then any that a short search cannot rule out. `note` hears of doubts."""
    _check_length(len(text))
    found, turns, frame = scan(text, stated.halves, note), stated.turns, stated.frame
    turns = found.rules.get("turns") != "no" if turns is None else turns
    if frame is None and "frame" in found.rules:
        frame = found.rules["frame"] == "yes"
    order = stated.sides or found.order or found.rules.get("sides")
    if not order and found.unknown_heading:
        note(f"Line {found.unknown_heading} names no sides. Head the columns top, right, bottom and left to be sure.")
    given, halves = _given_sizes(found), bool(found.halves)

    def puzzle(size: Size, order: str, frame: bool) -> Puzzle:
        return Puzzle(*size, _clockwise(found.pieces, order), turns, frame, found.labels, halves, found.names)

    orders = [order] if order else [CLOCKWISE, OPPOSITES]
    if framed := _framed(found, orders, turns, given) if frame is not False else []:
        puzzles = [puzzle(size, one, True) for one, size in framed]
        (first, (rows, cols)), *others = framed
        if given and (rows, cols) != given[0]:
            note(f"The board is read as {rows} rows by {cols} columns, as the pieces' frame shows.")
        if first != orders[0]:
            note(f"The sides are read as {OPPOSITES}, since the frame cannot be built from {CLOCKWISE}.")
        if others and (puzzles := _tried(puzzles))[0].pieces != _clockwise(found.pieces, CLOCKWISE):
            note(f"The sides are read as {OPPOSITES}, since that suits the pieces better than {CLOCKWISE}.")
        elif others and found.header and len(found.header.numbers) == 1:
            note(f"The sides are read as {CLOCKWISE}, though files with this header often use {OPPOSITES}.")
        return puzzles
    sizes = given or _sizes_without_header(found, _framed(found, orders, turns, []))
    border = next((f"'{name.text}'" for name in found.names if name.colour == FRAME), FRAME)
    if frame:
        rows, cols = sizes[0]
        note(f"The pieces' {border} sides do not make a {rows}x{cols} frame. Check their order and the frame rule.")
    elif frame is None and any(FRAME in piece for piece in found.pieces):
        note(f"The pieces' {border} sides make no frame, so the frame rule is off.")
    # With turning, a board on its side is the same puzzle.
    sizes = [size for at, size in enumerate(sizes) if not (turns and size[::-1] in sizes[:at])]
    puzzles = [puzzle(size, orders[0], bool(frame)) for size in (sizes[:1] if frame else sizes)]
    return _settle_shape(puzzles, bool(given), note) if len(puzzles) > 1 else puzzles


def _given_sizes(found: Scan) -> list[Size]:
    """The size that the file gives, and the other way round unless it says which are the rows."""
    count, header = len(found.pieces), found.header
    rows, cols = (int(found.rules[name]) if name in found.rules else None for name in ("rows", "columns"))
    if rows is not None or cols is not None:
        size = (count // (cols or 1) if rows is None else rows, count // (rows or 1) if cols is None else cols)
        _check_count(found, size, header.place if header else found.places[-1])
        return [size]
    if header and header.numbers != (count,):  # one number may also be the count of pieces
        size = header.numbers[0], header.numbers[-1]
        _check_count(found, size, header.place)
    elif found.title_size and math.prod(found.title_size) == count and max(found.title_size) <= LONGEST_SIDE:
        size = found.title_size
    else:
        return []
    return list(dict.fromkeys([size, size[::-1]]))


def _check_count(found: Scan, size: Size, place: int) -> None:
    cells, count = math.prod(size), len(found.pieces)
    with at_line(place):
        check_size(*size)
        if count < cells:
            raise InputError(f"the size calls for {cells} pieces, and the file has {count}.")
    if count > cells:
        raise InputError(f"Line {found.places[cells]}: one piece too many, as the size calls for {cells}.")


def _rectangles(count: int) -> list[Size]:
    """Every board of this many cells, from the squarest, and wide before tall."""
    sizes = [(rows, count // rows) for rows in range(1, LONGEST_SIDE + 1) if count % rows == 0]
    return sorted((size for size in sizes if size[1] <= LONGEST_SIDE), key=sum)


def _framed(found: Scan, orders: Sequence[str], turns: bool, given: Sequence[Size]) -> list[tuple[str, Size]]:
    """The orders of sides in which the pieces make a frame, each with that frame's size."""
    framed, joined = [], []
    for order in orders:
        pieces = _clockwise(found.pieces, order)
        sizes = [size for size in (*given, *_rectangles(len(pieces))) if _makes_frame(pieces, *size)]
        tops = sum(piece[TOP] == FRAME for piece in pieces)
        if sizes:
            framed.append((order, next((size for size in sizes if turns or size[1] == tops), sizes[0])))
            if _frame_joins(pieces, bool(found.halves)):
                joined.append(framed[-1])
    return joined or framed[:1]


def _sizes_without_header(found: Scan, framed: Sequence[tuple[str, Size]]) -> list[Size]:
    count = len(found.pieces)
    side = math.isqrt(count)
    with at_line(found.places[-1]):
        if not framed and side * side != count:
            raise InputError(f"{count} pieces make no square. Add one, or put the size on a first line, such as 3x4.")
        likeliest = framed[0][1] if framed else (side, side)
        check_size(*likeliest)
    # Almost any pieces can be laid in one line, so that would prove nothing.
    return [likeliest, *(size for size in _rectangles(count) if size != likeliest and min(size) > 1)]


def _settle_shape(puzzles: list[Puzzle], sized: bool, note: Note) -> list[Puzzle]:
    left = _tried(puzzles)
    shape = f"{left[0].rows} rows by {left[0].cols} columns"
    if left[0] != puzzles[0]:
        note(f"The board is read as {shape}, since no solution was found as {puzzles[0].rows} by {puzzles[0].cols}.")
    elif sized and len(left) > 1:
        note(f"The size does not say which are the rows. It is read as {shape}: write it in those words to be sure.")
    return left


def _tried(puzzles: list[Puzzle]) -> list[Puzzle]:
    """Drop the readings that are soon proved to have no solution, unless that is all of them."""
    from jeeves_tui.edge_puzzle.search import search

    left: list[Puzzle] = []
    solved: list[Puzzle] = []
    for puzzle in puzzles:
        if left and puzzle.rows not in (left[0].rows, left[0].cols):
            left.append(puzzle)  # a thinner board is easier, so solving it says nothing against the first
        elif (outcome := search(puzzle, seconds=TRIAL).outcome) != "impossible":
            left.append(puzzle)
            solved += [puzzle] if outcome == "solved" else []
    return list(dict.fromkeys([*solved, *left])) or puzzles[:1]


def _clockwise(pieces: Sequence[Sequence[int]], order: str) -> tuple[Sides, ...]:
    top, right, bottom, left = map(order.index, CLOCKWISE)
    return tuple((piece[top], piece[right], piece[bottom], piece[left]) for piece in pieces)


def _makes_frame(pieces: Sequence[Sides], rows: int, cols: int) -> bool:
    """Whether there are as many corner, edge and inner pieces as the board has such cells."""

    def kind(outside: Sequence[bool]) -> tuple[int, bool]:
        return sum(outside), outside[TOP] == outside[BOTTOM] and sum(outside) == 2

    cells = [(row == 0, col == cols - 1, row == rows - 1, col == 0) for row in range(rows) for col in range(cols)]
    return Counter(map(kind, cells)) == Counter(kind([colour == FRAME for colour in piece]) for piece in pieces)


def _frame_joins(pieces: Sequence[Sides], halves: bool) -> bool:
    """Whether the colours that point clockwise along the frame are the mates of those that point back."""
    outer = [(piece, side) for piece in pieces for side in range(4) if piece[side] == FRAME]
    onward = Counter(piece[(side + 1) % 4] for piece, side in outer)
    return onward == Counter(mate(piece[side - 1], halves) for piece, side in outer)
