"""Notice clear print that shows a wrong place: the piece's cut does not fit the pieces that the lid puts around it.

The lid may differ from the puzzle, the box may hold spare pieces, or the picture may be on the backs too.
"""

import numpy as np

from jeeves_tui.matching.board import Anchors, beside, upright
from jeeves_tui.matching.grid.sides.seams import Seams
from jeeves_tui.matching.in_place import MISLED, Clustered

OTHER_CUT = -4.0  # log ratio of two pieces with one cell and different tabs both being right, or both wrong
WEIGHT = 40  # anchors that MISLED counts for
FIRST_GUESS, ROUNDS = 0.1, 8  # of the share, which each round of expectation and maximisation refines


def agreement(anchors: Anchors, seams: Seams, grid: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """(n, 2) anchors in neighbouring cells or in one cell, and the log ratio of each pair being alike."""
    sides, order = upright(4 * anchors.pieces[:, None] + np.arange(4), anchors.turns), np.argsort(anchors.cells)

    def with_those_in(cells: np.ndarray) -> np.ndarray:
        starts, ends = (np.searchsorted(anchors.cells[order], cells, end) for end in ("left", "right"))
        first = np.repeat(np.arange(len(cells)), ends - starts)
        return np.c_[first, order[np.arange(len(first)) + np.repeat(ends - np.cumsum(ends - starts), ends - starts)]]

    right, below = (with_those_in(cells) for cells in beside(*grid)[1:3, anchors.cells])
    rivals = with_those_in(anchors.cells)
    rivals = rivals[(rivals[:, 0] < rivals[:, 1]) & np.diff(seams.kinds[sides[rivals]], axis=1).any((1, 2))]
    ratios = seams.of_pairs(np.vstack([sides[right, (1, 3)], sides[below, (2, 0)]]))
    return np.vstack([right, below, rivals]), np.append(np.log(ratios), np.full(len(rivals), OTHER_CUT))


def share_misled(anchors: Anchors, seams: Seams, grid: tuple[int, int]) -> float:
    """The share of clear print that shows a wrong place, from anchors that have only their print to go by."""
    clusters, share = Clustered(len(anchors), *agreement(anchors, seams, grid)), FIRST_GUESS
    for _ in range(ROUNDS):
        wrong = 1 - clusters.chances(clusters.prior(np.full(len(anchors), share)))
        # A piece with no neighbour only repeats the guess.
        wrong = wrong[clusters.have_neighbours]
        share = min(float(wrong.sum() + WEIGHT * MISLED) / (len(wrong) + WEIGHT), 0.5)
    return max(share, MISLED)
