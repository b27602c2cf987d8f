"""Leave to watch a folder. It is kept outside the session, so that one from elsewhere cannot give itself any."""

from pathlib import Path

from jeeves_tui import storage
from jeeves_tui.session.record import Record


def allow(record: Record, folder: str) -> None:
    path = _leave(record, folder)
    with storage.trying_to("write in", path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def watched_folder(record: Record) -> Path | None:
    """The folder that the record names, if it was chosen for this puzzle on this machine."""
    folder = record.settings.watched_folder
    return Path(folder) if folder is not None and _leave(record, folder).is_file() else None


def _leave(record: Record, folder: str) -> Path:
    return storage.data_folder() / "watching" / storage.digest(f"{record.box} {folder}".encode(errors="replace"))
