"""Which pieces are from another puzzle: those that fit a cell with the wrong print, and those that fit none."""

import numpy as np

from jeeves_tui import science
from jeeves_tui.matching.grid.odds import STEP, STRAY, over_turns
from jeeves_tui.solver.grid.solution import Solution

LEAST_SHARE = 0.02  # of the pieces that are strays, before any is seen: a second-hand box often has one
HARSH = 33  # times that the solver may underrate a poorly traced piece's fit
MISTRACED = 0.003, 0.1  # chance that its fit is no guide at all; the same for each unit of the strays' share
HOMELESS = 0.2  # chance of lying in any cell, under which a piece fits none
UNKNOWN = 0.1  # likelihood ratio, over all the cells, under which the lid does not show a piece
SOLVED = 0.9  # share of the cells that must have their pieces, for the cut alone to tell a stray
MIXED = 0.15  # share of strays from which they are a whole puzzle, with colours of its own
LIKE_COLOUR, NEAREST, ROUNDS = 5.0, 32, 3  # in Lab; pieces that vote on one of like colour; times that they vote
BY_COLOUR, MOST_ODDS = 3, 10  # the power of that vote's odds; the odds beyond which it can still overrule
CAUTION = 0.5  # odds: to put one of the puzzle's own pieces aside is the worse mistake


def _by_colour(odds: np.ndarray, colours: np.ndarray) -> np.ndarray:
    apart, near = (one[:, 1:] for one in science.spatial.KDTree(colours).query(colours, min(NEAREST, len(odds))))
    weights, own = np.exp(-np.square(apart / LIKE_COLOUR) / 2), odds.clip(MOST_ODDS**-2, MOST_ODDS)
    for _ in range(ROUNDS):
        strays = (weights * (odds / (1 + odds))[near]).sum(1)
        odds = own * ((strays + 0.5) / (weights.sum(1) - strays + 0.5)) ** BY_COLOUR
    return odds * CAUTION


def strays(solution: Solution) -> np.ndarray:
    """Each piece's chance."""
    problem, doubts, placements = solution.problem, solution.doubts, solution.likeliest()
    evidence, own, laid = problem.by_piece.evidence, solution.own_print.clip(1e-6, 1 - 1e-6), placements >= 0
    filled = (laid.sum() + (~problem.open).sum()) / len(problem.open)
    if not evidence.grid_known or (not evidence.has_picture and filled < SOLVED):
        return np.zeros(len(laid))
    rows = np.flatnonzero(~laid[doubts.pieces])
    loose, by_cell = doubts.pieces[rows], over_turns(doubts.chances[rows])
    vacant = 1.0 - np.bincount(placements[laid] // 4, own[laid], len(problem.open))
    vacant[doubts.cells] -= by_cell.sum(0)
    likeness = over_turns(np.exp(np.float32(STEP) * problem.packed[loose], dtype=np.float32)) / (4 * len(vacant))
    anywhere, housed = likeness.sum(1), by_cell.sum(1).clip(0, 1 - 1e-4)

    homeless, unknown = housed < HOMELESS, anywhere < UNKNOWN
    share = np.clip(((1 - own[laid]).sum() + (homeless / (1 + anywhere)).sum()) / len(laid), LEAST_SHARE, 0.5)
    # Glare hides the print of a quarter of some photos' pieces. It shows in how many fit somewhere all the same.
    by_glare = max((unknown & ~homeless).sum() - 1 - share * len(laid), 0) / len(laid)
    fits = STRAY * housed / (1 - housed) * (1 + by_glare / anywhere)
    as_own = np.minimum(HARSH * fits, np.maximum(anywhere + by_glare, fits))
    as_own += max(MISTRACED[0], MISTRACED[1] * share) * likeness @ vacant.clip(0, 1)
    as_own += likeness @ ~problem.open  # it may have gone into a part that was only marked as built
    odds = (1 - own) / own
    odds[loose] = share / (1 - share) / (as_own + 1e-9)
    if share > MIXED and len(odds) > NEAREST:
        odds = _by_colour(odds, evidence.colours[problem.by_piece.leads].mean((1, 2)))
    return odds / (1 + odds)
