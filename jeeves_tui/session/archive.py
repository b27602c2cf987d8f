"""A session as one ZIP file, for another machine or another person."""

import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

from jeeves_tui import storage
from jeeves_tui.errors import SessionError
from jeeves_tui.progress import Progress
from jeeves_tui.session import shelf
from jeeves_tui.session.album import OUTLINES, name_for
from jeeves_tui.session.events import AddBuiltPhoto, AddPhoto, Event, PhotoEvent, RemovePhoto
from jeeves_tui.session.record import MOST_TEXT, RECORD, Record, decode
from jeeves_tui.session.session import Session
from jeeves_tui.session.stand_ins import StandIn

MOST_PHOTO = 700_000_000  # bytes: the largest photo that Jeeves reads, as a PNG that did not compress
MOST_IN_ALL = 30_000_000_000  # bytes: the most photos that a session holds, from a phone, as PNG
PNG = b"\x89PNG\r\n\x1a\n"  # how every exported photo starts


def pack(
    session: Session, file: BinaryIO, clean: Callable[[Path], bytes], blank: Callable[[str], bytes], progress: Progress
) -> None:
    """Write the archive, with each photo replaced by the PNG that `clean` makes of it.

    A photo that the user removed must not be sent, so the PNG that `blank` makes for its name stands in.
    """
    record, album = _portable(_without_undone_photos(session.record)), session.album
    in_use, names = session.true_state.files, {}
    removed = {one.file for one in record.events() if type(one) is RemovePhoto} & record.files() - in_use
    blanks = {name: blank(name) for name in sorted(removed)}
    stand_ins = [StandIn(lost=name, file=name_for(content, ".png"), blank=True) for name, content in blanks.items()]
    record = record.model_copy(update={"stand_ins": (*record.stand_ins, *stand_ins)})
    ready = {one.file: blanks[one.lost] for one in stand_ins}
    files = sorted(record.files())
    with zipfile.ZipFile(file, "w") as archive:
        for done, name in enumerate(files):
            progress("Packing the photos", done / len(files))
            content = ready.get(name) or album.read(name)
            if name.endswith(OUTLINES) or name in ready:
                archive.writestr(f"photos/{name}", content, zipfile.ZIP_DEFLATED)
            else:
                content = clean(album.path(name))
                names[name] = name_for(content, ".png")
                archive.writestr(f"photos/{names[name]}", content)

        def renamed(event: Event | StandIn) -> Event | StandIn:
            if isinstance(event, PhotoEvent | StandIn):
                return event.model_copy(update={"file": names.get(event.file, event.file)})
            return event

        changes = {
            "box": record.box and names.get(record.box, record.box),
            "stand_ins": tuple(map(renamed, record.stand_ins)),
            "opening": tuple(map(renamed, record.opening)),
            "steps": tuple(tuple(map(renamed, step)) for step in record.steps),
        }
        archive.writestr(RECORD, record.model_copy(update=changes).encode(checked=False), zipfile.ZIP_DEFLATED)
        progress("Packing the photos", 1)


def unpack(path: Path, progress: Progress) -> Session:
    """Save the archive as a new session, numbered if its name is taken.

    Nothing is extracted by the archive's own names. Only the files that the record names are read, and those names
    are content hashes.
    """
    with _reading(path):
        archive = zipfile.ZipFile(path)
    with archive:
        record = decode(_read(archive, path, RECORD), path)
        files = sorted(record.files())
        with _reading(path):
            _check_room(path, sum(archive.getinfo(f"photos/{name}").file_size for name in files))
        photos = {record.box} | {one.file for one in record.events() if isinstance(one, AddPhoto | AddBuiltPhoto)}

        def fetch(done: int, name: str) -> bytes:
            progress("Unpacking the photos", done / len(files))
            content = _read(archive, path, f"photos/{name}")
            if not name.startswith(storage.digest(content)):
                raise SessionError(f"{path} is damaged: {name} has changed since it was exported.")
            if (name in photos or not name.endswith(OUTLINES)) and not content.startswith(PNG):
                raise SessionError(f"{path} is not a puzzle that Jeeves exported: {name} is not a PNG.")
            return content

        record = _portable(record).model_copy(update={"name": shelf.free_name(record.name.strip() or "Puzzle")})
        return shelf.create(record, {name: partial(fetch, done, name) for done, name in enumerate(files)})


def _check_room(path: Path, size: int) -> None:
    if size > MOST_IN_ALL:
        raise SessionError(f"{path} is too large: the limit is {MOST_IN_ALL // 10**9} GB when unpacked.")
    data = storage.data_folder()
    if size > shutil.disk_usage(next(one for one in (data, *data.parents) if one.exists())).free:
        raise SessionError(f"There is no room in {data} for {path}, which takes {size / 10**6:,.1f} MB.")


def _without_undone_photos(record: Record) -> Record:
    """A photo that the user took back must not be sent. The moves after it depend on it."""
    undone = record.steps[record.position :]
    kept = takewhile(lambda step: not any(isinstance(event, AddPhoto | AddBuiltPhoto) for event in step), undone)
    record = record.model_copy(update={"steps": (*record.steps[: record.position], *kept)})
    named = record.named()
    return record.model_copy(update={"stand_ins": tuple(one for one in record.stand_ins if one.lost in named)})


def _portable(record: Record) -> Record:
    """Without the watched folder, which tells of one machine and must not be read on another."""
    settings = record.settings.model_copy(update={"watched_folder": None})
    return record.model_copy(update={"settings": settings, "example": False})


def _read(archive: zipfile.ZipFile, path: Path, name: str) -> bytes:
    most = MOST_TEXT if name.endswith((RECORD, OUTLINES)) else MOST_PHOTO
    with _reading(path):
        member = archive.getinfo(name)
        if member.file_size > most:
            raise SessionError(f"{path} is too large: the limit for {name} is {most // 10**6} MB.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile  # the other methods unpack without bound, whatever size is asked for
        with archive.open(member) as file:
            return file.read(member.file_size + 1)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    with storage.trying_to("read", path):
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError):
            raise SessionError(f"{path} is not a puzzle that Jeeves exported, or it is damaged.") from None
