"""Choose a grid from the count on the box, and correct it later. Boxes round their counts, mostly downwards."""

from math import isqrt, log

from jeeves_tui.session import events
from jeeves_tui.session.grid import LONGEST_SIDE, MOST_CELLS, Corners, Grid, check_count
from jeeves_tui.session.rules import play
from jeeves_tui.session.state import State
from jeeves_tui.wording import counted

# The dies that large makers use, shorter side first, with the squared spreads of oddness that each is forgiven.
COMMON_CUTS = (
    dict.fromkeys([(19, 27), (27, 38)], 5.0)
    | dict.fromkeys([(20, 25), (25, 40), (28, 36)], 3.0)
    | dict.fromkeys([(10, 15), (15, 20), (18, 28), (26, 39), (27, 37), (30, 50), (40, 50), (37, 54), (60, 84)], 1.5)
)
FEWEST, MOST = 0.98, 1.08  # pieces, as a share of the count on the box: "500" runs to 540
MOST_OBLONG = 1.45  # a piece's longer side over its shorter
USUAL_OBLONG = 0.15  # log of that ratio: the spread among real puzzles
USUAL_ROUNDING = 0.03  # share of the count: the spread among real boxes
EXACT_BONUS = 1.0  # squared spreads that the very count on the box is forgiven
OFFERED = 5  # grids: the list fits a small window


def likely_grids(count: int, shape: float) -> list[Grid]:
    """The likeliest first, for art of this width over height."""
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
    return sorted(grids, key=lambda grid: (oddness(grid), grid))[:OFFERED]


def suits(grid: Grid, shape: float) -> bool:
    """Whether this grid cuts art of this shape into pieces that are about square."""
    return _oblong(grid, shape) <= log(MOST_OBLONG)


def _oblong(grid: Grid, shape: float) -> float:
    return abs(log(shape * grid.rows / grid.cols))


def correction(state: State, grid: Grid, corners: Corners | None, quarters: int) -> list[events.Event]:
    """The events that lead to this grid and these corners, both as they are after the clockwise turn."""
    step: list[events.Event] = []
    if quarters % 4:
        step.append(events.TurnBox.model_validate({"quarters": quarters % 4}))
    turned = play(state, step)
    if corners and corners != turned.corners:
        step.append(events.SetCorners(corners=corners))
    if grid != turned.grid or state.count:  # giving the grid confirms one that was found
        step.append(events.SetGrid(grid=grid))
    return step


def losses(state: State, grid: Grid, quarters: int) -> list[str]:
    """What this grid would clear from the board."""
    if grid == (state.grid[::-1] if quarters % 2 else state.grid):
        return []
    counts = {
        "placed piece": len(state.board),
        "marked cell": len(state.marks),
        "ruled-out cell": sum(len(piece.rejected) for piece in state.pieces.values()),
        "noted side": len(state.sides),
        "progress photo": len(state.built_photos),
    }
    return [counted(number, thing) for thing, number in counts.items() if number]
