"""From the evidence and the state of play to ranked hints, with one piece at most assigned to each cell."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from jeeves_tui.hints.evidence import Evidence
from jeeves_tui.hints.hint import SURE, Answer, Hint, Region, Table
from jeeves_tui.hints.region import regions
from jeeves_tui.hints.solution import MOST_SURE, Solution
from jeeves_tui.progress import Progress, unwatched


def _ranked(chances: np.ndarray, first: np.ndarray, top: int) -> list[list[int]]:
    """For each row, the column in `first` unless that is -1, then the others from the likeliest down."""
    order = chances.copy()
    order[np.flatnonzero(first >= 0), first[first >= 0]] = 2
    top = min(top, order.shape[1])
    best = np.sort(np.argpartition(-order, top - 1, 1)[:, :top], 1)
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(order, best, 1), 1, kind="stable"), 1).tolist()


def _doubtful_hints(solution: Solution, top: int) -> dict[int, list[Hint]]:
    """The first hints are the assignment with the most pieces expected right."""
    puzzle, doubts = solution.puzzle, solution.doubts
    if not doubts.chances.size:
        return {}
    chances = doubts.chances @ np.ones(4, np.float32)
    allowed = ~puzzle.rejected[doubts.pieces][:, doubts.cells]
    chances = np.where(allowed, chances + 1e-30, -1)
    pieces, cells = linear_sum_assignment(np.where(allowed, chances + 0.01 * np.log(np.abs(chances)), -9), True)
    first = np.full(len(chances), -1)
    first[pieces] = np.where(allowed[pieces, cells], cells, -1)
    return {
        piece: [
            solution.hint(piece, doubts.cells[cell], doubts.chances[row, cell].argmax(), chances[row, cell])
            for cell in cells
            if allowed[row, cell]
        ]
        for row, (piece, cells) in enumerate(zip(doubts.pieces.tolist(), _ranked(chances, first, top), strict=True))
    }


def _runners_up(solution: Solution, pieces: np.ndarray, top: int) -> dict[int, list[Hint]]:
    """A piece's settled cell if it has one, then the open cells that look most like it, with what chance is left."""
    puzzle, settled = solution.puzzle, solution.settled
    packed = puzzle.packed[pieces]
    likeness = np.maximum(np.maximum(packed[..., 0], packed[..., 1]), np.maximum(packed[..., 2], packed[..., 3]))
    allowed = solution.free & ~puzzle.rejected[pieces]
    ranked = _ranked(np.where(allowed, likeness.astype(np.int16) - 128, -999), settled.ways[pieces] // 4, top)
    hints = {}
    for row, (piece, cells) in enumerate(zip(pieces.tolist(), ranked, strict=True)):
        own, turn = divmod(int(settled.ways[piece]), 4)
        sure = min(settled.chances[piece], MOST_SURE)
        left = 1 - sure if own >= 0 else 1 - MOST_SURE
        hints[piece] = [
            solution.hint(piece, cell, turn, sure)
            if cell == own
            else solution.hint(piece, cell, packed[row, cell].argmax(), left / 2 ** (rank + 1))
            for rank, cell in enumerate(cells)
            if allowed[row, cell]
        ]
    return hints


def _regions(solution: Solution) -> dict[int, Region | None]:
    puzzle, doubts = solution.puzzle, solution.doubts
    if not doubts.chances.size:
        return {}
    chances = np.zeros((len(doubts.pieces), len(puzzle.open)), np.float32)
    chances[:, doubts.cells] = doubts.chances @ np.ones(4, np.float32)
    return dict(zip(doubts.pieces.tolist(), regions(chances.reshape(-1, *puzzle.grid)), strict=True))


def solve(evidence: Evidence, table: Table, top: int, progress: Progress = unwatched) -> list[Answer]:
    return answers(Solution(evidence, table, progress), top) if table.pieces else []


def answers(solution: Solution, top: int) -> list[Answer]:
    """An answer with up to `top` hints for each of the table's pieces."""
    doubtful, likely = _doubtful_hints(solution, top), _regions(solution)
    hints = [doubtful.get(piece, []) for piece in range(len(solution.settled.ways))]
    short = np.flatnonzero((np.array([len(own) for own in hints]) < top) & ~solution.puzzle.placed)
    for piece, more in _runners_up(solution, short, top).items():
        named = {(hint.row, hint.col) for hint in hints[piece]}
        hints[piece] = [*hints[piece], *(hint for hint in more if (hint.row, hint.col) not in named)][:top]
    return [Answer(own, likely.get(piece) if own and own[0].chance < SURE else None) for piece, own in enumerate(hints)]
