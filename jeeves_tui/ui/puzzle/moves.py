"""What a key does to the puzzle, given what is selected. Each makes one move and says so, or raises a MoveError."""

from itertools import product

from jeeves_tui.assistant import Assistant
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.errors import MoveError


def place(assistant: Assistant, selection: Selection) -> str:
    piece, cell = selection.target()
    said = assistant.place(piece.id, cell, selection.turn_at(cell), selection.advice_for_moving(piece.id))
    selection.move_on()
    return said


def reject(assistant: Assistant, selection: Selection) -> str:
    piece, cell = selection.target()
    return assistant.reject(piece.id, cell)


def join(assistant: Assistant, selection: Selection) -> str:
    return assistant.join(*selection.pair(), advice=selection.neighbours.advice)


def rule_out(assistant: Assistant, selection: Selection) -> str:
    return assistant.join(*selection.pair(), fits=False)


def take_back(assistant: Assistant, selection: Selection) -> str:
    cursor, board = selection.cursor, selection.state.board
    if cursor is None or cursor not in board:
        raise MoveError("There is nothing to take back here. Choose a placed piece, or its cell.")
    return assistant.lift(board[cursor])


def remove(assistant: Assistant, selection: Selection) -> str:
    return f"{assistant.remove(selection.removable().id)} Press u to undo."


def mark_lost(assistant: Assistant, selection: Selection) -> str:
    """Or open again, if it was lost."""
    cell = selection.gap()
    return assistant.mark([cell], "open" if selection.state.marks.get(cell) else "lost")


def mark_border(assistant: Assistant) -> str:
    """Mark the border as built, but for any cells that are known to be lost."""
    state = assistant.state
    rows, cols = state.grid
    border = [
        (row, col) for row, col in product(range(rows), range(cols)) if row in (0, rows - 1) or col in (0, cols - 1)
    ]
    return assistant.mark([cell for cell in border if state.marks.get(cell) != "lost"], "built")
