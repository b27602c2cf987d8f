"""Where pieces can lie on a board. The screens, the page and the commands ask this, and never how the puzzle is cut."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import product
from types import MappingProxyType

import numpy as np

from jeeves_tui.assistant.hint_steps import Area, HintStep, area_of
from jeeves_tui.hint import Spot, cell_at
from jeeves_tui.session.grid import Cell, name_cell
from jeeves_tui.session.state import State


class Layout(ABC):
    """Of one state. A pose is named by its spot, which on a grid is its cell."""

    has_places = True  # if not, pieces only join each other
    is_veiled = True  # if not, its picture already shows what is built
    is_numbered = True  # if not, a cell is known by its spot on the picture, and its row and column are a guess
    has_rows = True  # if not, the cells are only the squares of a map
    border: np.ndarray | None = None  # the outline of a round or shaped puzzle, as x, y shares of the picture
    outlines: Mapping[Spot, np.ndarray] = MappingProxyType({})  # the same for the spots that a piece is drawn in

    def __init__(self, state: State, last: Sequence[Spot] = ()) -> None:
        """`last` are the cells that the latest move filled."""
        self.state, self.last = state, last
        # The piece just placed. Several pieces, or a cell that was only marked, are no landmark.
        self.just = last[0] if len(last) == 1 and last[0] in state.board else None

    @property
    @abstractmethod
    def name(self) -> str:
        """Such as `19x27`."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How many pieces the puzzle has."""

    @abstractmethod
    def covers(self, cell: Spot) -> np.ndarray:
        """The outline of what a piece there covers, as x, y shares of the picture."""

    @abstractmethod
    def clashes(self, cell: Spot) -> bool:
        """Whether a piece there would lie on another, or off the puzzle."""

    @abstractmethod
    def touching(self, cell: Spot) -> Sequence[Spot]:
        """Where the neighbours of a piece there lie."""

    def are_apart(self, one: Spot, other: Spot) -> bool:
        """Whether pieces there cannot be neighbours."""
        return other not in self.touching(one)

    @abstractmethod
    def on_border(self, cell: Spot) -> int:
        """How many of the border's stretches a piece there has: one for an edge, and two for a corner."""

    @abstractmethod
    def directions(self, cell: Spot, step: HintStep = "exact") -> str:
        """They complete `It goes ...`. Before the last step they are the same all over the area that the step shows."""

    def name_of(self, cell: Spot) -> str:
        return name_cell(cell)

    def name_area(self, area: Area) -> str:
        return area.words

    def name_at(self, cell: Spot, step: HintStep) -> str:
        """A few words for the smallest area round it that a step may show."""
        return self.name_of(cell) if step == "exact" else self.name_area(area_of(self.state.grid, cell, step))

    def lying_at(self, cell: Spot) -> Spot:
        """The spot of whatever is built or marked there, or else the same."""
        return cell

    def is_open(self, cell: Spot) -> bool:
        """Whether a loose piece is sought for it."""
        return not self.clashes(cell) and cell not in self.state.marks

    @cached_property
    def built(self) -> set[Spot]:
        return set(self.state.built)

    @property
    def done(self) -> int:
        """How many pieces are in, or are known to be lost."""
        return len(self.state.board) + len(self.state.marks)

    @property
    def finished(self) -> bool:
        return self.done == self.size and self.done > sum(mark == "lost" for mark in self.state.marks.values())

    def frontier(self) -> set[Cell]:
        """The open cells that touch what is built."""
        return {cell_at(beside) for cell in self.built for beside in self.touching(cell) if self.is_open(beside)}

    def gaps(self) -> list[Cell]:
        """The cells worth asking about, in reading order: those that touch what is built, or else every open one."""
        everywhere = product(range(self.state.grid.rows), range(self.state.grid.cols))
        return sorted(self.frontier()) or list(filter(self.is_open, everywhere))
