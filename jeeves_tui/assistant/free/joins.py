"""What a free cut's joins say, by piece id, with a box or with none."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.free.sightings import Sightings
from jeeves_tui.hint import Join
from jeeves_tui.session.state import State
from jeeves_tui.solver.free.joins import Neighbours
from jeeves_tui.solver.free.links import Said
from jeeves_tui.vision.outline import as_points


def said_in(state: State, numbers: Mapping[str, int]) -> Said:
    said: dict[int, dict[int, bool]] = {}
    for pair, fits in state.joins.items():
        for one, other in pair, pair[::-1]:
            said.setdefault(numbers[one], {})[numbers[other]] = fits
    return said


@dataclass(frozen=True, kw_only=True)
class JoinsAdvice(Advice, ABC):
    _sightings: Sightings = field(compare=False, repr=False)
    _numbers: Mapping[str, int] = field(compare=False, repr=False)

    @property
    @abstractmethod
    def _neighbours(self) -> Neighbours: ...

    @cached_property
    def _ids(self) -> dict[int, str]:
        return {number: name for name, number in self._numbers.items()}

    @cached_property
    def _facings(self) -> list[list[float]]:
        joins, turns = self._neighbours.joins, self._sightings.turns
        ways = [(joins.middles - end.places) / (end.spins * turns[end.pieces]) for end in (joins.ones, joins.others)]
        return ((np.degrees(np.angle(ways)) + 90) % 360).T.tolist()

    def neighbours(self, piece: str) -> list[tuple[str, Join]]:
        known, said, found = self._neighbours, self.state.joins, []
        for number, row in known.rows.get(self._numbers.get(piece, -1), {}).items():
            if (other := self._ids.get(number)) and (
                fits := said.get((piece, other), said.get((other, piece)))
            ) is not False:
                facing, other_facing = self._facings[row]
                found.append((other, Join(facing, other_facing, None, 1 if fits else float(known.joins.chances[row]))))
        return sorted(found, key=lambda one: -one[1].chance)

    def as_joined(self, pieces: Sequence[str], turn: float) -> dict[str, tuple[np.ndarray, float]]:
        numbers, turns = [self._numbers[piece] for piece in pieces if piece in self._numbers], self._sightings.turns
        poses = self._neighbours.together(numbers, np.exp(1j * np.radians(turn)) / turns[numbers[0]])
        rings, degrees = poses.laid(self._neighbours.rings), np.degrees(np.angle(poses.spins * turns[poses.pieces]))
        return {
            self._ids[number]: (as_points(ring), turn % 360)
            for number, ring, turn in zip(poses.pieces.tolist(), rings, degrees.tolist(), strict=True)
        }
