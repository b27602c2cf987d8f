"""Tell how a puzzle is cut, by its pieces' outlines and by whether they line up on a grid."""

from collections.abc import Callable, Sequence

import numpy as np

from jeeves_tui.assistant.free.map import map_for
from jeeves_tui.errors import InputError
from jeeves_tui.session.events import Event, FindGrid, SetCut, SetOutline
from jeeves_tui.session.grid import Corners, Cut, Grid, Outline, check_outline
from jeeves_tui.session.rules import play
from jeeves_tui.session.state import State
from jeeves_tui.vision.box.outline import find_outline
from jeeves_tui.vision.pieces.regularity import free_odds
from jeeves_tui.vision.pieces.shape import read_shapes

# Log odds of a free cut before any piece is seen: from a count, with a shaped picture, and against a typed grid.
COUNTED, SHAPED, TYPED = -2.5, 1.0, -5.0
CLEAR = 1.5  # log odds from which no grid is tried
LINED_UP = 0.86  # the share of anchors in the middles of cells that says nothing
STEEPNESS, MOST = 40.0, 4.0  # log odds for each unit of that, and at most
FEW_JOIN, FEWEST = 0.4, 40  # share of the joins to expect on a grid, and the pieces that can tell
SAMPLED = 120  # outlines, from the fullest photos: more would say the same

FOUND = "The pieces are not cut in rows and columns, so hints give places on the picture."
FOUND_WITHOUT_BOX = "The pieces are not cut in rows and columns."
CONTRADICTED = "The pieces do not seem to be cut in rows and columns, so no hint is sure. Correct the cut."


def by_outlines(counts: Sequence[int], outlines: Callable[[int], Sequence[np.ndarray]]) -> float:
    """The log odds of a free cut from the shapes alone, in photos with so many pieces each."""
    shapes, left = [], SAMPLED
    for photo in sorted(range(len(counts)), key=lambda photo: -counts[photo]):
        if left > 0 and counts[photo]:
            shapes.append(read_shapes(outlines(photo)[:: 1 + counts[photo] // SAMPLED]))
            left -= len(shapes[-1])
    return free_odds(shapes)


def odds_of_free(state: State, outlines: float, lined_up: float = np.nan) -> float:
    """Log odds, from `by_outlines` and the share of anchors that lie in the middles of cells."""
    prior = TYPED if state.cut_given or not state.count else SHAPED if state.outline else COUNTED
    return prior + outlines + float(np.nan_to_num(np.clip((LINED_UP - lined_up) * STEEPNESS, -MOST, MOST)))


def fails_to_join(state: State, outlines: float, count_joins: Callable[[], int]) -> bool:
    """With no box: whether pieces that look more free than not also find few mates on a grid, as bricks do."""
    pieces, count = len(state.pieces), state.grid.cells
    if state.box or state.cut_given or not state.count or outlines <= 0 or pieces < max(count / 2, FEWEST):
        return False
    return count_joins() < FEW_JOIN * 2 * pieces**2 / count


def is_plainly_free(state: State, outlines: float) -> bool:
    """Whether the outlines alone leave no grid worth trying."""
    return odds_of_free(state, outlines) > CLEAR


def is_plainly_grid(state: State, outlines: float) -> bool:
    """Whether they outweigh the most that a picture could say."""
    return odds_of_free(state, outlines) < -MOST


def as_free(state: State, count: int, given: bool) -> SetCut:
    return SetCut(
        cut="free",
        given=given,
        count=count,
        grid=map_for(state.corners, state.outline, count) if state.corners else None,
    )


def check_cut(cut: Cut | None, size: Grid | int) -> None:
    if cut == "free" and not isinstance(size, int):
        raise InputError("A free cut has no rows and columns. Give the count on the lid, with --pieces N.")


def traced(box: np.ndarray, corners: Corners) -> Outline:
    """The outline that the box photo shows."""
    outline = find_outline(box, np.array(corners))
    return () if outline is None else check_outline(outline)


def opening(state: State, grid: Grid | None, outline: Outline, cut: Cut | None) -> list[Event]:
    """The first events of a puzzle. `grid` is the guess from its count, unless none suits it or there is no box."""
    events: list[Event] = [SetOutline(outline=outline)] if outline else []
    if state.count is None:
        return events
    if cut == "free" or (cut is None and state.box and grid is None):
        return [*events, as_free(play(state, events), state.count, given=bool(cut))]
    if state.box and grid is None:
        raise InputError(f"No grid of about {state.count:,} pieces suits this picture. Give its rows and columns.")
    if cut:
        return [*events, SetCut(cut=cut, given=True, count=state.count, grid=grid)]
    return [*events, FindGrid(grid=grid)] if grid else events
