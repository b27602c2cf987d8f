"""Draw the board's cells. Open ones are dim and dotted, filled ones bright and clear, and hinted ones numbered."""

from collections import defaultdict
from itertools import product

import cv2
import numpy as np
from rich.segment import Segment
from textual.strip import Strip

from jeeves_tui.ui.choice import Choice, cell_of
from jeeves_tui.ui.widgets.board_view import BoardView
from jeeves_tui.ui.widgets.half_blocks import Rgb, half_blocks, ink, resized

OPEN_LIGHT = (0.68, 0.61)  # shares of full light, in a chequer so that open cells can be counted
SEAMS_FROM = 8  # pixels a cell: a larger open cell can spare a line of them for a seam
SEAM_LIGHT = 0.42  # share of full light
DOT_LIGHT = 100  # of 255: how much lighter an open cell's dot is than the cell
WORTH_MARKING = 0.005  # chance: lesser hints would only crowd the likely ones
GOLD, WHITE, BLACK = (255, 205, 70), (255, 255, 255), (16, 16, 20)


def draw_cells(art: np.ndarray, choice: Choice, view: BoardView, paper: Rgb) -> list[Strip]:
    """The lines of the cells in view. `paper` fills the last half line."""
    pixels = np.full((view.height + view.height % 2, view.width, 3), paper, np.uint8)
    pixels[: view.height] = _lit(art, choice, view)
    frame = np.zeros(pixels.shape[:2], np.uint8)
    if choice.cursor:
        # Just outside the cell, so that it hides none of it. At the board's edge it moves inside.
        left, top, right, bottom = view.bounds(choice.cursor)
        far = min(right, view.width - 1), min(bottom, view.height - 1)
        cv2.rectangle(frame, (max(left - 1, 0), max(top - 1, 0)), far, 1)
        pixels[frame > 0] = GOLD if choice.hint else WHITE
    lines = pixels.reshape(-1, 2, view.width, 3)
    marks = _marks(lines, frame[::2] | frame[1::2], choice, view)
    return [half_blocks(line, marks[number]) for number, line in enumerate(lines)]


def _lit(art: np.ndarray, choice: Choice, view: BoardView) -> np.ndarray:
    state = choice.state
    bright = np.zeros(state.grid, bool)
    for cell in [*state.board, *state.marks, *([choice.cursor] if choice.cursor else [])]:
        bright[cell] = True
    rows, cols = np.repeat(view.rows, view.cell_height), np.repeat(view.cols, view.cell_width)
    light = np.take(OPEN_LIGHT, np.add.outer(rows, cols) % 2)
    if min(view.cell_width, view.cell_height) >= SEAMS_FROM:
        light[:: view.cell_height] = light[:, :: view.cell_width] = SEAM_LIGHT
    light[bright[np.ix_(rows, cols)]] = 1
    height, width = np.divide(art.shape[:2], state.grid)
    part = art[
        int(view.rows.start * height) : int(np.ceil(view.rows.stop * height)),
        int(view.cols.start * width) : int(np.ceil(view.cols.stop * width)),
    ]
    return resized(part, view.width, view.height) * light[..., None]


def _marks(lines: np.ndarray, framed: np.ndarray, choice: Choice, view: BoardView) -> dict[int, dict[int, Segment]]:
    """The characters that stand on the picture, by line and column."""
    marks: dict[int, dict[int, Segment]] = defaultdict(dict)
    papers = lines.mean(1).astype(int)
    dots = np.minimum(papers + DOT_LIGHT, 255)
    for cell in product(view.rows, view.cols):
        x, line = view.middle(cell)
        if choice.state.marks.get(cell) == "lost":
            marks[line][x] = Segment("x", ink(WHITE, BLACK))
        elif not (cell in choice.state.board or cell in choice.state.marks or framed[line, x]):
            marks[line][x] = Segment("·", ink(tuple(dots[line, x].tolist()), tuple(papers[line, x].tolist())))
    for rank, hint in enumerate(choice.hints, 1):
        if cell_of(hint) in view and (rank == 1 or hint == choice.hint or hint.chance >= WORTH_MARKING):
            x, line = view.middle(cell_of(hint))
            marks[line][x] = Segment(str(rank), ink(BLACK, GOLD) if hint == choice.hint else ink(GOLD, BLACK))
    return marks
