"""All that Jeeves can say of one state: by piece id for play, and as a report to print."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from jeeves_tui.assistant.free.map import to_box
from jeeves_tui.assistant.hint_steps import Area
from jeeves_tui.assistant.layout import Layout
from jeeves_tui.assistant.layouts import layout_of
from jeeves_tui.assistant.lies import Spread, where_they_lie
from jeeves_tui.hint import HOPELESS, PROBABLE, Hint, Join, Region, Spot
from jeeves_tui.matching.grid.picture.grid_check import UNSETTLED
from jeeves_tui.session.grid import Corners, Cut, Grid, Point
from jeeves_tui.session.state import Sighting, State

Laid = dict[str, tuple[Spot, float | None]]  # some pieces' cells, and their turns where those are known


@dataclass(frozen=True)
class Advice:
    """The hints for one state. Each solver has a subclass, and this one answers as if no piece had been matched."""

    state: State
    hints: Mapping[str, list[Hint]]  # by piece id, likeliest first; empty for a placed piece
    notes: tuple[str, ...] = ()  # warnings that the hints may all be wrong
    regions: Mapping[str, Region] = field(default_factory=dict)  # for the pieces whose first hint is not sure
    corners: Corners | None = None  # of the whole puzzle on the box photo, as the pieces show it to be
    twins: Mapping[str, str] = field(default_factory=dict)  # the pieces that were packed twice, each way round
    span: tuple[int, int] | None = None  # the rows and columns, if one cluster runs from border to border both ways
    better_grid: Grid | None = None  # that the pieces line up on in the picture, if it is not the state's
    better_corners: Corners | None = None  # of another picture on the box, if it is the one that the pieces match
    better_cut: Cut | None = None  # that the pieces show, if it is not the state's
    better_count: int | None = None  # of a free cut whose pieces fill it
    set_aside: bool = False  # the box, which does not seem to show this puzzle
    numbering: float = 1  # the chance that the rows and columns are numbered rightly, where that is not sure
    fills_corners: bool = False  # though the state has an outline
    outlines: Mapping[Spot, np.ndarray] = field(default_factory=dict, compare=False, repr=False)  # as in Layout

    @cached_property
    def layout(self) -> Layout:
        return self.layout_for(self.state)

    def layout_for(self, state: State, last: Sequence[Spot] = ()) -> Layout:
        """Of a state that may be later than this advice."""
        return layout_of(state, last, self.outlines, self.numbering == 1)

    @cached_property
    def spots(self) -> Mapping[str, list[Hint]]:
        """The hints, with the chance of the spot on the picture. Print finds that however the rows are numbered."""
        if self.numbering == 1:
            return self.hints
        return {
            piece: [one._replace(chance=one.chance / self.numbering) for one in hints]
            if self.has_print(piece)
            else hints
            for piece, hints in self.hints.items()
        }

    @property
    def alarms(self) -> tuple[str, ...]:
        """The notes that put even the spots and the joins in doubt."""
        return tuple(note for note in self.notes if note != UNSETTLED)

    @cached_property
    def strays(self) -> Mapping[str, float]:
        """Each piece's chance of being from another puzzle. One that is placed or has a twin is not."""
        chances, pieces = {} if self.better_grid or self.better_cut else self._stray_chances(), self.state.pieces
        return {name: 0 if pieces[name].placed or name in self.twins else chances.get(name, 0) for name in pieces}

    def _stray_chances(self) -> Mapping[str, float]:
        return {}

    def is_stray(self, piece: str) -> bool:
        return self.strays.get(piece, 0) >= PROBABLE

    def has_print(self, piece: str) -> bool:
        """Whether the user could check its place against the picture."""
        return True

    @cached_property
    def mosaic(self) -> np.ndarray | None:
        """The pieces assembled, as RGB, where no cells say how they lie."""
        return None

    def heat(self, piece: str) -> np.ndarray:
        """A piece's (rows, cols) chances."""
        return np.zeros(self.state.grid)

    def fillers(self, cell: Spot, top: int) -> list[tuple[str, Hint]]:
        """The loose pieces for an open cell, likeliest first."""
        return []

    def neighbours(self, piece: str) -> list[tuple[str, Join]]:
        """The pieces that may fit this one, likeliest first. One that the user has joined to it has a chance of 1."""
        return []

    def joins(self) -> list[tuple[str, str, Join]]:
        """The pairs that are probably neighbours, each once, likeliest first."""
        order = {piece: number for number, piece in enumerate(self.state.pieces)}
        found = [(piece, *one) for piece in order for one in self.neighbours(piece) if order[piece] < order[one[0]]]
        return sorted((one for one in found if one[2].chance >= PROBABLE), key=lambda one: -one[2].chance)

    def look_alikes(self, piece: str, facing: float) -> list[str]:
        """The pieces that come nearest to fitting the side that faces this way, nearest first."""
        return []

    def sides(self) -> dict[str, tuple[int, ...]]:
        """Each piece's tabs, blanks and flat sides, clockwise."""
        return {}

    def flat_sides(self, piece: str) -> int:
        """How many of its sides surely lie on the border."""
        return 0

    def is_face_down(self, seen: Sighting) -> bool:
        return False

    def is_mirrored(self, photo: int) -> bool:
        return False

    def is_flipped(self, seen: Sighting) -> bool:
        """Whether the hints are for the mirror image of this sighting."""
        return self.is_face_down(seen) != self.is_mirrored(seen.photo)

    def turn_in(self, piece: str, cell: Spot) -> float | None:
        """How the piece would lie in this cell, if that is sure."""
        return None

    def pose_at(self, piece: str, cell: Spot, turn: float | None) -> tuple[Spot, float | None]:
        """What the user means who puts the piece there."""
        return cell if self.layout.has_rows else (float(cell[0]), float(cell[1])), turn

    def as_joined(self, pieces: Sequence[str], turn: float) -> dict[str, tuple[np.ndarray, float]]:
        """Their outlines side by side, and their turns from the first one's, where no cells say how they lie."""
        return {}

    def block_at(self, state: State, piece: str, cell: Spot, turn: float | None) -> Laid:
        """A piece and those joined to it, in a state that may be later than this advice."""
        return {piece: (cell, turn)}

    def groups(self) -> list[dict[str, Hint]]:
        """Loose pieces that probably join, largest group first."""
        return []

    def suspects(self) -> dict[str, Hint | None]:
        """The placed pieces that the evidence contradicts, each with a better place if there is one."""
        return {}

    def unfilled(self) -> Sequence[Spot]:
        """The open cells that no piece fits, once about all the pieces are in."""
        return []


@dataclass(frozen=True)
class PieceReport:
    """One piece."""

    id: str
    sightings: Sequence[tuple[int, np.ndarray]]  # the photo's number from 0 and the outline, oldest first
    placed: Spot | None = None
    hints: Sequence[Hint] = ()
    region: Region | None = None
    aliases: Sequence[str] = ()  # the later sightings' ids
    neighbours: Sequence[tuple[str, Join]] = ()  # likeliest first
    directions: str | None = None  # to the first hint's cell
    lies: str | None = None  # on the table, unless it is placed
    stray: float = 0  # the chance that it is from another puzzle


@dataclass(frozen=True)
class Report:
    """A whole puzzle."""

    layout: Layout
    entries: Sequence[PieceReport]
    notes: Sequence[str]  # on the photos
    warnings: Sequence[str] = ()  # that the hints may all be wrong
    joins: Mapping[tuple[str, str], float] = field(default_factory=dict)  # the chance of each pair, likeliest first
    whole: Corners | None = None  # as Advice.corners
    set_aside: bool = False

    def on_box(self, spot: Spot) -> Point | None:
        """The pixel of the box photo at a spot."""
        if self.set_aside or not (corners := self.whole or self.corners):
            return None
        x, y, depth = to_box(corners) @ ((spot[1] + 0.5) / self.grid.cols, (spot[0] + 0.5) / self.grid.rows, 1)
        return round(float(x / depth), 1), round(float(y / depth), 1)

    @property
    def grid(self) -> Grid:
        return self.layout.state.grid

    @property
    def corners(self) -> Corners | None:
        return self.layout.state.corners


def report_on(
    advice: Advice, outline: Callable[[Sighting], np.ndarray], notes: Sequence[str], last: Sequence[Spot] = ()
) -> Report:
    """Every piece with its outlines and hints. `last` are the cells that the latest move filled."""
    state = advice.state
    layout, lies, photos = (
        advice.layout_for(state, last),
        dict[str, str](),
        defaultdict[int, dict[int, np.ndarray]](dict),
    )
    for seen in (seen for piece in state.pieces.values() for seen in piece.sightings):
        photos[seen.photo][seen.outline] = outline(seen)
    for photo, outlines in photos.items():
        lies |= where_they_lie(state, photo, Spread(outlines), advice.is_mirrored(photo))
    entries = [
        PieceReport(
            name,
            [(seen.photo, outline(seen)) for seen in piece.sightings],
            piece.placed,
            advice.hints[name],
            advice.regions.get(name),
            piece.aliases,
            advice.neighbours(name),
            next((layout.directions(hint.spot) for hint in advice.hints[name]), None),
            lies.get(name),
            advice.strays[name],
        )
        for name, piece in state.pieces.items()
    ]
    # What the user has joined is a fact, even where the solver finds no way to lay the two together.
    confirmed = {pair: 1.0 for pair, fits in state.joins.items() if fits}
    pairs = confirmed | {(one, other): join.chance for one, other, join in advice.joins()} | confirmed
    return Report(layout, entries, notes, advice.notes, pairs, advice.corners, advice.set_aside)


def area_of_region(region: Region) -> Area:
    def span(line: str, first: int, last: int) -> str:
        return f"{line} {first + 1}" if first == last else f"{line}s {first + 1}-{last + 1}"

    rows, cols = span("row", region.top, region.bottom), span("column", region.left, region.right)
    return Area(range(region.top, region.bottom + 1), range(region.left, region.right + 1), f"{rows}, {cols}")


def say_region(region: Region, layout: Layout) -> str:
    """Such as `probably in rows 3-7, columns 10-18, 85%`."""
    if region.chance < HOPELESS:
        return "seems to fit no open cell"
    likely = "probably" if region.chance >= PROBABLE else "perhaps"
    return f"{likely} in {layout.name_area(area_of_region(region))}, {min(region.chance, 0.99):.0%}"
