"""The saved sessions: making, finding, listing, renaming and deleting them."""

import os
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import chain, count
from pathlib import Path

from jeeves_tui import storage
from jeeves_tui.errors import InputError, JeevesError, SessionError, one_line
from jeeves_tui.session.album import Album, Files
from jeeves_tui.session.grid import Cut, Grid
from jeeves_tui.session.record import RECORD, SPARE, Record, now
from jeeves_tui.session.session import Session

LONGEST_NAME = 200  # characters


@dataclass(frozen=True)
class Summary:
    """A session as it is listed. One that does not open has only a name, a folder and its problem.

    One with a problem and the rest too is damaged, and opening it recovers that much.
    """

    name: str
    folder: Path
    grid: Grid | None = None
    pieces: int = 0
    placed: int = 0
    saved: datetime | None = None
    problem: str | None = None
    built: int = 0  # cells marked so, without their pieces named
    count: int | None = None  # of the puzzle's pieces, unless its grid is known
    cut: Cut = "grid"


def folder_for(name: str) -> Path:
    """The folder of the session with this name. The hash tells apart names that a file system would not."""
    spellings = name.strip(), unicodedata.normalize("NFD", name.strip()), tidy(name)
    places = [_shelf() / f"{plain_words(one)}-{storage.digest(one.encode(errors='replace'))[:8]}" for one in spellings]
    return next(filter(_is_taken, places), places[-1])


def tidy(name: str) -> str:
    """An accent may be part of its letter or follow it, as macOS has it. Both spell one name."""
    return unicodedata.normalize("NFC", name.strip())


def plain_words(name: str) -> str:
    """As much of a name as suits any file system."""
    return "-".join(re.findall("[a-z0-9]+", name.lower()))[:40] or "puzzle"


def check_new_name(name: str) -> str:
    name = tidy(name)
    if not 0 < len(name) <= LONGEST_NAME or name != one_line(name):
        raise InputError(f"A session's name is one line of 1 to {LONGEST_NAME} characters.")
    if _is_taken(folder_for(name)):
        raise SessionError(f"There is already a session named '{name}'.")
    return name


def free_name(name: str) -> str:
    """The name, with a number after it if a session has it already."""
    numbered = (f"{name[: LONGEST_NAME - len(str(number)) - 1]} {number}" for number in count(2))
    return next(one for one in chain([name], numbered) if not _is_taken(folder_for(one)))


def create(record: Record, files: Files) -> Session:
    """Save a new session. It is put together out of sight, and appears whole or not at all."""
    record.replay()
    folder = folder_for(record.name)
    with storage.trying_to("write in", _shelf()):
        _shelf().mkdir(parents=True, exist_ok=True)
        with storage.draft_in(_shelf()) as draft:
            draft.mkdir()
            Album(draft).keep(files)
            storage.write(draft / RECORD, record.encode(), spare=draft / SPARE)
            check_new_name(record.name)
            storage.rename(draft, folder)  # fails, rather than overwrites, if another process was quicker
    return Session(folder)


def open_session(name: str) -> Session:
    """The session with this name, or in the folder with this path."""
    session = Session(find(name))
    return _copy_of(session) if session.record.example else session


def list_sessions() -> list[Summary]:
    """The sessions in the data folder, the latest played first."""
    summaries = [_summary(folder) for folder in folders()]
    return sorted(summaries, key=lambda one: -one.saved.timestamp() if one.saved else 0)


def folders() -> list[Path]:
    return sorted(_shelf().glob("[!.]*/"))


def summarise(name: str) -> Summary:
    return _summary(find(name))


def rename_session(name: str, new_name: str) -> str:
    session = Session(find(name))
    old, folder = session.record.name, session.folder
    if tidy(new_name) == tidy(old):
        return f"It is still '{old}'."
    new_name, was_last = check_new_name(new_name), last_session() == str(folder)
    # The record first: if the folder then keeps its old name, the session is still found by the new one.
    session.rename(new_name)
    if _is_shelved(folder):
        with storage.trying_to("rename", folder):
            storage.rename(folder, folder_for(new_name))
        if was_last:
            remember(Session(folder_for(new_name)))
    return " ".join([f"Renamed '{old}' to '{new_name}'.", *session.news])


def delete_session(folder: Path) -> str:
    """Delete a listed session, even a damaged one. It leaves the list at once, so no half of it is ever seen."""
    if not _is_shelved(folder):
        raise SessionError(f"{folder} is not in Jeeves's own folder, so Jeeves will not delete it.")
    name = _summary(folder).name
    with storage.trying_to("delete", folder), storage.draft_in(_shelf()) as aside:
        storage.rename(folder, aside)
    if last_session() is None:
        with suppress(OSError):  # its path holds the name
            (storage.data_folder() / "last").unlink()
    return f"Deleted '{name}'."


def remember(session: Session) -> None:
    """Make this the session that `jeeves` alone opens."""
    if last_session() != str(session.folder):
        with suppress(JeevesError):  # a convenience is no reason to refuse a session on a full disk
            storage.write(storage.data_folder() / "last", os.fsencode(session.folder))


def last_session() -> str | None:
    """The folder of the session that was last opened, if it is still there."""
    with suppress(OSError):
        folder = os.fsdecode((storage.data_folder() / "last").read_bytes())
        if _is_session(Path(folder)):
            return folder
    return None


def _shelf() -> Path:
    return storage.data_folder() / "sessions"


def _is_session(folder: Path) -> bool:
    return (folder / RECORD).is_file() or (folder / SPARE).is_file()


def _is_shelved(folder: Path) -> bool:
    return folder.parent.resolve() == _shelf().resolve()


def _is_taken(folder: Path) -> bool:
    with storage.trying_to("read", folder):
        return folder.exists()


def find(name: str) -> Path:
    """The folder of the session with this name or path."""
    if _is_taken(folder_for(name)):
        return folder_for(name)
    with suppress(OSError):  # a name need not be a possible path
        if name and _is_session(Path(name)):
            return Path(name).resolve()
    # A folder that was copied in by hand may be called anything.
    for summary in list_sessions():
        if tidy(summary.name) == tidy(name):
            return summary.folder
    raise SessionError(f"There is no session named '{name}'. `jeeves list` shows the saved ones.")


def _copy_of(example: Session) -> Session:
    """The user's own copy of an example, made the first time that it is opened."""
    record = example.record
    name, numbers = record.name, count(2)
    while _is_taken(folder_for(name)):
        with suppress(JeevesError):
            copy = Session(folder_for(name))
            if (copy.record.box, copy.record.opening, copy.record.example) == (record.box, record.opening, False):
                return copy
        name = f"{record.name} {next(numbers)}"
    files = {file: partial(example.album.read, file) for file in record.files()}
    return create(record.model_copy(update={"name": name, "example": False, "saved": now()}), files)


def _summary(folder: Path) -> Summary:
    try:
        session = Session(folder)
    except JeevesError as error:
        return Summary(one_line(folder.name), folder, problem=one_line(str(error)))
    state, record = session.state, session.record
    built = sum(mark == "built" for mark in state.marks.values())
    problem = session.problem and one_line(f"{session.problem} Opening it recovers it.")
    pieces, count = len(state.pieces), None if state.grid_known and state.cut == "grid" else state.count
    return Summary(
        record.name, folder, state.grid, pieces, len(state.board), record.saved, problem, built, count, state.cut
    )
