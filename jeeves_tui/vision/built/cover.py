"""Tell print from bare table, pixel by pixel, by the box's colours, the table's colours and the network.

The network alone will not do: it takes dark or busy print for a table, and a small gap for a piece.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from jeeves_tui import science
from jeeves_tui.vision.built.likeness import FAINTEST, detail
from jeeves_tui.vision.built.view import CELL, MARGIN, View
from jeeves_tui.vision.pieces.network import read_maps

NETWORK = 1.2  # log odds that the network's word is worth at most
COLOUR = 5  # log odds that a colour is worth at most
DETAIL, BY_CHANCE = 6, 0.2  # log odds for each unit of correlation with the box's detail, above what chance gives
WINDOW = 13, 13  # pixels over which that correlation is taken: a little under a cell
SAME_PRINT = 0.55  # correlation, which a loose piece hardly reaches by chance
FACE, NO_FACE, NO_CORE = 0.9, 0.3, 0.1  # the network's chances that pick the first samples of print and of table
PRINT_ODDS, GAP_ODDS, AROUND_ODDS = 1, -3, -2  # log odds that pick the next: print, and table in and around the grid
SPECK, SOLID = (5, 5), 0.8  # a sample needs this share of so many pixels around it to be of its kind
ROUNDS = 3  # of learning the colours from the samples

BINS = 64  # to each axis of a histogram of colours
TABLE_BINS = 2, (1.5, 0.6, 0.6)  # steps of 8-bit Lab to a bin, and the blur in bins
PRINT_BINS = 4, (2, 1, 1)  # the same for print, which may have any colour
ANY_COLOUR = 2e-6  # density of print, for a colour that no sample has
GRAIN = np.array([3, 1.2, 1.2], np.float32)  # steps of 8-bit Lab that no camera holds steadier
SHADINGS = 8, 2.5, 2.5  # cells over which light changes: across a room, and then in a patch of glare
OUTLIER = 3  # standard deviations from the shading, at which a pixel keeps a quarter of its weight
FEW_SAMPLES = 0.02  # share of the pixels nearby, under which the shading is hardly changed
RIDGE = 0.1  # keeps the fit to the box's colours solvable when they are all alike
BLURRED = 0.2  # of the range of the box's colours around a pixel: the error from a little blur or slip
UNLIKE, ODD = 4, 3.5  # standard deviations from the box's colour, and from the table's
PATTERNED = 0.25  # share of the table; a trimmed lid leaves less print than this outside the grid
SHADOWED, SHADOW = 0.03, (3, 1, 1)  # share of the table in a shadow or glint, and how that widens its spread in Lab
HIDDEN = 0.15  # share of the print that the lid shows wrongly: logos, glare, and cut lines that it lacks
BEYOND = 0.2  # what the box's colours are worth outside it, where its rim stands in


@dataclass(frozen=True)
class Cover:
    """Images framed as a view is, with CELL pixels to a cell."""

    odds: np.ndarray  # log odds of print against table
    same: np.ndarray  # whether the detail around is the box's
    core: np.ndarray  # the chance of a loose piece
    seen: np.ndarray


def _density(colours: np.ndarray, among: np.ndarray, step: int, blur: tuple[float, ...]) -> np.ndarray:
    """How usual each colour, given about zero, is among some pixels, per cubic step of Lab."""
    first, second, third = np.moveaxis(np.clip(colours / step + BINS / 2, 0, BINS - 1).astype(np.int32), -1, 0)
    bins = (first * BINS + second) * BINS + third
    counts = np.bincount(bins[among], minlength=BINS**3).reshape((BINS,) * 3).astype(np.float32)
    return science.ndimage.gaussian_filter(counts, blur).ravel()[bins] / (max(among.sum(), 1) * step**3)


def _student(error: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """The density of Student's t in three dimensions, with six degrees of freedom."""
    return (1 + ((error / spread) ** 2).sum(-1) / 6) ** -4.5 / (14 * spread.prod(-1))


def _unshaded(error: np.ndarray, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Errors less what changes slowly over most of these pixels, and the standard deviation of what is left."""
    size = among.shape[1] // CELL, among.shape[0] // CELL
    some, chosen = error[::2, ::2].copy(), among[::2, ::2] if among[::2, ::2].any() else ~among[::2, ::2]
    shade = np.zeros((*size[::-1], 3), np.float32) + np.median(some[chosen], axis=0)
    for reach in SHADINGS:
        left = some - cv2.resize(shade, chosen.shape[::-1])
        spread = 1.5 * np.median(np.abs(left[chosen]), axis=0) + GRAIN  # from the median absolute deviation
        weights = chosen / (1 + ((left / spread) ** 2).sum(2) / OUTLIER**2) ** 2
        coarse = cv2.resize(np.dstack([left * weights[..., None], weights]), size, interpolation=cv2.INTER_AREA)
        coarse = cv2.GaussianBlur(coarse, (0, 0), reach)
        shade += coarse[..., :3] / (coarse[..., 3:] + FEW_SAMPLES)
    return error - cv2.resize(shade, among.shape[::-1]), spread


def _as_on_box(lab: np.ndarray, lid: np.ndarray, printed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How likely each colour is if it is the box's print, and whether it is far from that."""
    if printed.sum() < CELL**2:
        return np.zeros(printed.shape), np.ones(printed.shape, bool)
    shown = (cv2.cvtColor(lid, cv2.COLOR_RGB2Lab).astype(np.float32) - 128) / 64
    terms = np.dstack([shown, shown * shown[..., :1], np.ones(printed.shape, np.float32)])
    samples = terms[printed].astype(float)
    fit = np.linalg.solve(samples.T @ samples + RIDGE * np.eye(terms.shape[2]), samples.T @ lab[printed])
    expected = terms @ fit.astype(np.float32)
    error, spread = _unshaded(lab - expected, printed)
    spread = spread + BLURRED * cv2.morphologyEx(expected, cv2.MORPH_GRADIENT, None)
    return _student(error, spread), np.linalg.norm(error / spread, axis=2) > UNLIKE


def _as_table(lab: np.ndarray, bare: np.ndarray) -> np.ndarray:
    """How likely each colour is if it is table, like the bare pixels."""
    grain, spread = _unshaded(lab, bare)
    # A few odd colours are print or clutter taken for table. Many are the pattern of a cloth.
    odd = bare & (np.linalg.norm(grain / spread, axis=2) > ODD)
    density = _density(grain, bare if odd.sum() > PATTERNED * bare.sum() else bare & ~odd, *TABLE_BINS)
    in_histogram = (np.abs(grain) < TABLE_BINS[0] * (BINS / 2 - 1)).all(2)
    return density * in_histogram + SHADOWED * _student(grain, spread * SHADOW)


def _correlation(pixels: np.ndarray, lid: np.ndarray) -> np.ndarray:
    ours, theirs = detail(pixels), detail(lid)
    powers = [cv2.blur(one**2, WINDOW) + FAINTEST**2 for one in (ours, theirs)]
    return cv2.blur(ours * theirs, WINDOW) / np.sqrt(powers[0] * powers[1])


def _solid(mask: np.ndarray) -> np.ndarray:
    """The mask without its specks and lines."""
    return cv2.blur(mask.astype(np.float32), SPECK) > SOLID


def read_cover(view: View, lid: np.ndarray) -> Cover:
    """The lid lies as the view does, with CELL pixels to a cell."""
    maps = read_maps(view.pixels)
    pixels, face, core, seen = (
        cv2.resize(image, lid.shape[1::-1], interpolation=cv2.INTER_AREA)
        for image in (view.pixels, maps.face, maps.core, view.seen.astype(np.float32))
    )
    lab, seen = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab).astype(np.float32) - 128, seen == 1
    inside = np.pad(np.ones(np.subtract(seen.shape, 2 * MARGIN * CELL), bool), MARGIN * CELL)
    correlation = _correlation(pixels, lid) * inside
    same = correlation > SAME_PRINT
    prior = NETWORK * (2 * face * seen - 1) + DETAIL * np.maximum(correlation - BY_CHANCE, 0)

    printed = seen & inside & (same | (face > FACE) & (core < NO_CORE))
    _, unlike = _as_on_box(lab, lid, printed)
    around, gaps = seen & ~inside & (face < NO_FACE), seen & inside & _solid(unlike & ~same & (face < NO_FACE))
    # The puzzle itself may reach well past the box's grid, so table a cell or more outside it is preferred.
    beyond = around & ~science.ndimage.maximum_filter(inside, 2 * CELL + 1)
    around = beyond if beyond.sum() > around.sum() / 4 else around
    # What lies around the puzzle lies under it too, unless the gaps are many and plainly show something else.
    bare = gaps if gaps.sum() > around.sum() / 2 else around
    for _ in range(ROUNDS):
        on_box = _as_on_box(lab, lid, printed)[0] * np.where(inside, 1, BEYOND)
        as_print = (1 - HIDDEN) * on_box + HIDDEN * (_density(lab, printed, *PRINT_BINS) + ANY_COLOUR)
        odds = (np.log(as_print / (_as_table(lab, bare) + 1e-9)).clip(-COLOUR, COLOUR) + prior).astype(np.float32)
        printed = seen & inside & _solid(odds > PRINT_ODDS) & (core < 0.5)
        bare = seen & _solid(odds < np.where(inside, GAP_ODDS, AROUND_ODDS))
    return Cover(odds, same, core * seen, seen)
