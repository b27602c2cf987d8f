"""Read the lattice within an outline so long that some flaw in it keeps its chain of sides from closing.

The sides that do show all lie on one lattice, which a homography carries across the flaws.
"""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from jeeves_tui import science
from jeeves_tui.vision.outline import as_complex, as_points, signed_area
from jeeves_tui.vision.pieces.lattice import (
    LOWEST_TABS,
    MOST_FLAT,
    ROUND_A_CELL,
    Chain,
    Lattice,
    Node,
    between,
    read_chain,
    side_bulges,
    side_misfits,
)
from jeeves_tui.vision.pieces.shape import FLAT_WITHIN

PIECES = 12, 250  # within such an outline: fewer have too few sides to go by, and more are the puzzle itself
COUNTS = 12, 22, 40, 74, 136, 250  # that an outline of unknown scale is tried as; each stands for those near it
FLAW = 8.0  # misfit of a stretch that is no side at all
CLEAR = 2.0  # misfit under which a side in a chain marks the lattice
FEWEST = 8  # such sides with a tab or a blank
ON_LATTICE = 0.22  # sides between a corner and its place
REACHES = 2, 3, 5, 8, 12, 18, np.inf  # sides from the first corners, that each refit takes in
SLANTED = 16  # corners from which the fit may have a slant
STARTS = 4  # places in the chain from which the lattice is grown
BODY = 0.25 * np.array([1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j])  # from a cell's middle, where no blank reaches
WHOLE_SIDE = 3.0  # misfit under which the outline between two corners is a piece's side
WELL_OUTLINED = 0.7  # share of the outer sides that must be: a wrong lattice reaches a half


def _clear(chain: Chain) -> np.ndarray:
    """Which sides plainly have a tab or a blank. A flat stretch fits any lattice."""
    return (chain.misfits < CLEAR) & (side_bulges(chain.sides) > LOWEST_TABS)


def side_along(outline: np.ndarray, counts: Sequence[float]) -> float | None:
    """That of the pieces which explain most of a clockwise outline, of about one of these many."""
    chains = [read_chain(outline, (signed_area(outline) / count) ** 0.5, FLAW) for count in counts]
    chords = [np.abs(one.corners - np.roll(one.corners, 1))[_clear(one)] for one in chains if one]
    best = max(chords, key=np.sum, default=np.zeros(0))
    return float(np.median(best)) if len(best) >= FEWEST else None


def _carried(places: np.ndarray, homography: np.ndarray) -> np.ndarray:
    points = cv2.perspectiveTransform(as_points(places).reshape(-1, 1, 2).astype(float), homography)
    return as_complex(points).reshape(places.shape)


def _grown(corners: np.ndarray, start: complex, across: complex, down: complex) -> tuple[int, np.ndarray]:
    """How many corners lie on the lattice through one of them, and its homography from nodes to pixels."""
    to_pixels = np.vstack([as_points(np.array([across, down, start])).T, (0, 0, 1)])
    for reach in REACHES:
        places = _carried(corners, np.linalg.inv(to_pixels))
        on = (np.abs(places - places.round()) < ON_LATTICE) & (np.abs(places) < reach)
        # The cell at the start stays in the fit, as corners along one edge say nothing of the other way.
        nodes = np.r_[places[on].round(), ROUND_A_CELL[1:4]]
        seen = np.r_[corners[on], _carried(nodes[-3:], to_pixels)]
        if on.sum() >= SLANTED and min(np.ptp(nodes.real), np.ptp(nodes.imag)) > 3:
            fit = cv2.findHomography(as_points(nodes[:-3]), as_points(seen[:-3]))[0]
            to_pixels = to_pixels if fit is None else fit
        elif on.any():
            affine = np.linalg.lstsq(np.c_[as_points(nodes), np.ones(len(nodes))], as_points(seen), rcond=None)[0]
            to_pixels = np.vstack([affine.T, (0, 0, 1)])
    return int(on.sum()), to_pixels


def _cells(ring: np.ndarray, to_pixels: np.ndarray) -> list[Node]:
    """The largest group of touching ones within a ring."""
    around = _carried(ring, np.linalg.inv(to_pixels))
    if not np.ptp(around.real) * np.ptp(around.imag) < 10 * PIECES[1]:
        return []
    cols, rows = (np.arange(axis.min() // 1, axis.max()) for axis in (around.real, around.imag))
    nodes, polygon = cols + 1j * rows[:, None], as_points(around).astype(np.float32)
    within = np.vectorize(lambda spot: cv2.pointPolygonTest(polygon, (spot.real, spot.imag), False) > 0)
    covered = within(nodes[..., None] + 0.5 + 0.5j + BODY).mean(2) > 0.5
    groups = science.ndimage.label(covered)[0]
    return nodes[groups == np.bincount(groups[covered], minlength=2)[1:].argmax() + 1].tolist()


def read_flawed_lattice(outline: np.ndarray, side: float) -> Lattice | None:
    """It has only those outer sides that the clockwise outline shows whole."""
    chain = read_chain(outline, side, FLAW)
    if chain is None or (clear := _clear(chain)).sum() < FEWEST:
        return None
    marks, ring = chain.corners[clear | np.roll(clear, -1)], chain.ring
    starts = marks[:: -(-len(marks) // STARTS)]
    to_pixels = max((_grown(marks, start, chain.across, chain.down) for start in starts), key=lambda fit: fit[0])[1]
    if not PIECES[0] <= len(cells := _cells(ring, to_pixels)) <= PIECES[1]:
        return None
    edges = dict.fromkeys(edge for cell in cells for edge in pairwise(cell + step for step in ROUND_A_CELL))
    nodes = list({node: None for node, _ in edges})
    corners = dict(zip(nodes, _carried(np.array(nodes), to_pixels).tolist(), strict=True))
    outer = [edge for edge in edges if edge[::-1] not in edges]
    at = {node: int(np.abs(ring - corners[node]).argmin()) for node, _ in outer}
    passed = {node for node in at if abs(ring[at[node]] - corners[node]) < ON_LATTICE * side}
    sides = {
        (start, end): between(ring, at[start], at[end])
        for start, end in outer
        if {start, end} <= passed and at[start] != at[end]
    }
    misfits = side_misfits(list(sides.values())) if sides else np.zeros(0)
    sides = {edge: curve for (edge, curve), misfit in zip(sides.items(), misfits, strict=True) if misfit < WHOLE_SIDE}
    if len(sides) < WELL_OUTLINED * len(outer) or (side_bulges(sides.values()) < FLAT_WITHIN).mean() > MOST_FLAT:
        return None
    return Lattice(cells, corners, ring, sides, misfits[misfits < WHOLE_SIDE], chain.size)
