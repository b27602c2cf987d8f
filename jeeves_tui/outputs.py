"""Files that the user names. One rule holds for all: a file that exists is replaced only when the user says so."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from jeeves_tui import storage
from jeeves_tui.errors import FileTakenError, InputError


def check(out: Path, force: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any work is done, what `writing` would refuse. Even `force` never writes over an input."""
    if "\0" in str(out):
        raise InputError("A file's name cannot hold a null character.")
    with storage.trying_to("write", out):
        out.parent.stat()
        if out.exists():
            if not out.is_file():
                raise InputError(f"Cannot write {out}: it is not a file.")
            if any(path.exists() and out.samefile(path) for path in inputs):
                raise InputError(f"{out} is one of the inputs, and Jeeves never writes over those.")
        if not force and os.path.lexists(out):
            raise FileTakenError(out)


@contextmanager
def writing(out: Path, force: bool) -> Iterator[BinaryIO]:
    """A file to write, which becomes `out` whole or not at all."""
    check(out, force)
    with storage.replacing(out.resolve() if force else out, only_new=not force) as file:
        yield file


def write(out: Path, content: bytes, force: bool) -> None:
    with writing(out, force) as file:
        file.write(content)
