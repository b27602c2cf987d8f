"""The command of the assembly counter."""

import math
import re
from typing import Annotated

import typer
from typer import Argument, Option

from jeeves_tui.cli import INTERRUPTED
from jeeves_tui.cli.options import Json
from jeeves_tui.cli.terminal import say, say_json, warn, watching
from jeeves_tui.errors import InputError

commands = typer.Typer()


@commands.command()
def count(
    grid: Annotated[list[str], Argument(metavar="RxC", help="Rows and columns, such as 27x38, or a piece count.")],
    seeds: Annotated[
        list[str] | None, Option("--seeds", metavar="'R,C ...'", help="Also count from these first pieces.")
    ] = None,
    holes: Annotated[list[str] | None, Option("--holes", metavar="'R,C ...'", help="Cells without a piece.")] = None,
    seconds: Annotated[
        float | None, Option("--time-limit", metavar="SECONDS", help="Work this long, for the best answer by then.")
    ] = None,
    estimate: Annotated[bool, Option("--estimate", help="Estimate even what could be counted.")] = False,
    digits: Annotated[bool, Option("--digits", help="Print every digit of the exact counts.")] = False,
    cached: Annotated[bool, Option("--cache/--no-cache", help="Use and keep earlier work.")] = True,
    json: Json = False,
) -> None:
    """Count the orders in which a grid can be assembled. Ctrl+C stops with the estimates so far."""
    from jeeves_tui.counting.board import Board
    from jeeves_tui.counting.typed import parse_grid, piece_count

    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError(f"The time limit is a number of seconds above 0, not {seconds:g}.")
    rows, cols = parse_grid(typed := " ".join(grid))
    board = Board(rows, cols, frozenset(_cells(holes or [], rows, cols)))
    own = board.checked(_cells(seeds, rows, cols)) if seeds else ()
    if piece_count(typed):
        warn([f"That count is taken as {rows}x{cols}. Give rows x columns if your puzzle differs."])

    from jeeves_tui.cli import count_answers
    from jeeves_tui.counting.document import document
    from jeeves_tui.counting.survey import survey

    latest, stopped = None, False
    with watching() as progress:

        def watch(doing: str, done: float) -> None:
            progress(count_answers.so_far(latest) if latest else doing, done)

        try:
            for better in survey(board, own, watch, seconds=seconds, estimate=estimate, cached=cached):
                latest = better
        except KeyboardInterrupt:
            stopped = True
    if latest is None:
        warn(["Stopped before there was an answer."])
    elif json:
        say_json(document(latest, own))
        warn(count_answers.doubts(latest))
    else:
        say(count_answers.lines(latest, own, digits))
    if stopped:
        raise typer.Exit(INTERRUPTED)


def _cells(texts: list[str], rows: int, cols: int) -> list[tuple[int, int]]:
    """Cells as people type them, from 1, with spaces or semicolons between."""
    cells = []
    for word in re.sub(r"\s*,\s*", ",", " ".join(texts)).replace(";", " ").split():
        match = re.fullmatch(r"(\d{1,9}),(\d{1,9})", word)
        if not match:
            raise InputError(f"'{word}' is not a cell: give ROW,COL with spaces between cells, such as '1,1 3,4'.")
        row, col = int(match[1]), int(match[2])
        if not (1 <= row <= rows and 1 <= col <= cols):
            raise InputError(f"There is no cell {word} on a {rows}x{cols} board: rows and columns count from 1.")
        cells.append((row - 1, col - 1))
    return cells
