"""The judge of every board. It shares no code with any solver, not even the turning of a piece."""

from jeeves_tui.edge_puzzle.puzzle import FRAME, Board, Laid, Puzzle

STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # rows and columns to the neighbour on top, right, bottom and left


def clashes(puzzle: Puzzle, board: Board) -> set[tuple[int, int]]:
    """Each (cell, side) that breaks a rule. Two neighbours that disagree are both named."""
    shown = {divmod(cell, puzzle.cols): _colours(puzzle, laid) for cell, laid in enumerate(board) if laid}
    found = set()
    for (row, col), colours in shown.items():
        for side, (down, across) in enumerate(STEPS):
            beside = row + down, col + across
            outside = not (0 <= beside[0] < puzzle.rows and 0 <= beside[1] < puzzle.cols)
            breaks_frame = puzzle.frame and (colours[side] == FRAME) != outside
            wanted = -colours[side] if puzzle.halves else colours[side]
            if breaks_frame or (beside in shown and shown[beside][(side + 2) % 4] != wanted):
                found.add((row * puzzle.cols + col, side))
    return found


def is_legal(puzzle: Puzzle, board: Board) -> bool:
    """Whether the board is made of this puzzle's pieces, each at most once and turned only if they may be."""
    laid = [one for one in board if one]
    pieces, allowed = {piece for piece, _ in laid}, range(4 if puzzle.turns else 1)
    return (
        len(board) == puzzle.cells
        and len(pieces) == len(laid)
        and pieces <= set(range(puzzle.cells))
        and all(turns in allowed for _, turns in laid)
    )


def is_solved(puzzle: Puzzle, board: Board) -> bool:
    return None not in board and is_legal(puzzle, board) and not clashes(puzzle, board)


def _colours(puzzle: Puzzle, laid: Laid) -> list[int]:
    colours = list(puzzle.pieces[laid[0]])
    for _ in range(laid[1]):
        colours.insert(0, colours.pop())
    return colours
