"""Hints to go on with while all the photos are matched again, which takes up to a minute."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.analysis import TOP, Analyst
from jeeves_tui.matching.close_ups import matched_together
from jeeves_tui.progress import Progress
from jeeves_tui.session.album import Album
from jeeves_tui.session.state import Sighting, State

SLOW_FROM = 300  # pieces: with fewer, to match a new photo alone first would save the user next to no time


@dataclass(frozen=True)
class InterimAdvice(Advice):
    """It lacks the pieces that have yet to be matched, and it has no view of the whole to answer questions from."""

    sources: Mapping[str, Advice] = field(default_factory=dict, compare=False, repr=False)  # by piece id

    def heat(self, piece: str) -> np.ndarray:
        return self.sources[piece].heat(piece) if piece in self.sources else super().heat(piece)


def evidence_key(state: State) -> object:
    """Equal for states that share their slow evidence."""
    together = matched_together([photo.pieces for photo in state.photos])
    return state.box, state.grid, state.corners, state.photos[:together], state.built_photos


def outgrown(matched: State, state: State) -> bool:
    """Whether the later state needs matching again, while what was learnt of the earlier one's photos still holds."""
    same_box = (matched.box, matched.grid, matched.corners) == (state.box, state.grid, state.corners)
    kept = bool(matched.photos) and state.photos[: len(matched.photos)] == matched.photos
    return same_box and kept and evidence_key(matched) != evidence_key(state)


class Interim:
    """Solves the photos that were matched before, and apart from them the first new one, which is quick to match.

    Its analysts are its own, so they never wait for the long matching. They find the old evidence in the cache.
    """

    def __init__(self, album: Album, matched: State, more_to_come: bool) -> None:
        self._matched, known = matched, len(matched.photos)
        self._parts = {range(known): Analyst(album)}
        if more_to_come or len(matched.pieces) >= SLOW_FROM:
            self._parts[range(known, known + 1)] = Analyst(album)

    def advise(self, state: State, progress: Progress) -> Advice:
        earlier = replace(state, built_photos=self._matched.built_photos)
        parts = {run: analyst.advise(_only(earlier, run), TOP, progress) for run, analyst in self._parts.items()}
        # A hint's turn is from the piece's newest photo, so no other photo can give it.
        sources = {
            name: part for run, part in parts.items() for name in part.hints if state.pieces[name].newest.photo in run
        }
        old = next(iter(parts.values()))
        return InterimAdvice(
            state,
            hints={name: part.hints[name] for name, part in sources.items()},
            notes=old.notes,
            regions={name: part.regions[name] for name, part in sources.items() if name in part.regions},
            corners=old.corners,
            sources=sources,
        )


def _only(state: State, photos: range) -> State:
    """The state as if these were all its photos. The cells of the other placed pieces count as built."""
    pieces = {}
    for name, piece in state.pieces.items():
        seen = tuple(Sighting(one.photo - photos.start, one.outline) for one in piece.sightings if one.photo in photos)
        if seen == piece.sightings:
            pieces[name] = piece
        elif seen:
            pieces[name] = replace(piece, sightings=seen, turn=piece.turn if piece.newest.photo in photos else None)
    board = {cell: name for cell, name in state.board.items() if name in pieces}
    marks = dict(state.marks)
    marks.update((cell, "built") for cell in state.board if cell not in board)
    return replace(state, photos=state.photos[photos.start : photos.stop], pieces=pieces, board=board, marks=marks)
