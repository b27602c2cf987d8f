"""All that Jeeves can say of one state: by piece id for play, and as a report to print."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from jeeves_tui.assistant.directions import Landmarks, just_placed
from jeeves_tui.hint import HOPELESS, SURE, Hint, Join, Region
from jeeves_tui.matching.board import borders
from jeeves_tui.session.grid import Cell, Corners, Grid, check_corners
from jeeves_tui.session.state import Sighting, State
from jeeves_tui.solver import groups, mistakes
from jeeves_tui.solver.joins import joins
from jeeves_tui.solver.placing import place_block
from jeeves_tui.solver.solution import Solution

PROBABLE = 0.5  # chance from which a join is reported
SURELY_FLAT = 4.0  # log odds of a side lying on the border: a low tab or a blurred blank gets up to 3


@dataclass(frozen=True)
class Advice:
    """The hints for one state."""

    state: State
    hints: Mapping[str, list[Hint]]  # by piece id, likeliest first; empty for a placed piece
    notes: tuple[str, ...] = ()  # warnings that the hints may all be wrong
    regions: Mapping[str, Region] = field(default_factory=dict)  # for the pieces whose first hint is not sure
    corners: Corners | None = None  # of the whole puzzle on the box photo, as the pieces show it to be
    solution: Solution | None = field(default=None, compare=False, repr=False)  # None with no pieces

    def heat(self, piece: str) -> np.ndarray:
        """A piece's (rows, cols) chances."""
        if self.solution is None or piece not in self.state.pieces:
            return np.zeros(self.state.grid)
        return self.solution.heat(list(self.state.pieces).index(piece))

    def fillers(self, cell: Cell, top: int) -> list[tuple[str, Hint]]:
        """The loose pieces for an open cell, likeliest first."""
        ids = list(self.state.pieces)
        return [(ids[piece], hint) for piece, hint in self.solution.fillers(cell, top)] if self.solution else []

    def neighbours(self, piece: str) -> list[tuple[str, Join]]:
        """The pieces that may fit this one, likeliest first. One that the user has joined to it has a chance of 1."""
        return self._neighbours.get(piece, [])

    def joins(self) -> list[tuple[str, str, Join]]:
        """The pairs that are probably neighbours, each once, likeliest first."""
        order = {piece: number for number, piece in enumerate(self.state.pieces)}
        found = [(piece, *one) for piece in order for one in self.neighbours(piece) if order[piece] < order[one[0]]]
        return sorted((one for one in found if one[2].chance >= PROBABLE), key=lambda one: -one[2].chance)

    @cached_property
    def _neighbours(self) -> dict[str, list[tuple[str, Join]]]:
        ids, found = list(self.state.pieces), joins(self.solution) if self.solution else {}
        return {ids[piece]: [(ids[other], join) for other, join in own] for piece, own in found.items()}

    @property
    def span(self) -> tuple[int, int] | None:
        """The rows and columns, if one cluster runs from border to border both ways."""
        clusters = self.solution.doubts.clusters if self.solution else None
        return clusters.span if clusters else None

    @property
    def better_grid(self) -> Grid | None:
        """The grid that the pieces line up on in the picture, if it is not the state's."""
        better = self.solution.problem.by_piece.evidence.calibration.better_grid.tolist() if self.solution else ()
        return Grid(*better) if better else None

    @property
    def better_corners(self) -> Corners | None:
        """Those of another picture on the box, if it is the one that the pieces match."""
        better = self.solution.problem.by_piece.evidence.calibration.better_corners if self.solution else np.zeros(0)
        return check_corners(np.round(better, 1).reshape(4, 2).tolist()) if better.size else None

    def is_flipped(self, seen: Sighting) -> bool:
        """Whether the hints are for the mirror image of this sighting."""
        if self.solution is None or seen.photo >= len(self.state.photos):
            return False
        evidence = self.solution.problem.by_piece.evidence
        number = sum(photo.pieces for photo in self.state.photos[: seen.photo]) + seen.outline
        return bool((evidence.mirrored ^ evidence.face_down)[number : number + 1].any())

    def turn_in(self, piece: str, cell: Cell) -> float | None:
        """How the piece would lie in this cell, if that is sure."""
        if self.solution is None or piece not in self.state.pieces or not self.state.grid.holds(cell):
            return None
        number, place = list(self.state.pieces).index(piece), self.solution.problem.number(cell)
        chances = self.solution.placements(number)[place]
        sure = chances.max() > SURE * chances.sum()
        return self.solution.hint(number, place, int(chances.argmax()), 1).turn if sure else None

    def block_at(
        self, state: State, piece: str, cell: Cell, turn: float | None
    ) -> dict[str, tuple[Cell, float | None]]:
        """The cells and turns of a piece and those joined to it, in a state that may be later than this advice."""
        ids = list(self.state.pieces)
        numbers = {name: number for number, name in enumerate(ids)}
        if self.solution is None or piece not in numbers:
            return {piece: (cell, turn)}
        known = {pair: fits for pair, fits in state.joins.items() if pair[0] in numbers and pair[1] in numbers}
        joins = {(numbers[one], numbers[other]): fits for (one, other), fits in known.items()}
        placed = {numbers[name]: at for at, name in state.board.items() if name in numbers}
        laid = place_block(self.solution, joins, placed, state.built, numbers[piece], cell, turn)
        return {ids[number]: place for number, place in laid.items()}

    def flat_sides(self, piece: str) -> int:
        """How many of its sides surely lie on the border. A blank can pass for flat, so its cells must agree."""
        if self.solution is None or piece not in self.state.pieces:
            return 0
        number = list(self.state.pieces).index(piece)
        by_bordering = self.solution.problem.by_piece.frames[number, 0]
        flat = int((by_bordering[1 << np.arange(4)] - by_bordering[0] > SURELY_FLAT).sum())
        agreeing = self.solution.heat(number).ravel() @ (borders(*self.state.grid).sum(1) >= flat)
        return flat if agreeing > SURE or not self.state.grid_known else 0

    def groups(self) -> list[dict[str, Hint]]:
        """Loose pieces that probably join, largest group first."""
        ids, found = list(self.state.pieces), groups.groups(self.solution) if self.solution else []
        return [{ids[piece]: hint for piece, hint in group.items()} for group in found]

    def suspects(self) -> dict[str, Hint | None]:
        """The placed pieces that the evidence contradicts, each with a better place if there is one."""
        ids = list(self.state.pieces)
        return {ids[piece]: hint for piece, hint in mistakes.suspects(self.solution).items()} if self.solution else {}

    def unfilled(self) -> list[Cell]:
        """The open cells that no piece fits, once about all the pieces are in."""
        return mistakes.unfilled(self.solution) if self.solution else []


@dataclass(frozen=True)
class PieceReport:
    """One piece."""

    id: str
    sightings: Sequence[tuple[int, np.ndarray]]  # the photo's number from 0 and the outline, oldest first
    placed: Cell | None = None
    hints: Sequence[Hint] = ()
    region: Region | None = None
    aliases: Sequence[str] = ()  # the later sightings' ids
    neighbours: Sequence[tuple[str, Join]] = ()  # likeliest first
    directions: str | None = None  # to the first hint's cell


@dataclass(frozen=True)
class Report:
    """A whole puzzle."""

    grid: Grid
    corners: Corners | None
    entries: Sequence[PieceReport]
    notes: Sequence[str]  # on the photos
    warnings: Sequence[str] = ()  # that the hints may all be wrong
    joins: Mapping[tuple[str, str], float] = field(default_factory=dict)  # the chance of each pair, likeliest first
    built: Sequence[Cell] = ()
    grid_known: bool = True


def report_on(
    advice: Advice, outline: Callable[[Sighting], np.ndarray], notes: Sequence[str], last: Sequence[Cell] = ()
) -> Report:
    """Every piece with its outlines and hints. `last` are the cells that the latest move filled."""
    state = advice.state
    landmarks = Landmarks(state.grid, state.built, just_placed(state, last))
    entries = [
        PieceReport(
            name,
            [(seen.photo, outline(seen)) for seen in piece.sightings],
            piece.placed,
            advice.hints[name],
            advice.regions.get(name),
            piece.aliases,
            advice.neighbours(name),
            next((landmarks.directions(hint[:2]) for hint in advice.hints[name]), None),
        )
        for name, piece in state.pieces.items()
    ]
    # What the user has joined is a fact, even where the solver finds no way to lay the two together.
    confirmed = {pair: 1.0 for pair, fits in state.joins.items() if fits}
    pairs = confirmed | {(one, other): join.chance for one, other, join in advice.joins()} | confirmed
    return Report(state.grid, state.corners, entries, notes, advice.notes, pairs, state.built, state.grid_known)


def say_region(region: Region) -> str:
    """Such as `probably in rows 3-7, columns 10-18, 85%`."""
    if region.chance < HOPELESS:
        return "seems to fit no open cell"

    def span(line: str, first: int, last: int) -> str:
        return f"{line} {first + 1}" if first == last else f"{line}s {first + 1}-{last + 1}"

    rows, cols = span("row", region.top, region.bottom), span("column", region.left, region.right)
    return f"{'probably' if region.chance >= 0.5 else 'perhaps'} in {rows}, {cols}, {min(region.chance, 0.99):.0%}"
