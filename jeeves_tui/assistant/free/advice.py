"""The free-cut solver's answers, by piece id and on the map."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import dist

import numpy as np

from jeeves_tui.assistant.advice import Laid
from jeeves_tui.assistant.free.joins import JoinsAdvice
from jeeves_tui.assistant.free.layout import ABOUT_ALL, FURTHEST
from jeeves_tui.assistant.free.map import spots_of
from jeeves_tui.hint import PROBABLE, SURE, Hint, Region, Spot, cell_at, is_cell
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.session.grid import Cell, Grid
from jeeves_tui.session.state import State
from jeeves_tui.solver.free.growth import ON_THE_SPOT
from jeeves_tui.solver.free.joins import Neighbours
from jeeves_tui.solver.free.solution import HOLDING, LIKELY_ENOUGH, Solution
from jeeves_tui.vision.outline import as_points

DRAWN = 2  # every so many points of an outline are drawn
NEAR_SQUARE = 0.85  # squares from the middle of one, within which a piece's middle may be meant
REGION = 0.05, 0.95  # the shares of a piece's chance, down and across, between which its region lies
GROUP = 6  # pieces that join: few enough to carry


class OnMap:
    """A solution's poses as hints, which every state that shares the solution can use."""

    def __init__(self, solution: Solution, grid: Grid, turns: np.ndarray) -> None:
        """`turns` are the complex factors from each piece's newest sighting to the one that was matched."""
        self.solution, self._grid, self.turns = solution, grid, turns
        self._size = as_points(np.array(solution.evidence.picture.size))
        self.hints = self.hints_at(solution.poses, solution.chances)
        self.outlines = dict(zip((hint.spot for hint in self.hints), self.drawn(solution.poses), strict=True))

    def spots(self, places: np.ndarray) -> list[Spot]:
        return spots_of(as_points(places) / self._size, self._grid)

    def drawn(self, poses: Poses) -> np.ndarray:
        return (as_points(poses.laid(self.solution.evidence.cutouts.rings[:, ::DRAWN])) / self._size).astype(np.float32)

    def hints_at(self, poses: Poses, chances: np.ndarray) -> list[Hint]:
        degrees = (np.degrees(np.angle(poses.spins * self.turns[poses.pieces])) % 360).tolist()
        return [
            Hint(*cell_at(spot), turn, chance, at=spot)
            for spot, turn, chance in zip(self.spots(poses.places), degrees, chances.tolist(), strict=True)
        ]

    def of(self, piece: int) -> list[Hint]:
        rows = self.solution.rows(piece)
        return self.hints[rows.start : rows.stop]

    def heats(self, pieces: Sequence[int]) -> np.ndarray:
        """(pieces, rows, cols) chances."""
        places, chances = self.solution.elsewhere(np.array(pieces, int))
        heats = np.zeros((len(pieces), *self._grid), np.float32)
        rows, cols = np.array([cell_at(spot) for spot in self.spots(places)], int).reshape(-1, 2).T
        np.add.at(heats, (np.arange(len(pieces))[:, None], rows, cols), chances)
        for heat, piece in zip(heats, pieces, strict=True):
            for hint in self.of(piece):
                heat[hint.row, hint.col] += hint.chance
        return heats

    @cached_property
    def regions(self) -> dict[int, Region]:
        """For the pieces that have no sure pose."""
        pieces = [one for one in range(len(self.turns)) if not any(hint.chance >= SURE for hint in self.of(one)[:1])]
        regions = {}
        for first in range(0, len(pieces), 256):
            for piece, heat in zip(pieces[first:], self.heats(pieces[first : first + 256]), strict=False):
                (top, bottom), (left, right) = (
                    np.searchsorted(heat.sum(axis).cumsum(), np.multiply(REGION, heat.sum())).tolist()
                    for axis in (1, 0)
                )
                regions[piece] = Region(top, left, bottom, right, float(heat[top : bottom + 1, left : right + 1].sum()))
        return regions


@dataclass(frozen=True, kw_only=True)
class FreeAdvice(JoinsAdvice):
    _map: OnMap = field(compare=False, repr=False)
    _unmoved: OnMap = field(compare=False, repr=False)  # what the photos alone say

    @property
    def _neighbours(self) -> Neighbours:
        return self._map.solution.neighbours

    def heat(self, piece: str) -> np.ndarray:
        if piece not in self._numbers:
            return super().heat(piece)
        heat = self._map.heats([self._numbers[piece]])[0]
        for spot in self.state.marks:
            heat[cell_at(spot)] *= any(hint[:2] == spot for hint in self.hints[piece])
        return heat

    def has_print(self, piece: str) -> bool:
        solution = self._map.solution
        rows = solution.rows(self._numbers[piece]) if piece in self._numbers else ()
        return any(solution.poses.fits[row] > HOLDING for row in rows[:1])

    def _stray_chances(self) -> dict[str, float]:
        """What a piece's poses and all the open room leave of its chance."""
        numbers = [self._numbers[name] for name in self.regions]
        elsewhere = self._map.solution.elsewhere(np.array(numbers, int))[1].sum(1).tolist()
        posed = (sum(hint.chance for hint in self._map.of(number)) for number in numbers)
        return {name: max(1 - sum(both), 0) for name, *both in zip(self.regions, elsewhere, posed, strict=True)}

    def fillers(self, cell: Spot, top: int) -> list[tuple[str, Hint]]:
        near = (
            (piece, next((hint for hint in hints if dist(hint.spot, cell) < NEAR_SQUARE), None))
            for piece, hints in self.hints.items()
        )
        return sorted(((piece, hint) for piece, hint in near if hint), key=lambda one: -one[1].chance)[:top]

    def pose_at(self, piece: str, cell: Spot, turn: float | None) -> tuple[Spot, float | None]:
        if not is_cell(cell):
            return cell, turn
        number = self._numbers.get(piece)
        hints = [] if number is None else self._map.of(number) + self._unmoved.of(number)
        hints = [hint for hint in hints if hint.chance > LIKELY_ENOUGH and dist(hint.spot, cell) < NEAR_SQUARE]
        best = next((hint for hint in hints if hint[:2] == cell), next(iter(hints), None))
        return (best.spot, best.turn) if best else ((float(cell[0]), float(cell[1])), None)

    def _settled(self, piece: str) -> Hint | None:
        """Its first pose, unless it is placed somewhere else."""
        first, placed = self._map.of(self._numbers[piece])[:1], self.state.pieces[piece].placed
        return next((hint for hint in first if placed is None or dist(hint.spot, placed) < 2 * ON_THE_SPOT), None)

    def block_at(self, state: State, piece: str, cell: Spot, turn: float | None) -> Laid:
        laid: Laid = {piece: (cell, turn)}
        own = self._settled(piece) if piece in self._numbers else None
        if own and dist(own.spot, cell) < ON_THE_SPOT:
            for name, before in state.block_of(piece).items():
                touches = before in laid and any(other == name for other, _ in self.neighbours(before))
                if touches and (hint := self._settled(name)) and dist(hint.spot, laid[before][0]) < FURTHEST:
                    laid[name] = state.pieces[name].placed or hint.spot, hint.turn
        return laid

    def groups(self) -> list[dict[str, Hint]]:
        left = {piece: hints[0] for piece, hints in self.hints.items() if hints and hints[0].chance >= PROBABLE}
        groups = []
        while left:
            found = [next(iter(left))]
            group = {found[0]: left.pop(found[0])}
            for piece in found:
                for other, join in self.neighbours(piece):
                    if (
                        other in left
                        and join.chance >= PROBABLE
                        and len(group) < GROUP
                        and all(left[other][:2] != one[:2] for one in group.values())
                    ):
                        found.append(other)
                        group[other] = left.pop(other)
            groups += [group] * (len(group) > 1)
        return sorted(groups, key=len, reverse=True)

    def suspects(self) -> dict[str, Hint | None]:
        firsts = {name: self._unmoved.of(self._numbers[name])[:1] for name in self.state.board.values()}
        return {
            name: hint
            for spot, name in self.state.board.items()
            for hint in firsts[name]
            if hint.chance >= SURE and dist(hint.spot, spot) > NEAR_SQUARE
        }

    def unfilled(self) -> list[Spot]:
        state = self.state
        if len(state.pieces) + len(state.marks) < ABOUT_ALL * (state.count or 0):
            return []
        holes: list[Cell] = [cell_at(spot) for spot in self._map.spots(self._map.solution.holes())]
        # A sure piece near a hole lies beside it, and an unsure one may lie in it.
        unsure = [hint.spot for hints in self.hints.values() for hint in hints if LIKELY_ENOUGH < hint.chance < SURE]
        return [
            cell for cell in holes if cell not in state.marks and all(dist(cell, at) >= NEAR_SQUARE for at in unsure)
        ]
