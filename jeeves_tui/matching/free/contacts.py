"""Find pieces whose outline may follow a stretch of what is laid, with no corners to go by.

Both are cut into short windows. As complex numbers, the best rigid fit of every pair is one matrix product.
"""

from collections.abc import Callable

import cv2
import numpy as np

from jeeves_tui.matching.free.picture import read_at
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.lid import in_pixels
from jeeves_tui.matching.patch import CELL
from jeeves_tui.parallel import Tick, in_batches
from jeeves_tui.vision.outline import as_complex, outward, smoothed

WINDOW, POINTS = 1.0, 10  # widths along the cut, which take in a knob and its shoulders, and the points compared
STARTS = 96  # windows round a piece
APART = 0.22  # widths between the windows of what is laid
CRACK = 0.05  # widths each side of which a gap between laid pieces is no room
STRAIGHT = 0.82  # a window's chord over its length, above which it fits too many pieces to be worth a search
TRIED, WORST = 20, 0.055  # pieces for each window, and the widths by which they may miss it, root mean square
COLOUR = 0.008  # widths of miss that are as bad as one unit of log odds by colour
AT_ONCE = 400_000  # pairs of windows, sized to stay in the processor's cache


def _windows(ring: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
    """(some, POINTS) places along a closed curve: from these shares of the way round, or else APART."""
    closed = np.append(ring, ring[0])
    reach = np.r_[0, np.abs(np.diff(closed)).cumsum()]
    firsts = np.arange(0, reach[-1], APART) if starts is None else starts * reach[-1]
    return np.interp((firsts[:, None] + np.linspace(0, WINDOW, POINTS)) % reach[-1], reach, closed)


def piece_windows(rings: np.ndarray) -> np.ndarray:
    return np.array([_windows(ring, np.arange(STARTS) / STARTS) for ring in rings], np.complex64)


def open_windows(gaps: np.ndarray, depths: np.ndarray) -> np.ndarray:
    """The bent stretches of laid pieces that face the puzzle's open room, each running clockwise round that."""
    found = [np.zeros((0, POINTS), complex)]
    for contour in cv2.findContours((gaps > CRACK).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        if len(contour) > 1.5 * WINDOW * CELL:
            ring = (smoothed(as_complex(contour[::-1, 0]), 1) - in_pixels(np.array(0j))) / CELL
            found.append(_windows(ring + outward(ring) * read_at(gaps, ring[:, None])[:, 0].clip(0, 2 * CRACK)))
    windows = np.concatenate(found)
    windows = windows[(read_at(gaps, windows).max(1, initial=0) < 2 * CRACK) & (read_at(depths, windows).mean(1) > 0)]
    return windows[np.abs(windows[:, -1] - windows[:, 0]) < STRAIGHT * WINDOW]


def proposals(
    windows: np.ndarray,
    pieces: np.ndarray,
    theirs: np.ndarray,
    by_colour: Callable[[np.ndarray], np.ndarray],
    tick: Tick,
) -> Poses:
    """Poses that lay these pieces, whose windows are `theirs`, along the open windows.

    `by_colour` gives the (pieces, places) log odds of their lying near some places.
    """
    middles = theirs.mean(2)
    centred = (theirs - middles[..., None]).reshape(-1, POINTS)
    powers, conjugates = np.square(np.abs(centred)).sum(1), centred.conj().T.copy()

    def search(some: np.ndarray) -> tuple[np.ndarray, ...]:
        own = (some - some.mean(1, keepdims=True)).astype(np.complex64)
        products = own @ conjugates
        misses = (powers - 2 * np.abs(products)).reshape(len(some), len(pieces), STARTS)
        starts = misses.argmin(2)
        least = np.take_along_axis(misses, starts[..., None], 2)[..., 0] + np.square(np.abs(own)).sum(1, keepdims=True)
        least = np.sqrt(np.maximum(least, 0) / POINTS)
        ahead = 0.3j * np.exp(1j * np.angle(some[:, -1] - some[:, 0]))
        costs = least - COLOUR * by_colour(some.mean(1) + ahead).T.clip(-3, 0)
        window, piece = np.indices(costs.shape)[0, :, :TRIED], np.argsort(costs, 1, kind="stable")[:, :TRIED]
        window, piece = (one[least[window, piece] < WORST] for one in (window, piece))
        spins = np.exp(1j * np.angle(products[window, piece * STARTS + starts[window, piece]])).astype(complex)
        return pieces[piece], some.mean(1)[window] - spins * middles[piece, starts[window, piece]], spins

    parts = in_batches(search, windows, max(AT_ONCE // len(centred), 16), tick) if len(pieces) else []
    return Poses.at(*map(np.concatenate, zip(*parts, strict=True))) if parts else Poses.none()
