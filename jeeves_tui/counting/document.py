"""A survey as JSON. The keys are promises to outside scripts."""

import math
from collections.abc import Iterable
from typing import Any

from jeeves_tui.counting import exact, islands, wording
from jeeves_tui.counting.board import Cell
from jeeves_tui.counting.survey import Survey
from jeeves_tui.counting.wording import Count

PLACES = 4  # decimals of a logarithm: ten times finer than the narrowest bar


def document(survey: Survey) -> dict[str, Any]:
    """Every count has one form: a string if all are exact, and otherwise a logarithm with its bar."""
    board, counts = survey.board, survey.by_extra_islands
    mean, variance = islands.moments(board)

    def written(count: Count) -> str | dict[str, Any]:
        return wording.digits(count) if survey.exact and isinstance(count, int) else logarithm(count)

    cells, orders = dict(survey.seeds), dict(survey.from_seeds)
    unordered = {name: wording.unordered(count, len(cells[name])) for name, count in orders.items()}
    if survey.border_first:
        cells["border_first"] = board.frame.cells
        orders["border_first"], unordered["border_first"] = survey.border_first
    return {
        "rows": board.rows,
        "cols": board.cols,
        "holes": _cells(board.holes),
        "exact": survey.exact,
        "total": written(math.factorial(len(board.cells))),
        "connected": written(survey.connected),
        "by_extra_islands": [written(count) for count in (survey.connected, *(counts or [])[1:])],
        "seeds": {name: written(count) for name, count in orders.items()},
        "seeds_unordered": {name: written(count) for name, count in unordered.items()},
        "seed_cells": {name: _cells(seeds) for name, seeds in cells.items()},
        "seeds_touch": {name: board.touching(seeds) for name, seeds in cells.items()},
        "extra_islands": {
            "mean": str(mean),
            "variance": str(variance),
            "shares": survey.shares,
            "samples": None if counts else islands.SAMPLES,
        },
        "polynomial": counts
        and [
            f"{wording.digits(term.numerator)}/{wording.digits(term.denominator)}".removesuffix("/1")
            for term in exact.ordering_polynomial(counts)
        ],
    }


def logarithm(count: Count) -> dict[str, Any]:
    """A count in the form of an estimate. An exact one keeps its digits."""
    if isinstance(count, int):
        return {"log10": math.log10(count), "plus_minus": 0, "digits": wording.digits(count)}
    bar = None if count.plus_minus is None else round(count.plus_minus, PLACES)
    return {"log10": round(count.log10, PLACES), "plus_minus": bar}


def _cells(cells: Iterable[Cell]) -> list[dict[str, int]]:
    return [{"row": row + 1, "col": col + 1} for row, col in sorted(cells)]
