"""Guesses kept on disk, keyed by what they were made from. A missing or damaged entry is made again."""

import time
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from jeeves_tui import storage
from jeeves_tui.errors import StorageError
from jeeves_tui.hints import evidence

LONGEST_UNUSED = 60 * 24 * 3600  # seconds: a puzzle left for two months can wait a minute for its hints
MOST_BYTES = 2_000_000_000  # room for a few of the largest puzzles

Guess = TypeVar("Guess")  # a dataclass of numpy arrays, and of other such dataclasses


def recall(kind: type[Guess], inputs: object, make: Callable[[], Guess]) -> Guess:
    """The guess made from these inputs, whose repr must tell their content: from the cache, or else from `make`."""
    path = _path(kind, inputs)
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            guess = _assembled(kind, arrays)
    except (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile):
        guess = make()
        keep(guess, inputs)
    with suppress(OSError):
        path.touch()  # pruning goes by last use
    return guess


def keep(guess: object, inputs: object) -> None:
    """Put a guess in the cache, if the disk allows: without it Jeeves is only slower."""
    path = _path(type(guess), inputs)
    with suppress(OSError, StorageError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with storage.replacing(path) as file:
            np.savez(file, **_arrays(guess))
        _prune(path.parent)


def _arrays(guess: Any, within: str = "") -> dict[str, Any]:
    """Each by its dotted name."""
    if not is_dataclass(guess):
        return {within: guess}
    parts = (_arrays(getattr(guess, field.name), f"{within}.{field.name}") for field in fields(guess))
    return {name: array for part in parts for name, array in part.items()}


def _assembled(kind: Any, arrays: Mapping[str, np.ndarray], within: str = "") -> Any:
    if not isinstance(kind, type) or not is_dataclass(kind):
        return arrays[within]
    return kind(*(_assembled(field.type, arrays, f"{within}.{field.name}") for field in fields(kind)))


def _path(kind: type, inputs: object) -> Path:
    key = storage.digest(repr((evidence.EDITION, inputs)).encode())
    return storage.cache_folder() / "guesses" / f"{kind.__name__.lower()}-{key}.npz"


def _prune(folder: Path) -> None:
    entries = [(path.stat(), path) for path in folder.iterdir()]
    total = 0
    for stat, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        total += stat.st_size
        if total > MOST_BYTES or stat.st_mtime < time.time() - LONGEST_UNUSED:
            path.unlink()
