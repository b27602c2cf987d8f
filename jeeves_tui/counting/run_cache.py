"""Finished annealing runs on disk, so that an estimate goes on from where it was left."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from jeeves_tui import storage
from jeeves_tui.counting.board import Board, Cell
from jeeves_tui.counting.error_bars import Run
from jeeves_tui.errors import StorageError

VERSION = 1  # raise it when a run of the same length would come out differently


def load(board: Board, seeds: tuple[Cell, ...] | None) -> list[Run]:
    """The runs kept, or none if the file is missing or damaged."""
    try:
        check, _, content = _path(board, seeds).read_bytes().partition(b"\n")
    except OSError:
        return []
    return [Run(*run) for run in json.loads(content)] if check == storage.digest(content).encode() else []


def save(board: Board, seeds: tuple[Cell, ...] | None, runs: Sequence[Run]) -> None:
    path, content = _path(board, seeds), json.dumps(runs).encode()
    with suppress(OSError, StorageError):  # the estimate is as good without a cache
        path.parent.mkdir(parents=True, exist_ok=True)
        storage.write(path, storage.digest(content).encode() + b"\n" + content)


def _path(board: Board, seeds: tuple[Cell, ...] | None) -> Path:
    question = repr((VERSION, board.rows, board.cols, sorted(board.holes), seeds))
    return storage.cache_folder() / "estimates" / storage.digest(question.encode())
