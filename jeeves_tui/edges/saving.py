"""The saved game: one JSON file that holds the puzzle and its history."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from jeeves_tui import storage
from jeeves_tui.edges.checker import is_legal
from jeeves_tui.edges.puzzle import Puzzle
from jeeves_tui.errors import InputError

VERSION = 1


class Position(NamedTuple):
    cells: tuple[int | None, ...]  # the piece in each cell
    turns: tuple[int, ...]  # of each piece, in the tray too

    @classmethod
    def opening(cls, puzzle: Puzzle) -> "Position":
        return cls((None,) * puzzle.cells, (0,) * puzzle.cells)


class Record(NamedTuple):
    puzzle: Puzzle
    positions: tuple[Position, ...]
    at: int  # the present position: those after it were undone


def saved_game() -> Path:
    return storage.data_folder() / "edge-matching.json"


def save(path: Path, record: Record) -> None:
    document = {"version": VERSION, "puzzle": asdict(record.puzzle), "positions": record.positions, "at": record.at}
    with storage.trying_to("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
    storage.write(path, json.dumps(document, separators=(",", ":")).encode())


def load(path: Path) -> tuple[Record | None, str]:
    """The saved game, if any. One that does not open is set aside, with a line that says so."""
    with storage.trying_to("read", path):
        if not path.exists():
            return None, ""
        content = path.read_bytes()
        try:
            document = json.loads(content)
            if document["version"] <= VERSION:
                return _record(document), ""
            problem = "is from a newer Jeeves"
        except (ValueError, TypeError, LookupError, RecursionError, InputError):
            problem = "is damaged"
        aside = path.with_name(f"{path.stem}-{storage.digest(content)[:8]}.json")
        storage.rename(path, aside)
    return None, f"The saved game {problem}. It is kept as {aside}."


def _record(document: dict[str, Any]) -> Record:
    saved = document["puzzle"]
    (rows, cols), labels = _whole([saved["rows"], saved["cols"]]), _whole(saved["labels"])
    puzzle = Puzzle(rows, cols, tuple(map(_whole, saved["pieces"])), bool(saved["turns"]), bool(saved["frame"]), labels)
    positions = tuple(Position(tuple(cells), _whole(turns)) for cells, turns in document["positions"])
    (at,) = _whole([document["at"]])
    if len(labels) not in (0, puzzle.cells) or not 0 <= at < len(positions):
        raise ValueError
    for cells, turns in positions:
        board = tuple(None if piece is None else (piece, turns[piece]) for piece in cells)
        if not is_legal(puzzle, board) or not is_legal(puzzle, tuple(enumerate(turns))):
            raise ValueError
    return Record(puzzle, positions, at)


def _whole(numbers: list[object]) -> tuple[Any, ...]:
    if not all(isinstance(number, int) for number in numbers):
        raise ValueError
    return tuple(numbers)
