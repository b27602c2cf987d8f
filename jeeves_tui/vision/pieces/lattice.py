"""Read a block's outline as a chain of pieces' sides, and so find the cells within it.

Every stretch of the outline is judged as a side, and dynamic programming finds the best chain round it. Only that of
a true block closes when it is walked on squared paper: pieces that merely touch or overlap share no lattice.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from jeeves_tui.vision.outline import as_complex, as_points, resample, resampled
from jeeves_tui.vision.pieces.shape import CORNER_BLUNTNESS, FLAT_WITHIN, ROUGH_POINTS, SIDE_STRAY, on_chord, strays

STEPS_A_SIDE = 18  # places along the outline that are tried as corners
FINER = 4  # points of the outline to each of those
SPANS = np.arange(11, 52)  # steps along a side: from a short flat one to a long one with a large tab
LENGTHS = 0.58, 1.6  # of the usual side, between corners
# What one unit of misfit is: in the log of a side's length, and in radians off its row or column.
FIRST_SPREAD = 0.22, 0.2  # before the block's own oblong and shear are known
SPREAD = 0.12, 0.13
MOST_FLAT = 0.6  # share of the outer sides: a corner of the frame has half, and a card or a box has more
LOWEST_TABS = 0.2  # of the side, for the usual tab: dies cut 0.22 to 0.4, and squares of four pieces show half that
OFF_BORDER = 4.0  # misfit of a flat side where no border can be: it is a blank that the outline missed
SHOULDER_SLOPE = 1.0  # radians by which a side may leave its corner off its chord
TIP = 6  # points each way within which a corner moves to the outline's tip
UNITS = (1, 1j, -1, -1j)  # a step in each direction, as column + row * 1j
ROUND_A_CELL = (0, 1, 1 + 1j, 1j, 0)  # its corners, clockwise

Node = complex  # a corner of the lattice, as column + row * 1j. A cell goes by its top left corner


@dataclass(frozen=True)
class Lattice:
    cells: list[Node]
    corners: dict[Node, complex]  # where each lies
    ring: np.ndarray  # the outline, clockwise and complex
    sides: dict[tuple[Node, Node], np.ndarray]  # its stretches from corner to corner
    misfits: np.ndarray  # of each of those sides
    size: float  # the side of a square with a cell's area

    @property
    def misfit(self) -> float:
        return float(self.misfits.mean())

    @property
    def oblong(self) -> float:
        """The log of a cell's longer side over its shorter."""
        lengths = np.array([abs(side[-1] - side[0]) for side in self.sides.values()])
        across = np.array([start.imag == end.imag for start, end in self.sides])
        return float(abs(np.log(lengths[across].mean() / lengths[~across].mean())))

    def moved(self, origin: complex, zoom: float) -> "Lattice":
        """In the pixels of a picture that starts at `origin`, and is enlarged."""
        corners = {node: (corner - origin) * zoom for node, corner in self.corners.items()}
        sides = {edge: (side - origin) * zoom for edge, side in self.sides.items()}
        return Lattice(self.cells, corners, (self.ring - origin) * zoom, sides, self.misfits, self.size * zoom)


@dataclass(frozen=True)
class Chain:
    """An outline as sides, which need not close on any lattice."""

    ring: np.ndarray  # the outline, complex
    ends: np.ndarray  # of the sides, as places in the ring
    directions: np.ndarray  # into UNITS
    misfits: np.ndarray
    across: complex  # the usual side in direction 0
    down: complex

    @property
    def corners(self) -> np.ndarray:
        return self.ring[self.ends]

    @property
    def sides(self) -> list[np.ndarray]:
        return [between(self.ring, *ends) for ends in zip(np.roll(self.ends, 1), self.ends, strict=True)]

    @property
    def size(self) -> float:
        return float(abs((self.across.conjugate() * self.down).imag) ** 0.5)


def between(ring: np.ndarray, first: int, last: int) -> np.ndarray:
    return ring.take(first + np.arange((last - first) % len(ring) + 1), mode="wrap")


def _tamed(squares: np.ndarray) -> np.ndarray:
    return 3 * np.log1p(squares / 3)


def side_bulges(sides: Iterable[np.ndarray]) -> np.ndarray:
    """How far each complex curve strays from its chord, either way, in lengths of that."""
    return np.array([np.abs(on_chord(side).imag).max() for side in sides])


def side_misfits(sides: list[np.ndarray]) -> np.ndarray:
    """How unlike a piece's side each complex curve is."""
    return _tamed(strays(on_chord(resampled(sides, ROUGH_POINTS))) / SIDE_STRAY**2)


def _shape_misfits(ring: np.ndarray, side: float) -> tuple[np.ndarray, np.ndarray]:
    """(steps, SPANS): the chord of the stretch that ends at each step, and how unlike a side that stretch is."""
    steps = ring[::FINER]
    chords = steps[:, None] - steps[(np.arange(len(steps))[:, None] - SPANS) % len(steps)]
    last = steps - np.roll(steps, 2)
    first = last[(np.arange(len(steps))[:, None] - SPANS + 2) % len(steps)]
    level = np.maximum(*(np.abs(np.angle(chords * one.conj())) for one in (first, last[:, None]))) < SHOULDER_SLOPE
    end, span = np.nonzero(level & (np.abs(chords) > LENGTHS[0] * side) & (np.abs(chords) < LENGTHS[1] * side))
    along = np.rint(FINER * (end[:, None] - SPANS[span, None] * np.linspace(1, 0, ROUGH_POINTS))).astype(int)
    misfits = np.full(chords.shape, np.inf, np.float32)
    misfits[end, span] = _tamed(strays(on_chord(ring.take(along, mode="wrap"))) / SIDE_STRAY**2)
    return chords + 1e-9, misfits


def _turn_misfits(ring: np.ndarray) -> np.ndarray:
    """(steps, direction before, direction after) at a corner."""
    steps = ring[::FINER]
    turning = np.angle((np.roll(steps, -2) - steps) * (steps - np.roll(steps, 2)).conj())
    quarters = (np.arange(4) - np.arange(4)[:, None] + 1) % 4 - 1
    misfits = _tamed(((turning[:, None, None] - quarters * np.pi / 2) / CORNER_BLUNTNESS) ** 2)
    return np.where(quarters == 2, np.inf, misfits)


def _best_chain(sides: np.ndarray, turns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """The step at which each side ends, its direction and its misfit. `sides` are (steps, SPANS, directions) misfits.

    A ring has no start, so the chain runs three laps, and by the middle one has forgotten where it began.
    """
    count, lead = len(sides), SPANS[-1]
    leaving = np.zeros((lead + 3 * count, 4))
    # What is chosen among comes first, since NumPy is slow to search a short last axis.
    starts = sliding_window_view(leaving, lead - SPANS[0] + 1, 0)[..., ::-1].transpose(2, 0, 1)
    by_span, by_turn = (np.tile(one, (4, 1, 1)).swapaxes(0, 1).copy() for one in (sides, turns))
    for first in range(lead, len(leaving), SPANS[0]):
        at = np.s_[first : min(first + SPANS[0], len(leaving))]
        coming = (starts[:, at.start - lead : at.stop - lead] + by_span[:, at]).min(0)
        leaving[at] = (coming.T[..., None] + by_turn[:, at]).min(0)
    if np.isinf(leaving[-lead:].min()):
        return None
    end, after = divmod(int(leaving[-lead:].argmin()) + 4 * (len(leaving) - lead), 4)
    chain: dict[int, tuple[int, int, float]] = {}
    while end >= lead:
        totals = leaving[end - SPANS] + sides[end % count]
        direction = int((totals.min(0) + turns[end % count, :, after]).argmin())
        span = totals[:, direction].argmin()
        chain[end] = end % count, direction, sides[end % count, span, direction] + turns[end % count, direction, after]
        if end + count in chain:
            ends, directions, misfits = zip(*(chain[one] for one in sorted(chain) if one < end + count), strict=True)
            return np.array(ends), np.array(directions), np.array(misfits)
        end, after = end - SPANS[span], direction
    return None


def _cells(nodes: np.ndarray) -> list[Node]:
    """Within a closed walk."""
    polygon = as_points(nodes).astype(np.float32)
    (left, top), (right, bottom) = polygon.min(0).astype(int), polygon.max(0).astype(int)
    return [
        complex(col, row)
        for row in range(top, bottom)
        for col in range(left, right)
        if cv2.pointPolygonTest(polygon, (col + 0.5, row + 0.5), False) > 0
    ]


def _with_inner_corners(outer: dict[Node, complex], cells: list[Node]) -> dict[Node, complex]:
    """Each inner corner lies in the middle of its four neighbours."""
    inner = [cell for cell in cells if cell not in outer]
    weights = 4 * np.eye(len(inner)) - (np.abs(np.subtract.outer(inner, inner)) == 1)
    known = [sum(outer.get(node + unit, 0j) for unit in UNITS) for node in inner]
    return outer | dict(zip(inner, np.linalg.solve(weights, known).tolist(), strict=True))


def _off_border(nodes: np.ndarray, directions: np.ndarray, flat: np.ndarray) -> np.ndarray:
    """The flat sides that are not among the outermost in their direction, or lie in line with a tab or a blank."""
    reach, off = (nodes * 1j / np.take(UNITS, directions)).real, flat.copy()
    for direction in range(4):
        outermost = (directions == direction) & (reach == reach[directions == direction].max())
        off[outermost] &= not flat[outermost].all()
    return off


def read_chain(outline: np.ndarray, side: float, flaw: float = np.inf) -> Chain | None:
    """The best reading of a clockwise outline as sides of about this length. None has a misfit over `flaw`."""
    count = round(cv2.arcLength(outline.astype(np.float32), True) / side * STEPS_A_SIDE)
    if count < 2 * SPANS[-1]:
        return None
    ring = as_complex(resample(np.vstack([outline, outline[:1]]), FINER * count + 1))[:-1]
    (chords, shapes), turns = _shape_misfits(ring, side), _turn_misfits(ring)
    possible = np.isfinite(shapes)
    across = side * np.exp(1j * np.angle((np.exp(-3 * shapes[possible] + 4j * np.angle(chords[possible]))).sum()) / 4)
    down = 1j * across
    for length, heading in FIRST_SPREAD, SPREAD:
        off, sides = chords[possible][:, None] / [across, down, -across, -down], np.full((*shapes.shape, 4), np.inf)
        sides[possible] = shapes[possible][:, None] + (np.log(abs(off)) / length) ** 2 + (np.angle(off) / heading) ** 2
        chain = _best_chain(np.minimum(sides, flaw), turns)
        if chain is None or len(set(chain[1])) < 4:
            return None
        ends, directions, misfits = chain
        runs = (ring[FINER * ends] - ring[FINER * np.roll(ends, 1)]) * np.where(directions < 2, 1, -1)
        across, down = (
            np.average(runs, weights=(directions % 2 == axis) * ((misfits < flaw) + 1e-6)) for axis in (0, 1)
        )

    # Where the chain turns, its corner is the point that reaches furthest into the turn.
    headings = np.array([across, down, -across, -down])[directions]
    tips = headings / abs(headings) - np.roll(headings / abs(headings), -1)
    near = FINER * ends[:, None] + np.arange(-TIP, TIP + 1)
    furthest = (ring.take(near, mode="wrap") * tips[:, None].conj()).real.argmax(1) - TIP
    at = (FINER * ends + furthest * (directions != np.roll(directions, -1))) % len(ring)
    return Chain(ring, at, directions, misfits, across, down)


def read_lattice(outline: np.ndarray, side: float) -> Lattice | None:
    """The best reading of a clockwise outline as pieces with about this side, if that reading closes."""
    if (chain := read_chain(outline, side)) is None:
        return None
    nodes = np.take(UNITS, chain.directions).cumsum()
    if nodes[-1] or len(set(nodes)) < len(nodes):
        return None
    sides = dict(zip(pairwise([nodes[-1].item(), *nodes.tolist()]), chain.sides, strict=True))
    bulges = side_bulges(sides.values())
    flat = bulges < FLAT_WITHIN
    if flat.mean() > MOST_FLAT or np.median(bulges[~flat]) < LOWEST_TABS:
        return None
    misfits = chain.misfits + OFF_BORDER * _off_border(nodes, chain.directions, flat)
    cells = _cells(nodes)
    corners = _with_inner_corners(dict(zip(nodes.tolist(), chain.corners.tolist(), strict=True)), cells)
    return Lattice(cells, corners, chain.ring, sides, misfits, chain.size)
