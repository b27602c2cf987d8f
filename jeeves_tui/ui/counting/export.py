"""The findings in full: on a page with every digit, or as a CSV or JSON file."""

import csv
import io
import json
import math
from collections.abc import Iterable, Iterator
from pathlib import Path

from textual.content import Content

from jeeves_tui import outputs
from jeeves_tui.counting import exact
from jeeves_tui.counting.board import Cell
from jeeves_tui.counting.document import document, logarithm
from jeeves_tui.counting.wording import Count, digits, error_bar, fraction, number
from jeeves_tui.errors import InputError
from jeeves_tui.ui.counting.charts import MUTED
from jeeves_tui.ui.counting.findings import Findings

COLUMNS = ("quantity", "of", "exact", "value", "log10", "plus_minus")


def every_digit(found: Findings, own: Iterable[Cell]) -> Content:
    return Content("\n").join(_lines(found, own))


def _lines(found: Findings, own: Iterable[Cell]) -> Iterator[Content]:
    yield _heading("From seeds (tau)")
    for start in found.starts(own):
        yield _line(start.name, found.count(start.seeds))
        if len(start.seeds) > 1:
            yield _line(f"  without {len(start.seeds)}!", found.count(start.seeds, seed_orders=False))
    yield _heading("\nBorder first")
    orders, inside = found.border_first or (None, None)
    yield _line("Whole puzzle", orders)
    yield _line("  inside alone", inside)
    yield _heading("\nConnected (sigma)")
    yield _line("Any first piece", found.count(None))
    yield _heading("\nFree, by extra islands (A_k)")
    yield from (_line(f"{extra} extra (A_{extra})", count) for extra, count in enumerate(found.by_islands))
    for name, moment in zip(("Usual (mean)", "Spread (variance)"), found.moments or (), strict=False):
        yield _text(name, fraction(moment, " / "))
    yield _line(f"All, {len(found.board.cells)}!", math.factorial(len(found.board.cells)))
    yield _heading("\nThe successive ordering polynomial P")
    yield Content("A_k = n! P^(k)(-1) / k!, so P(-1) is the share that stays connected.")
    if found.by_islands:
        terms = exact.ordering_polynomial(found.by_islands)
        yield from (_text(f"x^{at}", fraction(term, " / ")) for at, term in enumerate(terms))
    else:
        yield Content.styled("It needs every A_k exactly, and those are not known.", MUTED)


def _heading(text: str) -> Content:
    return Content.styled(text, "bold $text-primary")


def _text(name: str, value: str) -> Content:
    return Content.assemble((f"{name:<18}", MUTED), value)


def _line(name: str, count: Count | None) -> Content:
    if count is None:
        return _text(name, "not counted yet")
    return _text(name, number(count, True) if isinstance(count, int) else f"{number(count)}, {error_bar(count)}")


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
    heat = [
        {"row": row + 1, "col": col + 1, "count": digits(count) if isinstance(count, int) else logarithm(count)}
        for (row, col), count in sorted(found.heat.items())
    ]
    mine = found.placing and found.placing._asdict()
    return json.dumps(document(found, own) | {"from_each_cell": heat, "your_order": mine}, indent=2) + "\n"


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
    for key, (seeds, orders, unordered) in found.strategies(own).items():
        yield _plain("seed_cells", key, " ".join(map(_name, seeds)))
        yield from _count("seeds", key, orders)
        yield from _count("seeds_unordered", key, unordered)
    for extra, count in enumerate(found.by_islands):
        yield from _count("by_extra_islands", extra, count)
    yield from (_plain("share", extra, share, counted) for extra, share in enumerate(found.shares))
    for name, moment in zip(("mean", "variance"), found.moments or (), strict=False):
        yield _plain(name, "", float(moment))
    for power, term in enumerate(exact.ordering_polynomial(found.by_islands)):
        yield _plain("polynomial", power, fraction(term))
    for cell, heat in sorted(found.heat.items()):
        yield from _count("from_each_cell", _name(cell), heat)
    if placing := found.placing:
        for key in "placed", "extra_islands", "random_mean":
            yield _plain("your_order", key, getattr(placing, key))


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
