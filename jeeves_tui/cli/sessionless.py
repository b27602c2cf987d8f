"""The commands that need no session."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from jeeves_tui.cli import documents, tables
from jeeves_tui.cli.options import Box, CornersText, Force, GridText, Json, Photos, Top
from jeeves_tui.cli.terminal import alarm, say, say_json, warn, watching
from jeeves_tui.errors import InputError

commands = typer.Typer()


class Method(StrEnum):
    DEFAULT = "default"
    CLASSIC = "classic"


@commands.command()
def hint(
    box: Box,
    photos: Photos,
    grid: GridText,
    corners: CornersText = None,
    top: Top = 5,
    tiles: Annotated[bool, Option("--tiles", help="Each photo is a gapless grid, and BOX is all picture.")] = False,
    method: Annotated[Method, Option(help="The classic method compares colour histograms.")] = Method.DEFAULT,
    table_mask: Annotated[bool, Option("--table-mask", help="Classic only: black out the photos' dark parts.")] = False,
    pieces: Annotated[
        int | None,
        Option(
            metavar="N", min=1, max=1_000_000, help="Classic only: the puzzle's piece count, if the grid is coarser."
        ),
    ] = None,
    text: Annotated[Path | None, Option(metavar="FILE", help="Also write the matches here, counted from 0.")] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Give hints without making a session."""
    from jeeves_tui.assistant import Question, ask, ask_classic, check_listing, parse_corners, parse_grid, write_listing

    question = Question(box, photos, parse_grid(grid), None if corners is None else parse_corners(corners), top, tiles)
    if method != Method.CLASSIC and (table_mask or pieces):
        raise InputError("--table-mask and --pieces go with --method classic.")
    if text:
        check_listing(text, force, [box, *photos])
    with watching() as progress:
        report = (
            ask_classic(question, table_mask, pieces, progress) if method == Method.CLASSIC else ask(question, progress)
        )
    if text:
        write_listing(report, text, force)
    warn(report.notes)
    if json:
        say_json(documents.hints(report))
    else:
        say(tables.hints(report))
    alarm(report.warnings)


@commands.command()
def scan(photos: Photos, json: Json = False) -> None:
    """Only find the pieces in photos."""
    from jeeves_tui import assistant

    with watching() as progress:
        seen = assistant.scan(photos, progress)
    warn(seen.notes)
    if json:
        say_json(documents.finds(seen.entries))
    else:
        say(tables.finds(seen.entries))


@commands.command()
def scramble(
    picture: Annotated[Path, Argument(metavar="PICTURE", help="The picture to cut.")],
    out: Annotated[Path, Argument(metavar="OUT", help="The picture to write: PNG, JPEG, WebP or TIFF.")],
    grid: GridText,
    seed: Annotated[int, Option(metavar="N", min=0, help="The same seed gives the same shuffle.")] = 0,
    force: Force = False,
    json: Json = False,
) -> None:
    """Cut a picture into tiles and shuffle them."""
    from jeeves_tui import assistant

    size = assistant.parse_grid(grid)
    homes = assistant.scramble(picture, out, size, seed, force)
    if json:
        say_json(documents.answer_key(size, seed, homes))
    else:
        say([f"Shuffled {size} tiles with seed {seed} into {out}"])
