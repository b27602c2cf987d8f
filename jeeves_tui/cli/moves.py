"""The commands that make a move. None of them solves, or reads a photo."""

from typing import TYPE_CHECKING, Annotated

import typer

from jeeves_tui.cli.options import Name
from jeeves_tui.cli.terminal import say

if TYPE_CHECKING:
    from jeeves_tui.assistant import Assistant

commands = typer.Typer()

PieceId = Annotated[str, typer.Argument(metavar="PIECE", help="A piece's id, such as A7.")]
Row = Annotated[int, typer.Argument(metavar="ROW", help="From 1 at the top.")]
Col = Annotated[int, typer.Argument(metavar="COL", help="From 1 at the left.")]


@commands.command()
def place(name: Name, piece: PieceId, row: Row, col: Col) -> None:
    """Put a piece in a cell."""
    say([_open(name).place(piece, (row - 1, col - 1))])


@commands.command()
def reject(name: Name, piece: PieceId, row: Row, col: Col) -> None:
    """Say that a piece does not fit a cell."""
    say([_open(name).reject(piece, (row - 1, col - 1))])


@commands.command()
def lift(name: Name, piece: PieceId) -> None:
    """Take a placed piece back."""
    say([_open(name).lift(piece)])


@commands.command()
def undo(name: Name) -> None:
    """Undo the last move."""
    say([_open(name).undo()])


@commands.command()
def redo(name: Name) -> None:
    """Make an undone move again."""
    say([_open(name).redo()])


def _open(name: str) -> "Assistant":
    from jeeves_tui.assistant import Assistant

    return Assistant.open(name)
