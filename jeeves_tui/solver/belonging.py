"""Doubt a piece's likeliest place by what the solver takes for granted: that one puzzle was cut, and the lid shows it.

Dies serve many puzzles, so a stray may fit perfectly, and only its print tells. And clear print may show a wrong
place, which only the cut tells.
"""

import numpy as np

from jeeves_tui.matching.board import Anchors, upright
from jeeves_tui.matching.in_place import CERTAIN, Clustered
from jeeves_tui.matching.picture.frame import by_picture
from jeeves_tui.matching.sides.seams import meetings
from jeeves_tui.matching.strays import not_strays
from jeeves_tui.solver.problem import Problem
from jeeves_tui.solver.seam_ratios import WRONG_KIND


def _in_place(problem: Problem, laid: Anchors, sides: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """The chance that each piece's print has not misled. `pairs` are the pieces of the `sides`, numbered as laid."""
    clusters = Clustered(len(laid), pairs, np.log(np.maximum(problem.seams.of_pairs(*sides.T), WRONG_KIND)))
    mine, faced = upright(4 * laid.pieces[:, None] + np.arange(4), laid.turns), problem.built_sides()[:, laid.cells].T
    on_built = np.log(np.maximum(problem.seams.of_pairs(mine[faced >= 0], faced[faced >= 0]), 1))
    held = np.bincount((faced >= 0).nonzero()[0], on_built, len(laid)) + CERTAIN * problem.placed[laid.pieces]
    by_piece = problem.by_piece
    own = clusters.prior(by_piece.evidence.misled[by_piece.leads[laid.pieces]]) + np.bincount(clusters.labels, held)
    return clusters.chances(own)


def belonging(problem: Problem, placements: np.ndarray) -> np.ndarray:
    """For each piece, the chance that neither doubt holds of its placement. 1 for a piece with none."""
    chances, pieces, evidence = np.ones(len(placements)), np.flatnonzero(placements >= 0), problem.by_piece.evidence
    if not evidence.has_picture or not len(pieces) or not evidence.seams.kinds.any():
        return chances
    cells, turns = np.divmod(placements[pieces], 4)
    laid, leads = Anchors(pieces, cells, turns, cells), problem.by_piece.leads[pieces]
    sides = meetings(laid, problem.grid[1])
    pairs = np.searchsorted(pieces, sides // 4)
    by_lid, backs = by_picture(problem.packed, problem.by_piece.frames, laid, problem.grid), evidence.face_down[leads]
    colours, printed = evidence.colours[leads], ~backs[pairs].any(1)
    own = not_strays(by_lid, colours, (4 * pairs + sides % 4)[printed], problem.placed[pieces])
    chances[pieces] = own * _in_place(problem, laid, sides, pairs)
    return chances
