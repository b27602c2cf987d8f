"""Saved games, each a puzzle with its history as JSON: the last played in a file, the others in a folder beside it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from jeeves_tui import storage
from jeeves_tui.edge_puzzle.checker import is_legal, is_solved
from jeeves_tui.edge_puzzle.puzzle import Board, Puzzle
from jeeves_tui.errors import InputError

VERSION = 2  # version 1 lacks only the puzzle's halves and names


class UnreadableError(Exception):
    """Says what is wrong with a save, such as "is damaged"."""


class Position(NamedTuple):
    cells: tuple[int | None, ...]  # the piece in each cell
    turns: tuple[int, ...]  # of each piece, in the tray too

    @classmethod
    def opening(cls, puzzle: Puzzle) -> "Position":
        return cls((None,) * puzzle.cells, (0,) * puzzle.cells)

    @property
    def board(self) -> Board:
        return tuple(None if piece is None else (piece, self.turns[piece]) for piece in self.cells)


class Record(NamedTuple):
    puzzle: Puzzle
    positions: tuple[Position, ...]
    at: int  # the present position: those after it were undone

    @classmethod
    def opening(cls, puzzle: Puzzle) -> "Record":
        return cls(puzzle, (Position.opening(puzzle),), 0)

    @property
    def board(self) -> Board:
        return self.positions[self.at].board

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
        puzzle, positions, at = record = TypeAdapter(Record).validate_python([document[key] for key in Record._fields])
        legal = all(is_legal(puzzle, one.board) and is_legal(puzzle, tuple(enumerate(one.turns))) for one in positions)
        if legal and len(puzzle.labels) in (0, puzzle.cells) and 0 <= at < len(positions):
            return record
        raise ValueError
    except (ValueError, TypeError, LookupError, RecursionError, InputError):
        raise UnreadableError("is damaged") from None


class Saves:
    """A puzzle has one game. If both places hold it, as after a crash, the one last played counts."""

    def __init__(self) -> None:
        self._path = storage.data_folder() / "edge-matching.json"
        self._folder = self._path.with_suffix("")
        self._known: dict[Path, tuple[bytes, Record]] = {}  # checking a long history is too slow for every move
        self._locked = False
        self.notice = ""  # which save did not open, and where it went

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other windows out between reading a game and saving it."""
        with storage.trying_to("write", self._path):
            self._folder.mkdir(parents=True, exist_ok=True)
        with storage.locked(self._folder):
            self._locked = True
            try:
                yield
            finally:
                self._locked = False

    def last(self) -> Record | None:
        return self._read(self._path)

    def find(self, puzzle: Puzzle) -> Record | None:
        records = map(self._read, (self._path, self._place_of(puzzle)))
        return next((record for record in records if record and record.puzzle == puzzle), None)

    def in_progress(self) -> list[Record]:
        """From the one last played."""
        with self.locked(), storage.trying_to("read", self._folder):
            others = sorted(self._folder.glob("*.json"), key=lambda path: -path.stat().st_mtime)
            records: dict[Puzzle, Record] = {}
            for record in filter(None, map(self._read, (self._path, *others))):
                records.setdefault(record.puzzle, record)
        return [record for record in records.values() if record.in_progress]

    def save(self, record: Record) -> None:
        """Make this the game last played. Call it under the lock. In this order, a crash loses neither game."""
        last = self.last()
        if last and last.puzzle != record.puzzle and last.in_progress:
            self._write(self._place_of(last.puzzle), last)
        self._write(self._path, record)
        if self._read(copy := self._place_of(record.puzzle)):
            with suppress(OSError):  # the move is saved, and the next one tries again
                copy.unlink()

    def _place_of(self, puzzle: Puzzle) -> Path:
        facts: tuple[object, ...] = puzzle.rows, puzzle.cols, puzzle.pieces, puzzle.turns, puzzle.frame
        if puzzle.halves or puzzle.names:  # only then, so that version 1 saves are still found
            facts += puzzle.halves, *map(tuple, puzzle.names)
        return self._folder / f"{storage.digest(repr(facts).encode())}.json"

    def _write(self, path: Path, record: Record) -> None:
        self._read(path)  # which moves a save that does not open out of the way
        content = encode(record)
        storage.write(path, content)
        self._known[path] = content, record

    def _read(self, path: Path) -> Record | None:
        """A save that does not open is set aside, but only under the lock: another window may be replacing it."""
        with storage.trying_to("read", path):
            try:
                content = storage.patiently(path.read_bytes)
                if path not in self._known or self._known[path][0] != content:
                    self._known[path] = content, decode(content)
                return self._known[path][1]
            except FileNotFoundError:
                return None
            except UnreadableError as problem:
                if self._locked:
                    aside = self._path.with_name(f"{self._path.stem}-{storage.digest(content)[:8]}.json")
                    storage.rename(path, aside)
                    self.notice = f"A saved game {problem}. It is kept as {aside}."
                return None
