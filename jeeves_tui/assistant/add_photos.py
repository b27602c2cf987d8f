"""The path of a photo of pieces into a session, in order: read it, find the pieces seen before, and save.

Reading changes nothing, and takes seconds in which play goes on. Saving is one move.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from jeeves_tui.assistant import cache
from jeeves_tui.assistant.analysis import recall_features
from jeeves_tui.assistant.photo_files import Outlined, PhotoFile, check_file, check_files, find_outlines, no_pieces
from jeeves_tui.assistant.pictures import Crops, crop_pieces
from jeeves_tui.errors import JeevesError, MoveError, PhotoError, one_line
from jeeves_tui.matching.features import PieceFeatures, describe_pieces
from jeeves_tui.matching.reidentify.repeats import find_repeats
from jeeves_tui.parallel import each_photo
from jeeves_tui.progress import SAVING, Progress, stretch
from jeeves_tui.session.album import OUTLINES, Files, encode_outlines, name_for
from jeeves_tui.session.events import AddPhoto, Merge
from jeeves_tui.session.rules import check_room
from jeeves_tui.session.session import Session
from jeeves_tui.session.state import Piece, Sighting, State
from jeeves_tui.vision.photo import read_photo
from jeeves_tui.wording import counted, letter


@dataclass(frozen=True)
class NewPhoto:
    """A photo that has been read, and is not yet in the session."""

    event: AddPhoto
    features: PieceFeatures
    files: Files


@dataclass(frozen=True)
class Batch:
    """What came of reading some photos."""

    photos: list[NewPhoto] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # a sentence on each photo that will not be added
    errors: list[JeevesError] = field(default_factory=list)  # of those, the ones that are unreadable or have no pieces
    later: Sequence[Path] = ()  # not read, since only the first was wanted at once

    @property
    def events(self) -> list[AddPhoto]:
        return [photo.event for photo in self.photos]

    @property
    def files(self) -> dict[str, Callable[[], bytes]]:
        return {name: fetch for photo in self.photos for name, fetch in photo.files.items()}

    @property
    def notes(self) -> list[str]:
        return self.left_out + [f"{photo.name}: {note}" for photo in self.events for note in photo.notes]

    def without(self, known: Iterable[AddPhoto]) -> "Batch":
        """Less the photos that reached the session while these were being read."""
        digests = set(map(_digest, known))
        again = [f"{photo.name} is already in this session." for photo in self.events if _digest(photo) in digests]
        photos = [photo for photo in self.photos if _digest(photo.event) not in digests]
        return replace(self, photos=photos, left_out=self.left_out + again)

    def check_any(self) -> "Batch":
        if self.left_out and not self.photos:
            raise NoneAdded(" ".join(self.left_out))
        return self


@dataclass(frozen=True)
class Added:
    """What came of adding photos."""

    sentences: list[str]  # one on the move, then any on what was left out
    piece: str | None = None  # for a close-up: its one piece, new or seen before
    photos: range = range(0)  # the numbers that the photos took
    left_out: tuple[str, ...] = ()  # these two as in Batch
    later: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Search:
    """What the finder made of a photo. It is cached, so that reading which was stopped goes on where it was."""

    outlines: np.ndarray  # the bytes of their file
    notes: np.ndarray


class NoneAdded(PhotoError):
    """Every photo was looked at and left out. The message says why of each."""


# Takes the session's folder, the photos to read, and those that the session has.
Reader = Callable[[Path, Sequence[Path], Sequence[AddPhoto], Progress], Batch]
# Takes the state as it was before the reading.
Saver = Callable[[Session, State, Batch, Progress], Added]


def read_all(session: Path, paths: Sequence[Path], known: Sequence[AddPhoto], progress: Progress) -> Batch:
    """For commands: one bad photo refuses them all."""
    check_room(len(known) + len(paths))
    check_files(paths)
    batch = read_usable(session, paths, known, progress)
    if batch.errors:
        raise batch.errors[0]
    return batch


def read_first(session: Path, paths: Sequence[Path], known: Sequence[AddPhoto], progress: Progress) -> Batch:
    """For the app, where play starts with the first photo that will do."""
    check_room(len(known) + len(paths))
    for path in paths:  # a mistyped name is best mended while it is still in its field
        check_file(path)
    left_out: list[str] = []
    for done, path in enumerate(paths, 1):
        batch = read_usable(session, [path], known, progress)
        left_out += batch.left_out
        if batch.photos:
            return Batch(batch.photos, left_out, later=paths[done:])
    return Batch(left_out=left_out)


def read_usable(session: Path, paths: Sequence[Path], known: Sequence[AddPhoto], progress: Progress) -> Batch:
    """Find the pieces in each photo that is new. A bad one is left out."""
    check_room(len(known) + len(paths))
    batch, files = Batch(), list[PhotoFile]()

    def leave_out(error: JeevesError) -> None:
        batch.errors.append(error)
        batch.left_out.append(one_line(str(error)))

    for path in paths:
        try:
            files.append(PhotoFile(path))
        except JeevesError as error:
            leave_out(error)
    numbers = {_digest(photo): number for number, photo in enumerate(known)}
    firsts = {file.digest: file for file in reversed(files) if file.digest not in numbers}
    fresh = [file for file in files if firsts.get(file.digest) is file]
    outcomes = dict(zip(fresh, each_photo(fresh, partial(_try_reading, session), progress), strict=True))
    for file in files:
        outcome = outcomes.get(file)
        if isinstance(outcome, NewPhoto):
            numbers[file.digest] = len(known) + len(batch.photos)
            batch.photos.append(outcome)
        elif outcome:
            leave_out(outcome)
        elif (number := numbers.get(file.digest)) is not None:
            batch.left_out.append(one_line(f"{file.path} is already in this session, as photo {letter(number)}."))
    return batch


def _try_reading(session: Path, file: PhotoFile, progress: Progress) -> NewPhoto | JeevesError:
    try:
        return _read(session, file, progress)
    except JeevesError as error:
        return error


def _read(session: Path, file: PhotoFile, progress: Progress) -> NewPhoto:
    """All that needs the pixels is done now, and cached, so that the photo is decoded once."""

    @lru_cache(1)
    def pixels() -> np.ndarray:
        read = read_photo(file.path)
        file.fetch()  # or another photo's pieces would be cached under this one's name
        return read

    def search() -> Search:
        found = find_outlines(pixels(), stretch(progress, 0, 0.8))
        if not found.saved:
            raise no_pieces(file.path, found.notes)
        return Search(np.frombuffer(encode_outlines(found.saved), np.uint8), np.array(found.notes, str))

    searched = cache.recall(session, Search, file.file, search)
    content = searched.outlines.tobytes()
    outlines = Outlined(json.loads(content)).outlines
    event = AddPhoto(
        file=file.file,
        name=one_line(file.path.name),
        outlines=name_for(content, OUTLINES),
        pieces=len(outlines),
        notes=tuple(searched.notes.tolist()),
    )
    inputs = event.file, event.outlines
    cache.recall(session, Crops, inputs, lambda: crop_pieces(pixels(), outlines))
    features = cache.recall(session, PieceFeatures, inputs, lambda: describe_pieces(pixels(), outlines))
    return NewPhoto(event, features, {event.file: file.fetch, event.outlines: lambda: content})


def find_merges(
    known: Sequence[PieceFeatures], pieces: Iterable[Piece], batch: Batch, progress: Progress
) -> list[Merge]:
    """So that a piece seen before keeps its id and its moves."""
    new = [photo.features for photo in batch.photos]
    sightings = [Sighting(photo, n) for photo, features in enumerate([*known, *new]) for n in range(len(features))]
    numbers = {seen: number for number, seen in enumerate(sightings)}
    repeats = find_repeats(known, [[numbers[seen] for seen in piece.sightings] for piece in pieces], new, progress)
    return [Merge(piece=sightings[first].id, other=sightings[again].id) for first, again in repeats]


def save(session: Session, state: State, batch: Batch, progress: Progress, keep_undone: bool = False) -> Added:
    """As one move, which is refused if the session's photos or pieces are no longer as in `state`."""
    batch = batch.without([*state.photos, *(session.record.undone_photos() if keep_undone else ())]).check_any()
    known = recall_features(session.album, state.photos, stretch(progress, 0, 0.3))
    merges = find_merges(known, state.pieces.values(), batch, stretch(progress, 0.3, 1))
    progress(SAVING, 1)
    session.move((*batch.events, *merges), batch.files, partial(_same_pieces, state), keep_undone=keep_undone)
    pieces, first = sum(photo.pieces for photo in batch.events), len(state.photos)
    again = f", {len(merges):,} of them seen before" if merges else ""
    said = f"Added {counted(len(batch.photos), 'photo')} with {counted(pieces, 'piece')}{again}."
    close_up = (merges[0].piece if merges else Sighting(first, 0).id) if pieces == 1 else None
    numbers = range(first, first + len(batch.photos))
    return Added([said, *batch.notes], close_up, numbers, tuple(batch.left_out), tuple(batch.later))


def save_during_play(
    session: Session, state: State, batch: Batch, progress: Progress, keep_undone: bool = False
) -> Added:
    """The same, tried again whenever a move changes the pieces meanwhile."""
    while True:
        try:
            return save(session, state, batch, progress, keep_undone)
        except MoveError:
            if _same_pieces(state, session.state):
                raise
            state = session.state


def _same_pieces(one: State, other: State) -> bool:
    """Whether merges that were found for the one suit the other: they name photos by letter, and pieces by id."""
    ours, theirs = ([piece.sightings for piece in state.pieces.values()] for state in (one, other))
    return one.photos == other.photos and ours == theirs


def _digest(photo: AddPhoto) -> str:
    return photo.file.partition(".")[0]
