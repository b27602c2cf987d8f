"""Tell print from bare table, pixel by pixel, by the box's colours, the table's colours and the network.

The network alone will not do: it takes dark or busy print for a table, and a small gap for a piece.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from jeeves_tui import science
from jeeves_tui.vision.built.likeness import CELL, FAINTEST, detail
from jeeves_tui.vision.built.view import MARGIN, View
from jeeves_tui.vision.pieces.network import Maps

BINS = 64  # to each axis of a histogram of colours
NETWORK = 1.2  # log odds that the network's word is worth at most
SUREST = 5  # log odds that a colour is worth at most
DETAIL = 6  # log odds for print whose detail is exactly the box's
HIDDEN = 0.15  # share of the print that the lid shows wrongly: logos, glare, and cut lines that it lacks
SHADINGS = 8, 2.5  # cells over which light changes: across a room, and in a patch of glare
SAME_PRINT = 0.55  # correlation of a cell's detail with the box's, which a loose piece hardly reaches by chance
GRAIN = np.array([3, 1.2, 1.2], np.float32)  # steps of 8-bit Lab that no camera holds steadier
ODD = 3.5  # usual errors from the table's colour
PATTERNED = 0.25  # share of the table; a trimmed lid leaves less print than this outside the grid
BEYOND = 0.2  # what the box's colours are worth outside it, where its rim stands in
LESSONS = 3


@dataclass(frozen=True)
class Cover:
    """Images framed as a view is, with CELL pixels to a cell."""

    odds: np.ndarray  # log odds of print against table
    same: np.ndarray  # whether the detail around is the box's
    core: np.ndarray  # the chance of a loose piece
    seen: np.ndarray


def _commonness(colours: np.ndarray, among: np.ndarray, step: int, blur: tuple[float, ...]) -> np.ndarray:
    """How usual each colour, given about zero, is among some pixels, per cubic step of Lab."""
    first, second, third = np.moveaxis(np.clip(colours / step + BINS / 2, 0, BINS - 1).astype(np.int32), -1, 0)
    bins = (first * BINS + second) * BINS + third
    counts = np.bincount(bins[among], minlength=BINS**3).reshape((BINS,) * 3).astype(np.float32)
    return science.ndimage.gaussian_filter(counts, blur).ravel()[bins] / (max(among.sum(), 1) * step**3)


def _unshaded(error: np.ndarray, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Errors less what changes slowly over most of these pixels, and the size of what is left."""
    size = among.shape[1] // CELL, among.shape[0] // CELL
    some, chosen = error[::2, ::2].copy(), among[::2, ::2] if among[::2, ::2].any() else ~among[::2, ::2]
    shade = np.zeros((*size[::-1], 3), np.float32) + np.median(some[chosen], axis=0)
    for reach in (*SHADINGS, SHADINGS[-1]):
        left = some - cv2.resize(shade, chosen.shape[::-1])
        usual = 1.5 * np.median(np.abs(left[chosen]), axis=0) + GRAIN
        weights = chosen / (1 + ((left / usual) ** 2).sum(2) / 9) ** 2
        coarse = cv2.resize(np.dstack([left * weights[..., None], weights]), size, interpolation=cv2.INTER_AREA)
        coarse = cv2.GaussianBlur(coarse, (0, 0), reach)
        shade += coarse[..., :3] / (coarse[..., 3:] + 0.02)
    return error - cv2.resize(shade, among.shape[::-1]), usual


def _as_on_box(lab: np.ndarray, lid: np.ndarray, printed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How likely each colour is if it is the box's print, and whether it is far from that."""
    if printed.sum() < CELL**2:
        return np.zeros(printed.shape), np.ones(printed.shape, bool)
    shown = (cv2.cvtColor(lid, cv2.COLOR_RGB2Lab).astype(np.float32) - 128) / 64
    terms = np.dstack([shown, shown * shown[..., :1], np.ones(printed.shape, np.float32)])
    some, wanted = terms[printed][::7].astype(float), lab[printed][::7]
    trust = np.ones(len(some))
    for _ in range(4):
        recipe = np.linalg.solve((some.T * trust) @ some + 0.1 * np.eye(7), (some.T * trust) @ wanted)
        misses = np.linalg.norm(some @ recipe - wanted, axis=1)
        trust = 1 / (1 + (misses / (np.median(misses) + 1)) ** 2)
    expected = terms @ recipe.astype(np.float32)
    error, usual = _unshaded(lab - expected, printed)
    # Where the print changes quickly, a little blur or slip changes the colour much.
    usual = usual + 0.2 * cv2.morphologyEx(expected, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    misses = ((error / usual) ** 2).sum(2)
    return (1 + misses / 6) ** -4.5 / (14 * usual.prod(2)), misses > 16


def _likeness(pixels: np.ndarray, lid: np.ndarray) -> np.ndarray:
    ours, theirs, size = detail(pixels), detail(lid), (CELL - 3, CELL - 3)
    powers = [cv2.blur(one**2, size) + FAINTEST**2 for one in (ours, theirs)]
    return cv2.blur(ours * theirs, size) / np.sqrt(powers[0] * powers[1])


def _wide(mask: np.ndarray) -> np.ndarray:
    """The mask without its specks and lines."""
    return cv2.blur(mask.astype(np.float32), (CELL // 3, CELL // 3)) > 0.8


def read_cover(view: View, maps: Maps, lid: np.ndarray) -> Cover:
    """The lid lies as the view does, with CELL pixels to a cell."""
    pixels, face, core, seen = (
        cv2.resize(image, lid.shape[1::-1], interpolation=cv2.INTER_AREA)
        for image in (view.pixels, maps.face, maps.core, view.seen.astype(np.float32))
    )
    lab, seen = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab).astype(np.float32) - 128, seen > 0.99
    inside = np.pad(np.ones(np.subtract(seen.shape, 2 * MARGIN * CELL), bool), MARGIN * CELL)
    likeness = _likeness(pixels, lid) * inside
    same = likeness > SAME_PRINT
    hunch = NETWORK * (2 * face - 1) + DETAIL * np.maximum(likeness - 0.2, 0)

    printed = seen & inside & (same | (face > 0.9) & (core < 0.1))
    on_box, unlike = _as_on_box(lab, lid, printed)
    around, gaps = seen & ~inside & (face < 0.3), seen & inside & _wide(unlike & ~same & (face < 0.3))
    # The puzzle itself may reach well past the box's grid.
    beyond = around & (cv2.blur(np.float32(inside), (2 * CELL + 1,) * 2, borderType=cv2.BORDER_CONSTANT) < 1e-3)
    around = beyond if beyond.sum() > around.sum() / 4 else around
    # What lies around the puzzle lies under it too, unless the gaps are many and plainly show something else.
    bare = gaps if gaps.sum() > around.sum() / 2 else around
    for lesson in range(LESSONS):
        grain, usual = _unshaded(lab, bare)
        # A few odd colours are print or clutter taken for table. Many are the pattern of a cloth.
        odd = bare & (((grain / usual) ** 2).sum(2) > ODD**2)
        plain = bare if odd.sum() > PATTERNED * bare.sum() else bare & ~odd
        table = _commonness(grain, plain, 2, (1.5, 0.6, 0.6)) * (np.abs(grain) < BINS - 2).all(2)
        # A shadow or a glint leaves the table's hue, so it is no proof of print.
        table += 0.03 * (1 + ((grain / (usual * (3, 1, 1))) ** 2).sum(2) / 6) ** -4.5 / (42 * usual.prod())
        if lesson:
            on_box = _as_on_box(lab, lid, printed)[0]
        any_print = _commonness(lab, printed, 256 // BINS, (2, 1, 1)) + 2e-6
        ratio = ((1 - HIDDEN) * on_box * np.where(inside, 1, BEYOND) + HIDDEN * any_print) / (table + 1e-9)
        odds = (np.clip(np.log(ratio), -SUREST, SUREST) + hunch).astype(np.float32)
        printed = seen & inside & _wide(odds > 1) & (core < 0.5)
        bare = seen & _wide(odds < np.where(inside, -3, -2))
    return Cover(odds, same, core, seen)
