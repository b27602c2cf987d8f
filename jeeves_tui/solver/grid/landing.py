"""Where a cluster lies on the board: every place and turn is scored by all its pieces together."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from jeeves_tui.matching.grid.odds import STRAY
from jeeves_tui.solver.grid.clusters import QUARTERS, Clusters

OVERHANG = 1  # cells by which a wrongly joined piece may stick out of the board
MISJOINED = 0.002  # chance that even a sure member is in the wrong place, and so says nothing of the cluster's
# Log odds that colour points a row or column away from a cluster's place. Neighbours share their errors of colour, and
# of the lid's trim, so their number makes this no smaller.
COLOUR_SHIFT = -2.0
SHARED_CAST = 8.0  # log odds of colour, in all, by which a patch of neighbours may err together under one light
AT_ONCE = 200  # pieces, to bound memory

# For some pieces, the (pieces, cells, turns) likelihood ratios against a cell and turn taken at random, and apart from
# them the (pieces, cells) log ratios of overall colour. It is told how far to believe the picture.
Ratios = Callable[[np.ndarray, float], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Landing:
    """The poses of one cluster. Each is a turn, and a cell for the top left corner of its bounds."""

    pieces: np.ndarray
    offsets: np.ndarray  # (4, pieces) complex: each piece's place within the bounds, at each turn
    turns: np.ndarray  # of the pieces, before the cluster's own
    chances: list[np.ndarray]  # for each turn, over the rows and columns of the board with its overhang
    grid: tuple[int, int]

    @property
    def best(self) -> float:
        return max(float(one.max(initial=0)) for one in self.chances)

    def placements(self) -> np.ndarray:
        """Each piece's in the best pose, or -1 off the board."""
        turn = int(np.argmax([one.max(initial=0) for one in self.chances]))
        top, left = np.subtract(np.unravel_index(self.chances[turn].argmax(), self.chances[turn].shape), OVERHANG)
        rows, cols = self.offsets[turn].imag.astype(int) + top, self.offsets[turn].real.astype(int) + left
        inside = (rows >= 0) & (rows < self.grid[0]) & (cols >= 0) & (cols < self.grid[1])
        return np.where(inside, 4 * (rows * self.grid[1] + cols) + (self.turns + turn) % 4, -1)

    def spread(self, member: int) -> np.ndarray:
        """(cells, turns) chances of one of the pieces."""
        chances = np.zeros((*np.add(self.grid, 2 * OVERHANG), 4), np.float32)
        for turn, (poses, offset) in enumerate(zip(self.chances, self.offsets[:, member], strict=True)):
            chances[_window(offset, poses)][..., (self.turns[member] + turn) % 4] = poses
        return chances[OVERHANG:-OVERHANG, OVERHANG:-OVERHANG].reshape(-1, 4)


def _window(offset: complex, poses: np.ndarray) -> tuple[slice, slice]:
    top, left = int(offset.imag), int(offset.real)
    return np.s_[top : top + poses.shape[0], left : left + poses.shape[1]]


def _shifted(logs: np.ndarray) -> np.ndarray:
    """Log odds by colour for each pose, given that it may point at the next."""
    for _ in range(2):
        wider = np.pad(logs + COLOUR_SHIFT, ((1, 1), (0, 0)), "edge")
        logs = np.maximum(logs, np.maximum(wider[:-2], wider[2:])).T
    return logs


def _less_cast(colours: list[np.ndarray], scores: list[np.ndarray], belief: float) -> list[np.ndarray]:
    """Log odds by colour against the best pose, where a slight lead in every piece is one lead and not many."""
    by_colour, by_rest = (np.concatenate([one.ravel() for one in some]) for some in (colours, scores))
    best = by_colour[(by_colour + by_rest).argmax()] if len(by_colour) else 0
    return [one - np.clip((one - best) * (1 - belief), -SHARED_CAST * belief, SHARED_CAST * belief) for one in colours]


def land(clusters: Clusters, pieces: np.ndarray, ratios: Ratios, grid: tuple[int, int], any_way_up: bool) -> Landing:
    """With `any_way_up`, nothing tells the board's turns apart, so one of them stands for all."""
    offsets, padded = clusters.places[pieces] * QUARTERS[:, None], np.add(grid, 2 * OVERHANG)
    offsets -= offsets.real.min(1, keepdims=True) + 1j * offsets.imag.min(1, keepdims=True)
    room = np.maximum(padded - np.c_[offsets.imag.max(1), offsets.real.max(1)].astype(int), 0)
    if any_way_up:
        room[1 if grid[0] == grid[1] else 2 :] = 0
    scores, turns = [np.zeros(size, np.float32) for size in room], clusters.turns[pieces]
    by_colour = [np.zeros(size) for size in room]
    # Neighbours share their glare and the lid's faults, so the picture counts for less than it would piece by piece.
    belief, around = len(pieces) ** -0.5, [(0, 0), (OVERHANG, OVERHANG), (OVERHANG, OVERHANG)]
    for first in range(0, len(pieces), AT_ONCE):
        some = pieces[first : first + AT_ONCE]
        held = (clusters.chances[some, None, None, None] * (1 - MISJOINED)).astype(np.float32)
        odds, colours = ratios(some, belief)
        logs = np.log(np.pad(odds.reshape(-1, *grid, 4), [*around, (0, 0)]) * held + (1 - held))
        colours = np.pad(colours.reshape(-1, *grid) * held[..., 0], around, "edge")
        for member, (own, colour) in enumerate(zip(logs, colours, strict=True), first):
            for turn, score in enumerate(scores):
                window = _window(offsets[turn, member], score)
                score += own[window][..., (turns[member] + turn) % 4]
                by_colour[turn] += colour[window]
    by_colour = _less_cast(by_colour, scores, belief)
    scores = [
        score + _shifted(colour) if score.size else score for score, colour in zip(scores, by_colour, strict=True)
    ]
    nowhere = np.log(STRAY * 4 * grid[0] * grid[1])
    top = max(nowhere, *(score.max(initial=-np.inf) for score in scores))
    weights = [np.exp(score - top) for score in scores]
    total = sum(one.sum() for one in weights) + np.exp(nowhere - top)
    return Landing(pieces, offsets, turns, [one / total for one in weights], grid)
