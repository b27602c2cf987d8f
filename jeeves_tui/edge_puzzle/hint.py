"""One move that still leads to a solution, or what to take back."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from jeeves_tui.edge_puzzle.checker import clashes, is_solved
from jeeves_tui.edge_puzzle.puzzle import Board, Laid, Puzzle
from jeeves_tui.progress import Progress

PATIENCE = 20.0  # seconds of searching for one hint: a player gives up on a longer wait


class Hint(NamedTuple):
    kind: Literal["place", "take_back", "solved", "impossible", "unknown"]
    text: str  # one line for the player
    cell: int | None = None  # with "place": where, and
    laid: Laid | None = None  # which piece, turned how
    take_back: tuple[int, ...] = ()  # with "take_back": the cells to empty


def hint(puzzle: Puzzle, board: Board, filled: Sequence[int], progress: Progress) -> Hint:
    """`filled` lists the filled cells, oldest first: the newest pieces are the first to be given up."""
    from jeeves_tui.edge_puzzle.search import Report, search

    if is_solved(puzzle, board):
        return Hint("solved", "The puzzle is solved.")
    spent = 0.0

    def finish(cells: Sequence[int], share: float = 1) -> Report:
        nonlocal spent
        progress("Looking for a hint", min(spent / PATIENCE, 1))
        report = search(
            puzzle,
            keep=_only(board, cells),
            seconds=max(PATIENCE - spent, 0) * share,
            watch=lambda report: progress("Looking for a hint", min((spent + report.seconds) / PATIENCE, 1)),
        )
        spent += report.seconds
        return report

    # Trying from the full board down is cheap: the more pieces are kept, the sooner a search ends.
    kept = _without_clashes(puzzle, board, filled)
    while (report := finish(kept)).outcome == "impossible" and kept:
        kept = kept[:-1]
    if report.outcome == "impossible":
        return Hint("impossible", "This puzzle has no solution.")
    if report.outcome != "solved":
        if len(kept) == len(filled):
            return Hint("unknown", f"No solution was found in {PATIENCE:g} seconds, though there may be one.")
        return _take_back(puzzle, [cell for cell in filled if cell not in kept], "Try taking back")
    if len(kept) == len(filled):
        return _place(puzzle, board, report.board)

    # Pieces laid after the mistake may be right all the same.
    solution = report.board
    for cell in filled:
        if cell not in kept and spent < PATIENCE and not clashes(puzzle, _only(board, [*kept, cell])):
            if board[cell] == solution[cell]:
                kept.append(cell)
            elif (report := finish([*kept, cell], share=0.25)).outcome == "solved":
                kept, solution = [*kept, cell], report.board
    return _take_back(puzzle, [cell for cell in filled if board[cell] != solution[cell]], "Take back")


def _only(board: Board, cells: Sequence[int]) -> Board:
    wanted = set(cells)
    return tuple(laid if cell in wanted else None for cell, laid in enumerate(board))


def _without_clashes(puzzle: Puzzle, board: Board, filled: Sequence[int]) -> list[int]:
    clashing = {cell for cell, _ in clashes(puzzle, board)}
    kept: list[int] = []
    for cell in filled:
        if cell not in clashing or not clashes(puzzle, _only(board, [*kept, cell])):
            kept.append(cell)
    return kept


def _place(puzzle: Puzzle, board: Board, solution: Board) -> Hint:
    cell, laid = next((cell, laid) for cell, laid in enumerate(solution) if laid and board[cell] is None)
    return Hint("place", f"Piece {puzzle.label(laid[0])} goes in {_where(puzzle, cell)}.", cell, laid)


def _take_back(puzzle: Puzzle, cells: Sequence[int], verb: str) -> Hint:
    first, *rest = sorted(cells)
    others = f" and {len(rest)} more" if rest else ""
    text = f"No solution from here. {verb} the piece in {_where(puzzle, first)}{others}."
    return Hint("take_back", text, take_back=(first, *rest))


def _where(puzzle: Puzzle, cell: int) -> str:
    return f"row {cell // puzzle.cols + 1}, column {cell % puzzle.cols + 1}"
