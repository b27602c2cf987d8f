"""The layout of a free cut. Directions are from the picture, its border and what is built."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import product
from math import atan2, degrees, dist

import cv2
import numpy as np

from jeeves_tui.assistant.free.map import UNIT_SQUARE, border_of, shares_of
from jeeves_tui.assistant.hint_steps import Area, HintStep, part_of
from jeeves_tui.assistant.layout import Layout
from jeeves_tui.blocks import block_of, neighbours_in
from jeeves_tui.hint import Spot, cell_at
from jeeves_tui.session.grid import Cell, name_cell
from jeeves_tui.session.state import State
from jeeves_tui.wording import fraction

SAME = 0.3  # squares between two middles, within which even slivers lie on each other
BODY = 0.56  # squares: the radius of a disc with a piece's area
NEIGHBOURS = 1.4  # squares between the middles of pieces that touch, at most but for large ones
FURTHEST = 3.0  # the same for large ones
MEETING = 0.1  # squares between two outlines that touch
AT_BORDER = 0.2, 0.75  # squares from the border, within which an outline, or else a middle, is an edge piece's
ABOUT_ALL = 0.95  # of the count, which lids round
HEMMED_IN = 1.9  # radians round a gap without a neighbour, under which it is a hole
WAYS = (
    "above",
    "above and right of",
    "right of",
    "below and right of",
    "below",
    "below and left of",
    "left of",
    "above and left of",
)
FROM_THE_GAP = "above it", "on its right", "below it", "on its left"
_DISC = BODY * np.c_[np.cos(np.arange(16) * np.pi / 8), np.sin(np.arange(16) * np.pi / 8)]


class FreeLayout(Layout):
    """A spot with an outline is a pose. Any other is a square that the user points at, or a piece of unknown turn."""

    has_rows = False

    def __init__(self, state: State, last: Sequence[Spot], outlines: Mapping[Spot, np.ndarray]) -> None:
        super().__init__(state, last)
        self.outlines, self._scale = outlines, np.array(state.grid[::-1], np.float32)
        border = border_of(state.corners, state.outline) if state.corners else UNIT_SQUARE
        self.border, self._border = border if state.outline else None, border * self._scale

    @property
    def name(self) -> str:
        return "free cut"

    @property
    def size(self) -> int:
        """The count is rough, and so are marked squares."""
        state, loose = self.state, len(self.state.pieces) > len(self.state.board)
        return max(state.count or 0, len(state.board) + len(state.marks) + loose)

    def name_of(self, cell: Spot) -> str:
        return name_cell((float(cell[0]), cell[1]))

    def name_area(self, area: Area) -> str:
        if area == part_of(self.state.grid, (area.rows[0], area.cols[0])):
            return area.words
        return f"squares {area.rows[0] + 1},{area.cols[0] + 1} to {area.rows[-1] + 1},{area.cols[-1] + 1}"

    def covers(self, cell: Spot) -> np.ndarray:
        if cell in self.outlines:
            return self.outlines[cell]
        if cell in self.state.board:
            return shares_of(cell + _DISC, self.state.grid)
        return np.add([(0, 0), (1, 0), (1, 1), (0, 1)], cell[::-1]) / self._scale

    def lying_at(self, cell: Spot) -> Spot:
        near = self._near(cell, SAME if cell in self.outlines else 2 * NEIGHBOURS)
        if cell in self.outlines:
            return next((one for one in near if one not in self.state.marks), cell)
        middle = shares_of(np.array(cell), self.state.grid).tolist()
        held = (one for one in near if cv2.pointPolygonTest(self.covers(one).astype(np.float32), middle, False) >= 0)
        return next(held, cell)

    def clashes(self, cell: Spot) -> bool:
        off = not self.state.grid.holds(cell) or (cell not in self.outlines and self._depth(cell) < -SAME)
        return off or self.lying_at(cell) in self.built

    def touching(self, cell: Spot) -> list[Spot]:
        """Only what is built, since nothing else has a spot."""
        return [one for one in self._near(cell, NEIGHBOURS) if one != cell]

    def are_apart(self, one: Spot, other: Spot) -> bool:
        return dist(one, other) > FURTHEST

    def frontier(self) -> set[Cell]:
        around = {
            (row + down, col + across) for row, col in self._by_square for down, across in product((-1, 0, 1), repeat=2)
        }
        return {cell for cell in around if self.touching(cell) and self.is_open(cell)}

    def on_border(self, cell: Spot) -> int:
        return len(self._edges(cell)) if self.border is None else int(self._on_rim(cell))

    def directions(self, cell: Spot, step: HintStep = "exact") -> str:
        if step != "exact":
            part = part_of(self.state.grid, cell_at(cell)).words
            where = "anywhere" if part == "anywhere" else f"somewhere in the {part}"
            return where if step == "part" else f"{where}, within the frame on the board"
        if (
            self.border is None
            and len(edges := self._edges(cell)) == 2
            and {*edges} & {"top", "bottom"}
            and {*edges} & {"left", "right"}
        ):
            return f"in the {' '.join(edges)} corner"
        if self.just and self.just != cell and self._meet(self.just, cell):
            return f"{WAYS[round(_bearing(self.just, cell) / 45) % len(WAYS)]} the piece you just placed"
        return self._on_picture(cell) + self._surroundings(cell)

    def _on_picture(self, cell: Spot) -> str:
        low, high = self._border.min(0), self._border.max(0)
        across, down = ((np.add(cell[::-1], 0.5) - low) / (high - low)).tolist()
        if self.border is None and (edges := self._edges(cell)):
            way = (
                f"{fraction(across)} of the way across"
                if edges[0] in ("top", "bottom")
                else f"{fraction(down)} of the way down"
            )
            return f"on the {edges[0]} edge, {way}"
        if self.border is not None and self._on_rim(cell):
            return f"on the rim, at {round(_bearing((0.5, 0.5), (down, across)) / 30) % 12 or 12} o'clock"
        return f"{fraction(across)} of the way across and {fraction(down)} down"

    def _surroundings(self, cell: Spot) -> str:
        bearings = sorted(_bearing(cell, one) for one in self.touching(cell) if self._meet(one, cell))
        if not bearings:
            return ""
        if np.radians(np.diff(bearings, append=bearings[0] + 360).max()) < HEMMED_IN:
            return ", in a hole"
        sides = sorted({round(bearing / 90) % 4 for bearing in bearings})
        if len(sides) > 2:
            return ", in a bay of what is built"
        return (
            f", with {'a piece' if len(bearings) == 1 else 'pieces'} {' and '.join(FROM_THE_GAP[one] for one in sides)}"
        )

    def _meet(self, one: Spot, other: Spot) -> bool:
        if one not in self.outlines or other not in self.outlines:
            return dist(one, other) < 2 * BODY
        apart = (self.outlines[one][:, None] - self.outlines[other]) * self._scale
        return bool((np.linalg.norm(apart, axis=2).min(1) < MEETING).sum() > 2)

    def _edges(self, cell: Spot) -> list[str]:
        """Of a rectangle, those that a piece there has."""
        points, reach = np.array([np.add(cell[::-1], 0.5)]), AT_BORDER[1]
        if cell in self.outlines:
            points, reach = self.outlines[cell] * self._scale, AT_BORDER[0]
        (left, top), (right, bottom) = points.min(0), self._scale - points.max(0)
        return [
            name for name, gap in {"top": top, "bottom": bottom, "left": left, "right": right}.items() if gap < reach
        ]

    def _on_rim(self, cell: Spot) -> bool:
        if cell not in self.outlines or self._depth(cell) > NEIGHBOURS:
            return abs(self._depth(cell)) < AT_BORDER[1]
        points = (self.outlines[cell][::2] * self._scale).tolist()
        return sum(cv2.pointPolygonTest(self._border, point, True) < AT_BORDER[0] / 2 for point in points) > 1

    def _depth(self, cell: Spot) -> float:
        return cv2.pointPolygonTest(self._border, (cell[1] + 0.5, cell[0] + 0.5), True)

    @cached_property
    def _by_square(self) -> Mapping[Cell, list[Spot]]:
        squares = defaultdict(list)
        for spot in self.built:
            squares[cell_at(spot)].append(spot)
        return dict(squares)

    def _near(self, cell: Spot, reach: float) -> list[Spot]:
        """The built spots within so many squares, nearest first."""
        (top, left), (bottom, right) = (cell_at((cell[0] + way, cell[1] + way)) for way in (-reach, reach))
        squares = product(range(top, bottom + 1), range(left, right + 1))
        found = sorted((dist(cell, one), one) for square in squares for one in self._by_square.get(square, ()))
        return [one for apart, one in found if apart < reach]


class ClusterLayout(FreeLayout):
    """With no box, the board only shows the clusters, and no move can name a place on it."""

    has_places = is_veiled = False

    def __init__(self, state: State, last: Sequence[Spot]) -> None:
        super().__init__(state, last, {})

    @property
    def name(self) -> str:
        return "free cut, no box"

    @property
    def size(self) -> int:
        count, found = self.state.count or 0, len(self.state.pieces)
        return found if found >= ABOUT_ALL * count else count

    @cached_property
    def done(self) -> int:
        """The largest block that the user has joined."""
        joined, largest = neighbours_in(self.state.joins), 0
        left = set(joined)
        while len(left) > largest:
            block = block_of(min(left), joined)
            left, largest = left.difference(block), max(largest, len(block))
        return largest


def _bearing(start: Spot, end: Spot) -> float:
    """Clockwise degrees from up."""
    return degrees(atan2(end[1] - start[1], start[0] - end[0])) % 360
