"""Paths as people type them, and as terminals paste a dragged file."""

import glob
import os
import re
import shlex
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from jeeves_tui.assistant import is_photo
from jeeves_tui.errors import JeevesError
from jeeves_tui.storage import trying_to

WINDOWS = os.name == "nt"
# There a backslash parts folders and an apostrophe is a letter, except that PowerShell writes & 'gran''s box.jpg'.
WINDOWS_WORD = re.compile(r""""([^"]*)"|(?:& )?'((?:[^']|'')*)'(?![^ ])|([^ "]+)""")
PATH_START = re.compile(r"""['"/]|~[/\\]|file:|[A-Za-z]:[/\\]|\\\\|& '""")


def read_paths(text: str) -> list[Path]:
    """The paths in a line: one plain path, or several that are quoted or escaped. `~` and `*` work as in a shell."""
    text = text.strip()
    if not text:
        return []
    if whole := _existing(text):
        return whole
    quoted = text.startswith(("'", '"', "& '")) or ("\\" in text and not WINDOWS)
    try:
        words = _words(text)
    except ValueError:
        if quoted:
            raise JeevesError(f"There is no file {text}. If that is several files, close every quote.") from None
        words = []
    found = [_existing(word) for word in words]
    if not quoted and not any(found):  # one path that is not there yet, whatever spaces and apostrophes it has
        return [Path(_spelt_out(text))]
    return [path for word, paths in zip(words, found, strict=True) for path in paths or [Path(_spelt_out(word))]]


def read_path(text: str) -> Path | None:
    """The one path in a line, which need not exist yet. None if the line is empty."""
    paths = read_paths(text)
    if len(paths) > 1 and all(os.path.exists(path) for path in paths):  # noqa: PTH110
        raise JeevesError(f"That is {len(paths)} files. Give just one.")
    if not paths:
        return None
    # Several words that do not all name something are one path with spaces in it.
    return paths[0] if len(paths) == 1 else Path(_spelt_out(text.strip()))


def add_dropped(line: str, dropped: str) -> str:
    """The line with some pasted text at its end, and each dropped file kept apart from the others."""
    parts = [part for part in dropped.splitlines() if part.strip()]
    if not (parts and PATH_START.match(parts[0])):
        return line + " ".join(parts)
    if len(parts) == 1 and not line.strip():
        return parts[0]
    # Some terminals and file managers give bare paths, one a line, which need quotes once they stand side by side.
    return " ".join(
        write_paths(found) if len(found := _existing(part.strip())) == 1 else part.strip()
        for part in (line, *parts)
        if part.strip()
    )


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
    return " ".join(f'"{path}"' if WINDOWS else shlex.quote(str(path)) for path in paths)


def _words(text: str) -> list[str]:
    if WINDOWS:
        return [double or single.replace("''", "'") or bare for double, single, bare in WINDOWS_WORD.findall(text)]
    return shlex.split(text)


def _spelt_out(word: str) -> str:
    """A `file:` address or a leading `~` as a plain path."""
    if re.match(r"file:(///|//localhost/|/(?!/))\S*$", word):
        return url2pathname(urlsplit(word).path)
    return os.path.expanduser(word)  # noqa: PTH111 (Path's own raises on an unknown ~user)


def _existing(word: str) -> list[Path]:
    # Path's own methods raise on a very long name, and cannot glob an absolute pattern.
    word = _spelt_out(word)
    if os.path.exists(word):  # noqa: PTH110
        return [Path(word)]
    if "*" not in word and "?" not in word:
        return []
    # Brackets are common in names, and *.jpg is meant to find IMG_1.JPG too.
    stem, suffix = os.path.splitext(word.replace("[", "[[]"))  # noqa: PTH122
    pattern = stem + re.sub("[A-Za-z]", lambda letter: f"[{letter[0]}{letter[0].swapcase()}]", suffix)
    return [Path(name) for name in sorted(glob.glob(pattern))]  # noqa: PTH207
