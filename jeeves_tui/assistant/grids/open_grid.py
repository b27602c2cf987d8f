"""A grid that stays open, with only the piece count given, until the picture or the joined pieces show it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from jeeves_tui.assistant import cuts
from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.grids.correction import losses
from jeeves_tui.assistant.grids.from_count import likely_grids
from jeeves_tui.errors import InputError
from jeeves_tui.session.events import Event, FindGrid, SetCorners, SetCut, SetOutline
from jeeves_tui.session.grid import Corners, Grid, check_count, check_new_grid
from jeeves_tui.session.state import GRID_HELP, State

FAR = 0.1  # share of the count by which a grid may differ without remark: "500" runs to 540
LEAST_ROOM = 0.5  # cells for each photographed piece: a frame with fewer is a few misread pieces, and not the puzzle
MOST_GUESSES = 4  # grids tried in a row: the pieces show more on a grid that is nearer the truth
PICTURE_CHOSEN = "The box shows several pictures. Hints are for the one that the pieces match."
OPEN = f"The grid is not known yet, so pieces have joins but no cells. {GRID_HELP}"


def check_size(size: Grid | int, box: Path | None, corners: Corners | None) -> tuple[Grid | None, int | None]:
    """The grid, or else the piece count, of a new puzzle."""
    if corners and box is None:
        raise InputError("Corners lie on the box photo, and this puzzle has no box.")
    if not isinstance(size, int):
        return check_new_grid(Grid(*size)), None
    return None, check_count(size)


def is_guess(state: State) -> bool:
    """Whether the board is a guess from the count that no move rests on, so that the pieces may yet change it."""
    moved = state.board or state.marks or state.built_photos or any(one.rejected for one in state.pieces.values())
    return bool(state.count and not moved)


def shown_board(advice: Advice) -> list[Event]:
    """The events that take up the cut, the picture and the grid which the pieces now show, if any are still open."""
    state, corners, grid = advice.state, advice.better_corners, _shown_grid(advice)
    guessed = is_guess(state)
    if advice.fills_corners and guessed and state.count:
        return [SetOutline(outline=()), cuts.as_free(replace(state, outline=()), state.count, state.cut_given)]
    if advice.better_count:
        return [SetCut(cut=state.cut, given=state.cut_given, count=advice.better_count, grid=state.grid)]
    if advice.better_cut and guessed and state.count and not (state.cut_given or corners):
        if advice.better_cut == "free":
            return [cuts.as_free(state, state.count, given=False)]
        grids: Sequence[Grid | None] = [None]
        if state.box:
            grids = likely_grids(state.count, state.grid.cols / state.grid.rows)
        return [SetCut(cut="grid", given=False, count=state.count, grid=one) for one in grids[:1]]
    if corners and (state.board or state.marks or state.built_photos):
        return []
    return [*([SetCorners(corners=corners)] if corners else []), *([FindGrid(grid=grid)] if grid else [])]


def say_shown(before: State, after: State) -> str:
    """What `shown_board` changed."""
    if after.corners != before.corners:
        return PICTURE_CHOSEN
    if after.cut == "grid":
        return (
            f"The pieces show that the grid is {after.grid}."
            if after.grid_known
            else "The pieces are cut in rows and columns."
        )
    if before.cut == "grid":
        return cuts.FOUND if after.box else cuts.FOUND_WITHOUT_BOX
    if after.outline != before.outline:
        return "The pieces show that the puzzle fills the picture's corners."
    return f"The pieces show that the puzzle has {after.count:,}."


def _shown_grid(advice: Advice) -> Grid | None:
    """The grid, if it is still open and the pieces now show it."""
    state, shown = advice.state, advice.better_grid or advice.span
    # A guess from the box gives way only while that costs the user nothing.
    guessed = state.count and advice.better_grid and not losses(state, advice.better_grid, 0)
    if shown is None or (state.grid_known and not guessed):
        return None
    try:
        grid = check_new_grid(Grid(*shown))
    except InputError:
        return None
    return grid if grid.cells >= LEAST_ROOM * len(advice.state.pieces) else None


def grid_notes(state: State) -> tuple[str, ...]:
    """What the user should know of a grid that they did not give."""
    if not state.grid_known and state.cut == "grid":
        return (OPEN,)
    if state.count and state.cut == "grid" and abs(state.grid.cells / state.count - 1) > FAR:
        found = f"The pieces show a {state.grid} grid, which is {state.grid.cells:,} pieces and not {state.count:,}."
        return (f"{found} Confirm or correct it.",)
    return ()
