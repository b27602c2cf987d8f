"""Trace the cuts inside a block, between the corners of its lattice.

A cut shows as a thin line, dark or bright, and often faint. The block's outer tabs show what its die makes, so each of
them is laid along the cut, either way round, and bent onto the line. Where no line shows, the cut stays a usual tab.
"""

from dataclasses import dataclass
from itertools import chain, compress, pairwise

import cv2
import numpy as np

from jeeves_tui.vision.outline import resampled, sample, smoothed
from jeeves_tui.vision.pieces.lattice import Lattice, Node, side_bulges
from jeeves_tui.vision.pieces.shape import FLAT_WITHIN, on_chord

SIDE = 100  # pixels to a side, at which a cut is a line about as wide as LINE
LINE = 0.9  # pixels of blur
AROUND = 7.0  # pixels over which the print's own detail is measured, to judge a line against it
GRAIN = 0.002  # curvature of the log brightness that any photo's noise has
POINTS = 64  # along a cut
MODELS = 6  # outer tabs that are tried along each cut
FULL = 0.85  # of the usual tab's height: a lower one was traced badly, and would follow any line in the print
SLIDES = np.linspace(-0.12, 0.12, 5)  # sides by which a tab is tried further along
OFFSETS = np.linspace(-0.108, 0.108, 19)  # sides by which a cut may lie off the tab that it is bent from
# Against a strength of at most 1 at each point:
BENDING = 0.2  # the cost of moving on to the next offset
STRAYING = 0.25  # the cost of lying at the furthest
PLAINLY = 0.1  # the mean lead over the opposite tab, from which a cut is plainly seen
STRAIGHT = 0.15  # the lead of a straight line over any tab, from which two pieces only touch
BY_PRINT = 0.35  # share of the cuts that a line in the print, such as a roof, may make look straight
ROUNDS = 3  # of tracing; between them the corners move to where the cuts cross
CELL_EDGES = (0, 1), (1j, 1 + 1j), (0, 1j), (1, 1 + 1j)  # each rightwards or down

Edge = tuple[Node, Node]


@dataclass(frozen=True)
class Cuts:
    curves: dict[Edge, np.ndarray]  # complex, from the first corner to the second
    corners: dict[Node, complex]
    straight: bool  # whether many are no tab but a straight line, as between edge pieces back to back
    seen: bool  # whether lines show along them, on the whole


class _Grooves:
    """How much each place in a part of the photo is like a thin line."""

    def __init__(self, crop: np.ndarray) -> None:
        grey = cv2.GaussianBlur(np.log(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY) + np.float32(30)), (0, 0), LINE)
        xx, xy, yy = (cv2.Sobel(grey, cv2.CV_32F, *order, scale=0.25) for order in ((2, 0), (1, 1), (0, 2)))
        usual = np.sqrt(cv2.GaussianBlur(xx**2 + 2 * xy**2 + yy**2, (0, 0), AROUND)) + GRAIN
        self._curvatures = cv2.merge([xx / usual, xy / usual, yy / usual])

    def darkness(self, places: np.ndarray, normals: np.ndarray) -> np.ndarray:
        """From 1 on a dark line that crosses the normal to -1 on a bright one. Places are (curves, points, offsets)."""
        found = sample(self._curvatures, places.reshape(len(places), -1)).reshape(*places.shape, 3)
        x, y = normals.real, normals.imag
        return np.tanh((found @ np.stack([x * x, 2 * x * y, y * y], -1)[..., None].astype(np.float32))[..., 0] / 1.5)


def _models(lattice: Lattice) -> np.ndarray:
    """Complex cuts from 0 to 1: tabs to one side, as many to the other, and lastly a straight line."""
    sides = on_chord(resampled(list(lattice.sides.values()), POINTS))
    bulges = sides.imag[np.arange(len(sides)), np.abs(sides.imag).argmax(1)]
    least = FULL * np.median(np.abs(bulges[np.abs(bulges) > FLAT_WITHIN]))
    best = [one for one in np.argsort(lattice.misfits) if abs(bulges[one]) > least][:MODELS]
    tabs = np.where(bulges[best, None] > 0, sides[best], sides[best].conj())
    tabs[::2] = 1 - tabs[::2, ::-1].conj()  # a tab leans either way
    along = np.linspace(0, 1, POINTS)
    shoulders = np.minimum(4 * np.minimum(along, 1 - along), 1)
    slides = SLIDES[:, None] + 0.5 - tabs[:, POINTS // 3 : -POINTS // 3].real.mean(1)
    tabs = (tabs + slides[..., None] * shoulders).reshape(-1, POINTS)
    return np.vstack([tabs, tabs.conj(), along])


def _best_paths(strengths: np.ndarray) -> np.ndarray:
    """For (..., points, offsets) strengths, the total of the best path to each."""
    totals = np.moveaxis(strengths - np.float32(STRAYING * (OFFSETS / OFFSETS[-1]) ** 2), (-2, -1), (0, 1)).copy()
    for before, here in pairwise(totals):
        best, bent = before.copy(), before - BENDING
        np.maximum(best[1:], bent[:-1], out=best[1:])
        np.maximum(best[:-1], bent[1:], out=best[:-1])
        here += best
    return np.moveaxis(totals, (0, 1), (-2, -1))


def _backtracked(totals: np.ndarray) -> np.ndarray:
    """The offsets along the best path, smoothed."""
    path, each = [int(totals[-1].argmax())], np.arange(len(OFFSETS))
    moves = np.array([0, BENDING, np.inf])[np.minimum(np.abs(each - each[:, None]), 2)]
    for before in totals[-2::-1]:
        path.append(int((before - moves[path[-1]]).argmax()))
    return smoothed(OFFSETS[path[::-1]], 1.2, closed=False)


def _traced(grooves: _Grooves, models: np.ndarray, start: complex, end: complex) -> tuple[np.ndarray, float, float]:
    """The cut, and its mean lead in strength over the opposite tab and over a straight line."""
    curves = start + (end - start) * models
    normals = 1j * np.gradient(smoothed(curves, 1, closed=False), axis=1)
    normals /= np.abs(normals) + 1e-9
    darkness = grooves.darkness(curves[..., None] + normals[..., None] * SIDE * OFFSETS, normals)
    totals = _best_paths(np.stack([darkness, -darkness]))
    scores = totals[:, :, -1].max(2) / POINTS
    tone, best = np.unravel_index(scores[:, :-1].argmax(), scores[:, :-1].shape)
    opposite, own = np.sort(scores[:, :-1].max(0).reshape(2, -1).max(1))
    cut = curves[best] + normals[best] * SIDE * _backtracked(totals[tone, best])
    return cut, float(own - opposite), float(own - scores[:, -1].max())


def _crossings(corners: dict[Node, complex], cuts: dict[Edge, tuple[np.ndarray, float]]) -> dict[Node, complex]:
    """The corners, moved to the ends of the cuts as far as those are seen. A cut says nothing along its own line."""
    moved = dict(corners)
    for node in corners:
        for across in True, False:
            ends = [
                (cut[-edge.index(node)], min(lead / PLAINLY, 1) ** 2)
                for edge, (cut, lead) in cuts.items()
                if node in edge and (edge[1] - edge[0] == 1) == across
            ]
            moved[node] += sum((end - corners[node]) * seen for end, seen in ends) / max(len(ends), 1)
    return moved


def _line(edge: Edge) -> tuple[bool, float]:
    """The line of the lattice that it lies on."""
    start, end = edge
    return (True, start.imag) if start.imag == end.imag else (False, start.real)


def trace_cuts(crop: np.ndarray, lattice: Lattice) -> Cuts:
    """The lattice is in the pixels of the RGB `crop`, in which a side is about SIDE long."""
    grooves, models, corners = _Grooves(crop), _models(lattice), lattice.corners
    edges = [(cell + start, cell + end) for cell in lattice.cells for start, end in CELL_EDGES]
    edges = [edge for edge in dict.fromkeys(edges) if edge not in lattice.sides and edge[::-1] not in lattice.sides]
    outer = {
        node: np.concatenate([side for edge, side in lattice.sides.items() if node in edge])
        for node in set(chain(*lattice.sides))
    }
    for _ in range(ROUNDS):
        traced = {edge: _traced(grooves, models, corners[edge[0]], corners[edge[1]]) for edge in edges}
        corners = _crossings(corners, {edge: one[:2] for edge, one in traced.items()})
        corners |= {node: near[np.abs(near - corners[node]).argmin()] for node, near in outer.items()}
    fading = np.maximum(np.linspace(1, -5, POINTS), 0)
    curves = {
        (start, end): cut + (corners[start] - cut[0]) * fading + (corners[end] - cut[-1]) * fading[::-1]
        for (start, end), (cut, *_) in traced.items()
    }
    # Two flat sides can only meet on a line that is flat from end to end, as the border is.
    tabbed = set(map(_line, compress(lattice.sides, side_bulges(lattice.sides.values()) > FLAT_WITHIN)))
    tabbed |= {_line(edge) for edge, (*_, lead) in traced.items() if lead > PLAINLY}
    flat = [edge for edge, (*_, lead) in traced.items() if lead < -STRAIGHT and _line(edge) not in tabbed]
    straight = len(flat) > BY_PRINT * len(traced)
    return Cuts(curves, corners, straight, bool(np.mean([lead for _, lead, _ in traced.values()]) > PLAINLY))
