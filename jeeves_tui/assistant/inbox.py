"""A watched folder: which of its photos are new, and have finished arriving."""

from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from jeeves_tui import storage
from jeeves_tui.assistant.intake import is_photo
from jeeves_tui.errors import StorageError

LEDGER = "watched.json"

Stamp = tuple[int, int]  # a file's bytes, and when it last changed in nanoseconds
_STAMPS = TypeAdapter(dict[str, Stamp])  # by a hash of the path, since a file's name need not be valid text


class Inbox:
    """Remembers, in the session's folder, the files that were dealt with. One that changes is new again."""

    def __init__(self, folder: Path, session: Path) -> None:
        self.folder = folder
        self._ledger = session / LEDGER
        self._passed: dict[str, Stamp] | None = None
        self._last_look: dict[Path, Stamp] = {}

    def begin(self) -> None:
        """Pass over all that is there now."""
        self._passed = {_key(path): stamp for path, stamp in self._look().items()}
        storage.write(self._ledger, _STAMPS.dump_json(self._passed))

    def ready(self) -> list[Path]:
        """The new photos that have not changed since the last call, oldest first."""
        passed, before = self._recall(), self._last_look
        self._last_look = now = self._look()
        still = [path for path, stamp in now.items() if stamp[0] and before.get(path) == stamp]
        return sorted((path for path in still if passed.get(_key(path)) != now[path]), key=lambda p: (now[p][1], p))

    def pass_over(self, path: Path, for_good: bool = True) -> None:
        """Offer a ready photo no more: for good, or else until the puzzle is next opened."""
        stamp = self._recall()[_key(path)] = self._last_look[path]
        if for_good:
            with suppress(StorageError, OSError, ValidationError):  # it is only looked at again next time
                saved = _STAMPS.validate_json(self._ledger.read_bytes())
                storage.write(self._ledger, _STAMPS.dump_json(saved | {_key(path): stamp}))

    def _recall(self) -> dict[str, Stamp]:
        if self._passed is None:
            try:
                self._passed = _STAMPS.validate_json(self._ledger.read_bytes())
            except (OSError, ValidationError):
                self.begin()  # better than taking in a whole camera roll
        return self._passed if self._passed is not None else {}

    def _look(self) -> dict[Path, Stamp]:
        stamps = {}
        with storage.trying_to("watch", self.folder):
            for path in filter(is_photo, self.folder.iterdir()):
                with suppress(OSError):  # it may be gone already
                    stat = path.stat()
                    stamps[path] = stat.st_size, stat.st_mtime_ns
        return stamps


def _key(path: Path) -> str:
    return storage.digest(bytes(path))
