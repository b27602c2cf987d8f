"""The one place that says which layout a state has."""

from collections.abc import Mapping, Sequence

import numpy as np

from jeeves_tui.assistant.free.layout import ClusterLayout, FreeLayout
from jeeves_tui.assistant.grids.layout import GridLayout, OpenGrid, UnnumberedGrid
from jeeves_tui.assistant.layout import Layout
from jeeves_tui.hint import Spot
from jeeves_tui.session.state import State


def layout_of(
    state: State, last: Sequence[Spot] = (), outlines: Mapping[Spot, np.ndarray] | None = None, numbered: bool = True
) -> Layout:
    """`outlines` and `numbered` are an Advice's, which may be older than the state."""
    if state.cut == "free":
        return FreeLayout(state, last, outlines or {}) if state.box else ClusterLayout(state, last)
    return (OpenGrid if not state.grid_known else GridLayout if numbered else UnnumberedGrid)(state, last)
