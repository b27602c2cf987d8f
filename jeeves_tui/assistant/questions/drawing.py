"""The marks on the questions' pictures, and the box's picture with some cells picked out.

A mark differs in brightness and shape, never only in colour.
"""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.assistant import Assistant
from jeeves_tui.assistant.hint_steps import HintStep, area_of, candidates
from jeeves_tui.assistant.layout import Layout
from jeeves_tui.hint import Hint, Spot
from jeeves_tui.session.state import State
from jeeves_tui.vision.pixels import scaled

MARKER = (255, 205, 70)
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
FONT = cv2.FONT_HERSHEY_SIMPLEX
LEAST_LETTER = 10  # pixels high: smaller ids cannot be read


MAP_SIDE = 900  # pixels along the longer side: as large as a terminal shows it
RING = 1 / 45  # of that side: still a half block wide in a small terminal
OPEN, BUILT = 0.45, 0.9  # brightness of the cells that are not picked out
AROUND = 0.5  # cells shown round a gap: its tabs reach that far
WHOLE, SUBPIXEL = (0, 0, 1, 1), 3
VEILED, OFF_PUZZLE, CUT = 0.45, 0.85, 0.55  # shares that a veil hides: of what is open, what is no puzzle, and a cut

VEILS = (30, 34, 44), (196, 200, 208)  # for open cells: a dark one, and a pale one for dark art
THROUGH_VEIL = 0.36, 0.29  # shares of the art that show, in a chequer so that open cells can be counted
TOLD_APART = 45  # levels of 255 between a cell built and the same cell open, from which the eye needs no second look


def veil_for(art: np.ndarray) -> tuple[int, int, int]:
    """The one that changes more of this art. The dark one is easier on the eye, so the pale one must do far better."""
    sample = art[:: 1 + len(art) // 32, :: 1 + art.shape[1] // 32].astype(float)
    dark, pale = ((np.abs(sample - veil).max(2) * (1 - THROUGH_VEIL[0]) < TOLD_APART).mean() for veil in VEILS)
    return VEILS[bool(dark > max(2 * pale, 0.25))]


def faded(pixels: np.ndarray, brightness: float) -> np.ndarray:
    return cv2.convertScaleAbs(pixels, alpha=brightness)


def shrunk(pixels: np.ndarray, side: int) -> np.ndarray:
    """With no side longer than this."""
    return pixels if side >= max(pixels.shape[:2]) else scaled(pixels, side / max(pixels.shape[:2]))


def add_spot(picture: np.ndarray, at: Sequence[float], colour: tuple[int, int, int], line: int) -> None:
    """On RGBA. It is a square of whole line widths, and so stays sharp when they become half blocks."""
    x, y = (int(one // line) * line for one in at)
    for ink, reach in (BLACK, line // 2), (colour, 0):
        picture[max(y - reach, 0) : max(y + line + reach, 0), max(x - reach, 0) : max(x + line + reach, 0)] = *ink, 255


def label(picture: np.ndarray, text: str, middle: tuple[float, float], height: float, chosen: bool) -> None:
    """Write on a plate: dark on light if chosen, and light on dark if not."""
    height = max(LEAST_LETTER, round(height))
    thick, pad = max(1, height // 9), height // 4
    scale = cv2.getFontScaleFromHeight(FONT, height, thick)
    width = cv2.getTextSize(text, FONT, scale, thick)[0][0]
    left, foot = round(middle[0] - width / 2), round(middle[1] + height / 2)
    cv2.rectangle(
        picture, (left - pad, foot - height - pad), (left + width + pad, foot + pad), MARKER if chosen else BLACK, -1
    )
    cv2.putText(picture, text, (left, foot), FONT, scale, BLACK if chosen else WHITE, thick, cv2.LINE_AA)


def shown_cells(state: State, piece: str, hints: list[Hint], step: HintStep) -> list[Spot]:
    """The cells that a step may pick out for a piece."""
    if step == "candidates":
        return list(candidates(state, state.pieces[piece], hints))
    return [hints[0].spot] if step == "exact" else list(area_of(state.grid, hints[0].spot, step))


def in_window(outline: np.ndarray, size: Sequence[int], window: Sequence[float] = WHOLE) -> np.ndarray:
    """An outline in x, y shares of the picture, as points for OpenCV with SUBPIXEL bits."""
    return np.rint(((outline - window[:2]) / window[2:] * size - 0.5) * 2**SUBPIXEL).astype(np.int32)


def covered(layout: Layout, cells: Iterable[Spot], size: Sequence[int], window: Sequence[float] = WHOLE) -> np.ndarray:
    """255 where pieces in these cells would lie. The window's left, top, width and height are shares of the picture."""
    mask = np.zeros((size[1], size[0]), np.uint8)
    for cell in cells:
        cv2.fillPoly(mask, [in_window(layout.covers(cell), size, window)], 255, shift=SUBPIXEL)
    return mask


def on_puzzle(layout: Layout, size: Sequence[int], window: Sequence[float] = WHOLE) -> np.ndarray:
    """The same for the whole puzzle."""
    border = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) if layout.border is None else layout.border
    return cv2.fillPoly(np.zeros((size[1], size[0]), np.uint8), [in_window(border, size, window)], 255, shift=SUBPIXEL)


def cut_lines(layout: Layout, size: Sequence[int], window: Sequence[float] = WHOLE) -> np.ndarray:
    """The same for the outlines of the placed pieces, where those are known."""
    outlines = [in_window(layout.outlines[cell], size, window) for cell in layout.built if cell in layout.outlines]
    return cv2.polylines(np.zeros((size[1], size[0]), np.uint8), outlines, True, 255, 1, cv2.LINE_AA, SUBPIXEL)


def draw_veil(layout: Layout, art: np.ndarray) -> np.ndarray:
    """RGBA to lay over the picture: all but what is built is veiled, and that shows its cuts."""
    size = shrunk(art, 2 * MAP_SIDE).shape[1::-1]
    shade = np.where(on_puzzle(layout, size) > 0, round(255 * VEILED) if layout.built else 0, round(255 * OFF_PUZZLE))
    alpha = np.maximum(shade * (covered(layout, layout.built, size) == 0), cut_lines(layout, size) * CUT)
    return np.dstack([np.full((*alpha.shape, 3), veil_for(art)), alpha]).astype(np.uint8)


def draw_map(assistant: Assistant, advice: Advice, cells: Iterable[Spot]) -> np.ndarray:
    """These cells lit and ringed, the built ones nearly as bright, and the open ones in shade."""
    art = shrunk(assistant.box_picture(corners=advice.corners), MAP_SIDE)

    def mask(of: Iterable[Spot]) -> np.ndarray:
        return covered(advice.layout, of, art.shape[1::-1])

    picture = cv2.copyTo(faded(art, BUILT), mask(advice.layout.built), faded(art, OPEN))
    lit, thick = mask(cells), round(RING * max(art.shape))
    picture[cv2.dilate(lit, np.ones((2 * thick + 1, 2 * thick + 1), np.uint8)) > 0] = MARKER
    return cv2.copyTo(art, lit, picture)


def draw_cell(assistant: Assistant, advice: Advice, cell: Spot) -> np.ndarray:
    """One cell of the box, with a little of its neighbours in shade."""
    art = assistant.box_picture(corners=advice.corners)
    outline = advice.layout.covers(cell) * art.shape[1::-1]
    low, high = outline.min(0), outline.max(0)

    def window(margin: float) -> tuple[slice, slice]:
        left, top = np.maximum(low - margin * (high - low), 0).astype(int)
        right, bottom = np.ceil(high + margin * (high - low)).astype(int)
        return slice(top, bottom), slice(left, right)

    picture = faded(art, (OPEN + BUILT) / 2)
    return cv2.copyTo(art, covered(advice.layout, [cell], art.shape[1::-1]), picture)[window(AROUND)].copy()
