"""What is printed for people to read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jeeves_tui.assistant import PieceReport, Report, Summary


def found(pieces: int, repeats: int = 0) -> str:
    again = f" in {pieces + repeats:,} sightings" if repeats else ""
    return f"{pieces:,} {'piece' if pieces == 1 else 'pieces'} found{again}"


def hints(report: Report) -> Iterator[str]:
    from jeeves_tui.assistant import say_region

    repeats = sum(len(entry.sightings) - 1 for entry in report.entries)
    placed = sum(entry.placed is not None for entry in report.entries)
    yield f"{report.grid}, {found(len(report.entries), repeats)}, {placed:,} placed."
    if report.entries:
        yield ""
        yield "piece    row  col  turn  chance  or else (row,col)"
    for entry in report.entries:
        if entry.placed:
            yield f"{entry.id:7} {entry.placed[0] + 1:4} {entry.placed[1] + 1:4}        placed"
        elif entry.hints:
            best, *rest = entry.hints
            others = "  ".join(f"{hint.row + 1},{hint.col + 1} {hint.chance:.0%}" for hint in rest)
            turn = round(best.turn) % 360
            yield f"{entry.id:7} {best.row + 1:4} {best.col + 1:4} {turn:5} {best.chance:7.0%}  {others}".rstrip()
            if entry.region:
                yield f"{'':10}{say_region(entry.region)}"
        else:
            yield f"{entry.id:7}    no cell is left for it"
        if len(entry.sightings) > 1:
            yield f"{'':10}seen again as {', '.join(entry.aliases)}"


def finds(entries: Sequence[PieceReport]) -> Iterator[str]:
    yield f"{found(len(entries))}."
    yield ""
    yield "piece   photo      x      y  width  height"
    for entry in entries:
        photo, outline = entry.sightings[-1]
        low, high = outline.min(axis=0), outline.max(axis=0)
        (x, y), (width, height) = (low + high) / 2, high - low
        yield f"{entry.id:7} {photo + 1:5} {x:6.0f} {y:6.0f} {width:6.0f} {height:7.0f}"


def sessions(summaries: Sequence[Summary]) -> Iterator[str]:
    if not summaries:
        yield "There are no sessions yet. Try `jeeves demo`, or `jeeves new --help`."
        return
    yield "last played       grid     found  placed  name"
    for one in summaries:
        if one.saved:
            yield f"{one.saved.astimezone():%Y-%m-%d %H:%M}  {one.grid!s:7} {one.pieces:6} {one.placed:7}  {one.name}"
            if one.problem:
                yield f"{'':42}{one.problem}"
        else:
            yield f"{'does not open':40}  {one.name}: {one.problem}"
