"""Doubt a piece's likeliest place by what the solver takes for granted: that all pieces are of the puzzle on the lid.

Dies serve many puzzles, so a stray may fit perfectly, and only its print tells. Clear print may show a wrong place, and
only the cut tells. A stray of the right colour is as good as any piece for the last open cell. And colour alone may
point a cell off.
"""

import numpy as np

from jeeves_tui.matching.board import Anchors, upright
from jeeves_tui.matching.grid.odds import STEP
from jeeves_tui.matching.grid.picture.frame import by_picture
from jeeves_tui.matching.grid.sides.seams import meetings
from jeeves_tui.matching.grid.strays import not_strays
from jeeves_tui.matching.in_place import CERTAIN, Clustered, chance_of
from jeeves_tui.solver.grid.landing import COLOUR_SHIFT
from jeeves_tui.solver.grid.problem import Problem
from jeeves_tui.solver.grid.seam_ratios import WRONG_KIND

LEFT_OVER = 20  # likelihood ratio, by print and cut together, that a stray's luck reaches in the last open cell


def _held(problem: Problem, laid: Anchors) -> np.ndarray:
    """Log odds for each piece in its place from what is built: by its good seams with it, or as part of it."""
    mine, faced = upright(4 * laid.pieces[:, None] + np.arange(4), laid.turns), problem.built_sides()[:, laid.cells].T
    on_built = np.log(np.maximum(problem.seams.of_pairs(mine[faced >= 0], faced[faced >= 0]), 1))
    return np.bincount((faced >= 0).nonzero()[0], on_built, len(laid)) + CERTAIN * problem.placed[laid.pieces]


def belonging(problem: Problem, placements: np.ndarray) -> np.ndarray:
    """(2, pieces): the chance that none of those doubts holds of a placement, and that the first does not."""
    chances, laid = np.ones((2, len(placements))), Anchors.at(placements, problem.grid[1])
    evidence, pieces, leads = problem.by_piece.evidence, laid.pieces, problem.by_piece.leads[laid.pieces]
    if not evidence.has_picture or not len(pieces) or not evidence.seams.kinds.any():
        return chances
    sides, held = meetings(laid, problem.grid[1]), _held(problem, laid)
    pairs, seams = np.searchsorted(pieces, sides // 4), np.log(np.maximum(problem.seams.of_pairs(*sides.T), WRONG_KIND))

    by_lid, printed = (
        by_picture(problem.packed, problem.by_piece.frames, laid, problem.grid),
        ~evidence.face_down[leads],
    )
    own_print = not_strays(
        by_lid, evidence.colours[leads], (4 * pairs + sides % 4)[printed[pairs].all(1)], problem.placed[pieces]
    )

    clusters = Clustered(len(laid), pairs, seams)
    not_misled = clusters.chances(clusters.prior(evidence.misled[leads]) + np.bincount(clusters.labels, held))

    fitting = held + np.bincount(pairs.ravel(), np.maximum(seams, 0).repeat(2), len(laid))
    proof = np.maximum(STEP * problem.packed[pieces, laid.cells, laid.turns], 0) + fitting
    taken = min((len(pieces) + (~problem.open).sum()) / len(problem.open), 1)
    not_left_over = chance_of(proof - np.log(LEFT_OVER * taken**2))

    not_a_cell_off = np.where(problem.by_piece.vague[pieces], chance_of(fitting - COLOUR_SHIFT), 1)

    chances[:, pieces] = own_print * not_misled * not_left_over * not_a_cell_off, own_print
    return chances
