"""The text file of matches that `hint --text` writes."""

from collections.abc import Sequence
from pathlib import Path

from jeeves_tui import outputs
from jeeves_tui.assistant.intake import is_photo
from jeeves_tui.assistant.sheet import Sheet
from jeeves_tui.errors import InputError
from jeeves_tui.hints.listing import listing


def check_listing(out: Path, force: bool, inputs: Sequence[Path]) -> None:
    """When the file's name is forgotten, the next word takes its place: an option, or the first of `*.jpg`."""
    if str(out).startswith("-") or (is_photo(out) and out.resolve() not in map(Path.resolve, inputs)):
        raise InputError(f"--text needs the name of a text file to write, and {out} is none.")
    outputs.check(out, force, inputs)


def write_listing(sheet: Sheet, out: Path, force: bool) -> None:
    outputs.write(out, listing((entry.hints for entry in sheet.entries), sheet.grid.cols).encode(), force)
