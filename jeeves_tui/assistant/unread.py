"""The photos that the user gave and that are still to be added, kept in case Jeeves ends first."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from jeeves_tui import storage
from jeeves_tui.errors import StorageError, one_line
from jeeves_tui.session.session import Session
from jeeves_tui.wording import counted

MOST_NAMED = 10  # photos: more names would crowd a small screen


def say_unread(paths: Sequence[Path]) -> str:
    names = ", ".join(path.name for path in paths[:MOST_NAMED]) + " and those after" * (len(paths) > MOST_NAMED)
    return one_line(f"{counted(len(paths), 'photo')} {'was' if len(paths) == 1 else 'were'} not added: {names}.")


class Unread:
    """A queue of paths. It is saved if the disk allows, and works in memory if not."""

    def __init__(self, session: Session) -> None:
        self.paths: list[Path] = []
        # Outside the folder, which may come from anyone and must not name files to read. An inode outlasts a rename.
        with storage.trying_to("read", session.folder):
            key = f"{session.folder.stat().st_ino} {session.record.box}"
        self._note = storage.cache_folder() / "unread" / storage.digest(key.encode())
        with suppress(OSError, ValueError):
            self.paths = [Path(os.fsdecode(path)) for path in self._note.read_bytes().split(b"\0") if path]

    def keep(self, paths: Sequence[Path]) -> None:
        """In place of those before."""
        self.paths = list(paths)
        with suppress(OSError, StorageError):
            if paths:
                self._note.parent.mkdir(parents=True, exist_ok=True)
                storage.write(self._note, b"\0".join(os.fsencode(path.absolute()) for path in paths))
            else:
                self._note.unlink(missing_ok=True)
