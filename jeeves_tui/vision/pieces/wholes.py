"""The outlines of whatever in a photo may be a block of a free cut, whose pieces only the session knows."""

from collections.abc import Sequence
from itertools import islice

import cv2
import numpy as np

from jeeves_tui.vision.outline import filled, signed_area
from jeeves_tui.vision.pieces.network import read_maps
from jeeves_tui.vision.pieces.patches import patches
from jeeves_tui.vision.pieces.piece_size import USUAL_GLANCE
from jeeves_tui.vision.pieces.regularity import ENOUGH
from jeeves_tui.vision.pieces.silhouettes import silhouettes
from jeeves_tui.vision.pixels import scaled

SMALLEST = 30  # pixels each way in a glance
LARGER = 1.35  # times the usual loose piece's area, from which a thing may be two
MOST = 24  # things in a photo, to bound the time
SHADOW = 2  # pixels, of ACROSS along the photo
ACROSS, SIDE = 150, 60  # pixels each way at which a thing is outlined, and that a piece in it may then have


def large_things(photo: np.ndarray, loose: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Clockwise, in the photo's pixels. A crowd of `loose` outlines tells what is too small."""
    scale, found = USUAL_GLANCE / max(photo.shape[:2]), []
    usual = np.median([abs(signed_area(one)) for one in loose]) * scale**2 if len(loose) >= ENOUGH else 0
    rough = patches(read_maps(scaled(photo, scale)).face > 0.3, SMALLEST, LARGER * usual or SMALLEST**2)
    for thing in islice((one for one in rough if one.whole), MOST):
        rows, cols = (slice(int(run.start / scale), int(run.stop / scale)) for run in thing.window)
        image = scaled(photo[rows, cols], zoom := scale * ACROSS / np.sqrt(thing.own.sum()))
        face = read_maps(image).face
        for patch in islice(patches(face > 0.5, SIDE, ACROSS**2 / 2), 1):
            for outline in islice(silhouettes(image, face, patch, SIDE), 1):
                found.append((outline + 0.5) / zoom - 0.5 + (cols.start, rows.start))
    return found


def painted_out(photo: np.ndarray, outlines: Sequence[np.ndarray]) -> np.ndarray:
    """With table in place of these things and their shadows."""
    small = scaled(photo, scale := ACROSS / max(photo.shape[:2]))
    mask = np.max([filled(one * scale, *small.shape[1::-1]) for one in outlines], 0)
    mask = cv2.dilate(mask, None, iterations=SHADOW)
    table, cover = (
        cv2.resize(one, photo.shape[1::-1]) for one in (cv2.inpaint(small, mask, 3, cv2.INPAINT_TELEA), mask)
    )
    return np.where(cover[..., None] > 127, table, photo)
