import pytest

from jeeves_tui.counting.board import MOST_PIECES
from jeeves_tui.counting.typed import grid_for, parse_grid


@pytest.mark.parametrize(
    ("text", "grid"),
    [
        *((text, (25, 40)) for text in ("1000", "1,000", "1 000", "1000 pieces")),
        ("500", (20, 25)),
        ("1026", (27, 38)),
        ("997", (27, 37)),
        ("1", (1, 1)),
        ("2 100", (2, 100)),
    ],
)
def test_a_count_or_a_grid(text, grid):
    assert parse_grid(text) == grid


def test_every_count_gets_a_grid_of_about_that_many():
    for count in range(1, MOST_PIECES + 1):
        rows, cols = grid_for(count)
        assert abs(rows * cols - count) < rows <= cols <= 3 * rows
        assert rows * cols <= MOST_PIECES
