"""The commands that need no session."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from jeeves_tui import documents
from jeeves_tui.cli import tables
from jeeves_tui.cli.options import (
    AnyGridText,
    AnyPhotos,
    Box,
    CornersText,
    CutOption,
    Force,
    GridText,
    Json,
    NoBox,
    Photos,
    Top,
    grid_or_count,
    needed_box,
)
from jeeves_tui.cli.terminal import alarm, say, say_json, say_pieces, warn, watching
from jeeves_tui.errors import InputError

MOST_CLASSIC_PIECES = 1_000_000  # far above any puzzle, and the count only scales the pieces

commands = typer.Typer()


class Method(StrEnum):
    DEFAULT = "default"
    CLASSIC = "classic"


@commands.command()
def hint(
    box: Box = None,
    photos: AnyPhotos = None,
    grid: AnyGridText = None,
    no_box: NoBox = False,
    corners: CornersText = None,
    cut: CutOption = None,
    top: Top = 5,
    tiles: Annotated[bool, Option("--tiles", help="Each photo is a gapless grid, and BOX is all picture.")] = False,
    method: Annotated[Method, Option(help="The classic method compares colour histograms.")] = Method.DEFAULT,
    table_mask: Annotated[bool, Option("--table-mask", help="Classic only: black out the photos' dark parts.")] = False,
    pieces: Annotated[
        str | None,
        Option(metavar="N", help="The piece count: in place of --grid, or for a coarser classic grid."),
    ] = None,
    text: Annotated[Path | None, Option(metavar="FILE", help="Also write the matches here, counted from 0.")] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Give hints without making a session."""
    from jeeves_tui import assistant

    files, classic = [box, *(photos or [])] if box else [], method == Method.CLASSIC
    if cut == "free" and (classic or tiles):
        raise InputError("--tiles and --method classic need rows and columns, so not --cut free.")
    if no_box:
        if classic or tiles or table_mask or corners is not None:
            raise InputError("--corners, --tiles, --table-mask and --method classic need a box, so not --no-box.")
        ask = partial(assistant.ask_without_box, files, grid_or_count(grid, pieces), top, cut)
    else:
        box, size = needed_box(box), grid_or_count(grid, None if classic and grid else pieces)
        art = None if corners is None else assistant.parse_corners(corners)
        if table_mask and not classic:
            raise InputError("--table-mask goes with --method classic.")
        count = None if pieces is None else assistant.parse_count(pieces)
        if count and count > MOST_CLASSIC_PIECES:
            raise InputError(f"--pieces is at most {MOST_CLASSIC_PIECES:,}.")
        question = assistant.Question(box, files[1:], size, art, top, tiles, cut)
        ask = (
            partial(assistant.ask_classic, question, table_mask, count) if classic else partial(assistant.ask, question)
        )
    if not (files if no_box else photos):
        raise InputError("Missing argument 'PHOTO': give at least one photo of loose pieces.")
    if text:
        assistant.check_listing(text, force, files)
    with watching() as progress:
        report = ask(progress)
    if text:
        assistant.write_listing(report, text, force)
    warn(report.notes)
    if json:
        say_pieces(documents.hints(report))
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
        say_pieces(documents.finds(seen.entries))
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
