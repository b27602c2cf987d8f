"""The commands that put right what was found in the photos."""

from typing import Annotated

import typer

from jeeves_tui.cli.options import Name, PieceId, open_named
from jeeves_tui.cli.terminal import say

commands = typer.Typer()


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
