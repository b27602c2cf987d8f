"""Which start leaves more ways, in a sentence that claims no more than the error bars allow."""

import math

from jeeves_tui.counting.board import Board
from jeeves_tui.counting.wording import Count, doubt, log10, power

MEANING = "A way is an order of laying the rest, each piece joined to one already down."
CAVEAT = "More ways does not mean an easier puzzle, or a quicker one."
VAGUE = 1  # decades of doubt, past which a ratio is given by the least that it can be
ROUGH = 0.15  # decades of doubt, past which a ratio's second figure says nothing
NAMED = {6: "million", 9: "billion", 12: "trillion"}  # by their powers of ten


def corners(board: Board) -> str:
    """What this board's corner pieces are called, as it may have fewer than four."""
    pair = "both ends" if 1 in (board.rows, board.cols) else "the two corners"
    return ("the corner", pair, "the three corners", "the four corners")[len(board.four_corners) - 1]


def answer(board: Board, from_centre: Count, from_corners: Count) -> str:
    """The centre against the corners."""
    if from_centre == from_corners:
        return f"Starting from the centre leaves as many ways to finish as starting from {corners(board)}."
    if not apart(from_centre, from_corners):
        return f"The estimates cannot yet tell whether starting from the centre or {corners(board)} leaves more ways."
    more, fewer = "the centre", corners(board)
    if log10(from_centre) < log10(from_corners):
        more, fewer = fewer, more
    times = ratio(from_centre, from_corners)
    return f"Starting from {more} leaves {times} times as many ways to finish as starting from {fewer}."


def beside_centre(name: str, count: Count, from_centre: Count) -> str:
    """Another way to start against the centre. `name` begins the sentence, and is singular."""
    if count == from_centre:
        return f"{name} leaves as many ways as the centre."
    if not apart(count, from_centre):
        return f"{name} cannot yet be told from the centre."
    how = "as many ways as" if log10(count) > log10(from_centre) else "fewer ways than"
    return f"{name} leaves {ratio(count, from_centre)} times {how} the centre."


def apart(one: Count, other: Count) -> bool:
    """Whether both have error bars, or need none, and these do not overlap."""
    return abs(log10(one) - log10(other)) > doubt(one) + doubt(other)


def ratio(one: Count, other: Count) -> str:
    """The larger over the smaller, of two that are `apart`: `1.95`, `about 3 million` or `at least 40`."""
    gap, unsure = abs(log10(one) - log10(other)), math.hypot(doubt(one), doubt(other))
    if not unsure:
        return _figure(gap, 3)
    if unsure <= VAGUE:
        return f"about {_figure(gap, 2 if unsure < ROUGH or gap < 1 else 1)}"
    decades, rest = divmod(gap - unsure, 1)
    return f"at least {_figure(decades + math.log10(math.floor(10**rest)), 1)}"


def _figure(exponent: float, figures: int) -> str:
    said = power(exponent, figures)
    _, is_large, decades = said.partition(" x 10^")
    thousands = int(decades) // 3 * 3 if is_large else 0
    return f"{power(exponent - thousands, figures)} {NAMED[thousands]}" if thousands in NAMED else said
