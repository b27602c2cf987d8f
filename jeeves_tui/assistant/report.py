"""Pieces with their outlines and hints, written out in full: the same with a session or without."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from jeeves_tui.hint import Hint, Region
from jeeves_tui.session.grid import Cell, Corners, Grid

HOPELESS = 0.05  # chance below which even the best region would only mislead, as for a piece of another puzzle


@dataclass(frozen=True)
class PieceReport:
    """One piece."""

    id: str
    sightings: Sequence[tuple[int, np.ndarray]]  # the photo's number from 0 and the outline, oldest first
    placed: Cell | None = None
    hints: Sequence[Hint] = ()
    region: Region | None = None
    aliases: Sequence[str] = ()  # the later sightings' ids


@dataclass(frozen=True)
class Report:
    """A whole puzzle."""

    grid: Grid
    corners: Corners
    entries: Sequence[PieceReport]
    notes: Sequence[str]  # on the photos
    warnings: Sequence[str] = ()  # that the hints may all be wrong


def say_region(region: Region) -> str:
    """Such as `probably in rows 3-7, columns 10-18, 85%`."""
    if region.chance < HOPELESS:
        return "seems to fit no open cell"

    def span(line: str, first: int, last: int) -> str:
        return f"{line} {first + 1}" if first == last else f"{line}s {first + 1}-{last + 1}"

    rows, cols = span("row", region.top, region.bottom), span("column", region.left, region.right)
    return f"{'probably' if region.chance >= 0.5 else 'perhaps'} in {rows}, {cols}, {min(region.chance, 0.99):.0%}"
