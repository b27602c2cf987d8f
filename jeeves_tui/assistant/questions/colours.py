"""Colour families, by the names that people sort by."""

import cv2
import numpy as np

Rgb = tuple[int, int, int]

FAMILIES: dict[str, Rgb] = {  # each with a swatch
    "Red": (205, 60, 55),
    "Orange": (235, 145, 55),
    "Yellow": (235, 210, 80),
    "Green": (85, 160, 75),
    "Blue": (80, 140, 215),
    "Purple": (145, 100, 190),
    "Pink": (235, 150, 180),
    "Brown": (135, 95, 60),
    "Dark green": (40, 90, 45),
    "Dark blue": (35, 60, 115),
    "White and cream": (240, 236, 222),
    "Grey": (140, 140, 140),
    "Near black": (45, 45, 50),
}
NAMES = list(FAMILIES)

HUE_ENDS = (14, 42, 68, 172, 255, 300, 345)  # degrees at which red, orange and so on to pink end; then red again
DARK = 0.22  # brightness, from 0 to 1, under which no hue shows on a table
DEEP = 0.5  # brightness that parts blues and greens in two: sky, water and leaves are most of most puzzles
DULL = 0.62  # brightness under which orange reads as brown, and yellow as brown or olive
LIGHT = 0.76  # brightness from which a colourless print is white
OLIVE = 52  # degrees of hue from which a dull yellow is green
COLOURLESS = 0.13  # saturation under which a print is white or grey
PALE = 0.33  # saturation under which a light red is pink, and a light orange or yellow is cream


def families(pixels: np.ndarray) -> np.ndarray:
    """The index into NAMES of each pixel of an RGB picture."""
    hue, saturation, brightness = np.moveaxis(cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2HSV), -1, 0)
    by_hue = np.searchsorted(HUE_ENDS, hue) % len(HUE_ENDS)
    warm = np.isin(by_hue, (NAMES.index("Orange"), NAMES.index("Yellow")))
    pale, dull = (saturation < PALE) & (brightness >= LIGHT), brightness < DULL
    green = (by_hue == NAMES.index("Green")) | (warm & dull & (hue >= OLIVE))
    exceptions = {
        "Near black": brightness < DARK,
        "White and cream": pale & (warm | (saturation < COLOURLESS)),
        "Grey": saturation < COLOURLESS,
        "Dark blue": (by_hue == NAMES.index("Blue")) & (brightness < DEEP),
        "Dark green": green & (brightness < DEEP),
        "Green": green,
        "Brown": warm & dull,
        "Pink": pale & (by_hue == NAMES.index("Red")),
    }
    return np.select(list(exceptions.values()), [NAMES.index(name) for name in exceptions], by_hue)


def commonest(indices: np.ndarray) -> str:
    """By a vote, since the mean of a red and green piece is a brown that it does not have."""
    return NAMES[np.bincount(indices.ravel(), minlength=1).argmax()]
