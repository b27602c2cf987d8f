"""Make the user's photos ready to join a session, without yet changing it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from jeeves_tui import storage
from jeeves_tui.assistant import cache
from jeeves_tui.assistant.intake import check_file, check_files, each_photo, no_pieces, search
from jeeves_tui.assistant.pictures import crop_pieces
from jeeves_tui.errors import JeevesError, PhotoError, one_line
from jeeves_tui.hints.looks import Looks, look_at
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.session.album import encode_outlines, name_for
from jeeves_tui.session.events import AddPhoto
from jeeves_tui.session.ids import letter
from jeeves_tui.session.rules import check_room
from jeeves_tui.vision.photo import read_photo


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


@dataclass
class Arrivals:
    """The events that add some photos, and the files that those name."""

    photos: list[AddPhoto] = field(default_factory=list)
    looks: list[Looks] = field(default_factory=list)
    files: dict[str, Callable[[], bytes]] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)  # a sentence on each photo that was left out

    @property
    def notes(self) -> list[str]:
        return self.left_out + [f"{photo.name}: {note}" for photo in self.photos for note in photo.notes]


def welcome(paths: Sequence[Path], known: Sequence[AddPhoto], progress: Progress, forgiving: bool = False) -> Arrivals:
    """Find the pieces in the photos that are not known yet.

    If `forgiving`, a photo that is unreadable or has no pieces is left out, unless that leaves none.
    """
    check_room(len(known) + len(paths))
    if not forgiving:
        check_files(paths)
    arrivals = Arrivals()
    numbers = {photo.file.partition(".")[0]: number for number, photo in enumerate(known)}
    fresh: list[Original] = []
    for original in map(Original, paths):
        if original.digest in numbers:
            number = numbers[original.digest]
            # A fresh photo's letter is not settled while one before it may yet be left out.
            same = "" if forgiving and number >= len(known) else f", as photo {letter(number)}"
            arrivals.left_out.append(one_line(f"{original.path} is already in this session{same}."))
        else:
            numbers[original.digest] = len(known) + len(fresh)
            fresh.append(original)

    def study(original: Original, progress: Progress) -> tuple[AddPhoto, Looks, Callable[[], bytes]] | str:
        try:
            return _study(original, progress)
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
    if paths and not arrivals.photos:
        raise PhotoError(" ".join(arrivals.left_out))
    return arrivals


def _study(original: Original, progress: Progress) -> tuple[AddPhoto, Looks, Callable[[], bytes]]:
    pixels = read_photo(original.path)
    found = search(pixels, stretch(progress, 0, 0.8))
    if not found.saved:
        raise no_pieces(original.path, found.notes)
    content = encode_outlines(found.saved)
    photo = AddPhoto(
        file=original.file,
        name=one_line(original.path.name),
        outlines=name_for(content, ".outlines.json"),
        pieces=len(found.saved),
        notes=tuple(found.notes),
    )
    # All that needs the pixels is done now, so that the photo is decoded once.
    looks = look_at(pixels, found.outlines)
    for study in (looks, crop_pieces(pixels, found.outlines)):
        cache.keep(study, (photo.file, photo.outlines))
    return photo, looks, lambda: content
