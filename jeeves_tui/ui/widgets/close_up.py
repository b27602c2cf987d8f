"""The chosen piece, upright, beside the part of the box that the cursor is on."""

import cv2
import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal

from jeeves_tui.assistant import Assistant, Cell, Grid
from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.choice import Choice
from jeeves_tui.ui.widgets.picture import Picture

SURROUNDINGS = 0.3  # cells of the box shown on each side: about as far as a tab reaches
SURROUNDINGS_LIGHT = 0.6  # share of full light, so that the cell stands out with no line to hide it
DARK_PIECE = 75  # mean level of 255, below which a piece's outline is lost on the dark mat
DARK_MAT, PALE_MAT = (28, 33, 44), (150, 154, 162)


class CloseUp(Horizontal):
    def __init__(self, assistant: Assistant, choice: Choice) -> None:
        super().__init__()
        self._assistant, self._choice = assistant, choice

    def compose(self) -> ComposeResult:
        yield Picture(id="piece")
        yield Picture(id="box-part")

    def on_resize(self) -> None:
        # Two squares side by side, each with its border, and a pixel is half a line.
        self.styles.height = (self.size.width // 2 - 2) // 2 + 2

    def redraw(self, art: np.ndarray) -> None:
        self._show_piece(self.query_one("#piece", Picture))
        box_part, cursor = self.query_one("#box-part", Picture), self._choice.cursor
        box_part.border_title = "Box"
        box_part.show(_around(art, self._choice.state.grid, cursor) if cursor else None)

    def _show_piece(self, picture: Picture) -> None:
        piece, hints = self._choice.piece, self._choice.hints
        picture.show(None)
        picture.border_title = piece.id if piece else "Piece"
        picture.border_subtitle = f"now {piece.newest.id}" if piece and len(piece.sightings) > 1 else ""
        if piece is None:
            return
        hint = self._choice.hint or (hints[0] if hints else None)
        turn = hint.turn if hint else piece.turn
        try:
            picture.show(_on_mat(self._assistant.cut_out(piece, turn or 0)))
        except JeevesError as error:
            self.notify(str(error), severity="error", markup=False)


def _on_mat(cut_out: np.ndarray) -> np.ndarray:
    """The piece on a square mat with little margin, since a terminal has few pixels to spare."""
    left, top, width, height = cv2.boundingRect(cut_out[..., 3].copy())
    cover = cut_out[..., 3:] / 255
    lightness = (cut_out[..., :3] * cover).mean() / max(cover.mean(), 1e-6)
    mat = PALE_MAT if lightness < DARK_PIECE else DARK_MAT
    laid = (cut_out[..., :3] * cover + (1 - cover) * mat).astype(np.uint8)
    side = round(max(width, height) * 1.06) + 1
    return cv2.getRectSubPix(laid, (side, side), (left + width / 2, top + height / 2))


def _around(art: np.ndarray, grid: Grid, cell: Cell) -> np.ndarray:
    """A cell amid its dimmed surroundings, as RGBA that is clear beyond the art's edge."""
    size = np.divide(art.shape[:2], grid)
    top, left = np.floor((np.array(cell) - SURROUNDINGS) * size).astype(int)
    height, width = np.ceil(size * (1 + 2 * SURROUNDINGS)).astype(int)
    seen = art[max(top, 0) : top + height, max(left, 0) : left + width]
    part = np.zeros((height, width, 4), np.uint8)
    part[max(-top, 0) :, max(-left, 0) :][: seen.shape[0], : seen.shape[1]] = cv2.cvtColor(seen, cv2.COLOR_RGB2RGBA)
    light = np.full((height, width, 1), SURROUNDINGS_LIGHT)
    down, across = (size * SURROUNDINGS).round().astype(int)
    light[down : height - down, across : width - across] = 1
    part[..., :3] = part[..., :3] * light
    return part
