"""The order in which the user filled the board."""

from collections import defaultdict

from jeeves_tui.session import events
from jeeves_tui.session.grid import Cell
from jeeves_tui.session.record import Record
from jeeves_tui.session.state import State


def filled_by_move(record: Record, state: State) -> list[list[Cell]]:
    """The cells now placed or built, grouped by the move that last filled them, oldest first."""
    rows, cols = record.grid
    filled: dict[tuple[str, Cell], int] = {}  # the two ways apart, as a built rectangle passes over placed pieces
    for move, step in enumerate((record.opening, *record.steps[: record.position])):
        for event in step:
            if isinstance(event, events.Place):
                filled["placed", event.cell] = move
            elif isinstance(event, events.MarkCells):
                filled.update({(event.mark, cell): move for cell in event.cells})
            elif isinstance(event, events.SetGrid):
                rows, cols = event.grid
            elif isinstance(event, events.TurnBox):
                for _ in range(event.quarters):
                    filled = {(how, (col, rows - 1 - row)): when for (how, (row, col)), when in filled.items()}
                    rows, cols = cols, rows
    moves = defaultdict(list)
    for cell in state.board:
        moves[filled["placed", cell]].append(cell)
    for cell, mark in state.marks.items():
        if mark == "built":
            moves[filled[mark, cell]].append(cell)
    return [sorted(moves[move]) for move in sorted(moves)]
