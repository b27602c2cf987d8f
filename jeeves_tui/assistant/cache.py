"""Each session's guesses on disk, keyed by what they were made from. A missing or damaged entry is made again."""

import os
import shutil
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import numpy as np

from jeeves_tui import storage
from jeeves_tui.errors import StorageError

EDITION = 32  # raised whenever a guess would come out differently, so that caches are rebuilt
LONGEST_UNUSED = 60 * 24 * 3600  # seconds: a puzzle left for two months can wait a minute for its hints
MOST_BYTES = 2_000_000_000  # room for a few of the largest puzzles
CHECK_BYTES = 4  # an entry is a CRC-32 and then its arrays, so that nothing damaged is ever parsed
CHUNK = 1 << 20  # bytes checked at a time

Guess = TypeVar("Guess")  # a dataclass of numpy arrays, and of other such dataclasses


def recall(session: Path, kind: type[Guess], inputs: object, make: Callable[[], Guess]) -> Guess:
    """The guess made from these inputs, whose repr must tell their content: from the cache, or else from `make`."""
    path = _path(session, kind, inputs)
    try:
        with path.open("rb") as file:
            if file.read(CHECK_BYTES) != _check(file):
                raise ValueError
            file.seek(CHECK_BYTES)
            guess = _read(kind, file)
    except (OSError, ValueError):
        guess = make()
        keep(session, guess, inputs)
    with suppress(OSError):
        os.utime(path)  # pruning goes by last use
    return guess


def keep(session: Path, guess: object, inputs: object) -> None:
    """Put a guess in the cache, if the disk allows: without it Jeeves is only slower."""
    path = _path(session, type(guess), inputs)
    with suppress(OSError, StorageError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with storage.replacing(path) as file:
            file.write(bytes(CHECK_BYTES))
            for array in _arrays(guess):
                np.save(file, array, allow_pickle=False)
            file.seek(CHECK_BYTES)
            check = _check(file)
            file.seek(0)
            file.write(check)
        _prune(_root())


def follow(session: Path, renamed: Path) -> None:
    """Let a session's guesses follow it to its new folder."""
    with suppress(OSError):
        (_root() / session.name).rename(_root() / renamed.name)


def keep_only(sessions: Iterable[Path]) -> None:
    """Delete the guesses of all other sessions, cut-outs among them, and of those that were never finished."""
    kept = {session.name for session in sessions}
    for path in _root().glob("*"):
        if path.name not in kept:
            shutil.rmtree(path, ignore_errors=True)
            with suppress(OSError):
                path.unlink()


def _root() -> Path:
    return storage.cache_folder() / "guesses"


def _check(file: BinaryIO) -> bytes:
    """Of the rest of the file."""
    check = 1  # not 0, which a file of zeros could match
    while chunk := file.read(CHUNK):
        check = zlib.crc32(chunk, check)
    return check.to_bytes(CHECK_BYTES)


def _parts(kind: Any) -> dict[str, Any]:
    """The types of a dataclass's fields, by name. An array has none."""
    return {field.name: field.type for field in fields(kind)} if isinstance(kind, type) and is_dataclass(kind) else {}


def _layout(kind: Any) -> object:
    return [(name, _layout(part)) for name, part in _parts(kind).items()]


def _arrays(guess: Any) -> Iterator[np.ndarray]:
    if not is_dataclass(guess):
        yield guess
    for name in _parts(type(guess)):
        yield from _arrays(getattr(guess, name))


def _read(kind: Any, file: BinaryIO) -> Any:
    if parts := _parts(kind):
        return kind(*(_read(part, file) for part in parts.values()))
    return np.lib.format.read_array(file, allow_pickle=False)


def _path(session: Path, kind: type, inputs: object) -> Path:
    key = storage.digest(repr((EDITION, _layout(kind), inputs)).encode())
    return _root() / session.name / f"{kind.__name__.lower()}-{key}.arrays"


def _prune(folder: Path) -> None:
    entries = [(path.stat(), path) for path in folder.rglob("*.arrays")]  # not the drafts of other processes
    total = 0
    for stat, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        total += stat.st_size
        if total > MOST_BYTES or stat.st_mtime < time.time() - LONGEST_UNUSED:
            path.unlink()
