"""Paths as people type them, and as terminals paste a dragged file."""

import glob
import os
import shlex
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from jeeves_tui.assistant.intake import is_photo
from jeeves_tui.errors import JeevesError
from jeeves_tui.storage import trying_to


def read_paths(text: str) -> list[Path]:
    """The paths in a line: one plain path, or several that are quoted or escaped. `~` and `*` work as in a shell."""
    text = text.strip()
    if not text:
        return []
    if whole := _existing(text):
        return whole
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt":
        words.escape = ""  # there a backslash parts folders
    try:
        return [path for word in words for path in _existing(word) or [Path(word)]]
    except ValueError:
        raise JeevesError(f"There is no file {text}. If that is several files, close every quote.") from None


def read_path(text: str) -> Path | None:
    """The one path in a line, which need not exist yet. None if the line is empty."""
    paths = read_paths(text)
    if len(paths) > 1 and all(os.path.exists(path) for path in paths):  # noqa: PTH110
        raise JeevesError(f"That is {len(paths)} files. Give just one.")
    if not paths:
        return None
    # Several words that name nothing are one path with spaces in it.
    return Path(os.path.expanduser(paths[0] if len(paths) == 1 else text.strip()))  # noqa: PTH111


def photos_in(paths: list[Path]) -> list[Path]:
    """The paths, with each folder's photos in its place."""
    photos = []
    for path in paths:
        with trying_to("read", path):
            inside = sorted(filter(is_photo, path.iterdir())) if path.is_dir() else [path]
        if not inside:
            raise JeevesError(f"There are no photos in {path}.")
        photos += inside
    return photos


def write_paths(paths: list[Path]) -> str:
    """A line that `read_paths` reads back."""
    return shlex.join(str(path) for path in paths)


def _existing(word: str) -> list[Path]:
    if word.startswith("file:///"):
        word = url2pathname(urlsplit(word).path)
    # Path's own methods raise on an unknown ~user or a very long name, and cannot glob an absolute pattern.
    word = os.path.expanduser(word)  # noqa: PTH111
    found = [word] if os.path.exists(word) else sorted(glob.glob(word))  # noqa: PTH110, PTH207
    return [Path(name) for name in found]
