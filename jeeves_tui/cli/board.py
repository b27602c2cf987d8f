"""The commands that say how the puzzle stands, without naming pieces."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from jeeves_tui.cli.options import Col, Name, Row, open_named
from jeeves_tui.cli.terminal import say, watching

commands = typer.Typer()


@commands.command()
def built(
    name: Name,
    photo: Annotated[Path, Argument(metavar="PHOTO", help="The puzzle as it stands, whole or in part.")],
    preview: Annotated[bool, Option("--preview", help="Show what would be marked, and change nothing.")] = False,
) -> None:
    """Mark what is built, from a photo of the puzzle."""
    assistant = open_named(name)
    with watching() as progress:
        offer = assistant.read_built_photo(photo, progress)
    outcome = f"Without --preview: {offer.changes}." if preview else assistant.accept(offer)
    say([*offer.plan, "# built  . open  ? not seen", *offer.findings, outcome])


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
