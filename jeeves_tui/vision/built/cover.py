"""Tell built cells from open ones, by the network, the box's colours and detail, and the table's colours."""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter, label
from scipy.special import expit

from jeeves_tui.vision.built.likeness import CELL, FAINTEST, detail
from jeeves_tui.vision.built.view import MARGIN, View
from jeeves_tui.vision.maps import Maps

BUILT, OPEN, UNSEEN = 1, 0, -1

BIN = 4  # steps of 8-bit Lab to a bin of a histogram of colours
SUREST_NETWORK = 3  # log odds: deep in plain print the network cannot tell it from a table
SUREST_COLOUR = 5  # log odds
HIDDEN = 0.2  # share of the print that the lid shows wrongly: logos, glare, and cut lines that it lacks
SHADING = 3  # cells over which the light on the puzzle or the lid changes
SAME_PRINT = 0.6  # correlation of a cell's detail with the box's, which a loose piece hardly reaches by chance
SMALLEST_BLOCK = 4  # cells: fewer, on their own and not plainly the box's print, are loose pieces


def _cells(image: np.ndarray) -> np.ndarray:
    """(rows, cols, CELL, CELL)"""
    inner = image[MARGIN * CELL : -MARGIN * CELL, MARGIN * CELL : -MARGIN * CELL]
    return inner.reshape(len(inner) // CELL, CELL, -1, CELL).swapaxes(1, 2)


def _mean(image: np.ndarray, part: np.ndarray) -> np.ndarray:
    return _cells(image)[..., part].mean(-1)


def _parts() -> tuple[np.ndarray, list[np.ndarray]]:
    """The middle of a cell and its four shoulders, which its piece covers whatever its tabs and blanks."""
    y, x = (np.indices((CELL, CELL)) + 0.5) / CELL - 0.5
    shoulders = [np.hypot(x - across, y - down) < 0.11 for across in (-0.29, 0.29) for down in (-0.29, 0.29)]
    return np.hypot(x, y) < 0.17, shoulders


def _commonness(lab: np.ndarray, among: np.ndarray) -> np.ndarray:
    """How usual each pixel's colour is among some pixels, per cubic step of Lab."""
    size = 256 // BIN
    bins = np.ravel_multi_index(tuple(np.moveaxis(lab // BIN, -1, 0)), (size,) * 3)
    counts = np.bincount(bins[among], minlength=size**3).reshape((size,) * 3).astype(np.float32)
    return gaussian_filter(counts, (1.5, 0.5, 0.5)).ravel()[bins] / (max(among.sum(), 1) * BIN**3) + 1e-7


def _spread(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A smooth field through the values that have weight, and zero far from any."""
    size = weights.shape[1] // CELL, weights.shape[0] // CELL
    coarse = cv2.resize(np.dstack([values * weights[..., None], weights]), size, interpolation=cv2.INTER_AREA)
    coarse = cv2.GaussianBlur(coarse, (0, 0), SHADING)
    return cv2.resize(coarse[..., :3] / (coarse[..., 3:] + 0.01), weights.shape[::-1])


def _as_on_box(lab: np.ndarray, lid: np.ndarray, printed: np.ndarray) -> np.ndarray:
    """How likely each pixel's colour is if it is the box's print, with colours learnt from the printed pixels."""
    if printed.sum() < CELL**2:
        return np.zeros(printed.shape)
    seen = lab.astype(np.float32)
    terms = np.dstack(
        [cv2.cvtColor(lid, cv2.COLOR_RGB2Lab).astype(np.float32) - 128, np.ones(printed.shape, np.float32)]
    )
    some, wanted = terms[printed][::5].astype(float), seen[printed][::5]
    trust = np.ones(len(some))
    for _ in range(3):
        recipe = np.linalg.solve((some.T * trust) @ some + np.eye(4), (some.T * trust) @ wanted)
        misses = np.linalg.norm(some @ recipe - wanted, axis=1)
        trust = 1 / (1 + (misses / (np.median(misses) + 1)) ** 2)
    error = seen - terms @ recipe.astype(np.float32)
    error -= _spread(error, np.float32(printed / (1 + (error**2).sum(2) / (2 * np.median(misses) + 1) ** 2)))
    usual = 1.5 * np.median(np.abs(error[printed]), axis=0) + (3, 1.5, 1.5)
    return np.exp(-((error / usual) ** 2).sum(2) / 2) / ((2 * np.pi) ** 1.5 * usual.prod())


def _likeness(pixels: np.ndarray, lid: np.ndarray) -> np.ndarray:
    ours, theirs = (_cells(detail(image))[..., 2:-2, 2:-2] for image in (pixels, lid))
    ours, theirs = (one - one.mean((2, 3), keepdims=True) for one in (ours, theirs))
    powers = [(one**2).mean((2, 3)) + FAINTEST**2 for one in (ours, theirs)]
    return (ours * theirs).mean((2, 3)) / np.sqrt(powers[0] * powers[1])


def read_cells(view: View, maps: Maps, lid: np.ndarray) -> np.ndarray:
    """BUILT, OPEN or UNSEEN for each cell. The lid lies as the view does, with CELL pixels to a cell."""
    pixels, face, core, seen = (
        cv2.resize(image, lid.shape[1::-1], interpolation=cv2.INTER_AREA)
        for image in (view.pixels, maps.face, maps.core, view.seen.astype(np.float32))
    )
    lab, (middle, shoulders) = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab), _parts()
    body = middle | np.any(shoulders, 0)
    in_photo, same = _mean(seen, body) > 0.95, _likeness(pixels, lid) > SAME_PRINT
    network = np.clip(np.log((face + 1e-4) / (1 - face + 1e-4)), -SUREST_NETWORK, SUREST_NETWORK)
    loose = _mean(core, middle) > 0.5

    def painted(cells: np.ndarray) -> np.ndarray:
        return np.kron(np.pad(cells, MARGIN), np.ones((CELL, CELL), bool)) & (seen > 0.99)

    built, cover = (same | (_mean(face, body) > 0.9) & ~loose) & in_photo, face
    for _ in range(2):
        bare = (cover < 0.2) & (face < 0.2) & (seen > 0.99) & ~painted(built)
        inside = bare & painted(in_photo)
        # The table under the puzzle may be a mat or a board, unlike what lies around it.
        table = _commonness(lab, inside if inside.sum() > 4 * CELL**2 else bare)
        printed = painted(built) & (cover > 0.5)
        print_ = (1 - HIDDEN) * _as_on_box(lab, lid, printed) + HIDDEN * _commonness(lab, printed)
        cover = expit(network + np.clip(np.log(print_ / table), -SUREST_COLOUR, SUREST_COLOUR))
        # A loose piece lies at any angle and place, so it seldom covers all of a cell's shoulders.
        least = np.min([_mean(cover, part) for part in (middle, *shoulders)], 0)
        whole = _mean(cover, body)
        built = in_photo & ((same & (whole > 0.5)) | ((least > 0.45) & (whole > 0.8) & ~loose))

    blocks = label(built)[0]
    sizes, proofs = np.bincount(blocks.ravel()), np.bincount(blocks.ravel(), same.ravel())
    joined = _mean(maps_built(maps, lid), body) > 0.5
    built &= ((sizes >= SMALLEST_BLOCK) | (proofs >= 2))[blocks] | joined
    return np.where(in_photo, built, UNSEEN).astype(np.int8)


def maps_built(maps: Maps, lid: np.ndarray) -> np.ndarray:
    return cv2.resize(maps.built, lid.shape[1::-1], interpolation=cv2.INTER_AREA)
