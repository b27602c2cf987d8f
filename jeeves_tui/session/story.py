"""What the record tells of the work so far: the sittings, and the pieces placed with and without help."""

from collections import Counter
from datetime import timedelta
from typing import NamedTuple, Self

from jeeves_tui.session.events import AddBuiltPhoto, Place
from jeeves_tui.session.history import filled_by_move
from jeeves_tui.session.record import BREAK, Record, now
from jeeves_tui.session.state import State


class Story(NamedTuple):
    sittings: int
    time: timedelta
    hinted: int
    unaided: int
    unknown: int  # placed by a command, or before this was kept
    last_time: int | None  # pieces built in the latest sitting, if that is over
    whole: bool  # whether the sittings go back to the first move

    @classmethod
    def of(cls, record: Record, state: State) -> Self:
        steps, sittings, filled = (record.opening, *record.steps), record.sittings, filled_by_move(record, state)
        helped = Counter[bool | None]()
        for move, cells in filled.items():
            places = [event for event in steps[move] if type(event) is Place]
            seen = any(type(event) is AddBuiltPhoto for event in steps[move])
            helped[False if seen or not places else places[0].hinted] += len(cells)
        over = sittings and now() - sittings[-1].ended >= BREAK
        last = sum(len(cells) for move, cells in filled.items() if move > sittings[-1].after) if over else None
        time = sum((one.ended - one.began for one in sittings), timedelta())
        whole = not (sittings[0].after if sittings else record.position)
        return cls(len(sittings), time, helped[True], helped[False], helped[None], last, whole)
