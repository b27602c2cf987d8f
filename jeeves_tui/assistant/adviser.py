"""From a state to its hints. The slow evidence is kept, so that after a move only the solver runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from threading import Lock

import numpy as np

from jeeves_tui.assistant import cache
from jeeves_tui.assistant.intake import HEARTBEAT, Found, each_photo
from jeeves_tui.hints import hint
from jeeves_tui.hints.evidence import Evidence, weigh
from jeeves_tui.hints.looks import Looks, look_at
from jeeves_tui.hints.solver import solve
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.session.album import Album
from jeeves_tui.session.events import AddPhoto
from jeeves_tui.session.state import State
from jeeves_tui.vision.photo import read_photo

TOP = 5  # hints for each piece, unless more or fewer are asked for


@dataclass(frozen=True)
class Advice:
    """The hints for one state."""

    state: State
    hints: Mapping[str, list[hint.Hint]]  # by piece id, the assigned cell first; empty for a placed piece
    notes: tuple[str, ...] = ()  # warnings for the user


class Adviser:
    """Works out hints for the states of one session, in any thread."""

    def __init__(self, album: Album) -> None:
        self._album = album
        self._weighing = Lock()
        self._kept: tuple[object, Evidence] | None = None

    def advise(self, state: State, top: int, progress: Progress) -> Advice:
        if not state.pieces:
            return Advice(state, {})
        evidence = self._evidence(state, stretch(progress, 0, 0.8))
        hints = solve(evidence, table_for(state), top, stretch(progress, 0.8, 1))
        return Advice(state, dict(zip(state.pieces, hints, strict=True)), tuple(map(str, evidence.notes)))

    def _evidence(self, state: State, progress: Progress) -> Evidence:
        inputs = state.box, state.corners, tuple(state.grid), [(photo.file, photo.outlines) for photo in state.photos]
        # A second caller waits for the first one's evidence, and can still be stopped meanwhile.
        while not self._weighing.acquire(timeout=HEARTBEAT):
            progress("Matching the pieces to the picture", 0)
        try:
            if self._kept is None or self._kept[0] != inputs:
                self._kept = inputs, cache.recall(Evidence, inputs, lambda: self._weigh(state, progress))
            return self._kept[1]
        finally:
            self._weighing.release()

    def _weigh(self, state: State, progress: Progress) -> Evidence:
        looks = each_photo(state.photos, self._looks, stretch(progress, 0, 0.2))
        box = read_photo(self._album.path(state.box))
        return weigh(box, np.array(state.corners), *state.grid, looks, stretch(progress, 0.2, 1))

    def _looks(self, photo: AddPhoto, progress: Progress) -> Looks:
        def make() -> Looks:
            return look_at(read_photo(self._album.path(photo.file)), Found(self._album.outlines(photo)).outlines)

        return cache.recall(Looks, (photo.file, photo.outlines), make)


def table_for(state: State) -> hint.Table:
    """The state in the solver's terms."""
    firsts = [0, *accumulate(photo.pieces for photo in state.photos)]
    pieces = [
        hint.Piece(
            tuple(firsts[photo] + outline for photo, outline in one.sightings), one.placed, one.turn, one.rejected
        )
        for one in state.pieces.values()
    ]
    sides = {side: 1 if shape == "tab" else -1 for side, shape in state.sides.items()}
    return hint.Table(pieces, frozenset(state.marks), sides)
