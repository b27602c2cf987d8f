"""From chances to ranked hints, with one piece at most assigned to each cell, and a region where a hint is unsure."""

import numpy as np

from jeeves_tui import science
from jeeves_tui.hint import HOPELESS, SURE, Hint, Region
from jeeves_tui.matching.grid.odds import STEP, at_best, by_likeness, over_turns
from jeeves_tui.solver.grid.solution import MOST_SURE, Solution

REGIONS_AT_ONCE = 100  # pieces: each takes memory by the square of the grid's longer side
NEAR_TIE = 0.75  # of the likeliest cell's chance
TELLING = 1.5  # a region's chance over its share of the board, from which it is worth naming
HELD = 0.92  # of the chance, by the rows and again by the columns: about 0.85 by both


def _shortest(chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row of chances, the ends of the shortest run that holds its share."""
    before = np.pad(np.cumsum(chances, 1), ((0, 0), (1, 0)))
    shares = before / (before[:, -1:] + 1e-30)
    lengths = np.arange(shares.shape[1]) - np.arange(shares.shape[1])[:, None]
    held = shares[:, None] - shares[:, :, None]
    best = np.where(held >= HELD, lengths - held, np.inf).reshape(len(chances), -1).argmin(1)
    return np.divmod(best, shares.shape[1])


def regions(chances: np.ndarray) -> list[Region | None]:
    """From (pieces, rows, cols) chances. None for a piece with no chance anywhere."""
    (tops, bottoms), (lefts, rights) = _shortest(chances.sum(2)), _shortest(chances.sum(1))
    return [
        Region(top, left, bottom - 1, right - 1, min(float(own[top:bottom, left:right].sum()), 1)) if bottom else None
        for own, (top, left, bottom, right) in zip(chances, np.c_[tops, lefts, bottoms, rights].tolist(), strict=True)
    ]


class HintMaker:
    """Turns rows of numbers into hints. A move changes few rows, and making the rest again would take longest."""

    def __init__(self) -> None:
        self._made: dict[bytes, tuple[Hint, ...]] = {}

    def __call__(self, numbers: np.ndarray) -> list[list[Hint]]:
        """`numbers` are (pieces, hints, 4) floats: row, column, turn and chance. A negative row is no hint."""
        whole, size = numbers.tobytes(), numbers[:1].nbytes or 1
        earlier, keys = self._made, [whole[start : start + size] for start in range(0, len(whole), size)]
        self._made = made = {
            key: earlier.get(key)
            or tuple(Hint(int(row), int(col), *rest) for row, col, *rest in numbers[piece].tolist() if row >= 0)
            for piece, key in enumerate(keys)
        }
        return [list(made[key]) for key in keys]


def _ranked(chances: np.ndarray, first: np.ndarray, top: int) -> list[list[int]]:
    """For each row, the column in `first` unless that is -1, then the others from the likeliest down."""
    order = chances.copy()
    order[np.flatnonzero(first >= 0), first[first >= 0]] = 2
    top = min(top, order.shape[1])
    best = np.sort(np.argpartition(-order, top - 1, 1)[:, :top], 1)
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(order, best, 1), 1, kind="stable"), 1).tolist()


def _assigned(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns with the highest total, none twice."""
    best = scores.argmax(1)
    if len(set(best.tolist())) == len(best):  # as is usual, which spares a resumed session the import of SciPy
        return np.arange(len(best)), best
    return science.optimize.linear_sum_assignment(scores, True)


def _in_order(hints: list[Hint]) -> list[Hint]:
    """The assigned cell stays first in a near tie, so that two pieces are not sent to one cell. Chances then agree."""
    if hints and hints[0].chance >= NEAR_TIE * max(hint.chance for hint in hints):
        return [hint._replace(chance=hints[0].chance) if hint.chance > hints[0].chance else hint for hint in hints]
    return sorted(hints, key=lambda hint: -hint.chance)


def _doubtful_hints(solution: Solution, top: int) -> dict[int, list[Hint]]:
    """The first hints are the assignment with the most pieces expected right."""
    problem, doubts = solution.problem, solution.doubts
    if not doubts.chances.size:
        return {}
    chances = over_turns(doubts.chances)
    # Being the only cell left is no evidence: a piece that looks unlike it is as likely another puzzle's.
    likeness = np.exp(np.float32(STEP) * at_best(problem.packed[doubts.pieces].take(doubts.cells, 1)), dtype=np.float32)
    chances = np.minimum(chances, likeness)
    allowed = ~problem.rejected[doubts.pieces][:, doubts.cells]
    chances = np.where(allowed, chances + 1e-30, -1)
    pieces, cells = _assigned(np.where(allowed, chances + 0.01 * np.log(np.abs(chances)), -9))
    first = np.full(len(chances), -1)
    first[pieces] = np.where(allowed[pieces, cells], cells, -1)
    return {
        piece: _in_order(
            [
                solution.hint(piece, doubts.cells[cell], doubts.chances[row, cell].argmax(), chances[row, cell])
                for cell in cells
                if allowed[row, cell]
            ]
        )
        for row, (piece, cells) in enumerate(zip(doubts.pieces.tolist(), _ranked(chances, first, top), strict=True))
    }


def _first_allowed(solution: Solution, pieces: np.ndarray, cells: np.ndarray, top: int) -> np.ndarray:
    """(pieces, top): the first of each piece's row of cells that it may move to. -1 where they run out."""
    own = solution.settled.placements[pieces, None] // 4
    allowed = solution.free[cells] & ~solution.problem.rejected[pieces[:, None], cells] & (cells != own)
    ranks, found = allowed.cumsum(1), np.full((len(pieces), top), -1)
    first = np.nonzero(allowed & (ranks <= top))
    found[first[0], ranks[first] - 1] = cells[first]
    return found


def _runners_up(solution: Solution, pieces: np.ndarray, top: int) -> np.ndarray:
    """For a HintMaker: any settled cell, then the open cells most like the piece, with what chance is left."""
    problem, placements = solution.problem, solution.settled.placements[pieces]
    top, own = min(top, len(solution.free)), placements >= 0
    cells = _first_allowed(solution, pieces, problem.by_piece.likeliest[pieces], top)
    short = (cells >= 0).sum(1) + own < top
    everywhere = by_likeness(problem.packed, pieces[short], np.flatnonzero(solution.free))
    cells[short] = _first_allowed(solution, pieces[short], everywhere, top)
    cells[own] = np.c_[placements[own] // 4, cells[own, :-1]]
    turns, sure = (
        problem.packed[pieces[:, None], cells].argmax(2),
        np.minimum(solution.settled.chances[pieces], MOST_SURE),
    )
    chances = np.outer(np.where(own, 1 - sure, 1 - MOST_SURE), 0.5 ** np.arange(1, top + 1))
    turns[own, 0], chances[own, 0] = placements[own] % 4, sure[own]
    fields = (
        *np.divmod(cells, problem.grid[1]),
        (problem.tilts[pieces, None] + 90 * turns) % 360,
        chances * solution.trust[pieces, None],
    )
    return np.stack(fields, 2)


def _telling(region: Region, cells: int) -> bool:
    """A hopeless one tells that the piece fits nowhere."""
    share = (region.bottom - region.top + 1) * (region.right - region.left + 1) / cells
    return region.chance < HOPELESS or region.chance >= TELLING * share


def likely_regions(solution: Solution, hints: list[list[Hint]]) -> dict[int, Region]:
    """For the pieces whose first hint is not sure."""
    problem, doubts = solution.problem, solution.doubts
    unsure = np.flatnonzero([bool(hints[piece]) and hints[piece][0].chance < SURE for piece in doubts.pieces])
    if not len(unsure):
        return {}
    found = dict[int, Region | None]()
    for some in np.array_split(unsure, -(-len(unsure) // REGIONS_AT_ONCE)):
        chances = np.zeros((len(some), len(problem.open)), np.float32)
        chances[:, doubts.cells] = over_turns(doubts.chances[some]) * solution.trust[doubts.pieces[some], None]
        found |= dict(zip(doubts.pieces[some].tolist(), regions(chances.reshape(-1, *problem.grid)), strict=True))
    return {piece: region for piece, region in found.items() if region and _telling(region, len(problem.open))}


def _twins_hints(solution: Solution, pair: tuple[int, int], hints: dict[int, list[Hint]]) -> dict[int, list[Hint]]:
    """Twins do not compete for their cell: either will do. Once one is placed, the other is spare."""
    problem = solution.problem
    cell = int(problem.by_piece.likeliest[pair[0], 0])
    if cell in problem.cells[list(pair)]:
        return {piece: [] for piece in pair}
    if not solution.free[cell] or problem.placed[list(pair)].any() or problem.rejected[pair, cell].any():
        return {}
    chance, shared = sum(solution.placements(piece)[cell].sum() for piece in pair), {}
    for piece in pair:
        own = [solution.hint(piece, cell, int(problem.packed[piece, cell].argmax()), chance)]
        own += [hint for hint in hints[piece] if problem.number((hint.row, hint.col)) != cell]
        shared[piece] = sorted(own, key=lambda hint: -hint.chance)[: len(hints[piece])]
    return shared


def ranked_hints(solution: Solution, top: int, make: HintMaker) -> list[list[Hint]]:
    """Up to `top` for each of the pieces."""
    if not solution.problem.by_piece.evidence.grid_known:
        return [[] for _ in solution.problem.placed]
    hints, short = _doubtful_hints(solution, top), ~solution.problem.placed
    short[[piece for piece, own in hints.items() if len(own) >= top]] = False
    pieces = np.flatnonzero(short)
    for piece, more in zip(pieces.tolist(), make(_runners_up(solution, pieces, top)), strict=True):
        if own := hints.get(piece):
            named = {(hint.row, hint.col) for hint in own}
            more = [
                *own,
                *(
                    hint._replace(chance=min(hint.chance, own[-1].chance))
                    for hint in more
                    if (hint.row, hint.col) not in named
                ),
            ][:top]
        hints[piece] = more
    for pair in solution.problem.by_piece.twins.items():
        hints |= _twins_hints(solution, pair, hints)
    return [hints.get(piece) or [] for piece in range(len(short))]
