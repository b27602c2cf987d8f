"""How far the puzzle has come."""

from collections.abc import Sized
from typing import NamedTuple, Self

from jeeves_tui.assistant.layouts import layout_of
from jeeves_tui.blocks import neighbours_in
from jeeves_tui.session.state import State


class Tally(NamedTuple):
    placed: int  # with the cells marked as built
    lost: int
    cells: int
    joined: int  # to each other, and not placed

    @classmethod
    def of(cls, state: State) -> Self:
        lost, layout = sum(mark == "lost" for mark in state.marks.values()), layout_of(state)
        joined = sum(not state.pieces[name].placed for name in neighbours_in(state.joins))
        in_largest = layout.done - len(state.board) - len(state.marks)  # which is the board, where nothing has a place
        return cls(layout.done - lost, lost, layout.size, joined - in_largest)

    @property
    def finished(self) -> bool:
        return self.placed > 0 and self.placed + self.lost == self.cells

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means all are placed."""
        return min(100 * (self.placed + self.joined) // self.cells, 99 + (self.placed == self.cells))

    @property
    def cheer(self) -> str:
        placed, lost = self.placed, self.lost
        count = f"{placed:,} pieces are in, and {lost:,} lost." if lost else f"All {placed:,} pieces are in."
        return f"{count} Very good indeed."

    def __str__(self) -> str:
        more = f", {self.joined:,} joined" * bool(self.joined) + f", {self.lost:,} lost" * bool(self.lost)
        return f"{self.placed:,} of {self.cells:,} placed{more}"


def say_tray(name: str, loose: Sized, size: int) -> str:
    return f"{name}: {size - len(loose):,} of {size:,} placed"
