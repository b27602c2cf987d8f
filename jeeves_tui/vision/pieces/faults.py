"""Say what to change about a photo whose pieces were hard to find."""

import cv2
import numpy as np

from jeeves_tui.vision.pixels import scaled

LENGTH = 1000  # pixels along the photo, at which any photo in focus has edges a pixel or two wide
DARK = 60  # level of 255 that the brightest hundredth of a well lit photo passes, even on a black table
BURNT = 252  # level of 255 from which a pixel shows only the lamp
GLARE = 0.02, 0.3  # shares of the photo that are burnt out: more than a few glints, and less than a white ground
WIDE = 3  # pixels of blur, which halve the slope of a sharp edge and hardly change a blurred one
BLURRED = 0.7  # share of the steepest slopes that is left after that, from which they were blurred already
FAINT = 12  # Sobel's measure of the steepest slopes, under which the photo has no edges to judge


def _steepest(grey: np.ndarray) -> float:
    return float(np.percentile(cv2.magnitude(*(cv2.Sobel(grey, -1, *axis) for axis in ((1, 0), (0, 1)))), 99.8))


def what_to_change(photo: np.ndarray) -> str | None:
    small = scaled(photo, min(LENGTH / max(photo.shape[:2]), 1))
    if np.percentile(small.max(2), 99) < DARK:
        return "The photo is dark. Add light, from above and not from one side."
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY).astype(np.float32)
    if FAINT < (slope := _steepest(grey)) < _steepest(cv2.GaussianBlur(grey, (0, 0), WIDE)) / BLURRED:
        return "The photo is blurred. Hold the camera still, a little further off, and tap the pieces to focus."
    if GLARE[0] < (small.min(2) >= BURNT).mean() < GLARE[1] and slope > FAINT:
        return "There is glare. Turn off the flash, and move so that no lamp or window is mirrored in the pieces."
    return None
