"""Work with a record's steps: replay them from a recent state, reword them, and find the cells that they filled."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from jeeves_tui.hint import Spot
from jeeves_tui.session import events
from jeeves_tui.session.events import AddPhoto, Event, Merge, Place, Step
from jeeves_tui.session.record import Record
from jeeves_tui.session.rules import play
from jeeves_tui.session.state import State, parse_id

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
    seen_again = {seen.id for name in merged & state.pieces.keys() for seen in state.pieces[name].sightings} | merged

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


def filled_by_move(record: Record, state: State) -> dict[int, list[Spot]]:
    """The cells now placed or built, under the move that last filled them, oldest first. The opening is 0."""
    rows, cols = record.bare().grid
    filled: dict[tuple[str, Spot], int] = {}  # the two ways apart, as a built rectangle passes over placed pieces
    for move, step in enumerate((record.opening, *record.steps[: record.position])):
        for event in step:
            if isinstance(event, events.Place):
                filled["placed", event.cell] = move
            elif isinstance(event, events.MarkCells):
                filled.update({(event.mark, cell): move for cell in event.cells})
            elif isinstance(event, events.SetGrid | events.FindGrid | events.SetCut):
                rows, cols = event.grid or (rows, cols)
            elif isinstance(event, events.TurnBox):
                for _ in range(event.quarters):
                    filled = {(how, (col, rows - 1 - row)): when for (how, (row, col)), when in filled.items()}
                    rows, cols = cols, rows
    moves = defaultdict(list)
    for cell in state.board:
        moves[filled["placed", cell]].append(cell)
    for cell, mark in state.marks.items():
        if mark == "built":  # or placed, with a piece whose only photo was removed
            moves[max(filled.get((how, cell), 0) for how in (mark, "placed"))].append(cell)
    return {move: sorted(moves[move]) for move in sorted(moves)}
