"""Replaying a record from a recent state, so that an undo costs no more after thousands of moves."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from jeeves_tui.session.events import AddPhoto, Event, Merge, Place, Step
from jeeves_tui.session.ids import parse_id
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


def after_photos(state: State, photos: Step, undone: Sequence[Step]) -> list[Step]:
    """Undone steps, reworded to mean the same when they follow a step that adds photos to this state."""
    taken = sum(type(event) is AddPhoto for event in photos)
    merged = {state.aliases.get(event.piece, event.piece) for event in photos if type(event) is Merge}
    seen_again = {seen.id for name in merged & state.pieces.keys() for seen in state.pieces[name].sightings}

    def relettered(name: str) -> str:
        seen = parse_id(name)
        return seen._replace(photo=seen.photo + taken).id if seen.photo >= len(state.photos) else name

    def reworded(event: Event) -> Event:
        changes: dict[str, str | None]
        changes = {key: relettered(name) for key, name in event if key in ("piece", "other", "sighting")}
        if type(event) is Place and event.piece in seen_again:
            changes["turn"] = None  # it was measured from a sighting that is no longer the newest
        return event.model_copy(update=changes)

    return [tuple(map(reworded, step)) for step in undone]
