"""Which sighting of each piece a free cut's solver works on."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from jeeves_tui.matching.free.cutouts import Cutouts
from jeeves_tui.matching.grid.close_ups import matched_together
from jeeves_tui.matching.reidentify.outlines import spin_between
from jeeves_tui.matching.rows import concatenated
from jeeves_tui.session.state import Sighting, State

Guess = TypeVar("Guess")
# Takes a kind of guess, what it is made from (so many photos, and what else), and what makes it.
Recall = Callable[[type[Guess], tuple[int, object], Callable[[], Guess]], Guess]


def forgetting(kind: type[Guess], inputs: object, make: Callable[[], Guess]) -> Guess:
    """A Recall that knows nothing."""
    return make()


class Sightings:
    """Each piece is numbered, and matched, by its first."""

    def __init__(self, state: State, cutouts: Sequence[Cutouts]) -> None:
        self.by_photo, self.together = cutouts, matched_together([len(one) for one in cutouts])
        self.later = {seen: piece.sightings[0] for piece in state.pieces.values() for seen in piece.sightings[1:]}
        self.all = [Sighting(photo, n) for photo, own in enumerate(cutouts) for n in range(len(own))]
        self.firsts = [seen for seen in self.all if seen not in self.later]
        self.early = [seen for seen in self.firsts if seen.photo < self.together]  # before the close-ups
        self.rows = {seen: row for row, seen in enumerate(self.firsts)}
        self.turns = np.ones(len(self.firsts), complex)  # factors from each piece's newest sighting to its first
        for piece in state.pieces.values():
            if len(piece.sightings) > 1:
                ends = (self.cutouts([seen])[0] for seen in (piece.newest, piece.sightings[0]))
                self.turns[self.rows[piece.sightings[0]]] = np.exp(1j * np.angle(spin_between(*ends)))

    @property
    def inputs(self) -> tuple[int, object]:
        """What a study of the early ones is made from, as for a Recall."""
        return self.together, sorted(seen for seen in self.later if seen.photo < self.together)

    def cutouts(self, some: Sequence[Sighting]) -> tuple[Cutouts, np.ndarray]:
        """With the number of each one's photo."""
        cutouts = concatenated([self.by_photo[photo][outline : outline + 1] for photo, outline in some])
        return cutouts, np.array([seen.photo for seen in some])

    def numbers(self, state: State) -> dict[str, int]:
        return {name: self.rows[piece.sightings[0]] for name, piece in state.pieces.items()}
