"""How the app says things. People count rows and columns from 1."""

from jeeves_tui.assistant import Cell, HintStep, State

STRAIGHT_ENOUGH = 5  # degrees: a turn smaller than this is not worth mentioning
STEP_NAMES: dict[HintStep, str] = {
    "part": "Part of the picture",
    "neighbourhood": "Neighbourhood",
    "candidates": "A few cells",
    "exact": "Exact cell",
}


def say_cell(cell: Cell) -> str:
    return f"row {cell[0] + 1}, col {cell[1] + 1}"


def say_content(state: State, cell: Cell) -> str:
    """A cell's piece or mark, or else the sides noted for its gap."""
    sides = [f" {arrow}{state.sides[cell, side]}" for side, arrow in enumerate("↑→↓←") if (cell, side) in state.sides]
    return state.board.get(cell) or state.marks.get(cell) or "open" + "".join(sides)


def say_chance(chance: float) -> str:
    """Never 100% or 0%, since a hint is never certain."""
    return "<1%" if chance < 0.005 else f"{min(chance, 0.99):.0%}"


def say_turn(clockwise: float) -> str:
    """The shorter way round."""
    turn = round((clockwise + 180) % 360 - 180)
    if abs(turn) < STRAIGHT_ENOUGH:
        return "none"
    return f"{abs(turn)}° {'right' if turn > 0 else 'left'}"
