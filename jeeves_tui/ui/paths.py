"""Paths as people type them, and as terminals paste a dragged file."""

import glob
import os
import shlex
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from jeeves_tui.errors import JeevesError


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
