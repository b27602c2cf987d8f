"""The commands that make a move. None of them solves, or reads a photo."""

import typer

from jeeves_tui.cli.options import Col, Name, PieceId, Row, open_named
from jeeves_tui.cli.terminal import say

commands = typer.Typer()


@commands.command()
def place(name: Name, piece: PieceId, row: Row, col: Col) -> None:
    """Put a piece in a cell."""
    say([open_named(name).place(piece, (row - 1, col - 1))])


@commands.command()
def reject(name: Name, piece: PieceId, row: Row, col: Col) -> None:
    """Say that a piece does not fit a cell."""
    say([open_named(name).reject(piece, (row - 1, col - 1))])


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
