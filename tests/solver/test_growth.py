"""Growth on made-up evidence: two joined pieces, the second to the right of the first."""

import numpy as np
import pytest

from jeeves_tui.matching.board import Settled
from jeeves_tui.matching.grid.odds import packed
from jeeves_tui.matching.grid.sides.seams import Seams
from jeeves_tui.parallel import unticked
from jeeves_tui.solver.grid.cell_odds import CellOdds
from jeeves_tui.solver.grid.growth import Growth
from jeeves_tui.solver.grid.seam_ratios import SeamRatios

GRID, CELLS = (8, 10), 80
JOINED = np.array([[0, 1]])


def chances(*likenesses):
    """(pieces, cells), when each piece has these log odds upright in some cells, and is unlike the rest."""
    logs = np.full((2, CELLS, 4), -4, np.float32)
    for piece, likeness in enumerate(likenesses):
        logs[piece, list(likeness), 0] = list(likeness.values())
    odds = CellOdds(packed(logs), np.zeros((2, 16, 4), np.float32), np.zeros(2, bool), GRID)
    kinds, mates = np.tile(np.int8([1, 1, -1, -1]), 2), np.zeros((8, 1), int)
    mates[[1, 7], 0] = 7, 1
    ratios = np.float32(1e6) * (mates > 0)
    others = np.where(mates[:, 0] > 0, 1e-4, 1).astype(np.float32)
    seams = SeamRatios.among(Seams(kinds, mates, ratios, others, None), np.arange(8))
    growth = Growth(odds, seams, np.ones(GRID, bool), Settled.none(2), np.full((4, CELLS), -1), JOINED)
    doubts, found = growth.solve(unticked), np.zeros((2, CELLS))
    found[np.ix_(doubts.pieces, doubts.cells)] = doubts.chances.sum(2)
    for piece in np.flatnonzero(growth.settled.placements >= 0):
        found[piece, growth.settled.placements[piece] // 4] = growth.settled.chances[piece]
    return found


@pytest.mark.parametrize("second", [{23: 8}, dict.fromkeys(range(CELLS), 0)], ids=["printed", "plain"])
def test_a_block_lands_where_its_print_says(second):
    found = chances({22: 12}, second)
    assert found[0, 22] > 0.9
    assert found[1, 23] > 0.9


def test_joined_pieces_are_not_sure_of_cells_that_lie_apart():
    assert chances({22: 8}, {56: 8}).max() < 0.9


def test_one_piece_does_not_drag_its_block_where_the_other_is_unlike_the_picture():
    found = chances({22: 6, 55: 2}, dict.fromkeys(range(50, 60), 3))
    assert found[1, 23] < 0.5
    assert found[1].argmax() == 56
