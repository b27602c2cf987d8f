"""Change the grid of a puzzle in play, and what that does to its board."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import dist

import numpy as np

from jeeves_tui.assistant import cuts
from jeeves_tui.assistant.free.map import shares_of, spots_of, to_box
from jeeves_tui.assistant.grids.from_count import likely_grids
from jeeves_tui.errors import InputError
from jeeves_tui.hint import PROBABLE, Hint, cell_at
from jeeves_tui.session import events
from jeeves_tui.session.grid import Cell, Corners, Cut, Grid, Outline
from jeeves_tui.session.rules import play
from jeeves_tui.session.state import State
from jeeves_tui.vision.built.view import carried
from jeeves_tui.wording import counted


def correction(
    state: State, size: Grid | int, corners: Corners | None, quarters: int, cut: Cut | None, outline: Outline | None
) -> list[events.Event]:
    """The events that lead to this grid or count, corners and outline, all as they are after the clockwise turn.

    With a count and no `cut`, the cut stays as it is, or as open as it is.
    """
    step: list[events.Event] = []
    if quarters % 4:
        step.append(events.TurnBox.model_validate({"quarters": quarters % 4}))
    turned = play(state, step)
    if corners and corners != turned.corners:
        step.append(events.SetCorners(corners=corners))
    if outline is not None and outline != turned.outline:
        step.append(events.SetOutline(outline=outline))
    framed, given = play(state, step), bool(cut) or (state.cut_given and bool(state.count))
    if not isinstance(size, int):
        # Giving the grid confirms one that was found.
        return [*step, events.SetGrid(grid=size)] if size != turned.grid or state.count else step
    if (cut or state.cut) == "grid":
        grids = likely_grids(size, turned.grid.cols / turned.grid.rows) if state.box else [None]
        if not grids:
            raise InputError(f"No grid of about {size:,} pieces suits this picture. Give its rows and columns.")
        return (
            step
            if size == state.count and state.cut == "grid"
            else [*step, events.SetCut(cut="grid", given=given, count=size, grid=grids[0])]
        )
    free = cuts.as_free(framed, size, given)
    if state.cut == "free" and (size, given, framed.corners, framed.outline) == (
        state.count,
        state.cut_given,
        turned.corners,
        turned.outline,
    ):
        return step
    return [*step, free, *_carried(turned, play(framed, [free]))] if state.cut == "free" else [*step, free]


def _carried(before: State, after: State) -> list[events.Event]:
    """A free cut's placed pieces stay where they are on the picture, whatever its map."""
    if not before.board or (before.grid, before.corners) == (after.grid, after.corners):
        return []
    onto = np.linalg.inv(to_box(after.box_and_corners()[1])) @ to_box(before.box_and_corners()[1])
    spots = spots_of(carried(shares_of(np.array([*before.board]), before.grid), onto), after.grid)
    moves = {spot: before.pieces[name] for spot, name in zip(spots, before.board.values(), strict=True)}
    lifts = [events.Lift(piece=name) for name in after.board.values()]
    return [*lifts, *(events.Place(piece=piece.id, cell=spot, turn=piece.turn) for spot, piece in moves.items())]


def carried_over(state: State, grid: Grid, hints: Mapping[str, Sequence[Hint]]) -> list[events.Place]:
    """The placed pieces on another grid, given their hints on it. A doubtful one moves like its nearest clear one."""
    clear = {
        cell: hints[name][0] for cell, name in state.board.items() if hints[name] and hints[name][0].chance > PROBABLE
    }
    moves: dict[Cell, events.Place] = {}
    for old in sorted(state.board, key=lambda cell: cell not in clear) if clear else ():
        near, piece = old if old in clear else min(clear, key=partial(dist, old)), state.pieces[state.board[old]]
        new = cell_at((old[0] + clear[near].row - near[0], old[1] + clear[near].col - near[1]))
        if grid.holds(new):
            moves.setdefault(new, events.Place(piece=piece.id, cell=new, turn=piece.turn))
    return list(moves.values())


def losses(state: State, grid: Grid, quarters: int, keep_placed: bool = False, cut: Cut = "grid") -> list[str]:
    """What this grid, or this map of a free cut, would clear from the board."""
    if (grid, cut) == (state.grid[::-1] if quarters % 2 else state.grid, state.cut):
        return []
    keep_placed |= cut == state.cut == "free"
    counts = {
        "placed piece": 0 if keep_placed else len(state.board),
        "marked cell": len(state.marks),
        "ruled-out cell": sum(len(piece.rejected) for piece in state.pieces.values()),
        "noted side": len(state.sides),
        "progress photo": len(state.built_photos),
    }
    return [counted(number, thing) for thing, number in counts.items() if number]
