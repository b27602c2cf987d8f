"""A nudge, not a spoiler: what each step of a hint may show.

Parts and neighbourhoods are fixed tiles of the grid, the one inside the other, so that neither a tile's middle nor
two steps taken together say more than the later step does.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import product
from typing import Literal, get_args

from jeeves_tui.hint import Hint, Spot, cell_at
from jeeves_tui.session.grid import Cell, Grid, name_cell
from jeeves_tui.session.state import Piece, State

HintStep = Literal["part", "neighbourhood", "candidates", "exact"]
STEPS: tuple[HintStep, ...] = get_args(HintStep)  # vaguest first
Help = HintStep | Literal["quiet"]  # how much is told at first

NEIGHBOURHOOD = 50  # cells: a few minutes' search by eye
NINTHS_FROM, QUARTERS_FROM = 900, 300  # cells: a part must have room for two neighbourhoods
CANDIDATES = 4  # cells: quick to try, and still a choice
PLAUSIBLE = 0.05  # chance from which a hint is a candidate wherever it lies

DOWN = {1: [""], 2: ["top", "bottom"], 3: ["top", "middle", "bottom"]}
ACROSS = {1: [""], 2: ["left", "right"], 3: ["left", "centre", "right"]}


@dataclass(frozen=True)
class Area:
    """A rectangle of cells, and its name."""

    rows: range
    cols: range
    words: str

    def __contains__(self, spot: Spot) -> bool:
        row, col = cell_at(spot)
        return row in self.rows and col in self.cols

    def __iter__(self) -> Iterator[Cell]:
        return product(self.rows, self.cols)


@dataclass(frozen=True)
class Nudge:
    """All that may be shown of one piece's place."""

    step: HintStep
    words: str  # a few, for a line of a list
    area: Area | None = None  # at the two vaguest steps
    cells: tuple[Spot, ...] = ()  # candidates in reading order, or at the last step the hints in theirs


def next_step(step: HintStep) -> HintStep:
    return STEPS[min(STEPS.index(step) + 1, len(STEPS) - 1)]


def nudge(state: State, piece: Piece, hints: Sequence[Hint], step: HintStep) -> Nudge | None:
    """What a step shows of a loose piece with these hints, or None if it has none."""
    if not hints:
        return None
    area = area_of(state.grid, (hints[0].row, hints[0].col), step)
    if step == "exact":
        return Nudge(step, area.words, cells=tuple(hint.spot for hint in hints))
    if step == "candidates":
        return Nudge(step, area.words, cells=candidates(state, piece, hints))
    return Nudge(step, area.words, area)


def area_of(grid: Grid, spot: Spot, step: HintStep) -> Area:
    """The smallest rectangle round a spot that a step may show."""
    cell = cell_at(spot)
    if step == "exact":
        return Area(range(cell[0], cell[0] + 1), range(cell[1], cell[1] + 1), name_cell(cell))
    return part_of(grid, cell) if step == "part" else neighbourhood_of(grid, cell)


def part_of(grid: Grid, cell: Cell) -> Area:
    """The ninth of the picture that holds a cell, or in a smaller puzzle the quarter or the half."""
    if grid.cells >= QUARTERS_FROM:
        down = across = 3 if grid.cells >= NINTHS_FROM else 2
    else:
        down, across = (2, 1) if grid.rows > grid.cols else (1, 2)
    down, across = min(down, grid.rows), min(across, grid.cols)
    (row, rows), (col, cols) = _share(range(grid.rows), down, cell[0]), _share(range(grid.cols), across, cell[1])
    words = f"{DOWN[down][row]} {ACROSS[across][col]}".strip().replace("middle centre", "centre")
    return Area(rows, cols, f"{words} half" if down * across == 2 else words or "anywhere")


def neighbourhood_of(grid: Grid, cell: Cell) -> Area:
    """The tile of about 50 cells that holds a cell. In a small puzzle it is half of the part."""
    part = part_of(grid, cell)
    height, width = len(part.rows), len(part.cols)

    def misfit(cuts: tuple[int, ...]) -> float:
        tall, wide = height / cuts[0], width / cuts[1]
        return max(tall * wide / NEIGHBOURHOOD, NEIGHBOURHOOD / (tall * wide)) ** 3 * max(tall / wide, wide / tall)

    divisions = product(*(range(1, min(side, side // 4 + 2) + 1) for side in (height, width)))
    down, across = min((cuts for cuts in divisions if cuts != (1, 1)), key=misfit, default=(1, 1))
    rows, cols = _share(part.rows, down, cell[0])[1], _share(part.cols, across, cell[1])[1]
    return Area(rows, cols, f"{_say_run('row', rows)}, {_say_run('col', cols)}")


def candidates(state: State, piece: Piece, hints: Sequence[Hint]) -> tuple[Cell, ...]:
    """The likely cells, made up to a few with open cells of the same neighbourhood, in reading order."""
    grid, best = state.grid, (hints[0].row, hints[0].col)
    likely = [best, *((hint.row, hint.col) for hint in hints[1:] if hint.chance >= PLAUSIBLE)]

    def flat_sides(cell: Cell) -> int:
        return (cell[0] in (0, grid.rows - 1)) + (cell[1] in (0, grid.cols - 1))

    def unlikeness(cell: Cell) -> tuple[int, bytes]:
        """An inner cell is no decoy for an edge piece. The hash shuffles alike on every run."""
        return abs(flat_sides(cell) - flat_sides(best)), sha256(f"{piece.id}{cell}".encode()).digest()

    filled, tried = set(map(cell_at, [*state.board, *state.marks])), set(map(cell_at, piece.rejected))
    decoys = [cell for cell in neighbourhood_of(grid, best) if cell not in filled]
    few = list(dict.fromkeys([*likely, *sorted(decoys, key=unlikeness)]))[:CANDIDATES]
    # Ruled out last, so that trying a candidate shortens the list.
    return tuple(sorted(cell for cell in few if cell not in tried or cell == best))


def _share(run: range, shares: int, number: int) -> tuple[int, range]:
    """Which of a run's equal shares holds a number, and that share."""
    index = ((number - run.start + 1) * shares - 1) // len(run)
    return index, run[index * len(run) // shares : (index + 1) * len(run) // shares]


def _say_run(line: str, run: range) -> str:
    return f"{line} {run.stop}" if len(run) == 1 else f"{line}s {run.start + 1}-{run.stop}"
