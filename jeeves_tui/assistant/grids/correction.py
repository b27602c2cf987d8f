"""Change the grid of a puzzle in play, and what that does to its board."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import dist

from jeeves_tui.hint import PROBABLE, Hint
from jeeves_tui.session import events
from jeeves_tui.session.grid import Cell, Corners, Grid
from jeeves_tui.session.rules import play
from jeeves_tui.session.state import State
from jeeves_tui.wording import counted


def correction(state: State, grid: Grid, corners: Corners | None, quarters: int) -> list[events.Event]:
    """The events that lead to this grid and these corners, both as they are after the clockwise turn."""
    step: list[events.Event] = []
    if quarters % 4:
        step.append(events.TurnBox.model_validate({"quarters": quarters % 4}))
    turned = play(state, step)
    if corners and corners != turned.corners:
        step.append(events.SetCorners(corners=corners))
    if grid != turned.grid or state.count:  # giving the grid confirms one that was found
        step.append(events.SetGrid(grid=grid))
    return step


def carried_over(state: State, grid: Grid, hints: Mapping[str, Sequence[Hint]]) -> list[events.Place]:
    """The placed pieces on another grid, given their hints on it. A doubtful one moves like its nearest clear one."""
    clear = {
        cell: hints[name][0] for cell, name in state.board.items() if hints[name] and hints[name][0].chance > PROBABLE
    }
    moves: dict[Cell, events.Place] = {}
    for old in sorted(state.board, key=lambda cell: cell not in clear) if clear else ():
        near, piece = old if old in clear else min(clear, key=partial(dist, old)), state.pieces[state.board[old]]
        new = old[0] + clear[near].row - near[0], old[1] + clear[near].col - near[1]
        if grid.holds(new):
            moves.setdefault(new, events.Place(piece=piece.id, cell=new, turn=piece.turn))
    return list(moves.values())


def losses(state: State, grid: Grid, quarters: int, keep_placed: bool = False) -> list[str]:
    """What this grid would clear from the board."""
    if grid == (state.grid[::-1] if quarters % 2 else state.grid):
        return []
    counts = {
        "placed piece": 0 if keep_placed else len(state.board),
        "marked cell": len(state.marks),
        "ruled-out cell": sum(len(piece.rejected) for piece in state.pieces.values()),
        "noted side": len(state.sides),
        "progress photo": len(state.built_photos),
    }
    return [counted(number, thing) for thing, number in counts.items() if number]
