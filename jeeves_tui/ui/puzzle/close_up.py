"""The chosen piece, upright, beside the part of the box that the cursor is on. Or else with its neighbour."""

from collections.abc import Callable

import cv2
import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal

from jeeves_tui.assistant import CROP_SIDE, SMOOTH_SIDE, Assistant, Cell, Grid
from jeeves_tui.assistant.questions.neighbours import Lead
from jeeves_tui.assistant.questions.sorting import PAIR_SEAM, draw_joined, pair_up
from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.puzzle.selection import Selection
from jeeves_tui.ui.widgets.picture import Picture, laid_on

SURROUNDINGS = 0.3  # cells of the box shown on each side: about as far as a tab reaches
SURROUNDINGS_LIGHT = 0.6  # share of full light, so that the cell stands out with no line to hide it
DARK_PIECE = 75  # mean level of 255, below which a piece's outline is lost on the dark mat
DARK_MAT, PALE_MAT = (28, 33, 44), (150, 154, 162)


class CloseUp(Horizontal):
    def __init__(self, assistant: Assistant, selection: Selection) -> None:
        super().__init__()
        self._assistant, self._selection = assistant, selection
        # What is on show, since true graphics flicker when they are sent again.
        self._piece_shown: object = ()
        self._part_shown: object = ()
        self._art: np.ndarray | None = None

    def compose(self) -> ComposeResult:
        yield Picture(id="piece")
        yield Picture(id="box-part")

    def on_resize(self) -> None:
        # Two squares side by side, each with its border, and a pixel is half a line.
        self.styles.height = (self.size.width // 2 - 2) // 2 + 2

    def redraw(self, art: np.ndarray) -> None:
        own, beside, lead = (
            self.query_one("#piece", Picture),
            self.query_one("#box-part", Picture),
            self._selection.lead,
        )
        beside.display = lead is None
        if lead:
            self._show_pair(own, lead)
            return
        self._show_piece(own)
        if self._selection.by_neighbour:
            self._show_other(beside, self._selection.other)
        else:
            self._show_part(beside, art)

    def _show_pair(self, picture: Picture, lead: Lead) -> None:
        pair = pair_up(lead.piece, lead.other, lead.join._replace(chance=1))
        if pair != self._piece_shown:
            self._piece_shown = pair
            picture.border_title, picture.border_subtitle = " + ".join(pair), "turned to fit"
            self._hang(picture, lambda: _on_mat(draw_joined(self._assistant, pair, PAIR_SEAM), square=False))

    def _show_other(self, picture: Picture, other: str | None) -> None:
        """As it lies, since to turn it would say which side to try."""
        if other != self._part_shown:
            self._part_shown, picture.border_title = other, other or "To try"
            self._hang(picture, lambda: _on_mat(self._assistant.cut_out(other)) if other else None)

    def _hang(self, picture: Picture, draw: Callable[[], np.ndarray | None]) -> None:
        try:
            picture.show(draw())
        except JeevesError as error:
            picture.show(None)
            self.notify(str(error), severity="error", markup=False)

    def _show_piece(self, picture: Picture) -> None:
        piece, hint = self._selection.piece, self._selection.hint or next(iter(self._selection.hints), None)
        turn = hint.turn if hint else piece.turn if piece and not self._selection.by_neighbour else None
        if (piece, turn) == self._piece_shown:
            return
        self._piece_shown = piece, turn
        now = f"now {piece.newest.id}" if piece and len(piece.sightings) > 1 else ""
        picture.border_title = piece.id if piece else "Piece"
        picture.border_subtitle = now or ("" if piece is None else "as it lies" if turn is None else "upright")
        side = CROP_SIDE if getattr(self.app, "graphics", None) else SMOOTH_SIDE
        self._hang(picture, lambda: _on_mat(self._assistant.cut_out(piece, turn or 0, side)) if piece else None)

    def _show_part(self, picture: Picture, art: np.ndarray) -> None:
        selection = self._selection
        cells = [selection.cursor] if selection.cursor else list(selection.area or selection.cells)
        if art is self._art and (cells, selection.state.grid) == self._part_shown:
            return
        self._art, self._part_shown = art, (cells, selection.state.grid)
        picture.border_title = "On the box" if selection.state.box else "Assembled"
        picture.show(_around(art, selection.state.grid, cells) if cells else None)


def _on_mat(cut_out: np.ndarray, square: bool = True) -> np.ndarray:
    """The piece on a mat with little margin, since a terminal has few pixels to spare."""
    left, top, width, height = cv2.boundingRect(cut_out[..., 3].copy())
    colours, cover = cv2.cvtColor(cut_out, cv2.COLOR_RGBA2RGB), cut_out[..., 3].copy()
    mat = PALE_MAT if np.mean(cv2.mean(colours, cover)[:3]) < DARK_PIECE else DARK_MAT
    laid = laid_on(cut_out, mat)
    size = [round((max(width, height) if square else side) * 1.06) + 1 for side in (width, height)]
    return cv2.getRectSubPix(laid, size, (left + width / 2, top + height / 2))


def _around(art: np.ndarray, grid: Grid, cells: list[Cell]) -> np.ndarray:
    """The rectangle that holds some cells, amid its dimmed surroundings, as RGBA that is clear beyond the art."""
    size, first = np.divide(art.shape[:2], grid), np.min(cells, 0)
    top, left = np.floor((first - SURROUNDINGS) * size).astype(int)
    height, width = np.ceil(size * (np.ptp(cells, 0) + 1 + 2 * SURROUNDINGS)).astype(int)
    seen = art[max(top, 0) : top + height, max(left, 0) : left + width]
    part = np.zeros((height, width, 4), np.uint8)
    part[max(-top, 0) :, max(-left, 0) :][: seen.shape[0], : seen.shape[1]] = cv2.cvtColor(seen, cv2.COLOR_RGB2RGBA)
    down, across = (size * SURROUNDINGS).round().astype(int)
    inside = np.s_[down : height - down, across : width - across]
    dimmed = cv2.multiply(part, (*[SURROUNDINGS_LIGHT] * 3, 1))
    dimmed[inside] = part[inside]
    return dimmed
