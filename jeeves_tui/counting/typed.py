"""A board as people type it: rows and columns, or the count on the lid."""

from math import isqrt, log, sqrt

from jeeves_tui.counting.board import MOST_PIECES, TOO_MANY
from jeeves_tui.errors import InputError
from jeeves_tui.sizes import read_count, read_size

USUAL_SHAPE = 1.4  # a boxed puzzle's columns over its rows
LONGEST_SHAPE = 2  # columns over rows: a longer puzzle is a panorama, and a count alone does not suggest one


def parse_grid(text: str) -> tuple[int, int]:
    if (count := piece_count(text)) is not None:
        return grid_for(count)
    if size := read_size(text):
        return size
    raise InputError(f"'{text}' is not a grid: give rows x columns, such as 27x38, or a piece count, such as 1000.")


def piece_count(text: str) -> int | None:
    """None unless the text is a count. `2 100` is a grid, and `1 000` cannot be."""
    size = read_size(text)
    return None if size and all(size) else read_count(text)


def grid_for(count: int) -> tuple[int, int]:
    """The grid of just this many pieces that is most like a boxed puzzle, or failing that one of about as many."""
    if count < 1:
        raise InputError("A board needs at least one piece.")
    if count > MOST_PIECES:
        raise InputError(TOO_MANY)
    usual = sqrt(count / USUAL_SHAPE)
    even = [rows for rows in range(1, isqrt(count) + 1) if count % rows == 0 and count <= LONGEST_SHAPE * rows**2]
    rows = min(even, key=lambda rows: abs(log(rows / usual)), default=round(usual))
    return rows, min(round(count / rows), MOST_PIECES // rows)
