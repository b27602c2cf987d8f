"""The grids that a piece count may stand for. Boxes round their counts, mostly downwards."""

from math import isqrt, log

from jeeves_tui.errors import InputError
from jeeves_tui.session.grid import MOST_CELLS, Grid

# The dies that large makers use, shorter side first.
COMMON_CUTS = {
    *[(10, 10), (10, 15), (15, 20), (14, 22), (18, 28), (19, 27), (20, 25), (20, 26), (25, 40), (26, 38), (26, 39)],
    *[(27, 37), (27, 38), (28, 36), (30, 50), (32, 47), (40, 50), (37, 54), (48, 63), (50, 60), (60, 84)],
}
FEWEST, MOST = 0.98, 1.08  # pieces, as a share of the count on the box: "500" runs to 540
MOST_OBLONG = 1.45  # a piece's longer side over its shorter
USUAL_OBLONG = 0.15  # log of that ratio: the spread among real puzzles
USUAL_ROUNDING = 0.03  # share of the count: the spread among real boxes
COMMON_BONUS = 3.0  # squared spreads that a common cut, or the very count, is forgiven
OFFERED = 5  # grids: the list fits a small window


def likely_grids(count: int, shape: float) -> list[Grid]:
    """The likeliest first, for art of this width over height."""
    if not 0 < count <= MOST_CELLS:
        raise InputError(f"A puzzle may have from 1 to {MOST_CELLS:,} pieces.")

    def oddness(grid: Grid) -> float:
        known = ((min(grid), max(grid)) in COMMON_CUTS) + (grid.cells == count) / 2
        rounding = (grid.cells / count - 1) / USUAL_ROUNDING
        return (_oblong(grid, shape) / USUAL_OBLONG) ** 2 + rounding**2 - COMMON_BONUS * known

    most = min(int(count * MOST), MOST_CELLS)
    grids = {
        grid
        for short in range(1, isqrt(most) + 1)
        for long in range(max(short, int(count * FEWEST) // short), most // short + 1)
        for grid in (Grid(short, long), Grid(long, short))
        if grid.cells >= count * FEWEST and suits(grid, shape)
    }
    return sorted(grids, key=lambda grid: (oddness(grid), grid))[:OFFERED]


def suits(grid: Grid, shape: float) -> bool:
    """Whether this grid cuts art of this shape into pieces that are about square."""
    return _oblong(grid, shape) <= log(MOST_OBLONG)


def _oblong(grid: Grid, shape: float) -> float:
    return abs(log(shape * grid.rows / grid.cols))
