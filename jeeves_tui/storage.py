"""Folders, atomic writes and locks."""

import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import filelock
import platformdirs

from jeeves_tui.errors import StorageError

LOCK_WAIT = 20  # seconds: a holder only saves a move or copies photos, so a longer wait means that it is stuck


def data_folder() -> Path:
    """Where sessions are kept."""
    home = os.environ.get("JEEVES_HOME")
    return Path(home).absolute() / "data" if home else platformdirs.user_data_path("jeeves", appauthor=False)


def cache_folder() -> Path:
    """Where everything that can be worked out again is kept."""
    home = os.environ.get("JEEVES_HOME")
    return Path(home).absolute() / "cache" if home else platformdirs.user_cache_path("jeeves", appauthor=False)


def digest(content: bytes) -> str:
    """A name for this content and no other."""
    return hashlib.sha256(content).hexdigest()[:32]


@contextmanager
def trying_to(verb: str, path: Path) -> Iterator[None]:
    """Turn the system's refusal into a message for the user."""
    try:
        yield
    except OSError as error:
        raise StorageError(f"Cannot {verb} {path}: {error.strerror or error}.") from None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which becomes `path` whole or not at all, even if the power fails."""
    draft = path.parent / f".{secrets.token_hex(8)}.part"
    with trying_to("write", path):
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            rename(draft, path)
        finally:
            draft.unlink(missing_ok=True)


def write(path: Path, content: bytes) -> None:
    """Write a whole file atomically."""
    with replacing(path) as file:
        file.write(content)


def rename(source: Path, target: Path) -> None:
    """Rename a file or folder, and see the new name onto the disk."""
    source.replace(target)
    if os.name == "posix":  # Windows cannot open a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other processes and threads from changing the folder."""
    with trying_to("write in", folder):
        folder.stat()  # filelock would bring a deleted folder back
        try:
            with filelock.FileLock(folder / ".lock", timeout=LOCK_WAIT):
                yield
        except filelock.Timeout:
            raise StorageError(f"Another Jeeves is busy with {folder}. Try again in a moment.") from None
