"""A session's photos and outlines: files named by their content, written once and never changed."""

import json
import re
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from jeeves_tui import storage
from jeeves_tui.errors import JeevesError, SessionError, StorageError
from jeeves_tui.session.events import KEPT_FILE, PhotoOfPieces
from jeeves_tui.session.grid import FARTHEST_CORNER

# Files to keep, by name. Each is fetched only as it is written, so that hundreds of photos are never in memory at once.
Files = Mapping[str, Callable[[], bytes]]

OUTLINES = ".outlines.json"
SPARE_OUTLINES = ".outlines.spare"  # a copy: another finder might number the pieces otherwise
WIDEST_PIECE = 165_000  # tenths of a pixel: the width of a 200-megapixel photo
TRUSTED_FOR = 7 * 24 * 3600  # seconds that an unchanged file goes unchecked: a disk can decay without a trace

_OUTLINES = TypeAdapter(list[list[int]])


def name_for(content: bytes, suffix: str) -> str:
    """The name under which this content is kept. The suffix is only for picture viewers, so an odd one is dropped."""
    name = storage.digest(content)
    return name + suffix.lower() if re.fullmatch(KEPT_FILE, name + suffix.lower()) else name


def encode_outlines(outlines: Sequence[list[int]]) -> bytes:
    """One outline a line, each x, y, x, y... in tenths of a pixel."""
    lines = ",\n".join(json.dumps(outline, separators=(",", ":")) for outline in outlines)
    return f"[{lines}]".encode()


def _is_outline(numbers: list[int]) -> bool:
    if len(numbers) < 6 or len(numbers) % 2:
        return False
    spans = [(min(axis), max(axis)) for axis in (numbers[::2], numbers[1::2])]
    return all(low >= -WIDEST_PIECE and high <= min(low + WIDEST_PIECE, 10 * FARTHEST_CORNER) for low, high in spans)


class Album:
    """The `photos` folder of one session."""

    def __init__(self, session: Path) -> None:
        self.session = session
        self._folder = session.resolve() / "photos"
        self._coming: dict[str, Callable[[], bytes]] = {}
        self._originals: dict[str, Path] = {}

    @contextmanager
    def as_if_kept(self, files: Files, originals: Mapping[str, Path]) -> Iterator[None]:
        """For working out a move from the state that it would make. `originals` are where its photos lie meanwhile."""
        self._coming |= files
        self._originals |= originals
        try:
            yield
        finally:
            for name in files:
                self._coming.pop(name, None)
                self._originals.pop(name, None)

    def to_read(self, name: str) -> Path:
        return self._originals.get(name) or self.path(name)

    def path(self, name: str) -> Path:
        path = self._folder / name
        if path.is_symlink() or self._folder.is_symlink():
            raise SessionError(f"{path} is a link, and a session uses only the files in its own folder.")
        return path

    def read(self, name: str) -> bytes:
        with storage.trying_to("read", self.path(name)):
            content = self.path(name).read_bytes()
        if not name.startswith(storage.digest(content)):
            raise SessionError(f"{self.path(name)} is damaged: it has changed since it was saved.")
        return content

    def outlines(self, photo: PhotoOfPieces) -> list[list[int]]:
        with suppress(ValidationError):
            coming = self._coming.get(photo.outlines)
            content = coming() if coming else self.spare(photo.outlines) or self.read(photo.outlines)
            outlines = _OUTLINES.validate_json(content)
            if len(outlines) == photo.pieces and all(map(_is_outline, outlines)):
                return outlines
        raise SessionError(f"{self.path(photo.outlines)} is damaged: it does not hold {photo.pieces} outlines.")

    def spare(self, name: str) -> bytes | None:
        """The copy of some outlines, if it is sound."""
        with suppress(JeevesError):
            return self.read(name.replace(OUTLINES, SPARE_OUTLINES))
        return None

    def names(self) -> set[str]:
        """Of the files that are there, spares apart."""
        return {name for name in self._listed() if not name.endswith(SPARE_OUTLINES)}

    def unsound(self, names: Collection[str]) -> set[str]:
        """Those that do not read back as saved. The cache remembers the others, so opening reads no photo twice."""
        ledger = storage.cache_folder() / "checked" / storage.digest(bytes(self._folder))
        known: set[bytes] = set()
        with suppress(OSError):
            known = set(ledger.read_bytes().split())
        sound: dict[str, bytes] = {}
        for name in names:
            path = self.path(name)
            with suppress(JeevesError):
                stamp = self._stamp(path)
                if stamp not in known:
                    self.read(name)
                sound[name] = stamp
        if set(sound.values()) != known:
            with suppress(OSError, StorageError):
                ledger.parent.mkdir(parents=True, exist_ok=True)
                storage.write(ledger, b"\n".join(sound.values()))
        return set(names) - sound.keys()

    def keep(self, files: Files) -> None:
        for name, fetch in files.items():
            path = self.path(name)
            with storage.trying_to("write in", self._folder):
                self._folder.mkdir(exist_ok=True)
            spare = self.path(name.replace(OUTLINES, SPARE_OUTLINES)) if name.endswith(OUTLINES) else None
            storage.write(path, fetch(), spare)

    def keep_only(self, names: set[str]) -> None:
        """Delete the files of moves that can no longer be redone, or were never saved. Needs the session's lock."""
        spares = {name.replace(OUTLINES, SPARE_OUTLINES) for name in names}
        with suppress(OSError, JeevesError):  # a file left behind only takes up room
            for name in self._listed() - names - spares:
                self.path(name).unlink()
            storage.sweep(self._folder)

    def set_aside(self, name: str) -> Path | None:
        """Move a file, if it is there, to where nothing reads or deletes it."""
        path = self.path(name)
        with storage.trying_to("read", path):
            if not path.is_file():
                return None
            aside = self._folder.parent / f"damaged-{storage.digest(path.read_bytes())[:8]}{path.suffix}"
        with storage.trying_to("move", path):
            storage.rename(path, aside)
        return aside

    def _listed(self) -> set[str]:
        return {path.name for path in self._folder.glob("*") if re.fullmatch(KEPT_FILE, path.name)}

    @staticmethod
    def _stamp(path: Path) -> bytes:
        with storage.trying_to("read", path):
            if not path.is_file():
                raise SessionError(f"{path} is missing.")
            stat = path.stat()
        stamp = path.name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, time.time() // TRUSTED_FOR
        return storage.digest(repr(stamp).encode()).encode()
