"""Trace the side that a built piece shows to a gap."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from jeeves_tui.vision.built.view import MARGIN, View
from jeeves_tui.vision.outline import as_complex, as_points, resample, signed_area

SIDE_POINTS = 36  # as for a loose piece
SEAM_POINTS = 12
FINE = 128  # pixels to a cell while tracing, so that a pixel is finer than the network's own error
REACH = 0.7  # cells around the middle of a side that hold all of it
CORNER_STRAY = 0.2  # cells between a corner and its place in the grid
BULGES = 0.12, 0.5  # cells that a tab stands out, or a blank goes in
LENGTHS = 1.15, 2.5  # cells along a side; a longer one has a loose piece against it
RIM = 0.05  # cells: the die rounds and darkens the print, and the trace may be a little off

OUTWARD = (-1j, 1, 1j, -1)  # from a cell to its neighbour at the top, right, bottom and left


@dataclass(frozen=True)
class Side:
    kind: int
    curve: np.ndarray
    colours: np.ndarray


def _window(image: np.ndarray, cell: int, middle: complex, along: complex) -> np.ndarray:
    """The image around a side, turned so that the side runs from left to right with the built piece below it."""
    size, step = round(2 * REACH * FINE), along * cell / FINE
    start = (middle + MARGIN * (1 + 1j)) * cell - (0.5 + 0.5j) - step * (size - 1) / 2 * (1 + 1j)
    move = np.array([[step.real, -step.imag, start.real], [step.imag, step.real, start.imag]])
    return cv2.warpAffine(image, move, (size, size), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def _corner(ring: np.ndarray, usual: float) -> tuple[int, complex] | None:
    """Where the outline passes a corner of the grid: its index, and the corner as it was before it was rounded."""
    near = np.abs(ring - usual)
    if near.min() > CORNER_STRAY:
        return None
    short, long = round(0.07 * FINE), round(0.17 * FINE)
    turning = np.abs(np.angle((np.roll(ring, -short) - ring) * (ring - np.roll(ring, short)).conj()))
    at = int((turning - 10 * (near > near.min() + 0.1) - 3 * near).argmax())
    back, ahead = ring[(at - short) % len(ring)], ring[(at + short) % len(ring)]
    coming, going = back - ring[(at - long) % len(ring)], ring[(at + long) % len(ring)] - ahead
    if abs(np.angle(going * np.conj(coming))) > np.pi / 3.5:
        meeting = back + coming * (np.conj(ahead - back) * going).imag / ((np.conj(coming) * going).imag + 1e-9)
        return at, meeting if abs(meeting - ring[at]) < 0.07 else ring[at]
    # The next piece carries the outline straight on, so only the grid says where this one ends.
    at = int(near.argmin())
    return at, ring[at]


def _colours(pixels: np.ndarray, solid: np.ndarray, spots: np.ndarray) -> np.ndarray:
    clean = cv2.distanceTransform(solid, cv2.DIST_L2, 3) > RIM * FINE
    clean[:, : round((REACH - 0.5 + RIM) * FINE)] = clean[:, -round((REACH - 0.5 + RIM) * FINE) :] = False
    weight = clean[..., None] + np.float32(1e-6)
    spread = cv2.GaussianBlur(np.dstack([pixels * weight, weight])[::2, ::2], (0, 0), 0.02 * FINE)
    seam = cv2.remap(spread, np.float32(spots / 2)[None], None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return cv2.cvtColor(np.float32(seam[..., :3] / seam[..., 3:] / 255), cv2.COLOR_RGB2Lab)[0]


def trace_side(view: View, face: np.ndarray, row: int, col: int, way: int) -> Side | None:
    """The built neighbour's side on this way of an open cell, unless it cannot be read."""
    middle, along = complex(col + 0.5, row + 0.5) + OUTWARD[way] / 2, OUTWARD[way] * -1j
    solid = (_window(face, view.cell, middle, along) > 0.5).astype(np.uint8)
    centre = (len(solid) - 1) / 2
    rings = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    inside = [one for one in rings if cv2.pointPolygonTest(one, (centre, centre + FINE / 2), False) > 0]
    if not inside:
        return None
    outline = inside[0][:, 0].astype(float)
    outline = gaussian_filter1d(outline if signed_area(outline) > 0 else outline[::-1], 1.5, axis=0, mode="wrap")
    ring = (as_complex(outline) - centre * (1 + 1j)) / FINE
    # A contour runs through the last pixels inside, half a pixel short of the edge.
    ring -= 0.5j / FINE * np.exp(1j * np.angle(np.roll(ring, -1) - np.roll(ring, 1)))
    first, last = _corner(ring, -0.5), _corner(ring, 0.5)
    if first is None or last is None:
        return None
    run = np.r_[first[1], np.roll(ring, -first[0])[: (last[0] - first[0]) % len(ring)][5:-4], last[1]]
    out = -((run - run[0]) / (run[-1] - run[0] + 1e-9)).imag
    bulge = out[np.abs(out).argmax()]
    if not (BULGES[0] < abs(bulge) < BULGES[1] and LENGTHS[0] < np.abs(np.diff(run)).sum() < LENGTHS[1]):
        return None
    spots = resample(as_points(run), SEAM_POINTS) * FINE + centre
    colours = _colours(_window(view.pixels, view.cell, middle, along), solid, spots)
    return Side(int(np.sign(bulge)), middle + along * as_complex(resample(as_points(run), SIDE_POINTS)), colours)
