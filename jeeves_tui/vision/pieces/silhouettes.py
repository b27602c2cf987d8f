"""The outlines of things larger than a piece.

The network is sure where a joined block lies, but it fills the block's blanks and spills over its edge. The colours of
the block and of the table around it mend that.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from jeeves_tui.vision.outline import signed_area
from jeeves_tui.vision.pieces.blobs import trace
from jeeves_tui.vision.pieces.patches import Patch, patches

SURELY_FACE = 0.7  # chance: at a half, the spill runs from one block to the next
MARGIN = 1.6  # sides around a patch: room for a piece that the network missed, and for table beyond it
LEVELS = 32  # of each of red, green and blue, in the histograms
BIN_BLUR, GRAIN = 0.6, 0.8  # bins by which a colour is spread to its likes, and pixels by which the odds are smoothed
RARE = 2e-5  # share of the pixels in one bin, under which a colour says nothing
MOST_LOGIT = 4.0  # log odds at most that the network is taken at
SURELY_TABLE = 3.0  # log odds, by the network and by colour together
BLANK_DEPTH = 0.3  # sides: deeper within a patch than this there is no table
LIKE_TABLE = 1.0  # log odds against a colour that both have: the spill puts table among the samples of the thing
UNLIKE_TABLE = 2.0  # log odds of a colour that is seen neither in the patch nor on the table


def large_patches(face: np.ndarray, side: float, least: float, most: float) -> Iterator[Patch]:
    """Those of `least` to `most` pixels in area that keep clear of the photo's edge, largest first."""
    return (patch for patch in patches(face > SURELY_FACE, round(MARGIN * side), least, most) if patch.whole)


def _network_odds(face: np.ndarray) -> np.ndarray:
    return np.log((face + 1e-4) / (1 - face + 1e-4)).clip(-MOST_LOGIT, MOST_LOGIT)


def colour_bins(image: np.ndarray) -> np.ndarray:
    red, green, blue = np.moveaxis(image // (256 // LEVELS), -1, 0).astype(np.uint16)
    return (red * LEVELS + green) * LEVELS + blue


def colour_shares(bins: np.ndarray) -> np.ndarray:
    """For each bin, about how large a share of these pixels it has."""
    shares = np.bincount(bins, minlength=LEVELS**3).astype(np.float32) / max(len(bins), 1)
    cube = shares.reshape((LEVELS,) * 3)
    # OpenCV blurs two axes, and takes the third for channels.
    cube = cv2.GaussianBlur(cube, (5, 5), BIN_BLUR, borderType=cv2.BORDER_REFLECT)
    return cv2.GaussianBlur(cube.reshape(-1, LEVELS), (5, 1), BIN_BLUR, borderType=cv2.BORDER_REFLECT).ravel()


def _colour_odds(bins: np.ndarray, inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """For each pixel, the log of how much commoner its colour is inside than outside."""
    return np.log((colour_shares(bins[inside]) + RARE) / (colour_shares(bins[outside]) + RARE))[bins]


def _mostly(mask: np.ndarray, own: np.ndarray) -> np.ndarray:
    """The connected part of the mask that has most of `own`."""
    labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)[1]
    return mask & (labels == np.bincount(labels[own & mask], minlength=1).argmax())


def _odds(image: np.ndarray, face: np.ndarray, own: np.ndarray, side: float) -> Iterator[np.ndarray]:
    """Maps of the log odds that a pixel is the thing's. No one way suits every print and table."""
    network, bins = _network_odds(face), colour_bins(image)
    depth, distance = (cv2.distanceTransform(one.view(np.uint8), cv2.DIST_L2, 3) / side for one in (own, ~own))

    def by_colour(network: np.ndarray, inside: np.ndarray, outside: np.ndarray, rounds: int) -> np.ndarray:
        for _ in range(rounds):
            odds = cv2.GaussianBlur(network + _colour_odds(bins, inside, outside), (0, 0), GRAIN)
            inside, outside = _mostly(odds > 0, own), odds < 0
        return odds

    yield by_colour(network / MOST_LOGIT - LIKE_TABLE, depth > BLANK_DEPTH, network < 0, 3)
    yield by_colour(network, own, network < 0, 2)
    # The network can miss a whole piece, which is then told only by being unlike the table further off.
    yield by_colour(network / MOST_LOGIT + UNLIKE_TABLE, own, (network < 0) & (distance > 1), 1)


def silhouettes(image: np.ndarray, face: np.ndarray, patch: Patch, side: float) -> Iterator[np.ndarray]:
    """Several clockwise outlines of one patch, the likeliest first."""
    for odds in _odds(image[patch.window], face[patch.window], patch.own, side):
        own = _mostly(odds > 0, patch.own)
        if own.sum() > patch.own.sum() / 4:
            chances = 1 / (1 + np.exp(-odds / 2))
            outline = trace(chances, chances, own, patch.origin)[0]
            yield outline if signed_area(outline) > 0 else outline[::-1]


def table_within(
    image: np.ndarray, face: np.ndarray, patch: Patch, outline: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The pixels of the window that have the colour of the table round an outline, and those that surely are table."""
    inside = patch.mask(outline)
    colour = _colour_odds(colour_bins(image[patch.window]), inside, ~inside)
    return colour < -LIKE_TABLE, colour + _network_odds(face[patch.window]) < -SURELY_TABLE
