"""The commands of the edge-matching puzzle."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from jeeves_tui.cli import INTERRUPTED, edges_answers
from jeeves_tui.cli.options import Force, Json
from jeeves_tui.cli.terminal import say, say_json, warn, watching
from jeeves_tui.errors import InputError

if TYPE_CHECKING:
    from jeeves_tui.edge_puzzle.puzzle import Puzzle


commands = typer.Typer(help="Play, make and solve edge-matching puzzles.")

SidesOrder = Annotated[
    str | None, Option("--sides", metavar="nesw", help="The order of the file's four numbers, as compass letters.")
]
Turns = Annotated[bool | None, Option("--turns/--no-turns", help="Pieces may turn. On unless the file says not.")]
Frame = Annotated[
    bool | None, Option("--frame/--no-frame", help="Colour 0 is the border. On if the pieces make a frame.")
]


@commands.command()
def play(
    file: Annotated[Path | None, Argument(metavar="FILE", help="A puzzle to play. Games in progress are kept.")] = None,
    sides: SidesOrder = None,
    turns: Turns = None,
    frame: Frame = None,
) -> None:
    """Open the app on the last game, or on a file's puzzle."""
    if file is None and (sides, turns, frame) != (None, None, None):
        raise InputError("--sides, --turns and --frame go with a FILE.")
    from jeeves_tui.edge_puzzle import files

    notes: list[str] = []
    puzzle = file and files.read(file, sides, turns, frame, notes.append)  # first, so a mistake is one line
    from jeeves_tui import ui

    ui.run(edges=puzzle or True, notes=notes)


@commands.command()
def solve(
    file: Annotated[Path, Argument(metavar="FILE", help="An optional size, then one piece a line.")],
    sides: SidesOrder = None,
    turns: Turns = None,
    frame: Frame = None,
    count: Annotated[bool, Option("--count", help="Count every solution.")] = False,
    seconds: Annotated[
        float | None, Option("--time-limit", metavar="SECONDS", help="Then stop, with the best board so far.")
    ] = None,
    json: Json = False,
) -> None:
    """Solve a puzzle, or prove that nothing fits. Ctrl+C stops with the best board so far."""
    from jeeves_tui.edge_puzzle.search import Report, search

    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError(f"The time limit is a number of seconds above 0, not {seconds:g}.")
    puzzle, *others = _read(file, sides, turns, frame)
    latest = Report("running", puzzle.empty, 0, 0.0, 0, 0)
    with watching() as progress:

        def watch(report: Report) -> None:
            nonlocal latest
            latest = report
            placed = edges_answers.placed(report)
            progress(f"of the board laid, {report.attempts:,} attempts", placed / puzzle.cells)

        try:
            latest, stopped = search(puzzle, count=count, seconds=seconds, watch=watch), False
            while latest.outcome == "impossible" and others:  # "no solution" must hold however the file is read
                seconds = None if seconds is None else max(seconds - latest.seconds, 0)
                puzzle = others.pop(0)
                latest = Report("running", puzzle.empty)
                warn([f"The file as first read has no solution, so another reading is tried: {puzzle}."])
                latest = search(puzzle, count=count, seconds=seconds, watch=watch)
        except KeyboardInterrupt:
            stopped = True
    if json:
        say_json(edges_answers.document(puzzle, latest, count))
    else:
        say(edges_answers.lines(puzzle, latest, count))
    if stopped:
        raise typer.Exit(INTERRUPTED)


@commands.command()
def generate(
    out: Annotated[Path | None, Argument(metavar="FILE", help="Without it the puzzle is printed.")] = None,
    size: Annotated[str, Option("--size", "--grid", metavar="RxC", help="Rows and columns.")] = "4x4",
    colours: Annotated[
        int | None,
        Option("--colours", "--colors", metavar="N", help="Besides the frame's. Chosen by size if not given."),
    ] = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="The same seed gives the same puzzle.")] = 0,
    turns: Annotated[bool, Option("--turns/--no-turns", help="Pieces may turn.")] = True,
    frame: Annotated[bool, Option("--frame/--no-frame", help="Colour 0 is the border.")] = True,
    unique: Annotated[bool, Option("--unique", help="With one solution only.")] = False,
    force: Force = False,
) -> None:
    """Make a solvable puzzle."""
    from jeeves_tui import outputs
    from jeeves_tui.edge_puzzle import files, generator
    from jeeves_tui.edge_puzzle.puzzle import parse_size

    rows, cols = parse_size(size)
    if out:
        outputs.check(out, force)
    with watching() as progress:
        puzzle = generator.generate(
            rows, cols, colours, seed, turns=turns, frame=frame, unique=unique, progress=progress
        )
    if out:
        files.write(puzzle, out, force)
        say([f"Wrote {out}: {puzzle}."])
    else:
        say(files.as_text(puzzle).splitlines())


def _read(file: Path, sides: str | None, turns: bool | None, frame: bool | None) -> "list[Puzzle]":
    from jeeves_tui.edge_puzzle import files

    return files.read_all(file, sides, turns, frame, note=lambda line: warn([line]))
