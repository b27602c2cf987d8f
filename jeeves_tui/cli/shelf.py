"""The commands that rename, delete, export and import sessions."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from jeeves_tui.cli.options import Force, Name
from jeeves_tui.cli.terminal import say, watching
from jeeves_tui.errors import InputError, one_line

commands = typer.Typer()


@commands.command()
def rename(name: Name, new_name: Annotated[str, typer.Argument(metavar="NEW", help="What to call it.")]) -> None:
    """Rename a session."""
    from jeeves_tui.assistant import rename_session

    say([rename_session(name, new_name)])


@commands.command()
def delete(name: Name, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Delete a session, with its moves and its copies of the photos."""
    from jeeves_tui.assistant import delete_session, summarise

    summary = summarise(name)
    if not yes and not sys.stdin.isatty():
        raise InputError(f"Deleting '{summary.name}' cannot be undone. Add --yes to go ahead.")
    try:
        agreed = yes or typer.confirm(one_line(f"Delete '{summary.name}' for good?"), err=True)
    except typer.Abort:
        agreed = False
    say([delete_session(summary.folder) if agreed else "Nothing was deleted."])


@commands.command()
def export(
    name: Name,
    out: Annotated[Path, typer.Argument(metavar="FILE", help="A file, or a folder to put one in.")] = Path(),
    force: Force = False,
) -> None:
    """Write a session as one file, without the photos' GPS tags."""
    from jeeves_tui.assistant.shelf import export_session

    with watching() as progress:
        said = export_session(name, out, progress, force)
    say([said])


@commands.command("import")
def import_(file: Annotated[Path, typer.Argument(metavar="FILE", help="What `jeeves export` wrote.")]) -> None:
    """Add an exported session, numbered if its name is taken."""
    from jeeves_tui.assistant.shelf import import_session

    with watching() as progress:
        said = import_session(file, progress)
    say([said])
