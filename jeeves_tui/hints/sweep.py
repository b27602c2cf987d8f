"""The first, coarse look: every piece against every cell, at four turns and some small shifts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from jeeves_tui.hints.lid import MARGIN, Lid
from jeeves_tui.hints.looks import CELL, PATCH, to_lab

STEPS = CELL // 2  # pixels to a cell in this look
WINDOW = 20  # pixels: the body and the necks of the tabs
EVERYWHERE = STEPS // 2  # the reach at which the shifts of neighbouring cells meet
HOMING = 0.15  # correlation that a shift must gain for each cell that it strays, or a plain piece would wander
GRAIN = 1.0  # variance in L that is mere noise
PLACES_AT_ONCE, PIECES_AT_ONCE = 3000, 64  # sized to stay in the processor's cache

# What the coarse look is worth, in log odds. It only shortlists, and ranks the cells that get no closer look.
AGREEMENT, CONTRAST = 9.0, 1.5


@dataclass(frozen=True)
class Sweep:
    """Each array is (pieces, cells, turns)."""

    fits: np.ndarray  # rough log odds
    shifts: np.ndarray  # index into `offsets` of the best shift
    offsets: np.ndarray  # complex, in cells


def _halved(image: np.ndarray) -> np.ndarray:
    return (image[..., ::2, ::2] + image[..., 1::2, ::2] + image[..., ::2, 1::2] + image[..., 1::2, 1::2]) / 4


def _turns(images: np.ndarray) -> np.ndarray:
    """(pieces * 4, pixels): each image at 0 to 3 clockwise quarter turns."""
    return np.stack([np.rot90(images, -turn, (1, 2)) for turn in range(4)], 1).reshape(4 * len(images), -1)


def _windows(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    edge = PATCH // 2 - WINDOW
    middle = patches[:, edge:-edge, edge:-edge]
    return to_lab(middle[..., :3]), (middle[..., 3] > 200).astype(np.float32) + np.float32(1e-6)


def _starts(lid: Lid) -> tuple[np.ndarray, np.ndarray]:
    """The top and left of each cell's window."""
    rows, cols = np.divmod(np.arange(lid.rows * lid.cols), lid.cols)
    first = MARGIN * STEPS - (WINDOW - STEPS) // 2
    return first + rows * STEPS, first + cols * STEPS


def sweep(lid: Lid, patches: np.ndarray, reach: int, tick: Callable[[float], None]) -> Sweep:
    """Masked correlation of lightness, at every shift up to `reach` pixels each way."""
    lab, clean = _windows(patches)
    masks = _halved(clean)
    lightness = _halved(lab[..., 0] * clean) / masks
    masks /= masks.sum((1, 2), keepdims=True)
    lightness -= (lightness * masks).sum((1, 2), keepdims=True)
    spreads = np.sqrt((lightness**2 * masks).sum((1, 2), keepdims=True) + GRAIN)
    stencils, covers = _turns(lightness * masks / spreads), _turns(4 * _halved(masks))
    spreads = np.repeat(spreads.ravel(), 4)[:, None]

    down, across = (axis.ravel() for axis in np.mgrid[-reach : reach + 1, -reach : reach + 1])
    near = np.hypot(down, across) <= reach + 0.3 if reach < EVERYWHERE else np.maximum(down, across) < reach
    down, across = down[near], across[near]
    handicaps = (HOMING * np.hypot(down, across) / STEPS).astype(np.float32)
    views = sliding_window_view(_halved(lid.sharp) - 50, (WINDOW, WINDOW))
    tops, lefts = _starts(lid)
    fits = np.empty((len(stencils), len(tops)), np.float32)
    shifts = np.empty(fits.shape, np.uint8)
    step = max(PLACES_AT_ONCE // len(down), 1)
    for first in range(0, len(tops), step):
        tick(first / len(tops))
        cells = np.s_[first : first + step]
        seen = views[(tops[cells, None] + down).ravel(), (lefts[cells, None] + across).ravel()]
        means, squares = (_halved(power).reshape(len(seen), -1).T for power in (seen, seen**2 + GRAIN))
        seen = seen.reshape(len(seen), -1).T
        for row in range(0, len(stencils), 4 * PIECES_AT_ONCE):
            some = np.s_[row : row + 4 * PIECES_AT_ONCE]
            mean, spread, alike = covers[some] @ means, covers[some] @ squares, stencils[some] @ seen
            spread -= np.square(mean, out=mean)
            alike /= np.sqrt(spread, out=spread)
            best = (alike.reshape(len(alike), -1, len(down)) - handicaps).argmax(2)
            at = best + np.arange(best.shape[1]) * len(down)
            top = np.clip(np.take_along_axis(alike, at, 1), 0, 0.98)
            contrast = np.log(spreads[some] / np.take_along_axis(spread, at, 1))
            fits[some, cells] = -AGREEMENT / 2 * np.log1p(-(top**2)) - CONTRAST * np.log1p((contrast / 0.5) ** 2)
            shifts[some, cells] = best

    def by_cell(values: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(values.reshape(len(patches), 4, -1).transpose(0, 2, 1))

    return Sweep(by_cell(fits), by_cell(shifts), (across + 1j * down) / STEPS)


def body_colours(lid: Lid, patches: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The mean Lab of each piece's body and how much it varies there, then the same for each cell."""
    lab, clean = _windows(patches)
    along = np.abs(np.arange(2 * WINDOW) - WINDOW + 0.5) / CELL
    # The corners and the middle are the piece's own, whatever its tabs and blanks.
    body = np.outer(*2 * [np.clip((0.46 - along) * 12, 0, 1)]).astype(np.float32)
    weights = (clean * body)[..., None]
    weights /= weights.sum((1, 2), keepdims=True)
    piece_means = (lab * weights).sum((1, 2))
    piece_spreads = np.sqrt(((lab - piece_means[:, None, None]) ** 2 * weights).sum((1, 2)))

    layers = _halved(np.dstack([lid.sharp, lid.chroma]).transpose(2, 0, 1))
    tops, lefts = _starts(lid)
    seen = sliding_window_view(layers, (WINDOW, WINDOW), (1, 2))[:, tops, lefts]
    known = sliding_window_view(_halved(lid.levels[..., 3]), (WINDOW, WINDOW))[tops, lefts]
    cover = _halved(body) * known
    cover /= cover.sum((1, 2), keepdims=True)
    cell_means = (seen * cover).sum((2, 3))
    cell_spreads = np.sqrt(((seen - cell_means[..., None, None]) ** 2 * cover).sum((2, 3)))
    return piece_means, piece_spreads, cell_means.T, cell_spreads.T
