"""The commands of the edge-matching puzzle."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from jeeves_tui.cli import INTERRUPTED
from jeeves_tui.cli.options import Force, Json
from jeeves_tui.cli.terminal import say, say_json, warn, watching
from jeeves_tui.errors import InputError

commands = typer.Typer(help="Play, make and solve edge-matching puzzles.")

SidesOrder = Annotated[
    str | None, Option("--sides", metavar="nesw", help="The order of a piece's four sides, as compass letters.")
]
Turns = Annotated[bool | None, Option("--turns/--no-turns", help="Pieces may turn. On unless the file says not.")]
Frame = Annotated[
    bool | None, Option("--frame/--no-frame", help="Colour 0 is the border. On if the pieces make a frame.")
]
Halves = Annotated[
    bool | None,
    Option("--halves/--no-halves", help="Heads and tails: a side matches its other half. On if the sides pair up."),
]


@commands.command()
def play(
    file: Annotated[
        str | None, Argument(metavar="FILE", help="A puzzle to play, or a link. Games in progress are kept.")
    ] = None,
    sides: SidesOrder = None,
    turns: Turns = None,
    frame: Frame = None,
    halves: Halves = None,
) -> None:
    """Open the app on the last game, or on a file's puzzle."""
    if file is None and (sides, turns, frame, halves) != (None,) * 4:
        raise InputError("--sides, --turns, --frame and --halves go with a FILE.")
    from jeeves_tui.edge_puzzle import files

    notes: list[str] = []
    # Before the app opens, so that a mistake is one line.
    puzzle = None if file is None else files.read(file, files.Stated(sides, turns, frame, halves), notes.append)[0]
    from jeeves_tui import ui

    ui.run(edges=puzzle or True, notes=notes)


@commands.command()
def solve(
    file: Annotated[str, Argument(metavar="FILE", help="The pieces, or a link to the Eternity II viewer.")],
    sides: SidesOrder = None,
    turns: Turns = None,
    frame: Frame = None,
    halves: Halves = None,
    count: Annotated[bool, Option("--count", help="Count every solution.")] = False,
    seconds: Annotated[
        float | None, Option("--time-limit", metavar="SECONDS", help="Then stop, with the best board so far.")
    ] = None,
    link: Annotated[bool, Option("--link", help="Print the solution as a link to the Eternity II viewer.")] = False,
    json: Json = False,
) -> None:
    """Solve a puzzle, or prove that nothing fits. Ctrl+C stops with the best board so far."""
    from jeeves_tui.cli import edges_answers
    from jeeves_tui.edge_puzzle import files
    from jeeves_tui.edge_puzzle.files import links
    from jeeves_tui.edge_puzzle.search import Report, search

    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError(f"The time limit is a number of seconds above 0, not {seconds:g}.")
    puzzle, *others = files.read(file, files.Stated(sides, turns, frame, halves), lambda line: warn([line]))
    if link and (why := links.obstacle(puzzle)):
        raise InputError(why)
    latest = Report("running", puzzle.empty)
    with watching() as progress:

        def watch(report: Report) -> None:
            nonlocal latest
            latest = report
            progress(f"of the board laid, {report.attempts:,} attempts", report.placed / puzzle.cells)

        try:
            latest = search(puzzle, count=count, seconds=seconds, watch=watch)
            while latest.outcome == "impossible" and others:  # "no solution" must hold however the file is read
                seconds = None if seconds is None else max(seconds - latest.seconds, 0)
                puzzle = others.pop(0)
                latest = Report("running", puzzle.empty)
                warn([f"The file as first read has no solution, so another reading is tried: {puzzle}."])
                latest = search(puzzle, count=count, seconds=seconds, watch=watch)
        except KeyboardInterrupt:
            latest = replace(latest, outcome="stopped")
    if json:
        say_json(edges_answers.document(puzzle, latest, count))
    elif link:
        warn(edges_answers.summary(puzzle, latest, count))
        say(filter(None, [edges_answers.link(puzzle, latest)]))
    else:
        say([*edges_answers.summary(puzzle, latest, count), *edges_answers.board(puzzle, latest)])
    if latest.outcome == "stopped":
        raise typer.Exit(INTERRUPTED)


@commands.command()
def generate(
    out: Annotated[Path | None, Argument(metavar="FILE", help="Without it the puzzle is printed.")] = None,
    size: Annotated[
        str | None, Option("--size", "--grid", metavar="RxC", help="Rows and columns: 4x4, or 3x3 with --halves.")
    ] = None,
    colours: Annotated[
        int | None,
        Option("--colours", "--colors", metavar="N", help="Besides the frame's. Chosen by size if not given."),
    ] = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="The same seed gives the same puzzle.")] = 0,
    turns: Annotated[bool, Option("--turns/--no-turns", help="Pieces may turn.")] = True,
    frame: Annotated[
        bool | None, Option("--frame/--no-frame", help="Colour 0 is the border. On unless with --halves.")
    ] = None,
    halves: Annotated[bool, Option("--halves", help="Heads and tails: a side matches its negative.")] = False,
    unique: Annotated[bool, Option("--unique", help="With one solution only.")] = False,
    force: Force = False,
) -> None:
    """Make a solvable puzzle."""
    from jeeves_tui import outputs
    from jeeves_tui.edge_puzzle import files, generator
    from jeeves_tui.edge_puzzle.puzzle import parse_size

    rows, cols = parse_size(("3x3" if halves else "4x4") if size is None else size)
    frame = not halves if frame is None else frame
    if out:
        outputs.check(out, force)
    with watching() as progress:
        puzzle = generator.generate(
            rows, cols, colours, seed, turns=turns, frame=frame, halves=halves, unique=unique, progress=progress
        )
    if out:
        outputs.write(out, files.as_text(puzzle).encode(), force)
        say([f"Wrote {out}: {puzzle}."])
    else:
        say(files.as_text(puzzle).splitlines())
