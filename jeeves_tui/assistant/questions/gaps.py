"""What fills this gap?"""

from collections.abc import Iterator
from itertools import product

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.hint_steps import CANDIDATES, HintStep
from jeeves_tui.hint import Hint
from jeeves_tui.session.grid import Cell
from jeeves_tui.session.state import State

# Pieces offered: a trayful, a handful, a few, and at the last step as many as have any chance to speak of.
OFFERED: dict[HintStep, int] = {"part": 20, "neighbourhood": 10, "candidates": CANDIDATES, "exact": 10}


def is_open(state: State, cell: Cell) -> bool:
    return state.grid.holds(cell) and cell not in state.board and cell not in state.marks


def built_cells(state: State) -> set[Cell]:
    return {*state.board, *(cell for cell, mark in state.marks.items() if mark == "built")}


def neighbours(cell: Cell) -> Iterator[Cell]:
    return ((cell[0] + down, cell[1] + across) for down, across in ((-1, 0), (0, 1), (1, 0), (0, -1)))


def frontier(state: State) -> set[Cell]:
    """The open cells that touch what is built."""
    return {beside for cell in built_cells(state) for beside in neighbours(cell) if is_open(state, beside)}


def gaps(state: State) -> list[Cell]:
    """The cells worth asking about, in reading order: those that touch what is built, or else every open one."""
    everywhere = product(range(state.grid.rows), range(state.grid.cols))
    return sorted(frontier(state)) or [cell for cell in everywhere if is_open(state, cell)]


def fillers(advice: Advice, cell: Cell, step: HintStep) -> list[tuple[str, Hint]]:
    """Pieces for a gap: ranked at the last step, and before it in the photos' order, which says nothing."""
    ranked = advice.fillers(cell, OFFERED[step])
    return ranked if step == "exact" else sorted(ranked, key=lambda one: advice.state.pieces[one[0]].sightings)
