"""The user's photo files: which will do, what they hold, and the outlines in them as a session saves them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from jeeves_tui import storage
from jeeves_tui.errors import PhotoError
from jeeves_tui.matching.grid.sides.loops import connected
from jeeves_tui.progress import Progress
from jeeves_tui.session.album import name_for
from jeeves_tui.storage import trying_to
from jeeves_tui.vision.photo import check_photo, read_photo
from jeeves_tui.vision.pieces.finder import find_pieces

MOST_BYTES = 1_000_000_000  # above an uncompressed photo of the most pixels that Jeeves reads
PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".tif", ".tiff"}
TENTHS = 10  # outlines are saved in tenths of a pixel


@dataclass(frozen=True)
class Outlined:
    """The pieces in a photo, as they are saved, so that a resumed session gives the same hints."""

    saved: list[list[int]]
    notes: Sequence[str] = ()
    joins: Sequence[tuple[int, int]] = ()  # the outlines that interlock, the lower index first
    left_out: Sequence[np.ndarray] = ()  # outlines, in the photo's pixels, of what the notes say was left out

    @cached_property
    def outlines(self) -> list[np.ndarray]:
        """Each as (n, 2) x, y in the photo's pixels."""
        return [np.array(outline, float).reshape(-1, 2) / TENTHS for outline in self.saved]

    @cached_property
    def blocks(self) -> list[list[int]]:
        return [block.tolist() for block in connected(np.array(self.joins, int).reshape(-1, 2))]

    def without(self, indices: Sequence[int]) -> "Outlined":
        """Less some whole blocks."""
        kept = {old: new for new, old in enumerate(sorted(set(range(len(self.saved))) - set(indices)))}
        joins = [(kept[one], kept[other]) for one, other in self.joins if one in kept]
        return replace(self, saved=[self.saved[old] for old in kept], joins=joins)


def is_photo(path: Path) -> bool:
    """By its name. Hidden files are not: sync tools copy under such names, and macOS keeps notes in them."""
    return path.suffix.lower() in PHOTO_SUFFIXES and not path.name.startswith(".")


def check_file(path: Path) -> None:
    """Refuse what cannot be a photo, before any time is spent on the others."""
    with trying_to("read", path):
        size = path.stat().st_size
    if not path.is_file():
        raise PhotoError(f"{path} is not a file.")
    if size > MOST_BYTES:
        raise PhotoError(f"{path} is too large: the limit is {MOST_BYTES // 1_000_000:,} MB.")


def check_files(paths: Iterable[Path]) -> None:
    """The same, and by each file's header too: the last photo's fault should not wait for all those before it."""
    for path in paths:
        check_file(path)
        check_photo(path)


def check_readable(path: Path) -> None:
    """Slow. Refuse a photo that is damaged anywhere."""
    check_file(path)
    read_photo(path)


def outlined(outlines: Iterable[np.ndarray], notes: Sequence[str] = ()) -> Outlined:
    return Outlined([np.rint(outline * TENTHS).astype(int).ravel().tolist() for outline in outlines], notes)


def find_outlines(photo: np.ndarray, progress: Progress) -> Outlined:
    finds = find_pieces(photo, progress)
    return replace(outlined(finds.outlines, finds.notes), joins=finds.joins, left_out=finds.left_out)


def no_pieces(path: Path, notes: Sequence[str]) -> PhotoError:
    """The finder's notes say why, where it knows."""
    advice = " ".join(notes) or "Lay them face up and apart, on a plain surface."
    return PhotoError(f"Found no pieces in {path}. {advice}")


class PhotoFile:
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
