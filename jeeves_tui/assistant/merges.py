"""The merges that come with new photos, so that a piece seen before keeps its id and its moves."""

from collections.abc import Iterable, Sequence

from jeeves_tui.hints.looks import Looks
from jeeves_tui.hints.repeats import find_repeats
from jeeves_tui.progress import Progress
from jeeves_tui.session.events import Merge
from jeeves_tui.session.ids import Sighting
from jeeves_tui.session.state import Piece


def find_merges(
    known: Sequence[Looks], pieces: Iterable[Piece], new: Sequence[Looks], progress: Progress
) -> list[Merge]:
    sightings = [Sighting(photo, n) for photo, looks in enumerate([*known, *new]) for n in range(len(looks))]
    numbers = {seen: number for number, seen in enumerate(sightings)}
    repeats = find_repeats(known, [[numbers[seen] for seen in piece.sightings] for piece in pieces], new, progress)
    return [Merge(piece=sightings[first].id, other=sightings[again].id) for first, again in repeats]
