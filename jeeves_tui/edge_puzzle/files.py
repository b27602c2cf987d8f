"""The public text formats: an optional size, then one piece a line."""

from pathlib import Path

import charset_normalizer

from jeeves_tui import outputs, storage
from jeeves_tui.edge_puzzle.headings import CLOCKWISE, parse_order
from jeeves_tui.edge_puzzle.puzzle import Puzzle
from jeeves_tui.edge_puzzle.readings import Note, readings
from jeeves_tui.edge_puzzle.scanning import scan
from jeeves_tui.errors import InputError

MOST_BYTES = 1_000_000  # the largest board takes 3,000, which leaves room for any comments


def read(
    path: Path,
    sides: str | None = None,
    turns: bool | None = None,
    frame: bool | None = None,
    note: Note = lambda line: None,
) -> Puzzle:
    """The puzzle in a file. See `parse`."""
    return read_all(path, sides, turns, frame, note)[0]


def read_all(path: Path, sides: str | None, turns: bool | None, frame: bool | None, note: Note) -> list[Puzzle]:
    """Every puzzle that a file may still mean, from the likeliest."""
    sides = None if sides is None else parse_order(sides)
    with storage.trying_to("read", path), path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    try:
        if len(content) > MOST_BYTES:
            raise InputError(f"A puzzle file has at most {MOST_BYTES:,} bytes.")
        text = charset_normalizer.from_bytes(content).best()
        if text is None or "\0" in str(text):
            raise InputError("This is not a text file. Save the puzzle as plain text or CSV.")
        return readings(scan(str(text)), sides, turns, frame, note)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse(
    text: str,
    sides: str | None = None,
    turns: bool | None = None,
    frame: bool | None = None,
    note: Note = lambda line: None,
) -> Puzzle:
    """What is not given comes from the file's words, or else from its pieces. `note` hears of doubts."""
    return readings(scan(text), None if sides is None else parse_order(sides), turns, frame, note)[0]


def as_text(puzzle: Puzzle) -> str:
    turns, frame = ("yes" if rule else "no" for rule in (puzzle.turns, puzzle.frame))
    rules = f"# jeeves: sides={CLOCKWISE} turns={turns} frame={frame}"
    if not (puzzle.turns or puzzle.frame or puzzle.rows == puzzle.cols):  # nothing else would show which are the rows
        rules += f" size={puzzle.rows}x{puzzle.cols}"
    lines = [rules, f"{puzzle.cols} {puzzle.rows}"]
    return "\n".join([*lines, *(" ".join(map(str, piece)) for piece in puzzle.pieces), ""])


def write(puzzle: Puzzle, path: Path, force: bool = False) -> None:
    outputs.write(path, as_text(puzzle).encode(), force)
