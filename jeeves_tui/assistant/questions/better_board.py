"""The correction that the pieces ask for, as one move that the user can accept."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.assistant import Assistant
from jeeves_tui.assistant.grids.correction import losses
from jeeves_tui.progress import Progress


class BetterBoard(NamedTuple):
    words: str
    clears: list[str]  # from the board
    accept: Callable[[Progress], str]


def better_board(assistant: Assistant, advice: Advice) -> BetterBoard | None:
    state, cut, corners = advice.state, advice.better_cut, advice.better_corners
    grid = advice.better_grid or state.grid
    if cut:
        words = "Change to a free cut" if cut == "free" else "Change to rows and columns"
        count = state.count or state.grid.cells
        return BetterBoard(words, losses(state, grid, 0, cut=cut), lambda _: assistant.correct(count, cut=cut))
    if corners:
        size = state.count or grid
        return BetterBoard("Use that picture", losses(state, grid, 0), lambda _: assistant.correct(size, corners))
    if advice.better_grid:
        clears = losses(state, grid, 0, keep_placed=True)
        return BetterBoard(f"Change the grid to {grid}", clears, partial(assistant.regrid, grid))
    return None
