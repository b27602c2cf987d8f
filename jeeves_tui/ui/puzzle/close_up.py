"""The chosen piece, upright, above a close-up of its place. Or else the block in hand, and what fits it."""

from collections.abc import Callable
from functools import partial
from math import sqrt

import cv2
import numpy as np
from textual.app import ComposeResult
from textual.containers import Vertical

from jeeves_tui.assistant import CROP_SIDE, SMOOTH_SIDE, Assistant
from jeeves_tui.assistant.questions.joined import Fitting, JoinedPictures
from jeeves_tui.assistant.questions.place_view import OwnPhoto, PlaceView, own_photo_key, read_own_photo
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.errors import JeevesError
from jeeves_tui.jobs import Runner
from jeeves_tui.ui.widgets.picture import FittedPicture, Picture, laid_on

CELLS_ACROSS = 0.85  # times the root of the width in characters: a cell's neighbours at 80x24, and more with room
DARK_PIECE = 95  # mean level of 255, below which a piece's outline is lost on the dark mat
DARK_MAT, PALE_MAT = (28, 33, 44), (150, 154, 162)


class CloseUp(Vertical):
    def __init__(self, assistant: Assistant, selection: Selection) -> None:
        super().__init__()
        self._assistant, self._selection = assistant, selection
        self._piece, self._place = Picture(id="piece"), FittedPicture(self._redraw_place, id="place")
        self._joined = JoinedPictures(assistant)
        self._view: PlaceView | None = None
        self._reader = Runner(lambda: None, self.call_later)
        self._own_key: object = []
        # What is on show, since true graphics flicker when they are sent again.
        self._piece_shown: object = ()
        self._place_shown: object = ()

    def compose(self) -> ComposeResult:
        yield self._piece
        yield self._place

    def on_unmount(self) -> None:
        self._reader.stop()

    def redraw(self, art: np.ndarray) -> None:
        state, fitted = self._selection.state, self._selection.fitting
        if self._view is None or self._view.art is not art:
            self._view = PlaceView(art, self._view.own if self._view else None)
        if (key := own_photo_key(state)) != self._own_key:
            self._own_key, self._view.own = key, None
            # If it cannot be read the box will do, and the solver says what is wrong with it.
            self._reader.start("Reading", partial(read_own_photo, self._assistant, state), self._was_read, str)
        self._place.display = fitted is None or bool(self._selection.other and not fitted.new)
        self._show_fitting(fitted) if fitted else self._show_piece()
        self._redraw_place()

    def _was_read(self, own: OwnPhoto | None) -> None:
        if self._view:
            self._view.own = own
            self._redraw_place()

    def _redraw_place(self) -> None:
        if self._selection.by_neighbour:
            self._show_other(self._selection.other)
        elif self._view and self._place.size.area:
            self._show_place(self._view)

    def _show_fitting(self, fitted: Fitting) -> None:
        if fitted != self._piece_shown:
            self._piece_shown, neighbours = fitted, self._selection.neighbours
            held = fitted.against if (size := neighbours.size_of(fitted.against)) == 1 else f"{size:,} joined"
            self._piece.border_title, self._piece.border_subtitle = " + ".join([held, *fitted.new[:1]]), "to fit"
            self._hang(self._piece, partial(self._joined.of_fitting, neighbours.advice, fitted), square=False)

    def _show_other(self, other: str | None) -> None:
        """As it lies, since to turn it would say which side to try."""
        if other != self._place_shown and self._place.display:
            self._place_shown, self._place.border_title = other, other or "To try"
            self._hang(self._place, partial(self._assistant.cut_out, other) if other else None)

    def _hang(self, picture: Picture, draw: Callable[[], np.ndarray] | None, square: bool = True) -> None:
        try:
            picture.show(_on_mat(draw(), square) if draw else None)
        except JeevesError as error:
            picture.show(None)
            self.notify(str(error), severity="error", markup=False)

    def _show_piece(self) -> None:
        selection, picture = self._selection, self._piece
        piece, turn, advice = selection.piece, selection.upright, selection.advice
        flipped = bool(piece and advice and advice.is_flipped(piece.newest))
        if (piece, turn, flipped) == self._piece_shown:
            return
        self._piece_shown = piece, turn, flipped
        now = f", now {piece.newest.id}" if piece and piece.newest.id != piece.id else ""
        picture.border_title = piece.id + now if piece else "Piece"
        if piece and advice and advice.is_face_down(piece.newest):
            picture.border_subtitle = "turned over"  # its outline, that is: the print is not known
        else:
            picture.border_subtitle = "" if piece is None else "as it lies" if turn is None else "upright"
        side = CROP_SIDE if getattr(self.app, "graphics", None) else SMOOTH_SIDE
        self._hang(picture, partial(self._assistant.cut_out, piece, turn or 0, side) if piece else None)

    def _show_place(self, view: PlaceView) -> None:
        selection, picture, state = self._selection, self._place, self._selection.state
        cells = [selection.cursor] if selection.cursor else list(selection.framed or selection.cells)
        if (wanted := (view, view.own, cells, state.board, state.marks, picture.size)) == self._place_shown:
            return
        self._place_shown = wanted
        picture.border_title = (
            "Your puzzle" if view.is_own(state, cells) else "On the box" if state.box else "Assembled"
        )
        across = CELLS_ACROSS * sqrt(picture.size.width)
        picture.show(view.draw(selection.layout, cells, picture.room, across, picture.line) if cells else None)


def _on_mat(cut_out: np.ndarray, square: bool) -> np.ndarray:
    """The piece on a mat with little margin, since a terminal has few pixels to spare."""
    left, top, width, height = cv2.boundingRect(cut_out[..., 3].copy())
    colours, cover = cv2.cvtColor(cut_out, cv2.COLOR_RGBA2RGB), cut_out[..., 3].copy()
    mat = PALE_MAT if np.mean(cv2.mean(colours, cover)[:3]) < DARK_PIECE else DARK_MAT
    laid = laid_on(cut_out, mat)
    size = [round((max(width, height) if square else side) * 1.06) + 1 for side in (width, height)]
    return cv2.getRectSubPix(laid, size, (left + width / 2, top + height / 2))
