"""Make the user's photos ready to join a session, without yet changing it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from jeeves_tui import storage
from jeeves_tui.assistant import cache
from jeeves_tui.assistant.intake import Found, check_file, check_files, each_photo, no_pieces, search
from jeeves_tui.assistant.pictures import Crops, crop_pieces
from jeeves_tui.errors import JeevesError, PhotoError, one_line
from jeeves_tui.hints.looks import Looks, look_at
from jeeves_tui.letters import letter
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.session.album import encode_outlines, name_for
from jeeves_tui.session.events import AddPhoto
from jeeves_tui.session.rules import check_room
from jeeves_tui.vision.photo import read_photo

SAVING = "Saving"  # said to a Progress as its last chance to stop a change


class Original:
    """One of the user's files, and the name under which a session would keep it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        content = self._read()
        self.digest = storage.digest(content)
        self.file = name_for(content, path.suffix)

    def fetch(self) -> bytes:
        """The content, provided that it is still what was searched."""
        content = self._read()
        if storage.digest(content) != self.digest:
            raise PhotoError(f"{self.path} changed while it was being read. Try again.")
        return content

    def _read(self) -> bytes:
        check_file(self.path)
        with storage.trying_to("read", self.path):
            return self.path.read_bytes()


@dataclass(frozen=True)
class Added:
    """What came of adding photos."""

    sentences: list[str]  # one on the move, then any on what was left out
    piece: str | None = None  # for a close-up: its one piece, new or seen before
    photos: range = range(0)  # the numbers that the photos took
    left_out: tuple[str, ...] = ()  # a sentence on each photo that was not added
    later: tuple[Path, ...] = ()  # the photos that were not read, since only the first was wanted at once


@dataclass
class Arrivals:
    """The events that add some photos, and the files that those name."""

    photos: list[AddPhoto] = field(default_factory=list)
    looks: list[Looks] = field(default_factory=list)
    files: dict[str, Callable[[], bytes]] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)  # a sentence on each photo that was left out
    later: list[Path] = field(default_factory=list)  # as in Added

    @property
    def notes(self) -> list[str]:
        return self.left_out + [f"{photo.name}: {note}" for photo in self.photos for note in photo.notes]

    def less(self, known: Sequence[AddPhoto]) -> "Arrivals":
        """Without the photos that reached the session by another way while these were being read."""
        digests, rest = set(map(_digest, known)), Arrivals(left_out=list(self.left_out), later=self.later)
        for photo, looks in zip(self.photos, self.looks, strict=True):
            if _digest(photo) in digests:
                rest.left_out.append(f"{photo.name} is already in this session.")
            else:
                rest.photos.append(photo)
                rest.looks.append(looks)
                rest.files |= {name: self.files[name] for name in (photo.file, photo.outlines)}
        if not rest.photos:
            raise NoneAdded(" ".join(rest.left_out))
        return rest


class NoneAdded(PhotoError):
    """Every photo was looked at and left out. The message says why of each."""


@dataclass(frozen=True)
class Search:
    """What the finder made of a photo. It is cached, so that reading which was stopped goes on where it was."""

    outlines: np.ndarray  # the bytes of their file
    notes: np.ndarray


def welcome(
    session: Path,
    paths: Sequence[Path],
    known: Sequence[AddPhoto],
    progress: Progress,
    forgiving: bool = False,
    first_only: bool = False,
) -> Arrivals:
    """Find the pieces in the photos that are not known yet, or with `first_only` in the first that will do.

    If `forgiving`, a photo that is unreadable or has no pieces is left out, unless that leaves none.
    """
    check_room(len(known) + len(paths))
    if not forgiving:
        check_files(paths)
    arrivals, rest = Arrivals(), list(paths)
    if first_only:
        for path in paths:  # a mistyped name is best mended while it is still in its field
            check_file(path)
    while rest and not arrivals.photos:
        now, rest = (rest[:1], rest[1:]) if first_only else (rest, [])
        _read(session, arrivals, _fresh(arrivals, now, known, forgiving), progress, forgiving)
    if paths and not arrivals.photos:
        raise NoneAdded(" ".join(arrivals.left_out))
    arrivals.later = rest
    return arrivals


def _digest(photo: AddPhoto) -> str:
    return photo.file.partition(".")[0]


def _fresh(arrivals: Arrivals, paths: Sequence[Path], known: Sequence[AddPhoto], forgiving: bool) -> list[Original]:
    numbers = {_digest(photo): number for number, photo in enumerate(known)}
    fresh: list[Original] = []
    for path in paths:
        try:
            original = Original(path)
        except JeevesError as error:
            if not forgiving:
                raise
            arrivals.left_out.append(one_line(str(error)))
            continue
        if original.digest in numbers:
            number = numbers[original.digest]
            # A fresh photo's letter is not settled while one before it may yet be left out.
            same = "" if forgiving and number >= len(known) else f", as photo {letter(number)}"
            arrivals.left_out.append(one_line(f"{original.path} is already in this session{same}."))
        else:
            numbers[original.digest] = len(known) + len(fresh)
            fresh.append(original)
    return fresh


def _read(session: Path, arrivals: Arrivals, fresh: Sequence[Original], progress: Progress, forgiving: bool) -> None:
    def study(original: Original, progress: Progress) -> tuple[AddPhoto, Looks, Callable[[], bytes]] | str:
        try:
            return _study(session, original, progress)
        except JeevesError as error:
            if not forgiving:
                raise
            return one_line(str(error))

    for original, result in zip(fresh, each_photo(fresh, study, progress), strict=True):
        if isinstance(result, str):
            arrivals.left_out.append(result)
            continue
        photo, looks, outlines = result
        arrivals.photos.append(photo)
        arrivals.looks.append(looks)
        arrivals.files |= {photo.file: original.fetch, photo.outlines: outlines}


def _study(session: Path, original: Original, progress: Progress) -> tuple[AddPhoto, Looks, Callable[[], bytes]]:
    # All that needs the pixels is done now, so that the photo is decoded once.
    @lru_cache(1)
    def pixels() -> np.ndarray:
        read = read_photo(original.path)
        original.fetch()  # or another photo's pieces would be cached under this one's name
        return read

    def find() -> Search:
        found = search(pixels(), stretch(progress, 0, 0.8))
        if not found.saved:
            raise no_pieces(original.path, found.notes)
        return Search(np.frombuffer(encode_outlines(found.saved), np.uint8), np.array(found.notes, str))

    searched = cache.recall(session, Search, original.file, find)
    content = searched.outlines.tobytes()
    outlines = Found(json.loads(content)).outlines
    photo = AddPhoto(
        file=original.file,
        name=one_line(original.path.name),
        outlines=name_for(content, ".outlines.json"),
        pieces=len(outlines),
        notes=tuple(searched.notes.tolist()),
    )
    cache.recall(session, Crops, (photo.file, photo.outlines), lambda: crop_pieces(pixels(), outlines))
    looks = cache.recall(session, Looks, (photo.file, photo.outlines), lambda: look_at(pixels(), outlines))
    return photo, looks, lambda: content
