"""Find pieces whose outline may follow a stretch of what is laid, with no corners to go by.

Both are cut into short windows. As complex numbers, the best rigid fit of every pair is one matrix product.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from jeeves_tui.matching.free.contacts import CAST
from jeeves_tui.matching.free.cutouts import RING, Cutouts
from jeeves_tui.matching.free.picture import read_at
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.lid import in_pixels
from jeeves_tui.matching.patch import CELL
from jeeves_tui.matching.rows import Rows
from jeeves_tui.parallel import Tick, in_batches
from jeeves_tui.vision.outline import as_complex, outward, sample, smoothed

WINDOW, POINTS = 1.0, 10  # widths along the cut, which take in a knob and its shoulders, and the points compared
ARCS = 7  # of a piece's outline, each of which offers its best window
APART = 0.28  # widths between the windows of what is laid
CRACK = 0.025  # widths each side of which a gap between laid pieces is no room
STRAIGHT = 0.82  # a window's chord over its length, above which it fits too many pieces to be worth a search
FEW = 60  # pieces, among which even nearly straight windows are worth it
TRIED, WORST = 30, 0.055  # arcs for each window, and the widths by which they may miss it, root mean square
SHORTLIST = 150  # arcs for each window, whose colours are compared with its own
COLOUR = 0.008  # widths of miss that are as bad as one unit of log odds by colour
ROUGH = 0.5  # share of the variance of a window's colours by which its neighbour's may differ
AT_ONCE = 400_000  # pairs of windows, sized to stay in the processor's cache


@dataclass(frozen=True)
class Windows(Rows):
    points: np.ndarray  # (..., POINTS) complex
    colours: np.ndarray  # (..., 6) the Lab of each half, in CASTs
    rough: np.ndarray  # (...) their variance within a half

    @classmethod
    def of(cls, points: np.ndarray, colours: np.ndarray) -> "Windows":
        halves = np.kron(np.eye(2), np.full(POINTS // 2, 2 / POINTS)).astype(np.float32)
        means = halves @ (colours := colours / CAST)
        rough = np.einsum("...pc,...pc->...", colours, colours) / (3 * POINTS) - np.square(means).mean((-1, -2))
        return cls(points, means.reshape(*points.shape[:-1], 6), rough)

    @classmethod
    def of_pieces(cls, cutouts: Cutouts) -> "Windows":
        """One from each point of each outline."""
        return cls.of(
            _points(cutouts),
            sample(cutouts.rims, _places(cutouts).round() % RING + _rows(cutouts)).reshape(-1, RING, POINTS, 3),
        )

    def along(self, cutouts: Cutouts) -> "Windows":
        """The same on mended outlines."""
        return replace(self, points=_points(cutouts))


def _rows(cutouts: Cutouts) -> np.ndarray:
    return 1j * np.arange(len(cutouts))[:, None]


def _places(cutouts: Cutouts) -> np.ndarray:
    """(pieces, RING * POINTS) points round each outline, which may lie between two."""
    along = np.linspace(0, WINDOW, POINTS, dtype=np.float32) / cutouts.steps[:, None, None]
    return (np.arange(RING, dtype=np.float32)[:, None] + along).reshape(len(cutouts), -1)


def _points(cutouts: Cutouts) -> np.ndarray:
    closed = np.hstack([cutouts.rings, cutouts.rings[:, :1]])[..., None].view(np.float32)
    return sample(closed, _places(cutouts) % RING + _rows(cutouts)).view(np.complex64).reshape(-1, RING, POINTS)


def open_windows(gaps: np.ndarray, pieces: int) -> np.ndarray:
    """The stretches of laid pieces that face open room, each running clockwise round that, to try so many pieces on."""
    found = [np.zeros((0, POINTS), complex)]
    for contour in cv2.findContours((gaps > CRACK).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        if len(contour) > 1.5 * WINDOW * CELL:
            ring = (smoothed(as_complex(contour[::-1, 0]), 1) - in_pixels(np.array(0j))) / CELL
            ring += outward(ring) * read_at(gaps, ring[:, None])[:, 0].clip(0, 2 * CRACK)
            closed = np.append(ring, ring[0])
            reach = np.r_[0, np.abs(np.diff(closed)).cumsum()]
            along = np.arange(0, reach[-1], APART)[:, None] + np.linspace(0, WINDOW, POINTS)
            found.append(np.interp(along % reach[-1], reach, closed))
    windows = np.concatenate(found)
    windows = windows[read_at(gaps, windows).max(1, initial=0) < 2 * CRACK]
    return windows[(np.abs(windows[:, -1] - windows[:, 0]) < STRAIGHT * WINDOW) | (pieces <= FEW)]


def proposals(
    windows: Windows, pieces: np.ndarray, theirs: Windows, by_colour: Callable[[np.ndarray], np.ndarray], tick: Tick
) -> Poses:
    """Poses that lay these pieces, whose windows are `theirs`, along the open windows.

    `by_colour` gives the (pieces, places) log odds of their lying near some places on the picture.
    """
    # The windows of one arc lie far apart in memory, so that the least of each is found for many arcs at once.
    arcs, length = len(pieces) * ARCS, RING // ARCS
    points, colours = (
        one.reshape(arcs, length, -1).swapaxes(0, 1).reshape(length * arcs, -1)
        for one in (theirs.points, theirs.colours)
    )
    middles = points.mean(1)
    conjugates = (points - middles[:, None]).conj().T.copy()
    powers = np.square(np.abs(conjugates)).sum(0) / 2

    def search(rows: np.ndarray) -> tuple[np.ndarray, ...]:
        some, each = windows[rows], np.arange(len(rows))[:, None]
        centres = some.points.mean(1)
        own = (some.points - centres[:, None]).astype(np.complex64)
        products = own @ conjugates
        misses = np.abs(products)
        misses = np.subtract(powers, misses, out=misses).reshape(len(rows), length, arcs)
        least = np.sqrt(np.maximum(2 * misses.min(1) + np.square(np.abs(own)).sum(1)[:, None], 0) / POINTS)
        ahead = 0.3j * np.exp(1j * np.angle(some.points[:, -1] - some.points[:, 0]))
        costs = least - COLOUR * by_colour(centres + ahead).T.clip(-3, 0).repeat(ARCS, 1)
        arc = np.argpartition(costs, min(SHORTLIST, arcs) - 1)[:, :SHORTLIST]
        best = misses[each, :, arc].argmin(2) * arcs + arc
        apart = np.square(colours[best] - some.colours[:, None]).sum(2) / (1 + ROUGH * some.rough[:, None])
        order = np.argsort(costs[each, arc] + COLOUR * np.log1p(apart / 6), kind="stable")[:, :TRIED]
        window, rank = np.nonzero(least[each, arc[each, order]] < WORST)
        best = best[window, order[window, rank]]
        spins = np.exp(1j * np.angle(products[window, best])).astype(complex)
        return pieces[best % arcs // ARCS], centres[window] - spins * middles[best], spins

    size = int(np.clip(AT_ONCE // max(len(points), 1), 16, 200))
    parts = in_batches(search, np.arange(len(windows)), size, tick) if len(pieces) else []
    return Poses.at(*map(np.concatenate, zip(*parts, strict=True))) if parts else Poses.none()
