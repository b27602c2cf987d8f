"""What `edges solve` prints, for people and for scripts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jeeves_tui.documents import Document
    from jeeves_tui.edge_puzzle.puzzle import Puzzle, Sides
    from jeeves_tui.edge_puzzle.search import Report


def placed(report: Report) -> int:
    return sum(laid is not None for laid in report.board)


def document(puzzle: Puzzle, report: Report, count: bool) -> Document:
    outcome = _outcome(report)
    return {
        "rows": puzzle.rows,
        "cols": puzzle.cols,
        "turns": puzzle.turns,
        "frame": puzzle.frame,
        "outcome": outcome,
        "board": None if outcome == "impossible" else _rows(puzzle, report),
        "attempts": report.attempts,
        "seconds": round(report.seconds, 3),
        **({"solutions": report.solutions, "distinct": report.distinct} if count else {}),
    }


def lines(puzzle: Puzzle, report: Report, count: bool) -> Iterator[str]:
    outcome = _outcome(report)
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
    if placed(report) < puzzle.cells:
        yield f"The best board has {placed(report)} of {puzzle.cells} pieces."
    for row in _rows(puzzle, report):
        top, right, bottom, left = zip(*(sides or (".",) * 4 for sides in row), strict=True)
        yield ""
        yield "  ".join(f"  {colour:>2}  " for colour in top).rstrip()
        yield "  ".join(f"{west:>2}  {east:>2}" for west, east in zip(left, right, strict=True))
        yield "  ".join(f"  {colour:>2}  " for colour in bottom).rstrip()


def _outcome(report: Report) -> str:
    if report.outcome == "counted" and not report.solutions:
        return "impossible"
    return "stopped" if report.outcome == "running" else report.outcome


def _rows(puzzle: Puzzle, report: Report) -> list[list[Sides | None]]:
    cells = [laid and puzzle.sides(laid) for laid in report.board]
    return [cells[start : start + puzzle.cols] for start in range(0, puzzle.cells, puzzle.cols)]
