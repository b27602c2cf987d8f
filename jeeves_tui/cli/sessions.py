"""The commands that make sessions, look at them, and rename, delete, export and import them."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from jeeves_tui import documents
from jeeves_tui.cli import tables
from jeeves_tui.cli.options import (
    AnyGridText,
    AnyPhotos,
    Box,
    CornersText,
    CutOption,
    Force,
    Json,
    Name,
    NoBox,
    Top,
    grid_or_count,
    needed_box,
    open_named,
)
from jeeves_tui.cli.terminal import alarm, say, say_json, say_pieces, warn, watching
from jeeves_tui.errors import InputError, one_line

commands = typer.Typer()


@commands.command()
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call the session.")],
    box: Box = None,
    photos: AnyPhotos = None,
    grid: AnyGridText = None,
    no_box: NoBox = False,
    pieces: Annotated[str | None, typer.Option(metavar="N", help="The count on the lid, in place of --grid.")] = None,
    corners: CornersText = None,
    cut: CutOption = None,
    hints: Annotated[
        Literal["quiet", "part", "neighbourhood", "candidates", "exact"],
        typer.Option(help="How much the app and the phone tell at first."),
    ] = "exact",
) -> None:
    """Make a session."""
    from jeeves_tui.assistant import Assistant, parse_corners

    if no_box:
        size, box, photos = grid_or_count(grid, pieces), None, [box, *(photos or [])] if box else []
    else:
        box, size = needed_box(box), grid_or_count(grid, pieces)
    art = None if corners is None else parse_corners(corners)
    with watching() as progress:
        assistant = Assistant.create(name, box, photos or [], size, art, progress, cut=cut)
        if hints != "exact":
            assistant.set_hint_step(hints)
        advice = assistant.hints(progress=progress)  # now, so that no later command has to read the photos
    warn(assistant.notes)
    found = tables.found(len(advice.hints), len(advice.state.aliases))
    made = advice.layout.name
    say([f"Made '{assistant.name}': {made}, {found}. It is saved in {assistant.folder}"])
    alarm([*assistant.doubts, *advice.notes])


@commands.command()
def show(name: Name, top: Top = 5, json: Json = False) -> None:
    """Show a session's pieces and their hints."""
    assistant = open_named(name)
    with watching() as progress:
        report = assistant.report(top, progress)
    if json:
        say_pieces(documents.hints(report))
    else:
        say(tables.hints(report))
    alarm(report.warnings)


@commands.command()
def check(name: Name, json: Json = False) -> None:
    """Say whether the puzzle is complete."""
    from jeeves_tui.assistant import count_pieces

    assistant = open_named(name)
    with watching() as progress:
        advice = assistant.hints(progress=progress)
    if json:
        say_json(documents.check(count_pieces(advice), assistant.report_on(advice)))
    else:
        say(count_pieces(advice).sentences)
    alarm(advice.notes)


@commands.command("list")
def list_saved(json: Json = False) -> None:
    """List the saved sessions."""
    from jeeves_tui.assistant import list_sessions

    summaries = list_sessions()
    if json:
        say_json(documents.sessions(summaries))
    else:
        say(tables.sessions(summaries))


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
    from jeeves_tui.assistant import export_session

    with watching() as progress:
        said = export_session(name, out, progress, force)
    say([said])


@commands.command("import")
def import_(file: Annotated[Path, typer.Argument(metavar="FILE", help="What `jeeves export` wrote.")]) -> None:
    """Add an exported session, numbered if its name is taken."""
    from jeeves_tui.assistant import import_session

    with watching() as progress:
        said = import_session(file, progress)
    say([said])
