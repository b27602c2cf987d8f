"""Where a piece goes, in a puzzler's words, from the nearest landmark: a corner, an edge or the piece just placed."""

from collections.abc import Collection, Sequence
from functools import cached_property

from jeeves_tui.assistant.hint_steps import HintStep, neighbourhood_of, part_of
from jeeves_tui.session.events import SIDES
from jeeves_tui.session.grid import Cell, Grid, neighbours
from jeeves_tui.session.state import State

AT_A_GLANCE = 3  # pieces that the eye counts off without a finger
JUST_PLACED = "the piece you just placed"
BESIDE = "above", "right of", "below", "left of"  # in the order of SIDES
FROM_THE_GAP = "above it", "on its right", "below it", "on its left"


def just_placed(state: State, last: Sequence[Cell]) -> Cell | None:
    """Of the cells that the latest move filled. Several pieces, or a cell that was only marked, are no landmark."""
    return last[0] if len(last) == 1 and last[0] in state.board else None


class Landmarks:
    """Gives directions on one board. They complete `It goes ...`."""

    def __init__(self, grid: Grid, built: Collection[Cell], just: Cell | None = None) -> None:
        self._grid, self._built, self._just = grid, set(built), just

    def directions(self, cell: Cell, step: HintStep = "exact") -> str:
        """Before the last step, the words are the same for every cell of the area that the step shows."""
        if step != "exact":
            part = part_of(self._grid, cell).words
            where = "anywhere" if part == "anywhere" else f"somewhere in the {part}"
            return where if step == "part" else f"{where}, in {neighbourhood_of(self._grid, cell).words}"
        if corner := self._corner(cell):
            return corner
        if self._just and self._steps_from(self._just, cell) == 1:
            return f"{BESIDE[neighbours(self._just).index(cell)]} {JUST_PLACED}"
        if self._holes == {cell}:
            return f"in the only one-piece hole, {self._counted(cell)}"
        if self._just and 0 < self._steps_from(self._just, cell) <= min(AT_A_GLANCE, self._steps_from_corner(cell) - 1):
            down, across = cell[0] - self._just[0], cell[1] - self._just[1]
            ways = (abs(down), "down" if down > 0 else "up"), (abs(across), "right" if across > 0 else "left")
            return f"{' and '.join(f'{steps} {way}' for steps, way in ways if steps)} from {JUST_PLACED}"
        return self._counted(cell) + self._touching(cell)

    def _corner(self, cell: Cell) -> str:
        down, across = self._ends(cell)
        if down[0] > 1 or across[0] > 1:
            return ""
        if self._grid.cells == 1:
            return "in the only place there is"
        if 1 in self._grid:
            return f"at the {(across if self._grid.rows == 1 else down)[1]} end"
        return f"in the {down[1]} {across[1]} corner"

    def _counted(self, cell: Cell) -> str:
        down, across = self._ends(cell)
        row, col = (f"{ordinal(count)} from the {side}" for count, side in (down, across))
        if 1 in self._grid:
            return col if self._grid.rows == 1 else row
        if down[0] == 1:
            return f"{col} on the {down[1]} edge"
        if across[0] == 1:
            return f"{row} on the {across[1]} edge"
        return f"{col} in the {ordinal(down[0])} row from the {down[1]}"

    def _touching(self, cell: Cell) -> str:
        sides = [side for side, beside in enumerate(neighbours(cell)) if beside in self._built]
        if not sides:
            return ""
        if self._is_hole(cell):
            return ", in a one-piece hole"
        if len(sides) == 3:
            (way_in,) = set(range(4)) - set(sides)
            return f", in a gap open to the {SIDES[way_in]}"
        return f", with {'a piece' if len(sides) == 1 else 'pieces'} {' and '.join(FROM_THE_GAP[one] for one in sides)}"

    def _ends(self, cell: Cell) -> list[tuple[int, str]]:
        """The cell's count from the nearer of top and bottom, and from the nearer of left and right, from 1."""
        return [
            (at + 1, first) if at + 1 <= length - at else (length - at, last)
            for at, length, first, last in zip(cell, self._grid, ("top", "left"), ("bottom", "right"), strict=True)
        ]

    def _steps_from_corner(self, cell: Cell) -> int:
        return sum(count - 1 for count, _ in self._ends(cell))

    @staticmethod
    def _steps_from(one: Cell, other: Cell) -> int:
        return abs(one[0] - other[0]) + abs(one[1] - other[1])

    def _is_hole(self, cell: Cell) -> bool:
        return all(beside in self._built or not self._grid.holds(beside) for beside in neighbours(cell))

    @cached_property
    def _holes(self) -> set[Cell]:
        """A lost piece's cell counts, since on the table it is a hole like any other."""
        unbuilt = {beside for cell in self._built for beside in neighbours(cell)} - self._built
        return {cell for cell in unbuilt if self._grid.holds(cell) and self._is_hole(cell)}


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
