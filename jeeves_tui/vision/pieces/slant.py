"""Find the camera's slant from the pieces alone, and take it out: it makes far pieces small, and squashes them all."""

import cv2
import numpy as np

from jeeves_tui import science
from jeeves_tui.vision.outline import as_complex

SIZE_SPREAD = 0.06  # log of a side: how much one puzzle's pieces differ
SKEW, OBLONG = 0.05, 0.07  # radians off a right angle, and log of length over width, by which they differ too
TILT = 0.2  # radians by which a hand-held camera is usually off level
USUAL_FOCAL, FOCAL_SPREAD = 0.8, 0.3  # a phone's focal length over its photo's length, and how much its log varies
FEWEST = 6  # pieces: with fewer, their own differences pass for a slant
AT_REST = 1e-4  # share of the oddness that a step of the search must take off
TAILS = 3  # degrees of freedom: a mis-traced piece is common
HORIZON = 0.05  # of the focal length: no ray is taken as flatter


def _from_above(places: np.ndarray, camera: np.ndarray) -> np.ndarray:
    """Where complex places would be if the camera had been level. They count from the photo's middle, in lengths."""
    turn, focal = cv2.Rodrigues(np.array([*camera[:2], 0]))[0], USUAL_FOCAL * np.exp(camera[2])
    rays = np.stack([places.real, places.imag, np.full(places.shape, focal)], -1) @ turn.T
    return focal * as_complex(rays[..., :2]) / np.maximum(rays[..., 2], HORIZON * focal)


def _oddness(camera: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """How unlike each other, and unlike rectangles, this camera makes the pieces; and how unusual a camera it is."""
    a, b, c, d = _from_above(corners, camera).T
    across, down = b - a + c - d, d - a + c - b
    area, oblong = np.log(np.abs((across.conj() * down).imag) + 1e-12) / 2, np.abs(np.log(np.abs(across / down)))
    misses = (
        (area - np.mean(area)) / SIZE_SPREAD,
        np.angle(down / across * -1j) / SKEW,
        (oblong - np.mean(oblong)) / OBLONG,
    )
    tamed = [np.sign(miss) * np.sqrt((TAILS + 1) * np.log1p(miss**2 / TAILS)) for miss in misses]
    return np.concatenate([*tamed, camera / (TILT, TILT, FOCAL_SPREAD)])


def unslanted(places: np.ndarray, corners: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Complex places in a photo of this width and height, as seen from straight above, in sides of its usual piece.

    The camera's tilt and focal length are those under which the pieces' (n, 4) `corners` are most alike and squarest.
    """
    places, corners = ((some - complex(*size) / 2) / max(size) for some in (places, corners))
    camera = np.zeros(3)
    if len(corners) >= FEWEST:
        camera = science.optimize.least_squares(_oddness, camera, method="lm", ftol=AT_REST, args=(corners,)).x
    a, b, c, d = _from_above(corners, camera).T
    sides = np.sqrt(np.abs(((c - a).conj() * (d - b)).imag) / 2)
    return _from_above(places, camera) / (np.clip(sides, *np.percentile(sides, (10, 90))).mean() + 1e-12)
