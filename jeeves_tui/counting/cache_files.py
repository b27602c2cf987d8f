"""Answers on disk, each with a checksum. A cache that is damaged or cannot be written costs only time."""

from contextlib import suppress
from pathlib import Path

from jeeves_tui import storage
from jeeves_tui.errors import StorageError


def load(folder: str, question: str) -> bytes | None:
    """The answer kept, or None if its file is missing or damaged."""
    try:
        check, _, answer = _path(folder, question).read_bytes().partition(b"\n")
    except OSError:
        return None
    return answer if check == _check(question, answer) else None


def save(folder: str, question: str, answer: bytes) -> None:
    path = _path(folder, question)
    with suppress(OSError, StorageError):
        path.parent.mkdir(parents=True, exist_ok=True)
        storage.write(path, _check(question, answer) + b"\n" + answer)


def _check(question: str, answer: bytes) -> bytes:
    return storage.digest(question.encode() + answer).encode()


def _path(folder: str, question: str) -> Path:
    return storage.cache_folder() / folder / storage.digest(question.encode())
