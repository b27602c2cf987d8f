"""The first, coarse look: every piece against every cell, at four turns and some small shifts."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from jeeves_tui.matching.alignment import CONTRAST_SPREAD
from jeeves_tui.matching.lid import MARGIN, SHARP, Lid
from jeeves_tui.matching.patch import CELL, CLEAN, PATCH, TRACE, to_lab
from jeeves_tui.parallel import Tick, in_batches

STEPS = CELL // 2  # pixels to a cell in this look
WINDOW = 20  # pixels: the body and the necks of the tabs
EVERYWHERE = STEPS // 2  # the reach at which the shifts of neighbouring cells meet
HOMING = 0.15  # correlation that a shift must gain for each cell that it strays, or a plain piece would wander
GRAIN = 1.0  # variance in L that is mere noise
PLACES_AT_ONCE, PIECES_AT_ONCE = 1000, 48  # sized to stay in the processor's cache
COVERS = 24  # shapes that mix to any piece's outline, to within what a coarse look can see
UNIT = np.float32(1 / 8)  # of log odds, as they are kept in a byte

# What the coarse look is worth, in log odds. It only shortlists, and ranks the cells that get no closer look.
AGREEMENT, CONTRAST = 9.0, 1.5
MOST_ALIKE = 0.98  # correlation beyond which a likeness counts for no more


@dataclass(frozen=True)
class Sweep:
    """Each array is (pieces, placements). A placement takes two bytes in all."""

    rough: np.ndarray  # log odds, in UNITs
    shifts: np.ndarray  # index into `offsets` of the best shift
    offsets: np.ndarray  # complex, in cells

    def fits(self, pieces: np.ndarray) -> np.ndarray:
        return self.rough[pieces] * UNIT


def _paired(image: np.ndarray, step: int) -> np.ndarray:
    """The means of squares of four pixels, which start `step` apart."""
    rows = image[..., :-1:step, :] + image[..., 1::step, :]
    return (rows[..., :-1:step] + rows[..., 1::step]) / 4


def _turns(images: np.ndarray) -> np.ndarray:
    """(pieces * 4, pixels): each image at 0 to 3 clockwise quarter turns."""
    return np.stack([np.rot90(images, -turn, (1, 2)) for turn in range(4)], 1).reshape(4 * len(images), -1)


def _stencils(patches: np.ndarray, coarse: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each piece and turn: its pattern, its weights over the window at half the size, and its contrast."""
    edge = PATCH // 2 - WINDOW
    middle = patches[:, edge:-edge, edge:-edge]
    clean = (middle[..., 3] > CLEAN) + np.float32(TRACE)
    masks = _paired(clean, 2)
    lightness = _paired(to_lab(middle[..., :3])[..., 0] * clean, 2) / masks
    if coarse:
        lightness, masks = _paired(lightness * masks, 2) / _paired(masks, 2), _paired(masks, 2)
    masks /= masks.sum((1, 2), keepdims=True)
    lightness -= (lightness * masks).sum((1, 2), keepdims=True)
    spreads = np.sqrt((lightness**2 * masks).sum((1, 2), keepdims=True) + GRAIN)
    covers = masks if coarse else 4 * _paired(masks, 2)
    return _turns(lightness * masks / spreads), _turns(covers), np.repeat(spreads.ravel(), 4)


def _usual_covers(covers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(covers, COVERS) and (COVERS, pixels), whose product is about the covers: their mean and principal components."""
    mean = covers.mean(0)
    components = np.linalg.eigh((covers - mean).T @ (covers - mean))[1][:, 1 - COVERS :]
    return np.c_[np.ones(len(covers), np.float32), (covers - mean) @ components], np.vstack([mean, components.T])


def sweep(lid: Lid, patches: np.ndarray, reach: int, tick: Tick, coarse: bool = False) -> Sweep:
    """Masked correlation of lightness, at every shift up to `reach` pixels each way.

    If `coarse`, it takes every other shift, or each way if it looks everywhere, and the pattern at half the size.
    """
    prepared = in_batches(lambda some: _stencils(patches[some], coarse), np.arange(len(patches)), PIECES_AT_ONCE)
    if coarse:
        mixes, usual = _usual_covers(np.concatenate([covers for _, covers, _ in prepared]))
        parts = np.split(mixes, range(4 * PIECES_AT_ONCE, len(mixes), 4 * PIECES_AT_ONCE))
        prepared = [(stencils, part, spreads) for (stencils, _, spreads), part in zip(prepared, parts, strict=True)]
    down, across = (axis.ravel() for axis in np.mgrid[-reach : reach + 1, -reach : reach + 1])
    near = np.hypot(down, across) ** 2 < reach * (reach + 1) if reach < EVERYWHERE else np.maximum(down, across) < reach
    if coarse:
        near &= (down + across) % 2 == 0 if reach < EVERYWHERE else (down % 2 == 0) & (across % 2 == 0)
    down, across = down[near], across[near]
    handicaps = (HOMING * np.hypot(down, across) / STEPS).astype(np.float32)[:, None, None]
    numbers = np.arange(len(down), dtype=np.uint8)[:, None, None]

    lightness = lid.halved[SHARP] - 50
    halved = _paired(lightness, 1)
    powers = halved, (halved**2 if coarse else _paired(lightness**2, 1)) + GRAIN
    views = [sliding_window_view(power, (WINDOW - 1, WINDOW - 1))[..., ::2, ::2] for power in powers]
    views += [] if coarse else [sliding_window_view(lightness, (WINDOW, WINDOW))]
    corners = (lid.centres - 0.5 - 0.5j + MARGIN * (1 + 1j)) * STEPS - (WINDOW - STEPS) // 2 * (1 + 1j)
    tops, lefts = corners.imag.astype(int), corners.real.astype(int)
    rough = np.empty((len(patches), len(tops), 4), np.int8)
    shifts = np.empty(rough.shape, np.uint8)

    def compare(cells: np.ndarray) -> None:
        where = (down[:, None] + tops[cells]).ravel(), (across[:, None] + lefts[cells]).ravel()
        means, squares, *sharp = (view[where].reshape(len(where[0]), -1) for view in views)
        seen, means, squares = (means, means @ usual.T, squares @ usual.T) if coarse else (*sharp, means, squares)
        for number, (stencils, covers, spreads) in enumerate(prepared):
            mean, spread, alike = means @ covers.T, squares @ covers.T, seen @ stencils.T
            spread -= np.square(mean, out=mean)
            alike /= np.sqrt(np.maximum(spread, GRAIN, out=spread), out=spread)
            alike = alike.reshape(len(down), len(cells), -1)
            alike -= handicaps
            top = alike.max(0)
            # Several times quicker than argmax along the first axis.
            best = ((alike == top).view(np.uint8) * numbers).max(0)
            top = np.clip(top + handicaps.take(best), 0, MOST_ALIKE)
            contrast = np.log(
                spreads / spread.take(best * np.intp(best.size) + np.arange(best.size).reshape(top.shape))
            )
            fits = -AGREEMENT / 2 * np.log1p(-(top**2)) - CONTRAST * np.log1p((contrast / CONTRAST_SPREAD) ** 2)
            block = np.s_[PIECES_AT_ONCE * number : PIECES_AT_ONCE * (number + 1), cells[0] : cells[-1] + 1]
            for kept, values in (rough, np.rint(fits / UNIT).clip(-128, 127)), (shifts, best):
                kept[block] = values.reshape(len(cells), -1, 4).swapaxes(0, 1)

    in_batches(compare, np.arange(len(tops)), PLACES_AT_ONCE // len(down), tick)
    return Sweep(rough.reshape(len(patches), -1), shifts.reshape(len(patches), -1), (across + 1j * down) / STEPS)
