"""Pass beliefs between neighbouring cells, so that a piece takes one cell, a cell one piece, and seams agree.

This is loopy belief propagation. Each cell holds one of its candidates or a piece that was never photographed.
"""

from dataclasses import dataclass

import numpy as np

from jeeves_tui.solver.grid.seam_ratios import WRONG_KIND, SeamRatios

CELLS_AT_ONCE = 512  # to bound memory
CALM = 0.003  # largest change of any chance in a pass, at which passing stops
TINY = 1e-12


@dataclass(frozen=True)
class Candidates:
    """Placements of pieces, sorted by piece, cell and turn."""

    pieces: np.ndarray
    cells: np.ndarray
    turns: np.ndarray
    odds: np.ndarray  # against the piece being a stray
    linked: np.ndarray  # whether its good seams with other candidates count

    def __len__(self) -> int:
        return len(self.pieces)

    def facing(self, direction: int) -> np.ndarray:
        """The side, as 4 * piece + side, that each candidate shows to the top, right, bottom or left."""
        return 4 * self.pieces + (direction - self.turns) % 4


def _links(
    candidates: Candidates, seams: SeamRatios, direction: int, next_cells: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of a candidate and one in the next cell that shows it a listed mate, and their likelihood ratio."""
    asked, facing, links = next_cells[candidates.cells], candidates.facing(direction), []
    backs = candidates.facing(direction + 2)
    for first in range(0, len(next_cells), CELLS_AT_ONCE):
        there = np.flatnonzero(
            (candidates.cells >= first) & (candidates.cells < first + CELLS_AT_ONCE) & candidates.linked
        )
        # Sides and cells are numbered afresh, so that the table of both is only as large as the doubt.
        sides, cells = np.zeros(len(seams.kinds), int), np.zeros(len(next_cells) + 1, int)
        sides[backs[there]] = cells[candidates.cells[there]] = 1
        sides, cells = sides.cumsum() * sides, cells.cumsum() * cells
        table = np.zeros((sides.max() + 1, cells.max() + 1), np.int32)
        table[sides[backs[there]], cells[candidates.cells[there]]] = there + 1
        beyond = cells[asked] * candidates.linked
        asking = np.flatnonzero(beyond)
        rows, mates, ratios = seams.listed(facing[asking])
        theirs = table[sides[mates], beyond[asking][rows]]
        found = np.flatnonzero(theirs)
        links.append((asking[rows[found]], theirs[found] - np.intp(1), ratios[found]))
    mine, theirs, ratios = map(np.concatenate, zip(*links, strict=True))
    return mine, theirs, ratios


def _rivals(groups: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """One, plus the weight of the others in each one's group."""
    totals = np.bincount(groups, weights)[groups]
    # Subtracting a weight that dwarfs the rest would leave rounding error, so such a one's rivals are summed apart.
    leads, lesser = np.flatnonzero(weights > 0.75 * totals), weights.copy()
    lesser[leads] = 0
    totals -= weights
    totals[leads] = np.bincount(groups, lesser)[groups[leads]]
    return 1 + totals


def pass_beliefs(candidates: Candidates, seams: SeamRatios, near: np.ndarray, passes: int) -> np.ndarray:
    """The chance of each candidate. `near` is as from `beside`, less the seams that are not to count."""
    if not len(candidates):
        return np.zeros(0)
    cell_count = near.shape[1]
    right, down = _links(candidates, seams, 1, near[1]), _links(candidates, seams, 2, near[2])
    links = [(down[1], down[0], down[2]), right, down, (right[1], right[0], right[2])]
    pieces, cells = candidates.pieces, candidates.cells
    kinds = [seams.kinds[candidates.facing(direction)].astype(int) for direction in range(4)]
    others = [seams.others[candidates.facing(direction)] for direction in range(4)]
    next_cells = [near[direction][cells] for direction in range(4)]
    offered = [3 * cells + 1 + kinds[direction] for direction in range(4)]
    fitting = [3 * next_cells[direction] + 1 - kinds[direction] for direction in range(4)]

    heard = np.ones((4, len(candidates)))
    room, chances = np.ones(len(candidates)), np.zeros(len(candidates))
    for _ in range(passes):
        backed = candidates.odds * heard.prod(0)
        for _ in range(2):
            claims = backed / _rivals(pieces, backed * room)
            room = 1 / _rivals(cells, claims)
        weights = backed * room
        before, chances = chances, weights / (1 + np.bincount(pieces, weights))[pieces]
        if np.abs(chances - before).max() < CALM:
            break
        for direction in range(4):
            back = (direction + 2) % 4
            shares = claims / heard[back]
            unseen = 1 / (1 + np.bincount(cells, shares, cell_count + 1))
            shares *= unseen[cells]
            by_kind = np.bincount(offered[back], shares * others[back], 3 * cell_count + 3)
            message = (unseen + WRONG_KIND * (1 - unseen))[next_cells[direction]]
            mine, theirs, ratios = links[direction]
            message += by_kind[fitting[direction]] * others[direction] + np.bincount(
                mine, ratios * shares[theirs], len(cells)
            )
            # Half of the old message is kept, without which beliefs swing.
            fresh = np.sqrt(heard[direction] * np.maximum(message, TINY))
            claims *= fresh / heard[direction]
            heard[direction] = fresh
    return chances
