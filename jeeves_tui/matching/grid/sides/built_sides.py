"""The sides that the built puzzle shows to its gaps, in the same terms as the sides of loose pieces."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from jeeves_tui.matching.board import beside
from jeeves_tui.matching.grid.features import levelled
from jeeves_tui.vision.built import Built
from jeeves_tui.vision.pieces.shape import SEAM_POINTS, SIDE_POINTS


@dataclass(frozen=True)
class BuiltSides:
    """Their sides are numbered after all the pieces' sides."""

    open: np.ndarray  # (rows, cols) cells not seen built
    sides: np.ndarray  # (4, cells) the side that each cell faces at its top, right, bottom and left, or -1
    kinds: np.ndarray
    curves: np.ndarray
    colours: np.ndarray


def not_built(built: Sequence[Built], grid: tuple[int, int]) -> np.ndarray:
    """(rows, cols), by the latest photo that shows each cell."""
    open_cells = np.ones(grid, bool)
    for photo in built:
        open_cells = np.where(photo.cells < 0, open_cells, photo.cells == 0)
    return open_cells


def read_built_sides(built: Sequence[Built], grid: tuple[int, int], oblong: float, first_side: int) -> BuiltSides:
    """From the photos of the built puzzle, oldest first. `oblong` is the log of a cell's width over its height."""
    open_cells = not_built(built, grid)
    seen: dict[tuple[int, int], tuple[Built, int]] = {}
    for photo in built:
        seen |= {
            (direction, gap): (photo, n)
            for n, (direction, gap) in enumerate(zip(photo.directions, photo.gaps, strict=True))
        }
    still_open, near = np.append(open_cells, True), beside(*grid)
    seen = {place: side for place, side in seen.items() if still_open[place[1]] and not still_open[near[place]]}
    sides = np.full(near.shape, -1)
    for number, place in enumerate(seen):
        sides[place] = first_side + number
    curves = np.array([photo.curves[n] for photo, n in seen.values()], complex).reshape(-1, SIDE_POINTS)
    width = 2 / (1 + np.exp(-oblong))
    return BuiltSides(
        open_cells,
        sides,
        np.array([photo.kinds[n] for photo, n in seen.values()], np.int8),
        levelled(curves.real * width + 1j * curves.imag * (2 - width)),
        np.array([photo.colours[n] for photo, n in seen.values()], np.float32).reshape(-1, SEAM_POINTS, 3),
    )
