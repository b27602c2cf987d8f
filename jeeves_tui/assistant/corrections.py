"""The move that puts right a session's grid and corners."""

from jeeves_tui.session import events
from jeeves_tui.session.grid import Corners, Grid
from jeeves_tui.session.rules import play
from jeeves_tui.session.state import State


def correction(state: State, grid: Grid, corners: Corners, quarters: int) -> list[events.Event]:
    """The events that lead to this grid and these corners, both as they are after the clockwise turn."""
    step: list[events.Event] = []
    if quarters % 4:
        step.append(events.TurnBox.model_validate({"quarters": quarters % 4}))
    turned = play(state, step)
    if corners != turned.corners:
        step.append(events.SetCorners(corners=corners))
    if grid != turned.grid:
        step.append(events.SetGrid(grid=grid))
    return step


def losses(state: State, grid: Grid, quarters: int) -> list[str]:
    """What this grid would clear from the board."""
    if grid == (state.grid[::-1] if quarters % 2 else state.grid):
        return []
    counts = {
        "placed piece": len(state.board),
        "marked cell": len(state.marks),
        "ruled-out cell": sum(len(piece.rejected) for piece in state.pieces.values()),
        "noted side": len(state.sides),
        "progress photo": len(state.built_photos),
    }
    return [events.counted(number, thing) for thing, number in counts.items() if number]
