"""Replaying a record from a recent state, so that an undo costs no more after thousands of moves."""

from dataclasses import dataclass
from itertools import chain

from jeeves_tui.session.record import Record
from jeeves_tui.session.rules import play
from jeeves_tui.session.state import State

STRIDE = 250  # moves between kept states: replaying them takes a few milliseconds
KEPT = 8  # states: each is up to half a megabyte, and only the 2,000th undo in a row replays from the start


@dataclass(frozen=True)
class History:
    """The states after some of a record's steps, oldest first. The last is the present one."""

    states: tuple[tuple[int, State], ...] = ()

    @property
    def state(self) -> State:
        return self.states[-1][1]

    def up_to(self, record: Record) -> "History":
        """Brought to the position of a record that has the same steps as far as both go."""
        end = record.position
        states = [one for one in self.states if one[0] <= end] or [(0, record.start())]
        at, state = states[-1]
        for stop in [*range(0, end, STRIDE)[-KEPT:], end]:
            if stop > at:
                at, state = stop, play(state, chain(*record.steps[at:stop]))
                states.append((at, state))
        return History((*[one for one in states[:-1] if one[0] % STRIDE == 0][-KEPT:], states[-1]))
