"""The largest pieces with which a puzzle fits the window."""

from textual.geometry import Size

from jeeves_tui.edge_puzzle.puzzle import Puzzle
from jeeves_tui.ui.edges.piece_art import SCALES, Scale

BETWEEN = 2  # columns between the frame and the tray
FRAME_SHARE = 0.68  # of the width, at most, when the frame must scroll: the rest keeps a few pieces of the tray in view


def fit_with_tray(puzzle: Puzzle, room: Size) -> tuple[Scale, int, int]:
    """The scale, the frame's width in characters, and the tray's in pieces."""
    for scale in SCALES:
        frame = scale.across(puzzle.cols)
        most = (room.width - frame - BETWEEN - 1) // (scale.width + 1)
        for cols in sorted(range(1, most + 1), key=lambda cols: abs(cols - puzzle.cols)):
            if scale.down(max(puzzle.rows, -(-len(puzzle.pieces) // cols))) <= room.height:
                return scale, frame, cols
    scale = SCALES[-1]
    frame = min(scale.across(puzzle.cols) + 1, int(room.width * FRAME_SHARE))
    return scale, frame, max(1, (room.width - frame - BETWEEN - 2) // (scale.width + 1))


def fit_alone(puzzle: Puzzle, room: Size) -> Scale:
    """For a board that nobody points at, which needs no room for a ring at its sides."""
    fits = (one for one in SCALES if one.across(puzzle.cols) - 2 <= room.width and one.down(puzzle.rows) <= room.height)
    return next(fits, SCALES[-1])
