"""Choose a grid from the count on the box. Boxes round their counts, mostly downwards."""

from math import isqrt, log

from jeeves_tui.session.grid import LONGEST_SIDE, MOST_CELLS, Grid, check_count

# The dies that large makers use, shorter side first, with the squared spreads of oddness that each is forgiven.
COMMON_CUTS = (
    dict.fromkeys([(19, 27), (27, 38)], 7.0)
    | dict.fromkeys([(20, 25), (25, 40), (28, 36)], 5.0)
    | dict.fromkeys([(10, 15), (15, 20), (18, 28), (26, 39), (27, 37), (30, 50), (40, 50), (37, 54), (60, 84)], 3.5)
)
FEWEST, MOST = 0.98, 1.08  # pieces, as a share of the count on the box: "500" runs to 540
MOST_OBLONG = 1.45  # a piece's longer side over its shorter
USUAL_OBLONG = 0.15  # log of that ratio: the spread among real puzzles
USUAL_ROUNDING = 0.03  # share of the count: the spread among real boxes
EXACT_BONUS = 1.0  # squared spreads that the very count on the box is forgiven
OFFERED = 5  # grids: the list fits a small window


def likely_grids(count: int, shape: float) -> list[Grid]:
    """The likeliest first, for art of this width over height."""
    return [Grid(*grid) for grid in grid_odds(count, shape)][:OFFERED]


def grid_odds(count: int, shape: float) -> dict[tuple[int, int], float]:
    """The log prior of each grid that the count may stand for, likeliest first."""
    check_count(count)

    def oddness(grid: Grid) -> float:
        known = COMMON_CUTS.get((min(grid), max(grid)), 0) + EXACT_BONUS * (grid.cells == count)
        rounding = (grid.cells / count - 1) / USUAL_ROUNDING
        return (_oblong(grid, shape) / USUAL_OBLONG) ** 2 + rounding**2 - known

    most = min(int(count * MOST), MOST_CELLS)
    grids = {
        grid
        for short in range(1, isqrt(most) + 1)
        for long in range(max(short, int(count * FEWEST) // short), most // short + 1)
        for grid in (Grid(short, long), Grid(long, short))
        if grid.cells >= count * FEWEST and long <= LONGEST_SIDE and suits(grid, shape)
    }
    return {grid: -oddness(grid) / 2 for grid in sorted(grids, key=lambda grid: (oddness(grid), grid))}


def suits(grid: Grid, shape: float) -> bool:
    """Whether this grid cuts art of this shape into pieces that are about square."""
    return _oblong(grid, shape) <= log(MOST_OBLONG)


def _oblong(grid: Grid, shape: float) -> float:
    return abs(log(shape * grid.rows / grid.cols))
