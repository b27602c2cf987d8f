"""The page with every digit of every count, and the ordering polynomial."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction

from textual.content import Content

from jeeves_tui.counting import exact
from jeeves_tui.counting.board import Cell
from jeeves_tui.counting.wording import Count, digits, error_bar, number
from jeeves_tui.ui.counting.charts import MUTED
from jeeves_tui.ui.counting.findings import Findings


def every_digit(found: Findings, own: Iterable[Cell]) -> Content:
    return Content("\n").join(_lines(found, own))


def _lines(found: Findings, own: Iterable[Cell]) -> Iterator[Content]:
    yield _heading("From seeds (tau)")
    for start in found.starts(own):
        yield _line(start.name, found.count(start.seeds))
        if len(start.seeds) > 1:
            yield _line(f"  without {len(start.seeds)}!", found.count(start.seeds, seed_orders=False))
    yield _heading("\nConnected (sigma)")
    yield _line("Any first piece", found.count(None))
    yield _heading("\nFree, by extra islands (A_k)")
    yield from (_line(f"A_{extra}", count) for extra, count in enumerate(found.by_islands))
    if found.moments:
        yield from (
            _text(name, _fraction(value)) for name, value in zip(("Mean", "Variance"), found.moments, strict=True)
        )
    yield _line(f"All, {len(found.board.cells)}!", math.factorial(len(found.board.cells)))
    yield _heading("\nThe successive ordering polynomial P")
    yield Content("A_k = n! P^(k)(-1) / k!, so P(-1) is the share that stays connected.")
    if found.by_islands:
        terms = exact.ordering_polynomial(found.by_islands)
        yield from (_text(f"x^{at}", _fraction(term)) for at, term in enumerate(terms))
    else:
        yield Content.styled("It needs every A_k exactly, and those are not known.", MUTED)


def _heading(text: str) -> Content:
    return Content.styled(text, "bold $text-primary")


def _text(name: str, value: str) -> Content:
    return Content.assemble((f"{name:<17}", MUTED), value)


def _line(name: str, count: Count | None) -> Content:
    if count is None:
        return _text(name, "not counted yet")
    return _text(name, number(count, True) if isinstance(count, int) else f"{number(count)}, {error_bar(count)}")


def _fraction(value: Fraction) -> str:
    return digits(value.numerator) + (f" / {digits(value.denominator)}" if value.denominator > 1 else "")
