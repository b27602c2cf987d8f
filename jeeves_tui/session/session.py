"""An open session: moves, undo and redo, each saved before it counts."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from jeeves_tui import storage
from jeeves_tui.errors import JeevesError, MoveError, SessionError, StorageError
from jeeves_tui.session.album import Album, Files
from jeeves_tui.session.events import Event, Step
from jeeves_tui.session.history import History, after_photos
from jeeves_tui.session.record import (
    MOST_TEXT,
    RECORD,
    SPARE,
    Damaged,
    Record,
    Settings,
    now,
    parse,
    read_record,
    replaying,
)
from jeeves_tui.session.recovery import Recovery, recover
from jeeves_tui.session.stand_ins import StandIn, as_shown
from jeeves_tui.session.state import State


class _Saved(NamedTuple):
    content: bytes
    record: Record
    history: History
    state: State
    recovery: Recovery | None = None  # while the file on disk is damaged


class Session:
    """The session in a folder. Any number of threads and processes may have it open. Opening it writes nothing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.album = Album(folder)
        self.news: list[str] = []  # on damage and what was done about it, until someone tells the user
        self.moved_elsewhere = False  # by another process, until someone tells the user
        self._changing = Lock()  # the file and `_saved` together, so that a slow reader never brings back an old state
        # One value, replaced whole, so that another thread never sees half a move.
        self._saved = self._load(read_record(folder / RECORD))

    @property
    def record(self) -> Record:
        return self._saved.record

    @property
    def state(self) -> State:
        return self._saved.state

    @property
    def true_state(self) -> State:
        """As the moves left it, whatever files are lost."""
        return self._saved.history.state

    @property
    def problem(self) -> str | None:
        """What is wrong with the session file, until it is mended."""
        recovery = self._saved.recovery
        return recovery.problem if recovery else None

    def catch_up(self) -> State:
        """The state, with whatever other processes have saved."""
        if self._read() and self.problem:
            self.mend()
        return self.state

    def mend(self) -> None:
        """Save what was recovered, or renew the spare, if the disk allows. If not, the next move does."""
        with suppress(JeevesError):
            if not self.problem and read_record(self.folder / SPARE) == self._saved.content:
                return
        try:
            with self._latest() as record:
                if self.problem:
                    self._save(record)
                else:
                    storage.write(self.folder / SPARE, self._saved.content)
        except StorageError as error:
            if recovery := self._saved.recovery:
                self.news.append(f"{recovery.problem} {recovery.outcome} It is left as it is for now. {error}")

    def move(
        self,
        step: Step,
        files: Files | None = None,
        holds: Callable[[State], bool] | None = None,
        keep_undone: bool = False,
    ) -> None:
        """Make a move, keeping the files that it names. Whatever was undone can no longer be redone.

        A move that adds photos may instead `keep_undone`, and go in before those.
        A move that took time to work out gives `holds`, which says whether it still suits the latest state.
        """
        with self._latest() as record:
            if holds and not holds(self.state):
                raise MoveError("The puzzle changed while the photo was being read. Try again.")
            undone = record.steps[record.position :] if keep_undone else ()
            steps = (*record.steps[: record.position], step, *after_photos(self._saved.history.state, step, undone))
            moved = {"steps": steps, "position": record.position + 1, "sittings": record.sittings_with_move(now())}
            self._save(record.model_copy(update=moved), files)

    def extend_move(self, more: Sequence[Event], state: State) -> bool:
        """Add what follows from the last move to that move, or to the opening, so that they are undone as one.

        False, and no change, if `state` is no longer the latest, or the move has led to these events once already.
        """
        with self._latest() as record:
            if self.state != state or all(event in (record.opening, *record.steps)[record.position] for event in more):
                return False
            opening, *steps = (
                (*step, *more) if number == record.position else step
                for number, step in enumerate((record.opening, *record.steps))
            )
            self._save(record.model_copy(update={"opening": opening, "steps": tuple(steps)}), rewritten=True)
            return True

    def undo(self) -> Step:
        """Take back the last move, and return it."""
        with self._latest() as record:
            if record.position == 0:
                raise MoveError("There is nothing to undo.")
            self._save(record.model_copy(update={"position": record.position - 1}))
            return record.steps[record.position - 1]

    def redo(self) -> Step:
        """Make the last undone move again, and return it."""
        with self._latest() as record:
            if record.position == len(record.steps):
                raise MoveError("There is nothing to redo.")
            self._save(record.model_copy(update={"position": record.position + 1}))
            return record.steps[record.position]

    def change_settings(self, **changes: object) -> None:
        with self._latest() as record:
            settings = Settings.model_validate(record.settings.model_dump() | changes)
            self._save(record.model_copy(update={"settings": settings}))

    def rename(self, name: str) -> None:
        with self._latest() as record:
            self._save(record.model_copy(update={"name": name}))

    def replace_file(self, name: str, stand_in: StandIn | None, files: Files | None = None) -> None:
        """Use a stand-in for a file that the moves name, or with None the file itself again."""
        with self._latest() as record:
            others = tuple(one for one in record.stand_ins if one.lost != name)
            self._save(record.model_copy(update={"stand_ins": (*others, stand_in) if stand_in else others}), files)

    def _load(self, content: bytes, known: Record | None = None) -> _Saved:
        recovery = None
        try:
            with replaying(self.folder / RECORD):
                record = parse(content, self.folder / RECORD)
                history = History().up_to(record)
        except Damaged as damage:
            recovery = recover(self.folder, content, damage, known)
            record, history = recovery.record, History().up_to(recovery.record)
        return _Saved(content, record, history, as_shown(history.state, record.stand_ins), recovery)

    def _check_there(self) -> None:
        with storage.trying_to("read", self.folder):
            if not self.folder.exists():
                gone = f"'{self.record.name}' was renamed, moved or deleted since it was opened here."
                raise SessionError(f"{gone} Close it on the laptop, and open it under its new name.")

    def _read(self, afresh: bool = False) -> bool:
        """Whether the file had changed. It is only ever replaced whole, so this needs no lock on the folder."""
        self._check_there()
        with self._changing:
            content = read_record(self.folder / RECORD)
            changed = content != self._saved.content
            if changed or afresh:
                before, latest = self.state, self._load(content, self.record)
                if latest.state == before:  # the screen tells a change by identity
                    self._saved = latest._replace(state=before)
                else:
                    self._saved, self.moved_elsewhere = latest, True
            return changed

    @contextmanager
    def _latest(self) -> Iterator[Record]:
        """Hold the lock, having caught up with what other processes saved."""
        self._check_there()
        with storage.locked(self.folder):
            self._read(afresh=bool(self.problem))  # the spare may have changed, though the damaged file has not
            yield self.record

    def _save(self, record: Record, files: Files | None = None, rewritten: bool = False) -> None:
        """If a standing move was `rewritten`, the kept states no longer hold."""
        before, named = self._saved, record.named()
        stand_ins = tuple(one for one in record.stand_ins if one.lost in named)
        record = record.model_copy(update={"saved": now(), "stand_ins": stand_ins})
        history, content = (History() if rewritten else before.history).up_to(record), record.encode()
        if len(content) > MOST_TEXT:
            raise MoveError(f"That would take this session's moves past the limit of {MOST_TEXT // 10**6} MB.")
        same = history.state is before.history.state and stand_ins == before.record.stand_ins
        state = before.state if same else as_shown(history.state, stand_ins)
        said = [before.recovery.keep_damaged()] if before.recovery else []
        try:
            self.album.keep(files or {})
            with self._changing:
                storage.write(self.folder / RECORD, content, spare=self.folder / SPARE)
                self._saved = _Saved(content, record, history, state)
        except JeevesError:
            # The failure may have come after a copy of the new record was in place, and then its files must stay.
            if files and all(read_record(self.folder / name) != content for name in (RECORD, SPARE)):
                self.album.keep_only(before.record.named() | before.record.files())
            raise
        self.news += said
        self.album.keep_only(named | {one.file for one in stand_ins})
