"""Exact counts on disk. A cache that is damaged or cannot be written costs only time."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from jeeves_tui import storage
from jeeves_tui.errors import StorageError

VERSION = 1  # raise it when a question or an answer changes its meaning


def remembered(question: str, count: Callable[[], list[int]]) -> list[int]:
    """The answer kept for this question, or else a fresh count, which is then kept."""
    counts = _load(question)
    if counts is None:
        counts = count()
        _save(question, counts)
    return counts


def _load(question: str) -> list[int] | None:
    """The counts kept, or None if the file is missing or damaged."""
    try:
        check, _, content = _path(question).read_bytes().partition(b"\n")
    except OSError:
        return None
    return [int(count, 16) for count in content.split()] if check == _check(question, content) else None


def _save(question: str, counts: Sequence[int]) -> None:
    # Python refuses to write very long integers in decimal.
    path, content = _path(question), " ".join(map(hex, counts)).encode()
    with suppress(OSError, StorageError):
        path.parent.mkdir(parents=True, exist_ok=True)
        storage.write(path, _check(question, content) + b"\n" + content)


def _check(question: str, content: bytes) -> bytes:
    return storage.digest(question.encode() + content).encode()


def _path(question: str) -> Path:
    return storage.cache_folder() / "counts" / storage.digest(f"{VERSION} {question}".encode())
