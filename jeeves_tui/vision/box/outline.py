"""Find the outline of a round or shaped puzzle, which a lid shows on a plain ground."""

import cv2
import numpy as np

from jeeves_tui.vision.box.lines import to_lab
from jeeves_tui.vision.outline import as_complex, as_points, filled, resample, signed_area, smoothed
from jeeves_tui.vision.pixels import flatten

SIDE = 480  # pixels along the flattened art: a tenth of a piece among 2,000
RIM = 3  # pixels along its edges, which may show the lid's border
CORNER = 0.06  # of a side: so much of each corner is ground, even round a plump shape
LIGHTING = np.array([0.5, 1, 1], np.float32)  # uneven light changes lightness far more than hue
SAME_INK = 16.0  # Lab units by which the ground differs from corner to corner, under glare
GRAIN = 2.5  # Lab units by which it differs from the pixels beside it
NECK = 7  # pixels: whatever hangs on by less, such as lettering, is no part of the puzzle
FILLS = 0.2, 0.93  # shares of the frame between which something is a shape, and not a motif or a rectangle
ALONG_FRAME = 0.5  # share of an outline, above which it is the frame itself
ROUND = 0.008, 0.55  # of its size, within which an outline follows an oval; the share of it that must
POINTS = 96  # round an outline
UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


def oval_in(corners: np.ndarray) -> np.ndarray:
    """The one that touches the middle of each side."""
    return _on_photo(as_points(0.5 + 0.5j + np.exp(2j * np.pi * np.arange(POINTS) / POINTS) / 2), corners)


def _on_photo(shares: np.ndarray, corners: np.ndarray) -> np.ndarray:
    to_photo = cv2.getPerspectiveTransform(UNIT_SQUARE, np.float32(corners))
    return cv2.perspectiveTransform(shares[None].astype(float), to_photo)[0]


def _ground(lab: np.ndarray) -> np.ndarray | None:
    """The plain colour that at least three corners share, as far as it runs from the edge without a step."""
    reach = round(CORNER * SIDE)
    ends = np.s_[RIM:reach], np.s_[-reach:-RIM]
    corners = [lab[down, across].reshape(-1, 3) for down in ends for across in ends]
    colours = np.median(corners, 1)
    ink = np.median(colours, 0)
    plain = np.median(np.linalg.norm(corners - colours[:, None], axis=2), 1) < GRAIN
    if (plain & (np.linalg.norm(colours - ink, axis=1) < SAME_INK)).sum() < 3:
        return None
    even = np.linalg.norm(cv2.morphologyEx(lab, cv2.MORPH_GRADIENT, None), axis=2) < GRAIN
    like = np.linalg.norm(lab - ink, axis=2) < 2.5 * SAME_INK
    like[:RIM] = like[-RIM:] = like[:, :RIM] = like[:, -RIM:] = False
    parts = cv2.connectedComponents(cv2.erode((even & like).view(np.uint8), None), connectivity=4)[1]
    seeds = np.concatenate([parts[down, across].ravel() for down in ends for across in ends])
    return cv2.dilate(np.isin(parts, seeds[seeds > 0]).view(np.uint8), None, iterations=3) > 0


def _as_oval(contour: np.ndarray) -> np.ndarray | None:
    """The ellipse that most of a contour follows. A badge, or a pale sky, may spoil the rest."""
    best, most = None, ROUND[1]
    for part in [
        contour,
        *(np.roll(contour, -start, 0)[: len(contour) // 2] for start in range(0, len(contour), len(contour) // 12)),
    ]:
        for _ in range(3):
            middle, axes, degrees = cv2.fitEllipse(part.astype(np.float32))
            spin = np.exp(1j * np.radians(degrees))
            level = (as_complex(contour) - complex(*middle)) / spin
            near = np.abs(np.hypot(level.real / (axes[0] + 1e-6), level.imag / (axes[1] + 1e-6)) - 0.5) < ROUND[0]
            if near.mean() < ROUND[1] / 2:
                break
            part = contour[near]
        if near.mean() > most:
            circle = np.exp(2j * np.pi * np.arange(POINTS) / POINTS) / 2
            best, most = (
                as_points(complex(*middle) + spin * (circle.real * axes[0] + 1j * circle.imag * axes[1])),
                near.mean(),
            )
    return best


def find_outline(box: np.ndarray, corners: np.ndarray) -> np.ndarray | None:
    """Clockwise, in the photo's pixels. None if the art fills its corners."""
    ground = _ground(cv2.GaussianBlur(to_lab(flatten(box, corners, SIDE, SIDE)), (0, 0), 1) * LIGHTING)
    if ground is None:
        return None
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * NECK + 1,) * 2)
    art = cv2.morphologyEx((~ground).view(np.uint8), cv2.MORPH_OPEN, disc, borderValue=0)
    contours = cv2.findContours(art, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    contour = max((one[::-1, 0].astype(float) for one in contours), key=signed_area, default=None)
    if contour is None or not FILLS[0] < (filled(contour, SIDE, SIDE) > 0).mean() < FILLS[1]:
        return None
    if (np.minimum(contour, SIDE - contour).min(1) < RIM).mean() > ALONG_FRAME:
        return None
    if (outline := _as_oval(contour)) is None:
        outline = resample(as_points(smoothed(as_complex(contour), 2)), POINTS + 1)[:-1]
    return _on_photo((outline + 0.5) / SIDE, corners)
