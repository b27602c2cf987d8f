"""Where are these pieces on my table? The photos, with pieces picked out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from threading import Lock

import cv2
import numpy as np

from jeeves_tui.assistant.assistant import Assistant
from jeeves_tui.assistant.questions.drawing import MARKER, faded, label, shrunk
from jeeves_tui.parallel import HEARTBEAT
from jeeves_tui.progress import Progress, unwatched
from jeeves_tui.session.state import Sighting, State
from jeeves_tui.wording import letter

SCREEN_SIDE = 1000  # pixels along a photo drawn for the terminal
SHEET_SIDE = 8000  # pixels along an exported sheet at most: what viewers and phones still open
PHOTOS_KEPT = 8  # about 2 MB each
SIGHT_LINE = 1 / 70  # of the photo's longer side: one half block in a small terminal
UNLIT, UNLIT_NUMBERED = 0.45, 0.6  # brightness left to the other pieces; more where their numbers are to be read


def by_photo(state: State, pieces: Iterable[str]) -> dict[int, list[str]]:
    """The pieces under the number of their newest photo, in the photos' order."""
    found = defaultdict(list)
    for piece in pieces:
        found[state.pieces[piece].newest.photo].append(piece)
    return dict(sorted(found.items()))


class TablePhotos:
    """Draws on a session's photos. Slow the first time that it meets a photo, so it belongs in a worker."""

    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self._reading = Lock()
        self._kept = lru_cache(PHOTOS_KEPT)(self._read)

    def marked(self, photo: int, pieces: Sequence[str], progress: Progress = unwatched) -> np.ndarray:
        """For the terminal. A lone piece may be a pixel or two there, so sight lines lead to it."""
        pixels, scale = self._photo(photo, progress)
        outlines = [self._outline(piece) * scale for piece in pieces]
        thick = max(1, round(SIGHT_LINE * max(pixels.shape)))
        picture = _picked_out(pixels, outlines, UNLIT, thick)
        if len(outlines) == 1:
            (x, y), radius = cv2.minEnclosingCircle(outlines[0].astype(np.float32))
            for direction in np.array([(1, 0), (-1, 0), (0, 1), (0, -1)]):
                start, end = (
                    ((x, y) + direction * far).astype(int).tolist() for far in (radius + 2 * thick, SCREEN_SIDE)
                )
                cv2.line(picture, start, end, MARKER, thick)
        return picture

    def numbered(self, photo: int, pieces: Sequence[str], progress: Progress = unwatched) -> np.ndarray:
        """The photo at full size, with every piece's id on it."""
        progress(f"Reading photo {letter(photo)}", 0)
        pixels, state = self._assistant.photo(photo), self._assistant.state
        progress("Numbering the pieces", 0.6)
        picture = _picked_out(pixels, [self._outline(piece) for piece in pieces], UNLIT_NUMBERED)
        chosen = set(pieces)
        for seen in (Sighting(photo, number) for number in range(state.photos[photo].pieces)):
            if (piece := state.aliases.get(seen.id, seen.id)) in state.pieces:
                outline = self._assistant.outline(seen)
                # At the piece's foot, to leave its print in view.
                foot = outline[:, 0].mean(), min(outline[:, 1].max(), len(pixels) - np.ptp(outline[:, 1]) / 8)
                label(picture, piece, foot, np.ptp(outline, axis=0).max() / 7, piece in chosen)
        return picture

    def sheet(self, pieces: Sequence[str], progress: Progress = unwatched) -> np.ndarray:
        """Every photo that has some of these pieces, numbered, in one picture."""
        photos, pages = by_photo(self._assistant.state, pieces), []
        across = int(np.ceil(np.sqrt(len(photos))))
        for done, (photo, held) in enumerate(photos.items()):
            progress(f"Drawing photo {letter(photo)}", done / len(photos))
            page = shrunk(self.numbered(photo, held), SHEET_SIDE // across)
            size = max(page.shape) / 70
            label(page, f"Photo {letter(photo)}", (5 * size, 1.2 * size), size, True)
            pages.append(page)
        height, width = np.max([page.shape[:2] for page in pages], axis=0)
        sheet = np.zeros((-(-len(pages) // across) * height, across * width, 3), np.uint8)
        for number, page in enumerate(pages):
            row, col = divmod(number, across)
            sheet[row * height :, col * width :][: page.shape[0], : page.shape[1]] = page
        return sheet

    def _outline(self, piece: str) -> np.ndarray:
        return self._assistant.outline(self._assistant.state.piece(piece).newest)

    def _photo(self, photo: int, progress: Progress) -> tuple[np.ndarray, float]:
        # One at a time, so that running down a list does not read a photo for every line passed.
        while not self._reading.acquire(timeout=HEARTBEAT):
            progress(f"Reading photo {letter(photo)}", 0)
        try:
            progress(f"Reading photo {letter(photo)}", 0)
            return self._kept(photo)
        finally:
            self._reading.release()

    def _read(self, photo: int) -> tuple[np.ndarray, float]:
        full = self._assistant.photo(photo)
        kept = shrunk(full, SCREEN_SIDE)
        return kept, kept.shape[1] / full.shape[1]


def _picked_out(pixels: np.ndarray, outlines: Sequence[np.ndarray], unlit: float, thinnest: int = 2) -> np.ndarray:
    """These outlines ringed and lit, and the rest in shade."""
    picture, lit = faded(pixels, unlit), np.zeros(pixels.shape[:2], np.uint8)
    for outline in outlines:
        ring = [np.rint(outline).astype(np.int32)]
        cv2.polylines(picture, ring, True, MARKER, max(thinnest, round(np.ptp(outline, axis=0).max() / 9)), cv2.LINE_AA)
        cv2.fillPoly(lit, ring, 255)
    return cv2.copyTo(pixels, lit, picture)
