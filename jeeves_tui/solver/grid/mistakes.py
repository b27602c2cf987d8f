"""Where the board and the evidence disagree."""

import numpy as np

from jeeves_tui.hint import Hint
from jeeves_tui.matching.grid.odds import STEP
from jeeves_tui.solver.grid.problem import Cell
from jeeves_tui.solver.grid.solution import Solution

FAR_BETTER = 6.0  # log odds by which another cell must look better than the piece's own
SNUG = 20.0  # likelihood ratio of a piece's seams together, from which they confirm it
CLASHING = 0.02  # and under which they contradict it: a tab against a tab, with little to excuse it
ALL_IN = 0.95  # loose pieces for each open cell, from which the pieces count as all photographed
UNCLAIMED = 0.25  # chance, of all the pieces together, under which no piece fits a cell


def suspects(solution: Solution) -> dict[int, Hint | None]:
    """The placed pieces that the evidence contradicts, each with a better place if there is one."""
    problem, guesses = solution.problem, solution.problem.guesses
    # Only the pieces on the board can clash with each other.
    board = problem.growth()
    board.settled.placements[:] = np.where(problem.placed, solution.settled.placements, -1)
    seams, found = board.seam_ratios().prod(1), dict[int, Hint | None]()
    for piece in np.flatnonzero(problem.placed).tolist():
        cell, guess = board.settled.placements[piece] // 4, int(guesses.placements[piece])
        if guess // 4 == cell:
            continue
        odds = STEP * problem.packed[piece].astype(np.float32)
        odds[problem.rejected[piece]] = -np.inf
        if guess >= 0 and not problem.rejected[piece, guess // 4]:
            if seams[piece] < SNUG or not guesses.grown[piece]:
                found[piece] = solution.hint(piece, guess // 4, guess % 4, guesses.chances[piece])
        elif odds.max() - odds[cell].max() > FAR_BETTER + np.log(max(seams[piece], 1)):
            shares = np.exp(odds - odds.max()).ravel()
            best = int(shares.argmax())
            found[piece] = solution.hint(piece, best // 4, best % 4, 1 / shares.sum())
        elif seams[piece] < CLASHING:
            found[piece] = None
    return found


def unfilled(solution: Solution) -> list[Cell]:
    """The open cells that no piece fits. None while pieces may simply not have been photographed."""
    problem, doubts = solution.problem, solution.doubts
    wanting = solution.free.sum() - (~problem.placed).sum()
    if wanting > (1 - ALL_IN) * len(solution.free) + 1 or not solution.free.any():
        return []
    empty = doubts.cells[doubts.chances.sum((0, 2)) < UNCLAIMED]
    return [divmod(cell, problem.grid[1]) for cell in empty.tolist()]
