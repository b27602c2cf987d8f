"""Trace the sides that built pieces show to the gaps.

Each piece is cut out and shown to the network alone on the table. The network reads a loose piece far better than the
rim of a gap, and then errs alike on both sides of a cut.
"""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from jeeves_tui.progress import Progress
from jeeves_tui.vision.built.cover import Cover
from jeeves_tui.vision.built.view import CELL, MARGIN, View
from jeeves_tui.vision.outline import as_complex, as_points, resample, resampled, signed_area, smoothed
from jeeves_tui.vision.pieces.network import read_maps
from jeeves_tui.vision.pieces.shape import SEAM_POINTS, SIDE_POINTS

SIDE = 54  # pixels to a side in a cutout, which the network knows best
CUTOUT = 112, 96  # rows and columns of pixels: a piece, its tab and some table
MIDDLE = 47.5 + 41.5j  # the side's middle in a cutout
# The right half of what a cutout keeps, in cells from the side's middle.
STENCIL = np.array([0.5 + 0.95j, 0.5 + 0.02j, 0.44 - 0.06j, 0.4 - 0.2j, 0.26 - 0.3j, 0.18 - 0.45j])
FEATHER = 0.7  # pixels of blur on the stencil's edge
TAB_ROOM, BAREST = 0.08, 0.4  # from so many cells beyond the side, this share least like print gives the table's colour
SHEET = 6  # cutouts across and down that the network is shown at a time
FINER = 3  # times that the network's answer is enlarged for tracing
SMOOTHING = 1.5  # pixels of that enlargement, along the trace
FACE = 0.42  # chance at which a face ends, as for a loose piece
SHOULDER = 0.4  # cells from a side's middle, beyond which the cutout's own corner bends the trace
NEXT_CUT = 0.04, 6, 5  # cells below a corner, then the rows and the width in pixels in which its groove is sought
CORNER_STRAY = 0.05  # cells that a corner usually lies from its place in the grid
MOST_STRAY = 0.25  # cells across the side
BULGES = 0.12, 0.43  # cells that a tab stands out, or a blank goes in
LENGTHS = 1.15, 2.4  # cells along a side; a longer one has a loose piece against it
RIM = 0.05  # cells: the die rounds and darkens the print, and the trace may be a little off
COLOUR_BLUR = 0.04  # cells over which the colour inside the rim is averaged

OUTWARD = (-1j, 1, 1j, -1)  # from a cell to its neighbour at the top, right, bottom and left


@dataclass(frozen=True)
class Side:
    """What the built neighbour shows on one side of an open cell."""

    gap: tuple[int, int, int]  # row, column and direction
    kind: int
    curve: np.ndarray
    colours: np.ndarray


def _pose(row: int, col: int, direction: int) -> tuple[complex, complex]:
    """A side's middle, and its direction clockwise round the built piece."""
    return complex(col + 0.5, row + 0.5) + OUTWARD[direction] / 2, OUTWARD[direction] * -1j


def _window(image: np.ndarray, cell: int, middle: complex, along: complex) -> np.ndarray:
    """The image around a side, turned so that the side runs from left to right with the built piece below it."""
    step = along * cell / SIDE
    start = (middle + MARGIN * (1 + 1j)) * cell - (0.5 + 0.5j) - step * MIDDLE
    move = np.array([[step.real, -step.imag, start.real], [step.imag, step.real, start.imag]])
    return cv2.warpAffine(image, move, CUTOUT[::-1], flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


@cache
def _stencil() -> tuple[np.ndarray, np.ndarray]:
    """What a cutout keeps, which is the piece and room for its tab but not for others' tabs; and that room alone."""
    kept = np.zeros(CUTOUT, np.uint8)
    cv2.fillPoly(kept, [np.int32(np.rint(as_points(np.r_[STENCIL, -STENCIL[::-1].conj()] * SIDE + MIDDLE)))], 1)
    room = (kept > 0) & (np.arange(CUTOUT[0]) < MIDDLE.imag - TAB_ROOM * SIDE)[:, None]
    return cv2.GaussianBlur(kept.astype(np.float32), (0, 0), FEATHER)[..., None], room


def _cutout(window: np.ndarray, odds: np.ndarray) -> np.ndarray:
    kept, room = _stencil()
    table = np.median(window[room & (odds <= np.quantile(odds[room], BAREST))], axis=0)
    return np.asarray(table + kept * (window - table), np.uint8)


def _corner(window: np.ndarray, end: complex) -> float:
    """How far along the side its corner is: where the next cut, a dark groove, leaves it."""
    below, rows, width = NEXT_CUT
    top = round(MIDDLE.imag + (end.imag + below) * SIDE)
    grey = window[top : top + rows].mean((0, 2), np.float32)[None]
    groove = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((1, width), np.uint8))[0]
    along, usual = (np.arange(CUTOUT[1]) - MIDDLE.real) / SIDE, np.sign(end.real) / 2
    near = np.exp(-(((along - usual) / CORNER_STRAY) ** 2) / 2)
    weights = near * (groove**2 + np.mean(groove**2) / 4 + 1)
    return float(weights @ along / weights.sum())


def _trace(window: np.ndarray, face: np.ndarray) -> np.ndarray | None:
    """The side from corner to corner, in cells from its middle, with the piece below the real axis."""
    solid = (cv2.resize(face, None, fx=FINER, fy=FINER) > FACE).astype(np.uint8)
    rings = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    if not rings:
        return None
    outline = max(rings, key=cv2.contourArea)[:, 0].astype(float)
    outline = smoothed((outline if signed_area(outline) > 0 else outline[::-1]).T, SMOOTHING).T
    ring = (as_complex((outline + 0.5) / FINER - 0.5) - MIDDLE) / SIDE
    ring = np.roll(ring, -int(ring.imag.argmax()))
    stretches = np.split(ring, np.flatnonzero(np.diff(np.abs(ring.real) < SHOULDER)) + 1)
    across = [one for one in stretches if one[0].real < -SHOULDER / 2 < SHOULDER / 2 < one[-1].real]
    if not across or max(abs(across[0][0].imag), abs(across[0][-1].imag)) > MOST_STRAY:
        return None
    run = across[0]
    first, last = (complex(_corner(window, end), end.imag) for end in (run[0], run[-1]))
    return np.r_[first, run, last]


def _colours(window: np.ndarray, face: np.ndarray, run: np.ndarray) -> np.ndarray:
    clean = cv2.distanceTransform((face > FACE).astype(np.uint8), cv2.DIST_L2, 3) > RIM * SIDE + 0.5
    weight = clean[..., None] + np.float32(1e-6)
    spread = cv2.GaussianBlur(np.dstack([window * weight, weight]), (0, 0), COLOUR_BLUR * SIDE)
    spots = resample(as_points(run * SIDE + MIDDLE), SEAM_POINTS)
    seam = cv2.remap(spread, spots.astype(np.float32)[None], None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return cv2.cvtColor(np.float32(seam[..., :3] / seam[..., 3:] / 255), cv2.COLOR_RGB2Lab)[0]


def _faces(cutouts: list[np.ndarray]) -> np.ndarray:
    """The network's answer for a sheet of cutouts."""
    down = -(-len(cutouts) // SHEET)
    sheet = np.resize(cutouts, (down, SHEET, *CUTOUT, 3)).swapaxes(1, 2).reshape(down * CUTOUT[0], -1, 3)
    return read_maps(sheet).face.reshape(down, CUTOUT[0], SHEET, -1).swapaxes(1, 2).reshape(-1, *CUTOUT)


def trace_sides(view: View, cover: Cover, gaps: list[tuple[int, int, int]], progress: Progress) -> list[Side]:
    """For each open cell's row, column and direction, the built neighbour's side, if it can be read."""
    sides = []
    for start in range(0, len(gaps), SHEET**2):
        progress("Tracing the gaps", start / len(gaps))
        some = gaps[start : start + SHEET**2]
        windows = [_window(view.pixels, view.cell, *_pose(*gap)) for gap in some]
        odds = [_window(cover.odds, CELL, *_pose(*gap)) for gap in some]
        for gap, window, face in zip(some, windows, _faces(list(map(_cutout, windows, odds))), strict=False):
            if (run := _trace(window, face)) is None:
                continue
            out = -((run - run[0]) / (run[-1] - run[0])).imag
            bulge, (middle, along) = out[np.abs(out).argmax()], _pose(*gap)
            if BULGES[0] < abs(bulge) < BULGES[1] and LENGTHS[0] < np.abs(np.diff(run)).sum() < LENGTHS[1]:
                curve = middle + along * resampled([run], SIDE_POINTS)[0]
                sides.append(Side(gap, int(np.sign(bulge)), curve, _colours(window, face, run)))
    return sides
