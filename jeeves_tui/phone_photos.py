"""Where a photo from the phone waits until a session has its own copy.

It may be the only one, so it is not in the cache and never expires. It has the camera's tags, so it goes with its
session: it waits in that folder, or for a puzzle that is not made yet in a folder of its own.
"""

import re
import time
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from jeeves_tui import storage
from jeeves_tui.errors import StorageError

FOLDER = "phone"
BOX, PIECES = "box", "phone"  # how the files' names begin


def folder_in(session: Path) -> Path:
    return session / FOLDER


def new_folder() -> Path:
    """For a puzzle that is not made yet. It exists from its first photo."""
    return _root() / time.strftime("%Y-%m-%d-%H.%M.%S")


def left_over() -> Path | None:
    """The latest such folder that still has photos."""
    return max(filter(waiting, _root().glob("*")), default=None)


def keep(folder: Path, kind: str, name: str, content: bytes) -> Path:
    """Slow. `name` is digits, dots and dashes, and then a suffix."""
    photo = folder / f"{kind}-{name}"
    with storage.trying_to("write in", folder):
        _make(folder)
    with storage.replacing(photo, only_new=True) as file:
        file.write(content)
    return photo


def waiting(folder: Path, kinds: Sequence[str] = (BOX, PIECES)) -> list[Path]:
    """Oldest first. They get read and deleted, and a session may come from anyone, so links do not count."""
    found, pattern = [], rf"({'|'.join(kinds)})-[\d.-]+\.[a-z]+"
    with suppress(OSError):
        for path in () if folder.is_symlink() else folder.iterdir():
            if re.fullmatch(pattern, path.name) and path.is_file() and not path.is_symlink():
                found.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(found)]


def discard(photos: Iterable[Path]) -> None:
    """An empty folder stays, since the next photo may be on its way there."""
    for photo in photos:
        with suppress(OSError):
            photo.unlink()


def move_into(session: Path, photo: Path) -> Path:
    """Let a new puzzle's photo wait with its session. Returns where it is now. The user's own files stay put."""
    with suppress(OSError, StorageError):
        if _is_for_new_puzzle(photo):
            _make(folder_in(session))
            storage.rename(photo, folder_in(session) / photo.name)
            return folder_in(session) / photo.name
    return photo


def finish_with(photos: Iterable[Path]) -> None:
    """Delete those of a new puzzle's photos that came from the phone, and any box that a retake replaced."""
    ours = list(filter(_is_for_new_puzzle, photos))
    discard(ours)
    for folder in {photo.parent for photo in ours}:
        discard(waiting(folder, [BOX]))
        with suppress(OSError):
            folder.rmdir()


def discard_copies(digests: Collection[str]) -> None:
    """Slow. Of photos that a session took by their paths, or that were uploaded to the cache."""
    for folder in (*_root().glob("*"), *(storage.cache_folder() / FOLDER).glob("*")):
        with suppress(OSError):
            if copies := [photo for photo in waiting(folder) if storage.digest(photo.read_bytes()) in digests]:
                discard(copies)
                folder.rmdir()


def _root() -> Path:
    return storage.data_folder() / FOLDER


def _is_for_new_puzzle(photo: Path) -> bool:
    return photo.parent.parent == _root()


def _make(folder: Path) -> None:
    if folder.is_symlink():
        raise StorageError(f"Cannot write in {folder}: it is a link.")
    folder.mkdir(parents=folder.parent == _root(), exist_ok=True)  # a deleted session must not come back
