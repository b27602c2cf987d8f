"""The method of the Jigsaw Jeeves article: colour histograms and edge density, compared by cosine."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from jeeves_tui import science
from jeeves_tui.errors import InputError
from jeeves_tui.hint import Hint
from jeeves_tui.vision.tiles import cut

# The article's own numbers.
SIDE = 600  # pixels: pictures are resized to about this, each way
BINS = 8  # for each of red, green and blue
CANNY = (80, 160)
TABLE_BLUR = (11, 11)  # pixels

TEMPERATURE = 0.01  # of the softmax, in cosine: rivals differ by hundredths, so at 1 all chances would be alike
MOST_PAIRS = 100_000_000  # of a piece and a place: the assignment is dense, at 8 bytes a pair


def describe(tile: np.ndarray, mask: np.ndarray | None = None) -> np.ndarray:
    """513 numbers: an RGB histogram that sums to 1, then the share of the pixels that are edges."""
    histogram = cv2.calcHist([tile], [0, 1, 2], mask, [BINS] * 3, [0, 256] * 3).ravel()
    edges = cv2.Canny(cv2.cvtColor(tile, cv2.COLOR_RGB2GRAY), *CANNY)
    return np.append(histogram / max(histogram.sum(), 1), cv2.mean(edges, mask)[0] / 255)


def describe_tiles(picture: np.ndarray, rows: int, cols: int) -> np.ndarray:
    """The description of each cell of a gapless grid, in reading order."""
    return np.array([describe(tile) for tile in cut(picture, rows, cols, (SIDE, SIDE))])


def describe_cut_outs(photo: np.ndarray, outlines: Sequence[np.ndarray], pieces: int) -> np.ndarray:
    """The description of each loose piece of a puzzle with this many pieces."""
    descriptions = []
    for outline in outlines:
        points = np.clip(np.rint(outline), 0, (photo.shape[1] - 1, photo.shape[0] - 1)).astype(np.int32)
        left, top, width, height = cv2.boundingRect(points)
        # Edge density depends on scale, so the piece is shrunk to the size that it has in the resized picture.
        scale = min(1, SIDE / np.sqrt(pieces * max(cv2.contourArea(points), 1)))
        size = max(1, round(width * scale)), max(1, round(height * scale))
        tile = cv2.resize(photo[top : top + height, left : left + width], size, interpolation=cv2.INTER_AREA)
        inside = cv2.fillPoly(np.zeros((height, width), np.uint8), [points], 255, offset=(-left, -top))
        cover = cv2.resize(inside, size, interpolation=cv2.INTER_AREA)
        descriptions.append(describe(tile, (cover == cover.max()).astype(np.uint8)))  # no pixel that is part table
    return np.array(descriptions).reshape(-1, BINS**3 + 1)


def mask_table(photo: np.ndarray) -> np.ndarray:
    """The photo with its darker part black: a dark table, but also whatever is dark in the picture."""
    grey = cv2.GaussianBlur(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY), TABLE_BLUR, 0)
    _, bright = cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY + cv2.THRESH_OTSU)
    return cv2.bitwise_and(photo, photo, mask=bright)


def match(pieces: np.ndarray, cells: np.ndarray, cols: int, top: int, puzzle: int = 0) -> list[list[Hint]]:
    """The best cells for each piece's description, the globally assigned one first.

    With more pieces than cells, in the photos or in the whole `puzzle`, a cell is a region that takes its share.
    """
    share = min(len(pieces), -(-max(len(pieces), puzzle) // len(cells)))
    if len(pieces) * len(cells) * share > MOST_PAIRS:
        raise InputError(f"{len(pieces):,} pieces are too many for the classic method on this grid.")
    scores = _unit(pieces) @ _unit(cells).T
    _, places = science.optimize.linear_sum_assignment(np.repeat(scores, share, axis=1), maximize=True)
    hints = []
    for score, assigned in zip(scores, (places // share).tolist(), strict=True):
        chance = science.special.softmax(score / TEMPERATURE)
        others = [cell for cell in np.argsort(-score, kind="stable")[:top].tolist() if cell != assigned]
        ranked = [assigned, *others][:top]
        hints.append([Hint(n // cols, n % cols, 0.0, float(chance[n]), float(score[n])) for n in ranked])
    return hints


def _unit(descriptions: np.ndarray) -> np.ndarray:
    return descriptions / np.linalg.norm(descriptions, axis=1, keepdims=True)


def listing(hints: Iterable[Sequence[Hint]], cols: int) -> str:
    """Each piece is named by its place in reading order, `cols` to a row. A chance stands in for a missing score."""
    lines = []
    for number, ranked in enumerate(hints):
        lines.append(f"Cell {divmod(number, cols)} best matches:\n")
        for hint in ranked:
            lines.append(
                f"  -> ({hint.row}, {hint.col}) (score={hint.chance if hint.score is None else hint.score:.4f})\n"
            )
        lines.append("\n")
    return "".join(lines)
