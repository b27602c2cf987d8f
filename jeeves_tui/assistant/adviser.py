"""From a state to its hints. The slow evidence is kept, so that after a move only the solver runs."""

from itertools import accumulate
from threading import Lock

import numpy as np

from jeeves_tui.assistant import cache
from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.intake import HEARTBEAT
from jeeves_tui.assistant.studies import recall_built, recall_looks
from jeeves_tui.errors import InputError
from jeeves_tui.hints import hint
from jeeves_tui.hints.evidence import Evidence, weigh
from jeeves_tui.hints.solution import Solution
from jeeves_tui.hints.solver import answers
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.session.album import Album
from jeeves_tui.session.grid import Corners, check_corners
from jeeves_tui.session.state import State
from jeeves_tui.vision.photo import read_photo

TOP = 5  # hints for each piece, unless more or fewer are asked for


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
        solution = Solution(evidence, table_for(state), stretch(progress, 0.8, 1))
        by_id = dict(zip(state.pieces, answers(solution, top), strict=True))
        return Advice(
            state,
            hints={piece: answer.hints for piece, answer in by_id.items()},
            notes=tuple(map(str, evidence.notes)),
            regions={piece: answer.region for piece, answer in by_id.items() if answer.region},
            corners=_fitted_corners(evidence),
            solution=solution,
        )

    def _evidence(self, state: State, progress: Progress) -> Evidence:
        photos = [(photo.file, photo.outlines) for photo in state.photos]
        built = [(photo.file, photo.to_grid) for photo in state.built_photos]
        inputs = state.box, state.corners, tuple(state.grid), photos, built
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
        looks = recall_looks(self._album, state.photos, stretch(progress, 0, 0.15))
        built = recall_built(self._album, state, stretch(progress, 0.15, 0.2))
        box = read_photo(self._album.path(state.box))
        return weigh(box, np.array(state.corners), *state.grid, looks, stretch(progress, 0.2, 1), built=built)


def _fitted_corners(evidence: Evidence) -> Corners | None:
    try:
        return check_corners(evidence.corners.astype(float).round(1).tolist())
    except InputError:  # a fit to pieces of another puzzle can come out any shape
        return None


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
