"""Photograph things on a table: loose pieces, and the lid of the box."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from jeeves_tui.demo.brush import SUBPIXEL_BITS, SUBPIXELS, noise, rgb
from jeeves_tui.demo.cutting import Cell

FELT = "5a3a40"  # a plum that the picture hardly uses, as a puzzler would choose
LID = "f6efdf"
ELBOW_ROOM = 1.2  # the spacing of scattered pieces over the widest one's span, so that none touch

Corners = list[tuple[float, float]]


@dataclass(frozen=True)
class Answer:
    """Where a piece lies and where it belongs. Photos, rows and columns count from 0."""

    photo: int
    x: float  # its middle, in the photo's pixels
    y: float
    row: int
    col: int
    turn: float  # clockwise degrees that set it upright


def bare_table(width: int, height: int, seed: int = 0, colour: str = FELT) -> np.ndarray:
    """A cloth under uneven light, as (height, width, 3) RGB."""
    rng = np.random.default_rng(seed)
    light = 1 + 0.07 * noise(rng, (height, width), 2, 2, 1) + 0.04 * noise(rng, (height, width), 300, 300, 1)
    return cv2.merge([cv2.convertScaleAbs(light, alpha=float(channel)) for channel in rgb(colour)])


def middle_of(outline: np.ndarray) -> np.ndarray:
    """A piece's centre of mass."""
    moments = cv2.moments(outline.astype(np.float32))
    return np.array([moments["m10"], moments["m01"]]) / moments["m00"]


def lay_piece(table: np.ndarray, picture: np.ndarray, outline: np.ndarray, x: float, y: float, turn: float = 0) -> None:
    """Draw a piece on the table with its middle at (x, y), lying so that `turn` degrees clockwise set it upright."""
    middle = middle_of(outline)
    reach = _reach(outline)
    margin = reach * 1.2
    left, top = max(0, int(x - margin)), max(0, int(y - margin))
    patch = table[top : max(0, int(y + margin)), left : max(0, int(x + margin))]
    if not patch.size:
        return
    size = patch.shape[1], patch.shape[0]
    move = cv2.getRotationMatrix2D(middle.tolist(), turn, 1)
    move[:, 2] += (x - left, y - top) - middle
    face = cv2.warpAffine(picture, move, size, flags=cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    mask = np.zeros(patch.shape[:2], np.uint8)
    points = (outline @ move[:, :2].T + move[:, 2]) * SUBPIXELS
    cv2.fillPoly(mask, [points.astype(np.int32)], 255, cv2.LINE_AA, SUBPIXEL_BITS)
    cover = mask.astype(np.float32) / 255

    drop = reach * 0.03
    shadow = cv2.warpAffine(cover, np.array([[1, 0, drop], [0, 1, drop]]), size)
    shaded = patch * (1 - 0.5 * cv2.GaussianBlur(shadow, (0, 0), drop))[..., None]
    # The die rounds the cut, which catches the light on one side and loses it on the other.
    slope = np.add(*np.gradient(cv2.GaussianBlur(cover, (0, 0), 1.2)))
    bevelled = face + 70 * slope[..., None]
    patch[:] = np.clip(shaded + (bevelled - shaded) * cover[..., None], 0, 255)


def scatter_pieces(
    picture: np.ndarray, outlines: Mapping[Cell, np.ndarray], cells: Sequence[Cell], seed: int = 0, photo: int = 0
) -> tuple[np.ndarray, list[Answer]]:
    """A photo of these cells' pieces in loose rows, in the order given, each at any angle."""
    rng = np.random.default_rng(seed)
    span = 2 * max(_reach(outlines[cell]) for cell in cells)
    pitch = span * ELBOW_ROOM
    across = int(np.ceil(np.sqrt(len(cells) * 4 / 3)))
    down = int(np.ceil(len(cells) / across))
    table = bare_table(int((across + 0.5) * pitch), int((down + 0.5) * pitch), seed)
    answers = []
    for index, cell in enumerate(cells):
        slack = rng.uniform(-0.4, 0.4, 2) * (pitch - span)
        x, y = (np.array([index % across, index // across]) + 0.75) * pitch + slack
        answer = Answer(photo, float(x), float(y), *cell, turn=float(rng.uniform(0, 360)))
        lay_piece(table, picture, outlines[cell], answer.x, answer.y, answer.turn)
        answers.append(answer)
    return table, answers


def photograph_lid(picture: np.ndarray, caption: str, seed: int = 0) -> tuple[np.ndarray, Corners]:
    """A photo of the box in mild perspective, and the art's corners in it, clockwise from the top left."""
    height, width = picture.shape[:2]
    rim = round(0.06 * min(width, height))
    lid = cv2.copyMakeBorder(picture, rim, 2 * rim, rim, rim, cv2.BORDER_CONSTANT, value=rgb(LID).tolist())
    baseline = (rim, height + round(2.25 * rim))
    cv2.putText(lid, caption, baseline, cv2.FONT_HERSHEY_DUPLEX, rim / 45, (40, 56, 90), 1 + rim // 40, cv2.LINE_AA)

    size = round(lid.shape[1] * 1.16), round(lid.shape[0] * 1.16)
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    seen = np.array([(0.085, 0.075), (0.92, 0.06), (0.945, 0.925), (0.06, 0.94)]) * size
    view = cv2.getPerspectiveTransform((square * lid.shape[1::-1]).astype(np.float32), seen.astype(np.float32))
    cover = cv2.warpPerspective(np.ones(lid.shape[:2], np.float32), view, size)
    lid = cv2.warpPerspective(lid, view, size, borderMode=cv2.BORDER_REPLICATE)
    photo = cv2.blendLinear(lid, bare_table(*size, seed), cover, 1 - cover)
    # A pixel's place is its centre, so the art's outer corners lie half a pixel outside it.
    corners = cv2.perspectiveTransform((square * (width, height) + rim - 0.5)[None], view)[0]
    return photo, [(round(float(x), 1), round(float(y), 1)) for x, y in corners]


def _reach(outline: np.ndarray) -> float:
    return float(np.linalg.norm(outline - middle_of(outline), axis=1).max())
