"""From the evidence and the state of play to ranked hints, with one piece at most assigned to each cell."""

import numpy as np

from jeeves_tui import science
from jeeves_tui.hints.evidence import Evidence
from jeeves_tui.hints.hint import SURE, Answer, Hint, Region, Table
from jeeves_tui.hints.odds import at_best
from jeeves_tui.hints.region import regions
from jeeves_tui.hints.roster import Roster
from jeeves_tui.hints.solution import MOST_SURE, Solution
from jeeves_tui.progress import Progress, unwatched


class HintMaker:
    """Turns rows of numbers into hints. A move changes few rows, and making the rest again would take longest."""

    def __init__(self) -> None:
        self._made: dict[bytes, tuple[Hint, ...]] = {}

    def __call__(self, numbers: np.ndarray) -> list[list[Hint]]:
        """`numbers` are (pieces, hints, 4) floats: row, column, turn and chance. A negative row is no hint."""
        earlier, keys = self._made, [own.tobytes() for own in numbers]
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


def _doubtful_hints(solution: Solution, top: int) -> dict[int, list[Hint]]:
    """The first hints are the assignment with the most pieces expected right."""
    puzzle, doubts = solution.puzzle, solution.doubts
    if not doubts.chances.size:
        return {}
    chances = doubts.chances @ np.ones(4, np.float32)
    allowed = ~puzzle.rejected[doubts.pieces][:, doubts.cells]
    chances = np.where(allowed, chances + 1e-30, -1)
    pieces, cells = science.optimize.linear_sum_assignment(
        np.where(allowed, chances + 0.01 * np.log(np.abs(chances)), -9), True
    )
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


def _most_alike(solution: Solution, pieces: np.ndarray, cells: np.ndarray, top: int) -> np.ndarray:
    """(pieces, top) of each piece's row of cells, those allowed that look most like it. -1 where they run out."""
    puzzle, own = solution.puzzle, solution.settled.ways[pieces, None] // 4
    allowed = solution.free[cells] & ~puzzle.rejected[pieces[:, None], cells] & (cells != own)
    likeness = np.where(allowed, at_best(puzzle.packed[pieces[:, None], cells]), -999).astype(np.int16)
    best = np.arange(len(pieces))[:, None], np.argsort(-likeness, 1, kind="stable")[:, :top]
    found = np.where(allowed[best], np.broadcast_to(cells, allowed.shape)[best], -1)
    return np.pad(found, ((0, 0), (0, top - found.shape[1])), constant_values=-1)


def _runners_up(solution: Solution, pieces: np.ndarray, top: int) -> np.ndarray:
    """For a HintMaker: any settled cell, then the open cells most like the piece, with what chance is left."""
    puzzle, ways = solution.puzzle, solution.settled.ways[pieces]
    top, own = min(top, len(solution.free)), ways >= 0
    cells = _most_alike(solution, pieces, puzzle.roster.likeliest[pieces], top)
    short = (cells >= 0).sum(1) + own < top
    cells[short] = _most_alike(solution, pieces[short], np.flatnonzero(solution.free)[None], top)
    cells[own] = np.c_[ways[own] // 4, cells[own, :-1]]
    turns, sure = (
        puzzle.packed[pieces[:, None], cells].argmax(2),
        np.minimum(solution.settled.chances[pieces], MOST_SURE),
    )
    chances = np.outer(np.where(own, 1 - sure, 1 - MOST_SURE), 0.5 ** np.arange(1, top + 1))
    turns[own, 0], chances[own, 0] = ways[own] % 4, sure[own]
    fields = *np.divmod(cells, puzzle.grid[1]), (puzzle.tilts[pieces, None] + 90 * turns) % 360, chances
    return np.stack(fields, 2)


def _regions(solution: Solution) -> dict[int, Region | None]:
    puzzle, doubts = solution.puzzle, solution.doubts
    if not doubts.chances.size:
        return {}
    chances = np.zeros((len(doubts.pieces), len(puzzle.open)), np.float32)
    chances[:, doubts.cells] = doubts.chances @ np.ones(4, np.float32)
    return dict(zip(doubts.pieces.tolist(), regions(chances.reshape(-1, *puzzle.grid)), strict=True))


def solve(evidence: Evidence, table: Table, top: int, progress: Progress = unwatched) -> list[Answer]:
    if not table.pieces:
        return []
    return answers(Solution(Roster(evidence, table.pieces), table, progress), top, HintMaker())


def answers(solution: Solution, top: int, make: HintMaker) -> list[Answer]:
    """An answer with up to `top` hints for each of the table's pieces."""
    doubtful, likely = _doubtful_hints(solution, top), _regions(solution)
    hints = [doubtful.get(piece, []) for piece in range(len(solution.settled.ways))]
    short = np.flatnonzero((np.array([len(own) for own in hints]) < top) & ~solution.puzzle.placed)
    for piece, more in zip(short.tolist(), make(_runners_up(solution, short, top)), strict=True):
        if hints[piece]:
            named = {(hint.row, hint.col) for hint in hints[piece]}
            more = [*hints[piece], *(hint for hint in more if (hint.row, hint.col) not in named)][:top]
        hints[piece] = more
    return [Answer(own, likely.get(piece) if own and own[0].chance < SURE else None) for piece, own in enumerate(hints)]
