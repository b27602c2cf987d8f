"""What is printed for people to read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from jeeves_tui.hint import cell_at

if TYPE_CHECKING:
    from jeeves_tui.assistant import Layout, PieceReport, Report, Summary

NO_IDEA = "no idea yet"
WHAT_HELPS = "For those with no idea yet: add more pieces or closer photos, or join or place a few."


def found(pieces: int, repeats: int = 0) -> str:
    again = f" in {pieces + repeats:,} sightings" if repeats else ""
    return f"{pieces:,} {'piece' if pieces == 1 else 'pieces'} found{again}"


def grid_found(before: Layout, after: Layout) -> list[str]:
    from jeeves_tui.assistant import say_shown

    return [say_shown(before.state, after.state)] if after.name != before.name else []


def hints(report: Report) -> Iterator[str]:
    repeats = sum(len(entry.sightings) - 1 for entry in report.entries)
    placed = sum(entry.placed is not None for entry in report.entries)
    grid = report.layout.name.capitalize()
    yield f"{grid}, {found(len(report.entries), repeats)}, {placed:,} placed."
    if report.entries:
        yield ""
        yield "piece    row  col  turn  chance  or else (row,col)"
    for entry in report.entries:
        yield f"{entry.id:7} {_where(entry, report)}".rstrip()
        yield from (f"{'':10}{remark}" for remark in _remarks(entry, report))
    # An open grid has its own note.
    if report.layout.has_places and any(_no_idea(entry, report) for entry in report.entries):
        yield ""
        yield WHAT_HELPS


def _no_idea(entry: PieceReport, report: Report) -> bool:
    """The classic method's chances are not calibrated, so they tell nothing of this."""
    from jeeves_tui.assistant import HOPELESS

    if not entry.hints:
        return not (report.layout.has_places and report.layout.has_rows)
    return all(hint.score is None and hint.chance < HOPELESS for hint in entry.hints)


def _where(entry: PieceReport, report: Report) -> str:
    if entry.placed:
        row, col = cell_at(entry.placed)
        return f"{row + 1:4} {col + 1:4}        placed"
    if _no_idea(entry, report):
        return f"  {NO_IDEA}"
    if not entry.hints:
        return "   no cell is left for it"
    best, *rest = entry.hints
    others = "  ".join(f"{hint.row + 1},{hint.col + 1} {hint.chance:.0%}" for hint in rest)
    return f"{best.row + 1:4} {best.col + 1:4} {round(best.turn) % 360:5} {best.chance:7.0%}  {others}"


def _remarks(entry: PieceReport, report: Report) -> Iterator[str]:
    from jeeves_tui.assistant import HOPELESS, SIDES, SURE, say_region

    # On a bare table the numbers say as much.
    if (
        (report.layout.built or not (report.layout.has_rows and report.layout.is_numbered))
        and entry.directions
        and not _no_idea(entry, report)
    ):
        yield entry.directions
    if region := entry.region:
        cells = (region.bottom - region.top + 1) * (region.right - region.left + 1)
        if not _no_idea(entry, report) or region.chance < HOPELESS or 2 * cells <= report.grid.cells:
            yield say_region(region, report.layout)
    unsure = not entry.placed and not (entry.hints and entry.hints[0].chance >= SURE)
    untried = [(other, join) for other, join in entry.neighbours if HOPELESS <= join.chance < 1]
    if unsure and untried:
        other, join = untried[0]
        side = f"the {join.side} on {entry.id}'s {SIDES[round(join.facing / 90) % 4]}"
        yield f"{side} {'fits' if join.chance >= SURE else 'may fit'} {other}, {min(join.chance, 0.99):.0%}"
    if len(entry.sightings) > 1:
        yield f"seen again as {', '.join(entry.aliases)}"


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
            grid = "free" if one.cut == "free" else "unknown" if one.count else str(one.grid)
            yield f"{one.saved.astimezone():%Y-%m-%d %H:%M}  {grid:7} {one.pieces:6} {one.placed:7}  {one.name}"
            if one.problem:
                yield f"{'':42}{one.problem}"
        else:
            yield f"{'does not open':40}  {one.name}: {one.problem}"
