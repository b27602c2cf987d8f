"""Doubt a piece's likeliest place by what the solver takes for granted: that one puzzle was cut, and the lid shows it.

Dies serve many puzzles, so a stray may fit perfectly, and only its print tells. And clear print may show a wrong
place, which only the cut tells.
"""

import numpy as np

from jeeves_tui.matching.board import Anchors, upright
from jeeves_tui.matching.in_place import Clustered, beliefs, chance_of
from jeeves_tui.matching.odds import STEP
from jeeves_tui.matching.picture.frame import borderings
from jeeves_tui.matching.sides.seams import LEAST_STEP, meetings
from jeeves_tui.solver.problem import Problem
from jeeves_tui.solver.seam_ratios import WRONG_KIND

SAME_DIE = 3e-4  # chance that a piece is from another puzzle with this cut, until the pieces tell better
WEIGHT = 20  # pieces that this chance counts for
FIRST_GUESS, ROUNDS = 0.1, 12  # of that chance, which each round of expectation and maximisation refines
STEP_SPREAD = 0.55  # of the log step in colour across a seam, among neighbours and among strangers alike
BROKEN_PRINT = 0.05  # share of true seams where the print does not run on, since an edge in it follows the cut
RUNS_ON = 3.0  # log ratio: the most that print running on across one seam can say
CERTAIN = 30.0  # log odds


def _steps(colours: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """The log step in colour across each of (n, 2) sides."""
    apart = colours[sides[:, 0]] - colours[sides[:, 1], ::-1]
    return np.log(np.square(apart).sum(2).mean(1) + LEAST_STEP**2) / 2


def _running_on(colours: np.ndarray, sides: np.ndarray, own: np.ndarray) -> np.ndarray:
    """The log ratio of each pair of sides being of one picture. Those in the mask `own` surely are, and teach it."""
    if own.sum() < 2:
        return np.zeros(len(sides))
    steps, shuffled = _steps(colours, sides), np.c_[sides[:, 0], np.roll(sides[:, 1], len(sides) // 2)]
    near, far = np.median(steps[own]), np.median(_steps(colours, shuffled))
    logs = max(far - near, 0) / STEP_SPREAD**2 * ((near + far) / 2 - steps)
    return np.log(BROKEN_PRINT + (1 - BROKEN_PRINT) * np.exp(np.minimum(logs, RUNS_ON)))


def own_picture(by_lid: np.ndarray, colours: np.ndarray, sides: np.ndarray, placed: np.ndarray) -> np.ndarray:
    """The chance that each piece is of this puzzle, from its log ratio in its cell and the sides that it meets."""
    share, pairs = FIRST_GUESS, sides // 4
    for _ in range(ROUNDS):
        strays = chance_of(np.log(share / (1 - share)) - by_lid) * ~placed
        share = (strays.sum() + WEIGHT * SAME_DIE) / (len(strays) + WEIGHT)
    own = np.log((1 - share) / share) + by_lid + CERTAIN * placed
    doubtful = (own[pairs] < 4 * RUNS_ON).any(1)
    alike = _running_on(colours, sides, (by_lid[pairs] > 0).all(1))
    return chance_of(beliefs(own, pairs[doubtful], alike[doubtful]))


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
    frames = problem.by_piece.frames[pieces, turns, borderings(*problem.grid)[cells]]
    by_lid, backs = STEP * problem.packed[pieces, cells, turns] - frames, evidence.face_down[leads]
    colours, printed = evidence.colours[leads].reshape(4 * len(leads), -1, 3), ~backs[pairs].any(1)
    own = own_picture(by_lid, colours, (4 * pairs + sides % 4)[printed], problem.placed[pieces])
    chances[pieces] = own * _in_place(problem, laid, sides, pairs)
    return chances
