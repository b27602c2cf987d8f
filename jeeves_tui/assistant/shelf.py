"""Rename, delete, export and import whole sessions."""

import re
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path

from PIL import PngImagePlugin

from jeeves_tui import outputs, phone_photos, storage
from jeeves_tui.assistant import cache
from jeeves_tui.assistant.live import Unread
from jeeves_tui.assistant.mending import blank_photo, mend
from jeeves_tui.errors import JeevesError
from jeeves_tui.progress import Progress, unwatched
from jeeves_tui.session import archive, shelf
from jeeves_tui.session.session import Session
from jeeves_tui.vision.photo import as_png, read_photo

SUFFIX = ".jeeves"
DEVICES = r"con|prn|aux|nul|(com|lpt)\d"  # names that Windows keeps for itself, whatever the suffix


def rename_session(name: str, new_name: str) -> str:
    before, said = shelf.find(name), shelf.rename_session(name, new_name)
    if not before.exists():
        cache.follow(before, shelf.folder_for(new_name))
    return said


def delete_session(folder: Path) -> str:
    unread, files = None, set[str]()
    with suppress(JeevesError):  # a session that does not open can be deleted too
        record = Session(folder).record
        unread, files = Unread(folder, record.box or ""), record.files()
    said = shelf.delete_session(folder)
    if unread:
        unread.keep([])
    phone_photos.discard_copies({file.partition(".")[0] for file in files})
    cache.keep_only(shelf.folders())
    shutil.rmtree(storage.cache_folder() / "shown", ignore_errors=True)
    return said


def export_name(name: str) -> str:
    """A file name for a session, whatever is in its own."""
    words = shelf.plain_words(name)
    return f"{words}-puzzle{SUFFIX}" if re.fullmatch(DEVICES, words) else words + SUFFIX


def export_session(name: str, out: Path, progress: Progress = unwatched, force: bool = False) -> str:
    """`out` is a file, or a folder to put one in."""
    session = Session(shelf.find(name))
    with storage.trying_to("write", out):
        out = out / export_name(session.record.name) if out.is_dir() else out
    outputs.check(out, force, session.folder.rglob("*"))
    if not session.record.example:
        mend(session, progress)
    with outputs.writing(out, force) as file:
        archive.pack(session, file, _only_pixels, partial(blank_photo, session), progress)
    return " ".join([*session.news, f"Exported '{session.record.name}' to {out}"])


def import_session(path: Path, progress: Progress = unwatched) -> str:
    return f"Imported '{archive.unpack(path, progress).record.name}'."


def _only_pixels(photo: Path) -> bytes:
    """The very pixels that hints are made from, and so none of the tags, wherever a camera hid them."""
    label = PngImagePlugin.PngInfo()
    label.add_text("Source", photo.name)  # a hash: photos that differed only in their tags must stay two files
    return as_png(read_photo(photo), pnginfo=label)
