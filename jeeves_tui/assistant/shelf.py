"""Rename and delete sessions, along with all that was worked out from their photos."""

import shutil
from contextlib import suppress
from pathlib import Path

from jeeves_tui import storage
from jeeves_tui.assistant import cache
from jeeves_tui.assistant.unread import Unread
from jeeves_tui.errors import JeevesError
from jeeves_tui.session import shelf
from jeeves_tui.session.session import Session


def rename_session(name: str, new_name: str) -> str:
    before, said = shelf.find(name), shelf.rename_session(name, new_name)
    if not before.exists():
        cache.follow(before, shelf.folder_for(new_name))
    return said


def delete_session(folder: Path) -> str:
    unread = None
    with suppress(JeevesError):  # a session that does not open can be deleted too
        unread = Unread(Session(folder))
    said = shelf.delete_session(folder)
    if unread:
        unread.keep([])
    cache.keep_only(shelf.folders())
    shutil.rmtree(storage.cache_folder() / "shown", ignore_errors=True)
    return said
