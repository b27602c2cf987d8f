"""An open session: moves, undo and redo, each saved before it counts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from jeeves_tui import storage
from jeeves_tui.errors import JeevesError, MoveError
from jeeves_tui.session.album import Album, Files
from jeeves_tui.session.events import Step
from jeeves_tui.session.record import RECORD, Record, Settings, decode, read_record
from jeeves_tui.session.rules import play
from jeeves_tui.session.state import State


class _Saved(NamedTuple):
    content: bytes
    record: Record
    state: State


def now() -> datetime:
    return datetime.now(UTC)


class Session:
    """The session in a folder. Any number of threads and processes may have it open."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.album = Album(folder)
        content = read_record(folder)
        # One value, replaced whole, so that another thread never sees half a move.
        self._saved = _Saved(content, *decode(content, folder))

    @property
    def record(self) -> Record:
        return self._saved.record

    @property
    def state(self) -> State:
        return self._saved.state

    def catch_up(self) -> State:
        """The state, with whatever other processes have saved."""
        with self._latest():
            return self.state

    def move(self, step: Step, files: Files | None = None, holds: Callable[[State], bool] | None = None) -> None:
        """Make a move, keeping the files that it names. Whatever was undone can no longer be redone.

        A move that took time to work out gives `holds`, which says whether it still suits the latest state.
        """
        with self._latest() as record:
            if holds and not holds(self.state):
                raise MoveError("The puzzle changed while the photo was being read. Try again.")
            state = play(self.state, step)
            steps = (*record.steps[: record.position], step)
            moved = record.model_copy(update={"steps": steps, "position": len(steps)})
            try:
                self.album.keep(files or {})
                self._save(moved, state)
            except JeevesError:
                # The failure may have come after the new record was in place, and then its files must stay.
                if files and read_record(self.folder) == self._saved.content:
                    self.album.discard(set(files) - record.files())
                raise
            if record.position < len(record.steps):
                self.album.discard(record.files() - moved.files())

    def undo(self) -> Step:
        """Take back the last move, and return it."""
        with self._latest() as record:
            if record.position == 0:
                raise MoveError("There is nothing to undo.")
            back = record.model_copy(update={"position": record.position - 1})
            self._save(back, back.replay())
            return record.steps[back.position]

    def redo(self) -> Step:
        """Make the last undone move again, and return it."""
        with self._latest() as record:
            if record.position == len(record.steps):
                raise MoveError("There is nothing to redo.")
            step = record.steps[record.position]
            self._save(record.model_copy(update={"position": record.position + 1}), play(self.state, step))
            return step

    def change_settings(self, **changes: str | None) -> None:
        with self._latest() as record:
            settings = Settings.model_validate(record.settings.model_dump() | changes)
            self._save(record.model_copy(update={"settings": settings}), self.state)

    def rename(self, name: str) -> None:
        with self._latest() as record:
            self._save(record.model_copy(update={"name": name}), self.state)

    @contextmanager
    def _latest(self) -> Iterator[Record]:
        """Hold the lock, having caught up with what other processes saved."""
        with storage.locked(self.folder):
            content = read_record(self.folder)
            if content != self._saved.content:
                self._saved = _Saved(content, *decode(content, self.folder))
            yield self.record

    def _save(self, record: Record, state: State) -> None:
        record = record.model_copy(update={"saved": now()})
        content = record.encode()
        storage.write(self.folder / RECORD, content)
        self._saved = _Saved(content, record, state)
