"""Loose pieces that probably join, and a picture of them joined."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.assistant import Assistant
from jeeves_tui.assistant.pictures import CROP_SIDE
from jeeves_tui.hint import Hint
from jeeves_tui.vision.pieces.shape import read_shapes

Group = Mapping[str, Hint]

CELL = 160  # pixels across a drawn piece: about what its crop holds
TAB_ROOM = 0.4  # of a cell, round the group, for the tabs that stick out
SEAM = 0.96  # of its true size a piece is drawn, so that the cuts show
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2  # clockwise from the top left


def groups(advice: Advice) -> list[Group]:
    """Largest first. Groups, and the pieces in each, follow the photos' order, which says nothing of their places."""
    order = {piece: number for number, piece in enumerate(advice.state.pieces)}
    found = [{piece: group[piece] for piece in sorted(group, key=order.__getitem__)} for group in advice.groups()]
    return sorted(found, key=lambda group: (-len(group), order[next(iter(group))]))


def layout(group: Group) -> list[list[str | None]]:
    """The ids as the pieces lie when joined, with None for a hole."""
    at = {(hint.row, hint.col): piece for piece, hint in group.items()}
    rows, cols = (range(min(line), max(line) + 1) for line in zip(*at, strict=True))
    return [[at.get((row, col)) for col in cols] for row in rows]


def draw_joined(assistant: Assistant, group: Group) -> np.ndarray:
    """RGBA. Each piece is fitted to its cell by its corners, since photos differ in scale and slant."""
    grid, (top_left, top_right, _, bottom_left) = assistant.state.grid, np.array(assistant.state.corners)
    wide, tall = np.hypot(*(top_right - top_left)) / grid.cols, np.hypot(*(bottom_left - top_left)) / grid.rows
    cell, ids = CELL * np.array([wide, tall]) / max(wide, tall), layout(group)
    width, height = (cell * (np.array([len(ids[0]), len(ids)]) + 2 * TAB_ROOM)).astype(int).tolist()
    canvas = np.zeros((height, width, 4), np.uint8)
    for row, col in np.ndindex(len(ids), len(ids[0])):
        if piece := ids[row][col]:
            corners = _upright_corners(assistant.outline(assistant.state.piece(piece).newest), group[piece].turn)
            home = (SQUARE * SEAM + (col, row) + 0.5 + TAB_ROOM) * cell
            fit = np.linalg.lstsq(np.c_[corners, np.ones(4)], home, rcond=None)[0].T
            drawn = cv2.warpAffine(assistant.cut_out(piece, group[piece].turn), fit, (width, height))
            canvas = np.where(drawn[..., 3:] > canvas[..., 3:], drawn, canvas)
    return canvas


def draw_apart(assistant: Assistant, pieces: Sequence[str]) -> np.ndarray:
    """RGBA of the pieces side by side, as they lie on the table."""
    across = int(np.ceil(np.sqrt(len(pieces))))
    canvas = np.zeros((-(-len(pieces) // across) * CELL, across * CELL, 4), np.uint8)
    for number, piece in enumerate(pieces):
        top, left = (CELL * place for place in divmod(number, across))
        canvas[top : top + CELL, left : left + CELL] = assistant.cut_out(piece, size=CELL)
    return canvas


def _upright_corners(outline: np.ndarray, turn: float) -> np.ndarray:
    """The corners in the piece's turned cut-out, which just holds its enclosing circle, from the top left."""
    middle, radius = cv2.minEnclosingCircle(outline.astype(np.float32))
    spun = (read_shapes([outline])[0].corners - middle) @ (1, 1j) * np.exp(1j * np.radians(turn))
    corners = np.c_[spun.real, spun.imag] * CROP_SIDE / (2 * int(radius) + 5) + CROP_SIDE / 2
    return np.roll(corners, -int(corners.sum(1).argmin()), axis=0)
