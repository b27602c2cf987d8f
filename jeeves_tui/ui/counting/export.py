"""The findings as a CSV or JSON file."""

import csv
import io
import json
import math
from collections.abc import Iterable, Iterator
from pathlib import Path

from jeeves_tui import outputs
from jeeves_tui.counting import exact
from jeeves_tui.counting.board import Cell
from jeeves_tui.counting.document import document, logarithm
from jeeves_tui.counting.survey import Survey
from jeeves_tui.counting.wording import Count, digits
from jeeves_tui.errors import InputError
from jeeves_tui.ui.counting.findings import Findings

COLUMNS = ("quantity", "of", "exact", "value", "log10", "plus_minus")


def export(found: Findings, own: Iterable[Cell], path: Path, force: bool = False) -> None:
    """Write a file in the format that its name ends in."""
    written = {".csv": _as_csv, ".json": _as_json}.get(path.suffix.lower())
    if not written:
        raise InputError("End the name in .csv or .json.")
    outputs.write(path, written(found, own).encode(), force)


def _as_json(found: Findings, own: Iterable[Cell]) -> str:
    """What `jeeves count --json` prints, and what only the screen knows."""
    if None not in found.counts:
        raise InputError("JSON needs the connected count, which is not in yet. Let it finish, or export CSV.")
    seeds = {start.key: start.seeds for start in found.starts(own) if start.seeds in found.counts}
    counts = {name: found.counts[cells] for name, cells in seeds.items()}
    survey = Survey(found.board, found.counts[None], seeds, counts, list(found.by_islands) or None, list(found.shares))
    heat = [
        {"row": row + 1, "col": col + 1, "count": digits(count) if isinstance(count, int) else logarithm(count)}
        for (row, col), count in sorted(found.heat.items())
    ]
    mine = found.placing and found.placing._asdict()
    return json.dumps(document(survey) | {"from_each_cell": heat, "your_order": mine}, indent=2) + "\n"


def _as_csv(found: Findings, own: Iterable[Cell]) -> str:
    text = io.StringIO()
    table = csv.DictWriter(text, COLUMNS)
    table.writeheader()
    table.writerows(dict(zip(COLUMNS, row, strict=False)) for row in _rows(found, own))
    return text.getvalue()


def _rows(found: Findings, own: Iterable[Cell]) -> Iterator[tuple[object, ...]]:
    board, counted = found.board, bool(found.by_islands)
    yield _plain("rows", "", board.rows)
    yield _plain("cols", "", board.cols)
    yield from (_plain("hole", "", _name(cell)) for cell in sorted(board.holes))
    yield from _count("total", "", math.factorial(len(board.cells)))
    yield from _count("connected", "", found.count(None))
    for start in found.starts(own):
        yield _plain("seed_cells", start.key, " ".join(map(_name, start.seeds)))
        yield from _count("seeds", start.key, found.count(start.seeds))
        yield from _count("seeds_unordered", start.key, found.count(start.seeds, seed_orders=False))
    for extra, count in enumerate(found.by_islands):
        yield from _count("by_extra_islands", extra, count)
    yield from (_plain("share", extra, share, counted) for extra, share in enumerate(found.shares))
    for name, moment in zip(("mean", "variance"), found.moments or (), strict=False):
        yield _plain(name, "", float(moment))
    for power, term in enumerate(exact.ordering_polynomial(found.by_islands) if counted else ()):
        yield _plain("polynomial", power, f"{digits(term.numerator)}/{digits(term.denominator)}".removesuffix("/1"))
    for cell, heat in sorted(found.heat.items()):
        yield from _count("from_each_cell", _name(cell), heat)
    if placing := found.placing:
        yield from (
            _plain("your_order", key, getattr(placing, key)) for key in ("placed", "extra_islands", "random_mean")
        )


def _plain(quantity: str, of: object, value: object, sure: bool = True) -> tuple[object, ...]:
    return quantity, of, json.dumps(sure), value


def _count(quantity: str, of: object, count: Count | None) -> Iterator[tuple[object, ...]]:
    """No row for a count that is not known yet."""
    if count is not None:
        figures = logarithm(count)
        sure = isinstance(count, int)
        yield *_plain(quantity, of, figures.get("digits"), sure), figures["log10"], figures["plus_minus"]


def _name(cell: Cell) -> str:
    return f"r{cell[0] + 1}c{cell[1] + 1}"
