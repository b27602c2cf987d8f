"""The order in which the user filled the board."""

from collections import defaultdict
from collections.abc import Sequence

from jeeves_tui.session import events
from jeeves_tui.session.grid import Cell
from jeeves_tui.session.state import State

UNKNOWN = -1  # the move of a cell that cannot be traced, which counts as there from the start


def filled_by_move(state: State, steps: Sequence[events.Step]) -> list[list[Cell]]:
    """The cells now placed or built, grouped by the move that filled them, oldest first."""
    placed: dict[str, int] = {}  # by piece, since a corrected grid moves the cells
    marked: dict[Cell, int] = {}
    for move, step in enumerate(steps):
        for event in step:
            if isinstance(event, events.Place):
                placed[state.aliases.get(event.piece, event.piece)] = move
            elif isinstance(event, events.MarkCells):
                for cell in event.cells:
                    if event.mark == "built":
                        marked.setdefault(cell, move)
                    else:
                        marked.pop(cell, None)
            elif isinstance(event, events.SetGrid | events.TurnBox):
                marked.clear()
    moves = defaultdict(list)
    for cell, piece in state.board.items():
        moves[placed.get(piece, UNKNOWN)].append(cell)
    for cell, mark in state.marks.items():
        if mark == "built":
            moves[marked.get(cell, UNKNOWN)].append(cell)
    return [sorted(moves[move]) for move in sorted(moves)]
