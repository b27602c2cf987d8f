"""The layout of a puzzle cut in rows and columns. Directions are from a corner, an edge or the piece just placed."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from jeeves_tui.assistant.hint_steps import Area, HintStep, neighbourhood_of, part_of
from jeeves_tui.assistant.layout import Layout
from jeeves_tui.hint import Spot, cell_at
from jeeves_tui.session.events import SIDES
from jeeves_tui.session.grid import MOST_CELLS, Cell, Grid, neighbours
from jeeves_tui.wording import fraction, ordinal

AT_A_GLANCE = 3  # pieces that the eye counts off without a finger
JUST_PLACED = "the piece you just placed"
BESIDE = "above", "right of", "below", "left of"  # in the order of SIDES
FROM_THE_GAP = "above it", "on its right", "below it", "on its left"


@lru_cache(MOST_CELLS)  # every move asks about every piece
def _touching(grid: Grid, cell: Spot) -> tuple[Cell, ...]:
    return tuple(filter(grid.holds, neighbours(cell_at(cell))))


class GridLayout(Layout):
    @property
    def name(self) -> str:
        return str(self.state.grid)

    @property
    def size(self) -> int:
        return self.state.grid.cells

    def covers(self, cell: Spot) -> np.ndarray:
        return np.add([(0, 0), (1, 0), (1, 1), (0, 1)], cell[::-1]) / self.state.grid[::-1]

    def clashes(self, cell: Spot) -> bool:
        return not self.state.grid.holds(cell) or cell in self.built

    def touching(self, cell: Spot) -> Sequence[Cell]:
        return _touching(self.state.grid, cell)

    def on_border(self, cell: Spot) -> int:
        return 4 - len(self.touching(cell))

    def directions(self, cell: Spot, step: HintStep = "exact") -> str:
        cell, just = cell_at(cell), self.just and cell_at(self.just)
        if step != "exact":
            part = part_of(self.state.grid, cell).words
            where = "anywhere" if part == "anywhere" else f"somewhere in the {part}"
            return where if step == "part" else f"{where}, in {neighbourhood_of(self.state.grid, cell).words}"
        if corner := self._corner(cell):
            return corner
        if just and self._steps_from(just, cell) == 1:
            return f"{BESIDE[neighbours(just).index(cell)]} {JUST_PLACED}"
        if self._holes == {cell}:
            return f"in the only one-piece hole, {self._counted(cell)}"
        if just and 0 < self._steps_from(just, cell) <= min(AT_A_GLANCE, self._steps_from_corner(cell) - 1):
            down, across = cell[0] - just[0], cell[1] - just[1]
            ways = (abs(down), "down" if down > 0 else "up"), (abs(across), "right" if across > 0 else "left")
            return f"{' and '.join(f'{steps} {way}' for steps, way in ways if steps)} from {JUST_PLACED}"
        return self._counted(cell) + self._surroundings(cell)

    def _corner(self, cell: Cell) -> str:
        down, across = self._ends(cell)
        if down[0] > 1 or across[0] > 1:
            return ""
        if self.state.grid.cells == 1:
            return "in the only place there is"
        if 1 in self.state.grid:
            return f"at the {(across if self.state.grid.rows == 1 else down)[1]} end"
        return f"in the {down[1]} {across[1]} corner"

    def _counted(self, cell: Cell) -> str:
        down, across = self._ends(cell)
        row, col = (f"{ordinal(count)} from the {side}" for count, side in (down, across))
        if 1 in self.state.grid:
            return col if self.state.grid.rows == 1 else row
        if down[0] == 1:
            return f"{col} on the {down[1]} edge"
        if across[0] == 1:
            return f"{row} on the {across[1]} edge"
        return f"{col} in the {ordinal(down[0])} row from the {down[1]}"

    def _surroundings(self, cell: Cell) -> str:
        sides = [side for side, beside in enumerate(neighbours(cell)) if beside in self.built]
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
            for at, length, first, last in zip(cell, self.state.grid, ("top", "left"), ("bottom", "right"), strict=True)
        ]

    def _steps_from_corner(self, cell: Cell) -> int:
        return sum(count - 1 for count, _ in self._ends(cell))

    @staticmethod
    def _steps_from(one: Cell, other: Cell) -> int:
        return abs(one[0] - other[0]) + abs(one[1] - other[1])

    def _is_hole(self, cell: Cell) -> bool:
        return self.built.issuperset(self.touching(cell))

    @cached_property
    def _holes(self) -> set[Cell]:
        """A lost piece's cell counts, since on the table it is a hole like any other."""
        unbuilt = {beside for cell in self.built for beside in self.touching(cell)} - self.built
        return set(filter(self._is_hole, unbuilt))


class UnnumberedGrid(GridLayout):
    """The pieces do not yet show where the rows and columns begin, so the picture is the only landmark."""

    is_numbered = False

    def name_of(self, cell: Spot) -> str:
        down, across = np.add(cell, 0.5) / self.state.grid
        return f"{across:.0%} across, {down:.0%} down"

    def name_area(self, area: Area) -> str:
        part = part_of(self.state.grid, (area.rows[len(area.rows) // 2], area.cols[len(area.cols) // 2]))
        return area.words if area == part else f"the frame on the picture, {part.words}"

    def directions(self, cell: Spot, step: HintStep = "exact") -> str:
        if step not in ("part", "exact"):
            return f"{super().directions(cell, 'part')}, within the frame on the board"
        return super().directions(cell, step)

    def _counted(self, cell: Cell) -> str:
        down, across = map(fraction, np.add(cell, 0.5) / self.state.grid)
        return f"at the marked spot, {across} of the way across and {down} down"


class OpenGrid(GridLayout):
    """Only the count is known. The provisional grid gives the board a size, and no move can name its cells."""

    has_places = False

    @property
    def name(self) -> str:
        return "grid not known yet"

    @property
    def size(self) -> int:
        return self.state.count or 0
