"""What was made of each of a session's photos: from the cache, or else from the photo again."""

from collections.abc import Sequence
from weakref import WeakValueDictionary

import numpy as np

from jeeves_tui.assistant import cache
from jeeves_tui.assistant.intake import Found, each_photo
from jeeves_tui.hints.looks import Looks, look_at
from jeeves_tui.progress import Progress
from jeeves_tui.session.album import Album
from jeeves_tui.session.events import AddBuiltPhoto, AddPhoto
from jeeves_tui.session.state import State
from jeeves_tui.vision.built import Built, read_built
from jeeves_tui.vision.photo import read_photo

_in_use: WeakValueDictionary[tuple[str, str], Looks] = WeakValueDictionary()  # by files, which name their content


def recall_looks(album: Album, photos: Sequence[AddPhoto], progress: Progress) -> list[Looks]:
    def recall(photo: AddPhoto, progress: Progress) -> Looks:
        def make() -> Looks:
            return look_at(read_photo(album.path(photo.file)), Found(album.outlines(photo)).outlines)

        inputs = photo.file, photo.outlines
        _in_use[inputs] = looks = _in_use.get(inputs) or cache.recall(album.session, Looks, inputs, make)
        return looks

    return each_photo(photos, recall, progress)


def built_inputs(state: State, photo: AddBuiltPhoto) -> object:
    """All that the reading of a built photo depends on."""
    return state.box, state.corners, tuple(state.grid), photo.file, photo.to_grid


def recall_built(album: Album, state: State, progress: Progress) -> list[Built]:
    def recall(photo: AddBuiltPhoto, progress: Progress) -> Built:
        def make() -> Built:
            pixels, box = read_photo(album.path(photo.file)), read_photo(album.path(state.box))
            return read_built(pixels, box, np.array(state.corners), *state.grid, np.array(photo.to_grid), progress)

        return cache.recall(album.session, Built, built_inputs(state, photo), make)

    return each_photo(state.built_photos, recall, progress)
