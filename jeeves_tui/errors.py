"""The one family of errors that users see. Each message is one plain line that names the cause."""

import unicodedata
from pathlib import Path


class JeevesError(Exception):
    """Something that the user can put right."""


class PhotoError(JeevesError):
    """A photo cannot be read or used."""


class InputError(JeevesError):
    """Something typed makes no sense, or is past a limit."""


class MoveError(JeevesError):
    """A move cannot be made as the puzzle stands."""


class SessionError(JeevesError):
    """A session cannot be found, made or opened."""


class StorageError(JeevesError):
    """A file cannot be read or written."""


class FileTakenError(StorageError):
    """A file would be replaced, and the user has not agreed to that."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} already exists.")
        self.path = path


def one_line(text: str) -> str:
    """The text without line breaks or terminal codes, which a file's name can bring into a message."""
    return "".join("?" if unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") else letter for letter in text)
