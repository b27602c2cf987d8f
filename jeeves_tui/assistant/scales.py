"""Weigh a session's photos into evidence, redoing only what a change of photos makes necessary."""

from collections.abc import Sequence
from functools import partial
from threading import Lock

import numpy as np

from jeeves_tui.assistant import cache
from jeeves_tui.assistant.intake import HEARTBEAT
from jeeves_tui.assistant.studies import recall_built, recall_looks
from jeeves_tui.hints.close_ups import CloseUp, match_close_up, weighed_together, with_close_ups
from jeeves_tui.hints.evidence import Evidence, weigh
from jeeves_tui.hints.looks import Looks
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.session.album import Album
from jeeves_tui.session.events import AddPhoto
from jeeves_tui.session.state import State
from jeeves_tui.vision.photo import read_photo


def _inputs(state: State, photos: Sequence[AddPhoto]) -> object:
    built = [(photo.file, photo.to_grid) for photo in state.built_photos]
    return state.box, state.corners, tuple(state.grid), [(photo.file, photo.outlines) for photo in photos], built


class Scales:
    """Keeps the latest evidence in memory, with and without the close-ups."""

    def __init__(self, album: Album) -> None:
        self._album = album
        self._weighing = Lock()
        self._together: tuple[object, Evidence] | None = None
        self._whole: tuple[object, Evidence] | None = None
        self._looks: list[Looks] = []  # held once there are close-ups, since each new one needs them all

    def evidence(self, state: State, progress: Progress) -> Evidence:
        inputs = _inputs(state, state.photos)
        # A second caller waits for the first one's evidence, and can still be stopped meanwhile.
        while not self._weighing.acquire(timeout=HEARTBEAT):
            progress("Matching the pieces to the picture", 0)
        try:
            if self._whole is None or self._whole[0] != inputs:
                self._whole = None  # to make room
                self._whole = inputs, self._renewed(state, progress)
            return self._whole[1]
        finally:
            self._weighing.release()

    def expect_close_up(self) -> None:
        """Do the part of matching a close-up that needs no photo."""
        if together := self._together:
            _ = together[1].lessons.lid.body_colours

    def _renewed(self, state: State, progress: Progress) -> Evidence:
        first = weighed_together([photo.pieces for photo in state.photos])
        inputs = _inputs(state, state.photos[:first])
        if self._together is None or self._together[0] != inputs:
            self._together = None
            weigh_all = partial(self._weigh, state, first, progress)
            self._together = inputs, cache.recall(self._album.session, Evidence, inputs, weigh_all)
        evidence, numbers = self._together[1], range(first, len(state.photos))
        if not numbers:
            return evidence
        looks, close_ups = recall_looks(self._album, state.photos, stretch(progress, 0, 0.2)), []
        self._looks = looks
        for number, start in zip(numbers, np.linspace(0.2, 1, len(numbers), endpoint=False).tolist(), strict=True):
            photo, part = state.photos[number], stretch(progress, start, start + 0.8 / len(numbers))
            match = partial(match_close_up, evidence, looks[:first], looks[number], number, part)
            close_ups.append(
                cache.recall(self._album.session, CloseUp, (inputs, number, photo.file, photo.outlines), match)
            )
        return with_close_ups(evidence, looks, close_ups)

    def _weigh(self, state: State, photos: int, progress: Progress) -> Evidence:
        looks = recall_looks(self._album, state.photos[:photos], stretch(progress, 0, 0.15))
        built = recall_built(self._album, state, stretch(progress, 0.15, 0.2))
        box = read_photo(self._album.path(state.box))
        return weigh(box, np.array(state.corners), *state.grid, looks, stretch(progress, 0.2, 1), built=built)
