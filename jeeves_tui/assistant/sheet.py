"""Pieces with their outlines and hints, written out in full: the same with a session or without."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from jeeves_tui.hints.hint import Hint
from jeeves_tui.session.grid import Cell, Corners, Grid


@dataclass(frozen=True)
class Entry:
    """One piece."""

    id: str
    sightings: Sequence[tuple[int, np.ndarray]]  # the photo's number from 0 and the outline, oldest first
    placed: Cell | None = None
    hints: Sequence[Hint] = ()


@dataclass(frozen=True)
class Sheet:
    """A whole puzzle."""

    grid: Grid
    corners: Corners
    entries: Sequence[Entry]
    notes: Sequence[str]
