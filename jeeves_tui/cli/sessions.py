"""The commands that make sessions and look at them."""

from pathlib import Path
from typing import Annotated

import typer

from jeeves_tui.cli import documents, tables
from jeeves_tui.cli.options import Box, CornersText, GridText, Json, Name, Photos, Top, open_named
from jeeves_tui.cli.terminal import alarm, say, say_json, warn, watching

commands = typer.Typer()


@commands.command()
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call the session.")],
    box: Box,
    grid: GridText,
    photos: Annotated[list[Path] | None, typer.Argument(metavar="PHOTO", help="Photos of loose pieces.")] = None,
    corners: CornersText = None,
) -> None:
    """Make a session."""
    from jeeves_tui.assistant import Assistant, parse_corners, parse_grid

    size, art = parse_grid(grid), None if corners is None else parse_corners(corners)
    with watching() as progress:
        assistant = Assistant.create(name, box, photos or [], size, art, progress)
        advice = assistant.hints(progress=progress)  # now, so that no later command has to read the photos
    warn(assistant.notes)
    found = tables.found(len(advice.hints), len(advice.state.aliases))
    say([f"Made '{assistant.name}': {size}, {found}. It is saved in {assistant.folder}"])
    alarm([*assistant.doubts, *advice.notes])


@commands.command()
def add(name: Name, photos: Photos) -> None:
    """Add photos of pieces to a session."""
    assistant = open_named(name)
    with watching() as progress:
        added, *notes = assistant.add_photos(photos, progress)
        advice = assistant.hints(progress=progress)
    warn(notes)
    say([added])
    alarm(advice.notes)


@commands.command()
def show(name: Name, top: Top = 5, json: Json = False) -> None:
    """Show a session's pieces and their hints."""
    assistant = open_named(name)
    with watching() as progress:
        report = assistant.report(top, progress)
    if json:
        say_json(documents.hints(report))
    else:
        say(tables.hints(report))
    alarm(report.warnings)


@commands.command("list")
def list_saved(json: Json = False) -> None:
    """List the saved sessions."""
    from jeeves_tui.assistant import list_sessions

    summaries = list_sessions()
    if json:
        say_json(documents.sessions(summaries))
    else:
        say(tables.sessions(summaries))
