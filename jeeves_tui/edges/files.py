"""The public text formats: an optional size, then one piece a line."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from jeeves_tui import outputs, storage
from jeeves_tui.edges.puzzle import BOTTOM, FRAME, LONGEST_SIDE, MOST_COLOURS, TOP, Puzzle, Sides, check_size
from jeeves_tui.errors import InputError

CLOCKWISE = "nesw"
OPPOSITES = "nswe"  # the other order in public use
MOST_BYTES = 1_000_000  # the largest board takes 3,000, which leaves room for any comments
QUOTED = 20  # characters of a bad word that a message repeats
RULES = {"turns": ("yes", "no"), "frame": ("yes", "no")}
COMMENT = r"#(?!N/A\b|(?:DIV/0|NULL|NUM|REF|VALUE)!|NAME\?)|//"  # a spreadsheet's error is a bad cell, not a comment

Line = tuple[int, list[int]]  # its place in the file from 1, and its numbers
Note = Callable[[str], None]


def read(
    path: Path,
    sides: str | None = None,
    turns: bool | None = None,
    frame: bool | None = None,
    note: Note = lambda line: None,
) -> Puzzle:
    """The puzzle in a file. See `parse`."""
    sides = None if sides is None else _order(sides)
    with storage.trying_to("read", path), path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    try:
        if len(content) > MOST_BYTES:
            raise InputError(f"A puzzle file has at most {MOST_BYTES:,} bytes.")
        return parse(content.decode("utf-8-sig", errors="replace"), sides, turns, frame, note)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse(
    text: str,
    sides: str | None = None,
    turns: bool | None = None,
    frame: bool | None = None,
    note: Note = lambda line: None,
) -> Puzzle:
    """What is not given comes from the file's rules comment, or else both rules are on. `note` hears of doubts."""
    lines, rules = _scan(text)
    if not lines:
        raise InputError("Line 1: the file has no pieces.")
    header = lines.pop(0) if len(lines[0][1]) <= 2 else None
    written = [_piece(line) for line in lines]
    rows, cols = _stated_size(header, lines) if header else _implied_size(written, lines[-1][0])
    order = rules.get("sides") if sides is None else _order(sides)
    if order is None:
        order = _implied_order(written, rows, cols, header is not None and len(header[1]) == 1, note)
    pieces = _clockwise(written, order)
    turns = rules.get("turns") != "no" if turns is None else turns
    frame = rules.get("frame") != "no" if frame is None else frame
    if not header and not turns and sum(piece[TOP] == FRAME for piece in pieces) == rows:
        rows, cols = cols, rows
    if frame and not _makes_frame(pieces, rows, cols):
        note(f"The pieces' 0 sides do not make a {rows}x{cols} frame. Check the order of the sides and the frame rule.")
    return Puzzle(rows, cols, pieces, turns, frame)


def as_text(puzzle: Puzzle) -> str:
    turns, frame = ("yes" if rule else "no" for rule in (puzzle.turns, puzzle.frame))
    lines = [f"# jeeves: sides={CLOCKWISE} turns={turns} frame={frame}", f"{puzzle.cols} {puzzle.rows}"]
    return "\n".join([*lines, *(" ".join(map(str, piece)) for piece in puzzle.pieces), ""])


def write(puzzle: Puzzle, path: Path, force: bool = False) -> None:
    outputs.write(path, as_text(puzzle).encode(), force)


def _scan(text: str) -> tuple[list[Line], dict[str, str]]:
    lines: list[Line] = []
    rules: dict[str, str] = {}
    for place, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if re.fullmatch(r'"?sep=."?', line):  # a note for Excel
            continue
        content, *comment = re.split(COMMENT, line, maxsplit=1)
        try:
            if comment and (stated := re.match(r"\s*jeeves:(.*=.*)", comment[0], re.IGNORECASE)):
                rules |= dict(_rule(word) for word in _words(stated[1].lower()))
            if numbers := [_number(word) for word in _words(content)]:
                lines.append((place, numbers))
        except InputError as error:
            raise InputError(f"Line {place}: {error}") from None
    return lines, rules


def _words(text: str) -> list[str]:
    return re.findall(r'[^\s,;"]+', text)


def _number(word: str) -> int:
    if "\0" in word or "\N{REPLACEMENT CHARACTER}" in word:
        raise InputError("this is not UTF-8 text. Save the file as UTF-8.")
    if not (whole := re.fullmatch(r"(\d{1,9})(?:\.0+)?", word)):
        raise InputError(f"'{word[:QUOTED]}' is not a colour or a size: use whole numbers from 0, and # for comments.")
    return int(whole[1])


def _rule(word: str) -> tuple[str, str]:
    name, _, value = word.partition("=")
    if name == "sides":
        return name, _order(value)
    if value not in RULES.get(name, ()):
        raise InputError(f"'{word[:QUOTED]}' is not a rule: write them as sides=nesw turns=yes frame=no.")
    return name, value


def _order(sides: str) -> str:
    if sorted(sides.lower()) != sorted(CLOCKWISE):
        raise InputError(f"'{sides[:QUOTED]}' is not an order of sides: use n, e, s and w once each, such as nswe.")
    return sides.lower()


def _piece(line: Line) -> list[int]:
    place, colours = line
    if len(colours) != 4:
        raise InputError(f"Line {place}: a piece has 4 colours, not {len(colours)}.")
    if max(colours) >= MOST_COLOURS:
        raise InputError(f"Line {place}: colours go from 0 to {MOST_COLOURS - 1}, not to {max(colours)}.")
    return colours


def _stated_size(header: Line, lines: Sequence[Line]) -> tuple[int, int]:
    place, numbers = header
    cols, rows = numbers[0], numbers[-1]
    if not (1 <= rows <= LONGEST_SIDE and 1 <= cols <= LONGEST_SIDE):
        raise InputError(f"Line {place}: a board has 1 to {LONGEST_SIDE} rows and columns, not {rows}x{cols}.")
    if len(lines) > rows * cols:
        raise InputError(f"Line {lines[rows * cols][0]}: one piece too many, as line {place} calls for {rows * cols}.")
    if len(lines) < rows * cols:
        raise InputError(f"Line {place}: this size calls for {rows * cols} pieces, and the file has {len(lines)}.")
    return rows, cols


def _implied_size(pieces: Sequence[Sequence[int]], last: int) -> tuple[int, int]:
    """The rectangle whose border takes all the frame sides, or else a square."""
    count, border = len(pieces), sum(piece.count(FRAME) for piece in pieces)
    sizes = [(rows, count // rows) for rows in range(1, math.isqrt(count) + 1) if count % rows == 0]
    # Without the frame rule the zeros can add up by chance, but they seldom make corners and edges too.
    framed = [
        size
        for size in sizes
        if 2 * sum(size) == border and any(_makes_frame(_clockwise(pieces, o), *size) for o in (CLOCKWISE, OPPOSITES))
    ]
    rows, cols = (framed or sizes)[-1]
    if not framed and rows != cols:
        raise InputError(f"Line {last}: {count} pieces make no square. Add one, or put 'width height' on a first line.")
    try:
        check_size(rows, cols)
    except InputError as error:
        raise InputError(f"Line {last}: {error}") from None
    return rows, cols


def _implied_order(pieces: Sequence[Sequence[int]], rows: int, cols: int, one_number: bool, note: Note) -> str:
    """Clockwise, unless only the other public order lets the frame be built."""
    usual, other = (
        _makes_frame(read, rows, cols) and _frame_joins(read)
        for read in (_clockwise(pieces, CLOCKWISE), _clockwise(pieces, OPPOSITES))
    )
    if other and not usual:
        note(f"The sides are read as {OPPOSITES}, since the frame cannot be built from {CLOCKWISE}.")
        return OPPOSITES
    if other and one_number:
        note(f"The sides are read as {CLOCKWISE}, though files with this header often use {OPPOSITES}.")
    return CLOCKWISE


def _clockwise(pieces: Sequence[Sequence[int]], order: str) -> tuple[Sides, ...]:
    top, right, bottom, left = map(order.index, CLOCKWISE)
    return tuple((piece[top], piece[right], piece[bottom], piece[left]) for piece in pieces)


def _makes_frame(pieces: Sequence[Sides], rows: int, cols: int) -> bool:
    """Whether there are as many corner, edge and inner pieces as the board has such cells."""

    def kind(outside: Sequence[bool]) -> tuple[int, bool]:
        return sum(outside), outside[TOP] == outside[BOTTOM] and sum(outside) == 2

    cells = [(row == 0, col == cols - 1, row == rows - 1, col == 0) for row in range(rows) for col in range(cols)]
    return Counter(map(kind, cells)) == Counter(kind([colour == FRAME for colour in piece]) for piece in pieces)


def _frame_joins(pieces: Sequence[Sides]) -> bool:
    """Whether the colours that point clockwise along the frame are those that point back."""
    outer = [(piece, side) for piece in pieces for side in range(4) if piece[side] == FRAME]
    return Counter(piece[(side + 1) % 4] for piece, side in outer) == Counter(piece[side - 1] for piece, side in outer)
