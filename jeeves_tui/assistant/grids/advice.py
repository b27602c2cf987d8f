"""The grid solver's answers, by piece id."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from jeeves_tui.assistant.advice import Advice, Laid
from jeeves_tui.hint import SURE, Hint, Join, Spot, cell_at
from jeeves_tui.matching.board import borders
from jeeves_tui.matching.grid.evidence import Evidence
from jeeves_tui.session.grid import Cell
from jeeves_tui.session.state import Sighting, State
from jeeves_tui.solver.grid import groups, mistakes
from jeeves_tui.solver.grid.joins import joins
from jeeves_tui.solver.grid.placing import place_block
from jeeves_tui.solver.grid.solution import Solution
from jeeves_tui.solver.grid.strays import strays

SURELY_FLAT = 4.0  # log odds of a side lying on the border: a low tab or a blurred blank gets up to 3


@dataclass(frozen=True, kw_only=True)
class GridAdvice(Advice):
    _solution: Solution = field(compare=False, repr=False)

    @cached_property
    def _ids(self) -> list[str]:
        return list(self.state.pieces)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self._ids)}

    @property
    def _evidence(self) -> Evidence:
        return self._solution.problem.by_piece.evidence

    def heat(self, piece: str) -> np.ndarray:
        return self._solution.heat(self._numbers[piece]) if piece in self._numbers else super().heat(piece)

    def has_print(self, piece: str) -> bool:
        vague = piece in self._numbers and self._solution.problem.by_piece.vague[self._numbers[piece]]
        return self._evidence.has_picture and not vague

    def _stray_chances(self) -> dict[str, float]:
        return dict(zip(self._ids, strays(self._solution).tolist(), strict=True))

    def fillers(self, cell: Spot, top: int) -> list[tuple[str, Hint]]:
        return [(self._ids[piece], hint) for piece, hint in self._solution.fillers(cell_at(cell), top)]

    def neighbours(self, piece: str) -> list[tuple[str, Join]]:
        return [(self._ids[other], join) for other, join in self._joins.get(self._numbers.get(piece, -1), [])]

    @cached_property
    def _joins(self) -> dict[int, list[tuple[int, Join]]]:
        return joins(self._solution)

    def look_alikes(self, piece: str, facing: float) -> list[str]:
        # From the evidence, which lists long shots too, and which no move changes.
        sightings, seams = self._solution.problem.by_piece.sightings, self._evidence.seams
        newest = sightings[self._numbers[piece]][-1]
        side = 4 * newest + round((facing + self._evidence.tilts[newest]) / 90) % 4
        nearest = seams.mates[side][(-seams.ratios[side]).argsort(kind="stable")] // 4
        owners = {seen: name for name, own in zip(self._ids, sightings, strict=True) for seen in own}
        return list(dict.fromkeys(owners[seen] for seen in nearest.tolist() if seen in owners))

    def sides(self) -> dict[str, tuple[int, ...]]:
        kinds = self._solution.problem.seams.kinds[: 4 * len(self._ids)].reshape(-1, 4).tolist()
        return dict(zip(self._ids, map(tuple, kinds), strict=True))

    def flat_sides(self, piece: str) -> int:
        if piece not in self._numbers:
            return 0
        by_bordering = self._solution.problem.by_piece.frames[self._numbers[piece], :, 0]
        flat = int((by_bordering[1 << np.arange(4)] - by_bordering[0] > SURELY_FLAT).sum())
        # A blank can pass for flat, so the piece's cells must agree.
        agreeing = self.heat(piece).ravel() @ (borders(*self.state.grid).sum(1) >= flat)
        return flat if agreeing > SURE or not self.layout.has_places else 0

    def is_face_down(self, seen: Sighting) -> bool:
        return bool(self._evidence.face_down[self._evidence.photos == seen.photo][seen.outline :][:1].any())

    def is_mirrored(self, photo: int) -> bool:
        return bool(self._evidence.mirrored[self._evidence.photos == photo].any())

    def turn_in(self, piece: str, cell: Spot) -> float | None:
        if piece not in self._numbers or not self.state.grid.holds(cell):
            return None
        number, place = self._numbers[piece], self._solution.problem.number(cell_at(cell))
        chances = self._solution.placements(number)[place]
        sure = chances.max() > SURE * chances.sum()
        return self._solution.hint(number, place, int(chances.argmax()), 1).turn if sure else None

    def block_at(self, state: State, piece: str, cell: Spot, turn: float | None) -> Laid:
        if piece not in (numbers := self._numbers):
            return {piece: (cell, turn)}
        known = {pair: fits for pair, fits in state.joins.items() if pair[0] in numbers and pair[1] in numbers}
        said = {(numbers[one], numbers[other]): fits for (one, other), fits in known.items()}
        placed = {numbers[name]: cell_at(at) for at, name in state.board.items() if name in numbers}
        laid = place_block(
            self._solution, said, placed, list(map(cell_at, state.built)), numbers[piece], cell_at(cell), turn
        )
        return {self._ids[number]: place for number, place in laid.items()}

    def groups(self) -> list[dict[str, Hint]]:
        return [{self._ids[piece]: hint for piece, hint in group.items()} for group in groups.groups(self._solution)]

    def suspects(self) -> dict[str, Hint | None]:
        return {self._ids[piece]: hint for piece, hint in mistakes.suspects(self._solution).items()}

    def unfilled(self) -> list[Cell]:
        return mistakes.unfilled(self._solution)
