"""Files that the user asks for by name."""

from collections.abc import Iterable
from pathlib import Path

from jeeves_tui import storage
from jeeves_tui.assistant.sheet import Sheet
from jeeves_tui.errors import InputError
from jeeves_tui.hints.listing import listing


def check_output(out: Path, inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, to write over an input or where no file can be."""
    with storage.trying_to("write", out):
        out.parent.stat()
        if not out.exists():
            return
        if not out.is_file():
            raise InputError(f"Cannot write {out}: it is not a file.")
        if any(path.exists() and out.samefile(path) for path in inputs):
            raise InputError(f"{out} is one of the inputs, and Jeeves never writes over those.")


def write_listing(sheet: Sheet, out: Path) -> None:
    storage.write(out.resolve(), listing((entry.hints for entry in sheet.entries), sheet.grid.cols).encode())
