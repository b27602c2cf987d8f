"""Exact counts and annealing runs on disk. A cache that is damaged or cannot be written costs only time."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from jeeves_tui import storage
from jeeves_tui.counting.board import Board, Cell
from jeeves_tui.counting.error_bars import Run
from jeeves_tui.errors import StorageError

COUNTS_VERSION = 1  # raise it when a question or an answer changes its meaning


RUNS_VERSION = 2  # raise it when a run of the same length would come out differently


def remembered(question: str, count: Callable[[], list[int]]) -> list[int]:
    """The answer kept for this question, or else a fresh count, which is then kept."""
    question = f"{COUNTS_VERSION} {question}"
    if (kept := _load("counts", question)) is not None:
        return [int(one, 16) for one in kept.split()]
    counts = count()
    # Python refuses to write very long integers in decimal.
    _save("counts", question, " ".join(map(hex, counts)).encode())
    return counts


def load_runs(board: Board, seeds: tuple[Cell, ...] | None) -> list[Run]:
    """The runs kept, or none if the file is missing or damaged."""
    return [Run(*run) for run in json.loads(_load("estimates", _question(board, seeds)) or b"[]")]


def save_runs(board: Board, seeds: tuple[Cell, ...] | None, runs: Sequence[Run]) -> None:
    _save("estimates", _question(board, seeds), json.dumps(runs).encode())


def _question(board: Board, seeds: tuple[Cell, ...] | None) -> str:
    return repr((RUNS_VERSION, board.rows, board.cols, sorted(board.holes), seeds))


def _load(folder: str, question: str) -> bytes | None:
    """The answer kept, or None if its file is missing or damaged."""
    try:
        check, _, answer = _path(folder, question).read_bytes().partition(b"\n")
    except OSError:
        return None
    return answer if check == _check(question, answer) else None


def _save(folder: str, question: str, answer: bytes) -> None:
    path = _path(folder, question)
    with suppress(OSError, StorageError):
        path.parent.mkdir(parents=True, exist_ok=True)
        storage.write(path, _check(question, answer) + b"\n" + answer)


def _check(question: str, answer: bytes) -> bytes:
    return storage.digest(question.encode() + answer).encode()


def _path(folder: str, question: str) -> Path:
    return storage.cache_folder() / folder / storage.digest(question.encode())
