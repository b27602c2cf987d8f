"""How far the puzzle has come."""

from typing import NamedTuple, Self

from jeeves_tui.assistant import State


class Tally(NamedTuple):
    placed: int  # with the cells marked as built
    lost: int
    cells: int

    @classmethod
    def of(cls, state: State) -> Self:
        lost = sum(mark == "lost" for mark in state.marks.values())
        return cls(len(state.board) + len(state.marks) - lost, lost, state.grid.cells)

    @property
    def finished(self) -> bool:
        return self.placed > 0 and self.placed + self.lost == self.cells

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means all."""
        return 100 * self.placed // self.cells
