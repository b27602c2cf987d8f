"""A survey as JSON. The keys are promises to outside scripts."""

import math
from collections.abc import Iterable
from typing import Any

from jeeves_tui.counting import exact, islands, wording
from jeeves_tui.counting.board import Cell
from jeeves_tui.counting.survey import Survey
from jeeves_tui.counting.wording import Count

PLACES = 4  # decimals of a logarithm: ten times finer than the narrowest bar


def document(survey: Survey, own: Iterable[Cell]) -> dict[str, Any]:
    """Every count has one form: a string if all are exact, and otherwise a logarithm with its bar."""
    board, counts, connected = survey.board, survey.by_islands, survey.counts[None]
    mean, variance = islands.moments(board)
    known = {key: one for key, one in survey.strategies(own).items() if one.orders}
    all_exact = isinstance(connected, int) and all(isinstance(one.orders, int) for one in known.values())

    def written(count: Any) -> str | dict[str, Any]:
        return wording.digits(count) if all_exact else logarithm(count)

    return {
        "rows": board.rows,
        "cols": board.cols,
        "holes": _cells(board.holes),
        "exact": all_exact,
        "total": written(math.factorial(len(board.cells))),
        "connected": written(connected),
        "by_extra_islands": [written(count) for count in (connected, *counts[1:])],
        "seeds": {key: written(one.orders) for key, one in known.items()},
        "seeds_unordered": {key: written(one.unordered) for key, one in known.items()},
        "seed_cells": {key: _cells(one.seeds) for key, one in known.items()},
        "seeds_touch": {key: board.touching(one.seeds) for key, one in known.items()},
        "extra_islands": {
            "mean": str(mean),
            "variance": str(variance),
            "shares": survey.shares,
            "samples": None if counts else islands.SAMPLES,
        },
        "polynomial": list(map(wording.fraction, exact.ordering_polynomial(counts))) or None,
    }


def logarithm(count: Count) -> dict[str, Any]:
    """A count in the form of an estimate. An exact one keeps its digits."""
    if isinstance(count, int):
        return {"log10": math.log10(count), "plus_minus": 0, "digits": wording.digits(count)}
    bar = None if count.plus_minus is None else round(count.plus_minus, PLACES)
    return {"log10": round(count.log10, PLACES), "plus_minus": bar}


def _cells(cells: Iterable[Cell]) -> list[dict[str, int]]:
    return [{"row": row + 1, "col": col + 1} for row, col in sorted(cells)]
