"""The commands that make a move: on a piece, on the board, or to put right what was found in the photos."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from jeeves_tui.cli import tables
from jeeves_tui.cli.options import AnyCol, AnyRow, Col, Name, Photos, PieceId, Row, TablePhotos, open_named
from jeeves_tui.cli.terminal import alarm, say, warn, watching
from jeeves_tui.errors import InputError
from jeeves_tui.progress import Progress

if TYPE_CHECKING:
    from jeeves_tui.assistant import Assistant

KeptPhoto = Annotated[str, Argument(metavar="PHOTO", help="Its letter, or its file's name.")]

commands = typer.Typer()


def _cell(row: int | None, col: int | None) -> tuple[int, int] | None:
    if row is not None and col is None:
        raise InputError("Missing argument 'COL': give a row and a column, or neither for the first hint.")
    return None if row is None or col is None else (row - 1, col - 1)


@commands.command()
def place(name: Name, piece: PieceId, row: AnyRow = None, col: AnyCol = None) -> None:
    """Put a piece in a cell, or where its first hint says."""
    say([open_named(name).place(piece, _cell(row, col))])


@commands.command()
def reject(name: Name, piece: PieceId, row: AnyRow = None, col: AnyCol = None) -> None:
    """Say that a piece does not fit a cell, or its first hint."""
    say([open_named(name).reject(piece, _cell(row, col))])


@commands.command()
def grid(name: Name, size: Annotated[str, Argument(metavar="SIZE", help="RxC, a piece count, or free.")]) -> None:
    """Correct the grid, the count or the cut."""
    from jeeves_tui.assistant import parse_grid, read_count

    def correct(assistant: "Assistant", progress: Progress) -> list[str]:
        if size.strip().lower() == "free":
            return [assistant.correct(assistant.state.count or assistant.state.grid.cells, cut="free")]
        if (count := read_count(size)) is not None:
            return [assistant.correct(count)]
        return [assistant.regrid(parse_grid(size), progress)]

    _take_in(name, correct, given=True)


@commands.command()
def join(
    name: Name,
    piece: PieceId,
    other: Annotated[str, Argument(metavar="OTHER", help="The id of the piece that was tried against it.")],
    no: Annotated[bool, Option("--no", help="They do not fit.")] = False,
) -> None:
    """Say that two pieces fit each other, or do not."""
    assistant = open_named(name)
    before = assistant.layout
    say([assistant.join(piece, other, not no)])
    if not before.has_places:  # this join may be the one that shows it
        with watching() as progress:
            advice = assistant.hints(progress=progress)
        if found := tables.grid_found(before, advice.layout):
            say(found)
            alarm(advice.notes)


@commands.command()
def lift(name: Name, piece: PieceId) -> None:
    """Take a placed piece back."""
    say([open_named(name).lift(piece)])


@commands.command()
def undo(name: Name) -> None:
    """Undo the last move."""
    say([open_named(name).undo()])


@commands.command()
def redo(name: Name) -> None:
    """Make an undone move again."""
    say([open_named(name).redo()])


@commands.command()
def add(name: Name, photos: Photos) -> None:
    """Add photos of pieces to a session."""
    _take_in(name, lambda assistant, progress: assistant.add_photos(photos, progress))


@commands.command()
def table(name: Name, photos: TablePhotos) -> None:
    """Take in the table as it is now: what is built, joined and loose."""
    _take_in(name, lambda assistant, progress: assistant.table(photos, progress))


@commands.command("remove-photo")
def remove_photo(name: Name, photo: KeptPhoto) -> None:
    """Take a bad photo out, and keep the moves made since."""
    _take_in(name, lambda assistant, progress: [assistant.remove_photo(photo, progress)])


@commands.command("replace-photo")
def replace_photo(
    name: Name, photo: KeptPhoto, new: Annotated[Path, Argument(metavar="NEW", help="A better photo of the table.")]
) -> None:
    """Put a better photo in place of a bad one."""
    _take_in(name, lambda assistant, progress: assistant.replace_photo(photo, new, progress).sentences)


def _take_in(name: str, move: Callable[["Assistant", Progress], list[str]], given: bool = False) -> None:
    """If the move itself has `given` a grid, that is no news."""
    assistant = open_named(name)
    before = assistant.layout
    with watching() as progress:
        said, *notes = move(assistant, progress)
        before = assistant.layout if given else before
        advice = assistant.hints(progress=progress)  # now, so that no later command has to read the photos
    warn(notes)
    say([said, *tables.grid_found(before, advice.layout)])
    alarm(advice.notes)


@commands.command()
def built(
    name: Name,
    photo: Annotated[Path, Argument(metavar="PHOTO", help="The puzzle as it stands, whole or in part.")],
    preview: Annotated[bool, Option("--preview", help="Show what would be marked, and change nothing.")] = False,
) -> None:
    """Mark what is built, from a photo of the puzzle."""
    assistant = open_named(name)
    with watching() as progress:
        update = assistant.read_built_photo(photo, progress)
    outcome = f"Without --preview: {update.changes}." if preview else assistant.accept(update)
    say([*update.plan, "# built  . open  ? not seen", *update.findings, outcome])


@commands.command()
def mark(
    name: Name,
    rows: Annotated[str, Argument(metavar="ROWS", help="A row, or a range such as 3-7.")],
    cols: Annotated[str, Argument(metavar="COLS", help="A column, or a range.")],
    mark: Annotated[Literal["built", "lost", "open"], Argument(metavar="MARK", help="built, lost or open.")],
) -> None:
    """Mark cells as built, lost or open."""
    from jeeves_tui.assistant import parse_cells

    assistant = open_named(name)
    assistant.state.check_grid_known()
    say([assistant.mark(parse_cells(rows, cols, assistant.state.grid), mark)])


@commands.command()
def side(
    name: Name,
    row: Row,
    col: Col,
    side: Annotated[
        Literal["top", "right", "bottom", "left"], Argument(metavar="SIDE", help="top, right, bottom or left.")
    ],
    shape: Annotated[Literal["tab", "blank", "unknown"], Argument(metavar="SHAPE", help="tab, blank or unknown.")],
) -> None:
    """Say what a gap's piece must have on one side."""
    from jeeves_tui.assistant import SIDES

    shapes = {SIDES.index(side): None if shape == "unknown" else shape}
    say([open_named(name).note_sides((row - 1, col - 1), shapes)])


@commands.command()
def remove(name: Name, piece: PieceId) -> None:
    """Drop something that is not a piece."""
    say([open_named(name).remove(piece)])


@commands.command()
def merge(
    name: Name, piece: PieceId, other: Annotated[str, typer.Argument(metavar="OTHER", help="Its id in another photo.")]
) -> None:
    """Say that two pieces are the same one."""
    say([open_named(name).merge(piece, other)])


@commands.command()
def part(
    name: Name,
    sighting: Annotated[str, typer.Argument(metavar="SIGHTING", help="The id in one photo, such as C4.")],
) -> None:
    """Make a wrongly merged sighting a piece of its own."""
    say([open_named(name).part(sighting)])
