"""The commands that open the app."""

from typing import Annotated, Literal

import typer

from jeeves_tui.cli.options import Name
from jeeves_tui.errors import SessionError

commands = typer.Typer()


def resume(context: typer.Context) -> None:
    """A companion for jigsaw puzzles: it says where each piece goes, from photos of the box and the pieces.

    With no command, opens the app on the last session. Rows and columns count from 1.
    """
    if context.invoked_subcommand is None:
        from jeeves_tui import ui
        from jeeves_tui.assistant import last_session

        ui.run(last_session())


@commands.command()
def demo(cut: Annotated[Literal["grid", "free"], typer.Option(help="With free, it is a round one.")] = "grid") -> None:
    """Open the app on a ready puzzle."""
    from jeeves_tui import ui

    ui.run(demo=cut)


@commands.command("open")
def open_session(name: Name) -> None:
    """Open the app on a session."""
    from jeeves_tui.assistant import summarise

    summary = summarise(name)  # first, so that a mistake is one line and not a screen
    if summary.saved is None:
        raise SessionError(summary.problem)
    from jeeves_tui import ui

    ui.run(str(summary.folder))
