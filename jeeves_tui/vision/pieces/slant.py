"""Find the camera's slant from the pieces alone, and take it out: it makes far pieces small, and squashes them all."""

import cv2
import numpy as np

from jeeves_tui.vision.outline import as_complex

SIZE_SPREAD = 0.06  # log of a side: how much one puzzle's pieces differ
SKEW, OBLONG = 0.05, 0.07  # radians off a right angle, and log of length over width, by which they differ too
TILT = 0.2  # radians by which a hand-held camera is usually off level
USUAL_FOCAL, FOCAL_SPREAD = 0.8, 0.3  # a phone's focal length over its photo's length, and how much its log varies
FEWEST = 6  # pieces: with fewer, their own differences pass for a slant
MOST_STEPS, AT_REST = 30, 1e-4  # of the search, and the share of the oddness that a step must take off
NUDGE = 1e-6  # radians, or log of the focal length, over which slopes are measured


def _from_above(places: np.ndarray, camera: np.ndarray) -> np.ndarray:
    """Where complex places would be if the camera had been level. They count from the photo's middle, in lengths."""
    turn, focal = cv2.Rodrigues(np.array([*camera[:2], 0]))[0], USUAL_FOCAL * np.exp(camera[2])
    rays = np.stack([places.real, places.imag, np.full(places.shape, focal)], -1) @ turn.T
    return focal * as_complex(rays[..., :2]) / np.maximum(rays[..., 2], 0.05 * focal)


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
    tamed = [np.sign(miss) * np.sqrt(4 * np.log1p(miss**2 / 3)) for miss in misses]
    return np.concatenate([*tamed, camera / (TILT, TILT, FOCAL_SPREAD)])


def _likeliest_camera(corners: np.ndarray) -> np.ndarray:
    """By Gauss-Newton. SciPy's solver takes longer to import than this takes on a whole puzzle's photos."""
    camera = np.zeros(3)
    misses = _oddness(camera, corners)
    for _ in range(MOST_STEPS):
        slopes = np.array([_oddness(camera + nudge, corners) - misses for nudge in NUDGE * np.eye(3)]) / NUDGE
        step, before = np.linalg.solve(slopes @ slopes.T, slopes @ misses), misses @ misses
        for share in 0.5 ** np.arange(8):
            if (after := _oddness(camera - share * step, corners)) @ after < before:
                camera, misses = camera - share * step, after
                break
        if misses @ misses > (1 - AT_REST) * before:
            break
    return camera


def unslanted(places: np.ndarray, corners: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Complex places in a photo of this width and height, as seen from straight above, in sides of its usual piece.

    The camera's tilt and focal length are those under which the pieces' (n, 4) `corners` are most alike and squarest.
    """
    places, corners = ((some - complex(*size) / 2) / max(size) for some in (places, corners))
    camera = _likeliest_camera(corners) if len(corners) >= FEWEST else np.zeros(3)
    a, b, c, d = _from_above(corners, camera).T
    sides = np.sqrt(np.abs(((c - a).conj() * (d - b)).imag) / 2)
    return _from_above(places, camera) / (np.clip(sides, *np.percentile(sides, (10, 90))).mean() + 1e-12)
