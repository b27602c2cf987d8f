"""A watched folder: which of its photos are new, and have finished arriving."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG

from pydantic import TypeAdapter, ValidationError

from jeeves_tui import storage
from jeeves_tui.assistant.photo_files import is_photo
from jeeves_tui.errors import JeevesError, PhotoError, StorageError
from jeeves_tui.session.record import Record

LEDGER = "watched.json"
UNWRITTEN = bytes(512)  # a disk's smallest block
TAIL = 131_072  # bytes: more than the zeros with which some cameras pad a JPEG
END_OF_JPEG = b"\xff\xd9"
PATIENCE = 40  # looks, about a minute, before an unfinished copy is given up as stalled

Stamp = tuple[int, int]  # a file's bytes, and when it last changed in nanoseconds
_STAMPS = TypeAdapter(dict[str, Stamp])  # by a hash of the path, since a file's name need not be valid text


class WatchedFolder:
    """Remembers, in the session's folder, the files that were dealt with. One that changes is new again."""

    def __init__(self, folder: Path, session: Path) -> None:
        self.folder = folder
        self._ledger = session / LEDGER
        self._passed: dict[str, Stamp] | None = None
        self._last_look: dict[Path, Stamp] = {}
        self._waited: Counter[tuple[Path, Stamp]] = Counter()

    def begin(self) -> None:
        """Pass over all that is there now."""
        self._passed = {_key(path): stamp for path, stamp in self._look().items()}
        storage.write(self._ledger, _STAMPS.dump_json(self._passed))

    def ready(self) -> list[Path]:
        """The new photos that have not changed since the last call, oldest first. One that is unfinished comes late."""
        passed, before = self._recall(), self._last_look
        self._last_look = now = self._look()
        still = [path for path, stamp in now.items() if stamp[0] and before.get(path) == stamp]
        new = [path for path in still if passed.get(_key(path)) != now[path]]
        waiting = [(path, now[path]) for path in new if not _finished(path)]
        self._waited = Counter({file: self._waited[file] + 1 for file in waiting})
        done = [path for path in new if not 0 < self._waited[path, now[path]] <= PATIENCE]
        return sorted(done, key=lambda path: (now[path][1], path))

    def pass_over(self, path: Path, for_good: bool = True) -> None:
        """List a ready photo no more: for good, or else until the puzzle is next opened."""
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
                    if S_ISREG(stat.st_mode):
                        stamps[path] = stat.st_size, stat.st_mtime_ns
        return stamps


def check_finished(path: Path) -> None:
    """Windows and network shares give a copy its full size at once, and it is locked or ends in zeros until done."""
    with storage.trying_to("read", path), path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - TAIL))
        tail = file.read(TAIL)
    if tail.endswith(UNWRITTEN) and not tail.rstrip(b"\0").endswith(END_OF_JPEG):
        raise PhotoError(f"{path} seems only partly copied. If it is whole, add it by hand.")


def _finished(path: Path) -> bool:
    try:
        check_finished(path)
    except JeevesError:
        return False
    return True


def _key(path: Path) -> str:
    return storage.digest(bytes(path))


def allow(record: Record, folder: str) -> None:
    """Leave to watch is kept outside the session, so that one from elsewhere cannot give itself any."""
    path = _leave(record, folder)
    with storage.trying_to("write in", path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def chosen_folder(record: Record) -> Path | None:
    """The folder that the record names, if it was chosen for this puzzle on this machine."""
    folder = record.settings.watched_folder
    return Path(folder) if folder is not None and _leave(record, folder).is_file() else None


def _leave(record: Record, folder: str) -> Path:
    return storage.data_folder() / "watching" / storage.digest(f"{record.box} {folder}".encode(errors="replace"))
