"""A session's photos and outlines: files named by their content, written once and never changed."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from jeeves_tui import storage
from jeeves_tui.errors import SessionError
from jeeves_tui.session.events import KEPT_FILE, AddPhoto

# Files to keep, by name. Each is fetched only as it is written, so that hundreds of photos are never in memory at once.
Files = Mapping[str, Callable[[], bytes]]

_OUTLINES = TypeAdapter(list[list[int]])


def name_for(content: bytes, suffix: str) -> str:
    """The name under which this content is kept. The suffix is only for picture viewers, so an odd one is dropped."""
    name = storage.digest(content)
    return name + suffix.lower() if re.fullmatch(KEPT_FILE, name + suffix.lower()) else name


def encode_outlines(outlines: Sequence[list[int]]) -> bytes:
    """One outline a line, each x, y, x, y... in tenths of a pixel."""
    lines = ",\n".join(json.dumps(outline, separators=(",", ":")) for outline in outlines)
    return f"[{lines}]".encode()


class Album:
    """The `photos` folder of one session."""

    def __init__(self, session: Path) -> None:
        self._folder = session.resolve() / "photos"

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

    def outlines(self, photo: AddPhoto) -> list[list[int]]:
        with suppress(ValidationError):
            outlines = _OUTLINES.validate_json(self.read(photo.outlines))
            if len(outlines) == photo.pieces and all(len(one) >= 6 and len(one) % 2 == 0 for one in outlines):
                return outlines
        raise SessionError(f"{self.path(photo.outlines)} is damaged: it does not hold {photo.pieces} outlines.")

    def keep(self, files: Files) -> None:
        for name, fetch in files.items():
            path = self.path(name)
            with storage.trying_to("write in", self._folder):
                self._folder.mkdir(exist_ok=True)
            storage.write(path, fetch())

    def discard(self, names: set[str]) -> None:
        for name in names:
            with suppress(OSError):  # a file left behind only takes up room
                self.path(name).unlink()
