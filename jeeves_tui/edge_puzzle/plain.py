"""Plain backtracking, to be watched: cells in reading order, unused pieces in tray order."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from jeeves_tui.edge_puzzle.puzzle import BOTTOM, FRAME, LEFT, RIGHT, TOP, Board, Laid, Puzzle, Sides, mate


class Step(NamedTuple):
    kind: Literal["miss", "place", "undo", "solved"]  # "solved" is the placing that fills the board
    cell: int
    laid: Laid
    attempts: int  # so far: one for each piece tried, in each of its turns
    board: Board  # after this step


def steps(puzzle: Puzzle, keep: Board | None = None, *, misses: bool = False) -> Iterator[Step]:
    """Every placing and undoing, through all the solutions; with `misses`, also each piece that does not fit.

    Kept pieces stay where they are. If they clash, or fill the board, there are no steps.
    """
    board = list(keep or puzzle.empty)
    shown = [laid and puzzle.sides(laid) for laid in board]
    if not all(_fits(puzzle, shown, cell, sides) for cell, sides in enumerate(shown) if sides):
        return
    gaps = [cell for cell, laid in enumerate(board) if laid is None]
    used = {laid[0] for laid in board if laid}
    placements = [
        ((piece, turns), puzzle.sides((piece, turns)))
        for piece in range(puzzle.cells)
        for turns in range(4 if puzzle.turns else 1)
    ]
    attempts = 0
    untried = [iter(placements)] if gaps else []  # for each gap entered
    while untried:
        cell = gaps[len(untried) - 1]
        if before := board[cell]:
            board[cell] = shown[cell] = None
            used.remove(before[0])
            yield Step("undo", cell, before, attempts, tuple(board))
        for laid, sides in untried[-1]:
            if laid[0] in used:
                continue
            attempts += 1
            if _fits(puzzle, shown, cell, sides):
                board[cell], shown[cell] = laid, sides
                used.add(laid[0])
                full = len(untried) == len(gaps)
                yield Step("solved" if full else "place", cell, laid, attempts, tuple(board))
                if not full:
                    untried.append(iter(placements))
                break
            if misses:
                yield Step("miss", cell, laid, attempts, tuple(board))
        else:
            untried.pop()


def _fits(puzzle: Puzzle, shown: list[Sides | None], cell: int, sides: Sides) -> bool:
    row, col = divmod(cell, puzzle.cols)
    for side, facing, inside, beside in (
        (TOP, BOTTOM, row > 0, cell - puzzle.cols),
        (LEFT, RIGHT, col > 0, cell - 1),
        (RIGHT, LEFT, col < puzzle.cols - 1, cell + 1),
        (BOTTOM, TOP, row < puzzle.rows - 1, cell + puzzle.cols),
    ):
        if puzzle.frame and (sides[side] == FRAME) == inside:
            return False
        if inside and (neighbour := shown[beside]) and neighbour[facing] != mate(sides[side], puzzle.halves):
            return False
    return True
