"""A puzzle with its history, and the JSON that it is saved as."""

import json
from dataclasses import asdict
from typing import Any, NamedTuple

from jeeves_tui.edge_puzzle.checker import is_legal, is_solved
from jeeves_tui.edge_puzzle.puzzle import Board, Puzzle
from jeeves_tui.errors import InputError

VERSION = 1


class UnreadableError(Exception):
    """Says what is wrong with a save, such as "is damaged"."""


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

    @classmethod
    def opening(cls, puzzle: Puzzle) -> "Record":
        return cls(puzzle, (Position.opening(puzzle),), 0)

    @property
    def board(self) -> Board:
        cells, turns = self.positions[self.at]
        return tuple(None if piece is None else (piece, turns[piece]) for piece in cells)

    @property
    def in_progress(self) -> bool:
        """An empty board counts too, if undo or redo would bring pieces back."""
        return (len(self.positions) > 1 or any(self.board)) and not is_solved(self.puzzle, self.board)


def encode(record: Record) -> bytes:
    document = {"version": VERSION, "puzzle": asdict(record.puzzle), "positions": record.positions, "at": record.at}
    return json.dumps(document, separators=(",", ":")).encode()


def decode(content: bytes) -> Record:
    try:
        document = json.loads(content)
        if document["version"] > VERSION:
            raise UnreadableError("is from a newer Jeeves")
        return _record(document)
    except (ValueError, TypeError, LookupError, RecursionError, InputError):
        raise UnreadableError("is damaged") from None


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
