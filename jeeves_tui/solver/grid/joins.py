"""Which pieces probably fit each other, wherever on the board they belong."""

from collections import defaultdict

import numpy as np

from jeeves_tui.hint import Join
from jeeves_tui.matching.board import Anchors, beside
from jeeves_tui.matching.grid.sides.seams import meetings
from jeeves_tui.solver.grid.clusters import Joins
from jeeves_tui.solver.grid.solution import MOST_SURE, Solution

FAINTEST = 0.02  # chance under which a join is not worth trying


def _on_board(solution: Solution) -> Joins:
    """Of the pieces that are likelier than not in one place."""
    problem, doubts = solution.problem, solution.doubts
    chances = np.where(problem.placed, 1, solution.settled.chances)
    chances[doubts.pieces] = doubts.chances.max((1, 2), initial=0)
    sides = meetings(Anchors.at(solution.likeliest(), problem.grid[1]), problem.grid[1])
    return Joins(sides, chances[sides // 4].prod(1))


def _onto_board(solution: Solution) -> Joins:
    """Of the pieces in doubt, with the settled ones beside their likely cells."""
    doubts, placements = solution.doubts, solution.settled.placements
    holders = np.full(len(solution.free) + 1, -1)
    holders[placements[placements >= 0] // 4] = np.flatnonzero(placements >= 0)
    row, column, turn = np.nonzero(doubts.chances > FAINTEST)
    neighbours = holders[beside(*solution.problem.grid)[:, doubts.cells[column]]]
    direction, one = np.nonzero(neighbours >= 0)
    other = neighbours[direction, one]
    sides = (
        4 * doubts.pieces[row[one]] + (direction - turn[one]) % 4,
        4 * other + (direction + 2 - placements[other]) % 4,
    )
    return Joins(np.column_stack(sides), doubts.chances[row[one], column[one], turn[one]])


def joins(solution: Solution) -> dict[int, list[tuple[int, Join]]]:
    """For each piece its likely neighbours, likeliest first. Two pieces are listed by their likeliest sides only."""
    problem, clusters = solution.problem, solution.doubts.clusters
    every = _on_board(solution) + _onto_board(solution) + (clusters.made + clusters.open if clusters else Joins.none())
    # Two strays may well join each other, but neither joins a piece of this puzzle.
    every = Joins(every.sides, every.chances * (1 - np.abs(np.diff(solution.belonging[every.sides // 4]))[:, 0]))
    order = np.argsort(-every.chances, kind="stable")[: np.count_nonzero(every.chances > FAINTEST)]
    order = order[np.sort(np.unique(np.sort(every.sides[order] // 4, 1), axis=0, return_index=True)[1])]
    sides, found = every.sides[order], defaultdict(list)
    facing, kinds = (90 * (sides % 4) - problem.tilts[sides // 4]) % 360, problem.seams.kinds[sides]
    for pair, angles, shapes, chance in zip(
        (sides // 4).tolist(), facing.tolist(), kinds.tolist(), every.chances[order].tolist(), strict=True
    ):
        said = problem.facts.joins.get((min(pair), max(pair)))
        if said is not False:
            chance = 1.0 if said else min(chance, MOST_SURE)
            for mine, theirs in (0, 1), (1, 0):
                found[pair[mine]].append((pair[theirs], Join(angles[mine], angles[theirs], shapes[mine] > 0, chance)))
    return {piece: sorted(own, key=lambda one: -one[1].chance) for piece, own in found.items()}
