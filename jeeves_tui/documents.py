"""What `--json` prints, and a photo sent to `jeeves phone` is answered with.

Outside scripts rely on these keys, and count rows, columns and photos from 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from jeeves_tui.hint import cell_at

if TYPE_CHECKING:
    import numpy as np

    from jeeves_tui.assistant import Cell, Count, Grid, Hint, PieceReport, Region, Report, Spot, Summary

Document = dict[str, object]


def hints(report: Report) -> Document:
    (rows, cols), notes = report.grid, [*report.warnings, *report.notes]
    joins = [{"pieces": list(pair), "chance": round(float(chance), 6)} for pair, chance in report.joins.items()]
    built = [_cell(cell) for cell in sorted(set(map(cell_at, report.layout.built)))]
    board = {
        "cut": report.layout.state.cut,
        "rows": rows,
        "cols": cols,
        "grid_known": report.layout.has_places,
        "corners": report.corners,
    }
    return {**board, "notes": notes, "built": built, "joins": joins, "pieces": pieces(report, report.entries)}


def pieces(report: Report, entries: Sequence[PieceReport]) -> list[Document]:
    return [_piece(entry, report) for entry in entries]


def check(found: Count, report: Report) -> Document:
    return {
        "verdict": found.verdict,
        "expected": found.expected,
        "found": found.found,
        "missing": [_spot(spot, report) for spot in found.missing],
        "strays": found.strays,
        "twins": found.twins,
    }


def finds(entries: Sequence[PieceReport]) -> Document:
    return {"pieces": [_find(entry) for entry in entries]}


def answer_key(grid: Grid, seed: int, homes: Sequence[Cell]) -> Document:
    tiles = [
        {"id": f"A{number + 1}", "at": _cell(divmod(number, grid.cols))} | _cell(home)
        for number, home in enumerate(homes)
    ]
    return {"rows": grid.rows, "cols": grid.cols, "seed": seed, "pieces": tiles}


def sessions(summaries: Sequence[Summary]) -> Document:
    return {"sessions": [_session(summary) for summary in summaries]}


def _session(summary: Summary) -> Document:
    rows, cols = summary.grid or (None, None)
    return {
        "name": summary.name,
        "folder": str(summary.folder),
        "cut": summary.cut,
        "rows": rows,
        "cols": cols,
        "grid_known": summary.grid is not None and (summary.count is None or summary.cut == "free"),
        "pieces": summary.pieces,
        "placed": summary.placed,
        "saved": summary.saved and summary.saved.isoformat(timespec="seconds"),
        "problem": summary.problem,
    }


def _piece(entry: PieceReport, report: Report) -> Document:
    sightings = [_sighting(*seen) for seen in entry.sightings]
    return {
        "id": entry.id,
        **sightings[-1],
        "sightings": sightings,
        "lies": entry.lies,
        "stray": round(entry.stray, 6),
        "placed": entry.placed and _spot(entry.placed, report),
        "hints": [_hint(hint, report) for hint in entry.hints],
        "directions": entry.directions,
        "region": entry.region and _region(entry.region),
        "aliases": list(entry.aliases),
    }


def _find(entry: PieceReport) -> Document:
    return {"id": entry.id} | _sighting(*entry.sightings[-1])


def _sighting(photo: int, outline: np.ndarray) -> Document:
    return {"photo": photo + 1, "outline": outline.tolist()}


def _cell(cell: Cell) -> Document:
    return {"row": int(cell[0]) + 1, "col": int(cell[1]) + 1}


def _spot(spot: Spot, report: Report) -> Document:
    return {"at": report.on_box(spot), **_cell(cell_at(spot))}


def _region(region: Region) -> Document:
    edges = {edge: int(getattr(region, edge)) + 1 for edge in ("top", "left", "bottom", "right")}
    return {**edges, "chance": round(float(region.chance), 6)}


def _hint(hint: Hint, report: Report) -> Document:
    score = {} if hint.score is None else {"score": round(hint.score, 6)}
    turn, chance = round(float(hint.turn), 1) % 360, round(float(hint.chance), 6)
    return {**_spot(hint.spot, report), "turn": turn, "chance": chance, **score}
