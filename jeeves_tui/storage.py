"""Folders, atomic writes and locks."""

import hashlib
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

import filelock
import platformdirs

from jeeves_tui.errors import FileTakenError, StorageError

LOCK_WAIT = 20  # seconds: a holder only saves a move or copies photos, so a longer wait means that it is stuck
LOCK_TAKEN_WITHIN = 5  # seconds: a younger lock file with no draft may have a live maker who is about to take it
BUSY_WAIT = 2  # seconds: a virus scanner or an indexer lets go of a file well within this
BUSY_PAUSE = 0.02  # seconds between tries

Result = TypeVar("Result")

_DRAFT = re.compile(r"(\.jeeves-[0-9a-f]{16})\.(?:part|lock)")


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
def draft_in(folder: Path) -> Iterator[Path]:
    """A hidden path for a file or folder in the making. Whatever is still there afterwards is deleted.

    The maker holds a lock beside it, which the system drops if the maker is killed. That tells the next one what to
    sweep away.
    """
    sweep(folder)
    draft = folder / f".jeeves-{secrets.token_hex(8)}.part"
    with _claimed(draft, LOCK_WAIT):
        yield draft


@contextmanager
def _claimed(draft: Path, wait: float) -> Iterator[None]:
    lock = draft.with_suffix(".lock")
    with filelock.FileLock(lock, timeout=wait):
        try:
            yield
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            for path in (draft, lock):
                with suppress(OSError):  # the next sweep tries again
                    path.unlink()


def sweep(folder: Path) -> None:
    """Delete the drafts whose makers are gone."""
    for stem in {match[1] for name in os.listdir(folder) if (match := _DRAFT.fullmatch(name))}:  # noqa: PTH208 (speed)
        draft = folder / f"{stem}.part"
        with suppress(OSError):  # such as the Timeout that says its maker is alive
            if draft.exists() or draft.with_suffix(".lock").stat().st_mtime < time.time() - LOCK_TAKEN_WITHIN:
                with _claimed(draft, 0):
                    pass


@contextmanager
def replacing(path: Path, only_new: bool = False) -> Iterator[BinaryIO]:
    """A file to write, which becomes `path` whole or not at all, even if the power fails.

    With `only_new`, a file that is there by then is left alone.
    """
    with trying_to("write", path), draft_in(path.parent) as draft:
        with draft.open("x+b") as file:
            yield file
            _sync(file)
        if only_new:
            _rename_to_new(draft, path)
        else:
            rename(draft, path)


def write(path: Path, content: bytes, spare: Path | None = None) -> None:
    """Write a whole file atomically. A spare copy goes into place first, and only if there is room for both."""
    with replacing(path) as file:
        file.write(content)
        if spare:
            _sync(file)
            write(spare, content)


def _sync(file: BinaryIO) -> None:
    file.flush()
    _reach_disk(file.fileno())


def _reach_disk(descriptor: int) -> None:
    if sys.platform == "darwin":  # where fsync stops at the drive's own cache
        import fcntl

        with suppress(OSError):  # network and some external disks lack it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _rename_to_new(source: Path, target: Path) -> None:
    """Of two writers only one can make the name. A hard link would do it in one step, but FAT disks have none."""
    try:
        target.touch(exist_ok=False)
    except FileExistsError:
        raise FileTakenError(target) from None
    try:
        patiently(lambda: source.replace(target))
    except OSError:
        target.unlink()
        raise
    _sync_folder(target.parent)


def rename(source: Path, target: Path) -> None:
    """Rename a file or folder, and see the new name onto the disk."""
    patiently(lambda: source.replace(target))
    _sync_folder(target.parent)


def patiently(act: Callable[[], Result]) -> Result:
    """Windows refuses to move a file that another process has open, or to open one on the move. That soon passes."""
    deadline = time.monotonic() + BUSY_WAIT
    while True:
        try:
            return act()
        except PermissionError:
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise
            time.sleep(BUSY_PAUSE)


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _reach_disk(descriptor)
        finally:
            os.close(descriptor)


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
