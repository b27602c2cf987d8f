"""What `edges solve` prints, for people and for scripts."""

from collections.abc import Iterator
from typing import Any, TypeVar

from rich.cells import cell_len

from jeeves_tui.edge_puzzle.files import links
from jeeves_tui.edge_puzzle.puzzle import Puzzle
from jeeves_tui.edge_puzzle.search import Report

Cell = TypeVar("Cell")


def document(puzzle: Puzzle, report: Report, count: bool) -> dict[str, Any]:
    outcome, sides = report.outcome, [laid and puzzle.sides(laid) for laid in report.board]
    return {
        "rows": puzzle.rows,
        "cols": puzzle.cols,
        "turns": puzzle.turns,
        "frame": puzzle.frame,
        "halves": puzzle.halves,
        "outcome": outcome,
        "board": None if outcome == "impossible" else _in_rows(puzzle, sides),
        "pieces": None if outcome == "impossible" else _labels(puzzle, report),
        "names": {str(name.colour): name.text for name in puzzle.names},
        "link": link(puzzle, report),
        "attempts": report.attempts,
        "seconds": round(report.seconds, 3),
        **({"solutions": report.solutions, "distinct": report.distinct} if count else {}),
    }


def link(puzzle: Puzzle, report: Report) -> str | None:
    """Of a solved board, if a link can hold it."""
    return None if None in report.board or links.obstacle(puzzle) else links.write(puzzle, report.board)


def summary(puzzle: Puzzle, report: Report, count: bool) -> Iterator[str]:
    outcome = report.outcome
    verdict = {
        "solved": "Solved",
        "counted": "Counted",
        "impossible": "Proved that there is no solution",
        "timed_out": "Reached the time limit",
        "stopped": "Stopped",
    }[outcome]
    yield f"{puzzle}. {verdict} after {report.attempts:,} attempts in {report.seconds:.2f} s."
    if outcome == "impossible":
        return
    if count:
        so_far = "" if outcome == "counted" else " so far"
        distinct = f" ({report.distinct:,} with turns of the whole board as one)" if puzzle.turns else ""
        yield f"Solutions{so_far}: {report.solutions:,}{distinct}."
    if report.placed < puzzle.cells:
        yield f"The best board has {report.placed} of {puzzle.cells} pieces."


def board(puzzle: Puzzle, report: Report) -> Iterator[str]:
    if report.outcome == "impossible":
        return
    if puzzle.halves or any(len(name.text) > 1 for name in puzzle.names):
        yield from _cards(puzzle, report)
        return
    for row in _named_rows(puzzle, report):
        top, right, bottom, left = zip(*row, strict=True)
        yield ""
        yield "  ".join(f"  {colour:>2}  " for colour in top).rstrip()
        yield "  ".join(f"{west:>2}  {east:>2}" for west, east in zip(left, right, strict=True))
        yield "  ".join(f"  {colour:>2}  " for colour in bottom).rstrip()


def _cards(puzzle: Puzzle, report: Report) -> Iterator[str]:
    """Each in a box with its id in the middle, so that the real ones can be laid out the same way."""

    def centred(text: str, width: int) -> str:
        spare = width - cell_len(text)
        return " " * (spare // 2) + text + " " * (spare - spare // 2)

    longest = max(cell_len(puzzle.name(colour).text) for colour in puzzle.colours)
    width = max(2 * longest + 3, *(cell_len(f" [{puzzle.label(piece)}] ") for piece in range(puzzle.cells)))
    rule = "+" + ("-" * width + "+") * puzzle.cols
    yield rule
    for row, labels in zip(_named_rows(puzzle, report), _labels(puzzle, report), strict=True):
        top, right, bottom, left = zip(*row, strict=True)
        ends = (west + " " * (width - cell_len(west + east)) + east for west, east in zip(left, right, strict=True))
        for line in top, ends, ("" if label is None else f"[{label}]" for label in labels), bottom:
            yield "|" + "".join(centred(text, width) + "|" for text in line)
        yield rule


def _named_rows(puzzle: Puzzle, report: Report) -> list[list[list[str]]]:
    names = {colour: puzzle.name(colour).text for colour in puzzle.colours}
    return _in_rows(puzzle, [[names[c] for c in puzzle.sides(laid)] if laid else ["."] * 4 for laid in report.board])


def _labels(puzzle: Puzzle, report: Report) -> list[list[int | str | None]]:
    return _in_rows(puzzle, [puzzle.label(laid[0]) if laid else None for laid in report.board])


def _in_rows(puzzle: Puzzle, cells: list[Cell]) -> list[list[Cell]]:
    return [cells[start : start + puzzle.cols] for start in range(0, puzzle.cells, puzzle.cols)]
