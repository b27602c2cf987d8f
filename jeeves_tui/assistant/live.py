"""What happens to a puzzle over time: solves, the backlog of photos, the watched folder and outside changes.

A screen or a web page subscribes to one `Live`, makes its moves through it, and draws what it hears.
"""

import asyncio
import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, Protocol

import numpy as np

from jeeves_tui import phone_photos, storage
from jeeves_tui.assistant.add_photos import Added, NoneAdded, read_to_start
from jeeves_tui.assistant.advice import Advice, Report
from jeeves_tui.assistant.analysis import TOP, Interim, evidence_key, outgrown
from jeeves_tui.assistant.assistant import Assistant
from jeeves_tui.assistant.grids.open_grid import shown_board
from jeeves_tui.assistant.layouts import layout_of
from jeeves_tui.assistant.questions.sorting import to_work_on
from jeeves_tui.assistant.watched_folder import WatchedFolder, check_finished
from jeeves_tui.errors import JeevesError, PhotoError, StorageError, one_line
from jeeves_tui.jobs import Callback, Runner
from jeeves_tui.parallel import HEARTBEAT
from jeeves_tui.progress import Progress, unwatched
from jeeves_tui.session.grid import Corners, Cut, Grid, Outline
from jeeves_tui.session.state import State
from jeeves_tui.wording import counted

HEAD_START = 0.05  # seconds at most that the solver leaves the interpreter to the drawing of a move
FIRST_HEAD_START = 0.5  # the same for the first drawing of the whole screen
CHECK_EVERY = 0.5  # seconds: sooner than the eye gets from one window to another, and a check reads one small file
WATCH_EVERY = 1.5  # seconds: a copy in progress grows within this, and a look costs next to nothing
MOST_NAMED = 10  # photos: more names would crowd a small screen
ELSEWHERE = "The puzzle was changed in another window."
KEPT = "The photo is kept, and is read when the puzzle is next opened."
RETRY = "Press p to try again."
READING, MATCHING = "Reading photos", "Matching the new pieces"


@dataclass(frozen=True)
class Changed:
    """The facts have changed, and a solve follows."""

    before: State
    state: State
    follow: bool  # whether to turn to the piece that changed, or leave the user with the one in hand


@dataclass(frozen=True)
class Solving:
    """A solve has begun, in place of any other."""


@dataclass(frozen=True)
class Solved:
    advice: Advice


@dataclass(frozen=True)
class Progressed:
    runner: Runner  # `solver`, `backlog` or `arrival`, which has begun, got further or ended


@dataclass(frozen=True)
class PhotosAdded:
    added: Added
    from_backlog: bool  # long after they were given, so the user is busy with something else


@dataclass(frozen=True)
class Notice:
    kind: Literal["status", "refusal", "warning", "new photo", "damage"]
    text: str
    keys: str = ""  # what to press next, for the terminal alone


Update = Changed | Solving | Solved | Progressed | PhotosAdded | Notice


class Host(Protocol):
    """What a `Live` runs in. A Textual screen is one as it stands."""

    @property
    def is_active(self) -> bool:
        """False while the user is in a dialog, when outside changes and news of damage wait."""

    def call_later(self, callback: Callback, /) -> object: ...

    def call_after_refresh(self, callback: Callback, /) -> object: ...


class Headless:
    """A host with nothing to draw and no queue of its own."""

    is_active = True

    def call_later(self, callback: Callback) -> None:
        callback()

    call_after_refresh = call_later


class Live:
    """Call it on the event loop's thread, where subscribers hear it too. No call waits for slow work."""

    def __init__(self, assistant: Assistant, host: Host | None = None) -> None:
        self.assistant, self._host = assistant, host or Headless()
        self.state = assistant.state  # as the subscribers know it
        self.advice: Advice | None = None  # the latest, which may be for an earlier state
        self.art = assistant.box_picture()  # lined up with that advice's cells
        self.unread = Unread(assistant.folder, assistant.box_name)
        self.dropped: list[Path] = []  # the photos that were last given up
        self.arriving = 0  # photos from the phone that are being read, or wait their turn
        self.solver = Runner(lambda: self._publish(Progressed(self.solver)), self._host.call_later)
        self.backlog = Runner(lambda: self._publish(Progressed(self.backlog)), self._host.call_later)
        self.arrival = Runner(lambda: self._publish(Progressed(self.arrival)), self._host.call_later)
        self._reporter = Runner(lambda: None, self._host.call_later)
        self._watcher, self._checker = (Runner(lambda: None, self._host.call_later) for _ in range(2))
        self._subscribers: dict[Callable[[Update], object], None] = {}
        self._running = False
        self._matched = self.state  # the latest state whose hints need no long wait for new photos
        self._interim: Interim | None = None  # while a later state waits to be matched
        self._matching: object = None  # the key of the evidence that the backlog is making
        self._reading = 0  # how many of the unread photos are in hand
        self._folder: WatchedFolder | None = None
        self._folder_trouble = self._session_trouble = ""  # each is said once, and not at every look

    def subscribe(self, hear: Callable[[Update], object]) -> Callback:
        """Returns what ends the subscription."""
        self._subscribers[hear] = None
        return partial(self._subscribers.pop, hear, None)

    def start(self) -> None:
        self._running = True
        self.solve()
        self.read()
        self.watch()
        self._every(CHECK_EVERY, self._check_session)
        self._every(WATCH_EVERY, self._look_in_folder)

    def close(self) -> None:
        """Photos that are still unread are read when the puzzle is next opened."""
        self._running = False
        self._subscribers.clear()
        for runner in self.solver, self.backlog, self.arrival, self._reporter, self._watcher, self._checker:
            runner.close()

    # Moves and solves

    def move(self, move: Callable[[], str], follow: bool = True) -> str:
        """Make one of the assistant's moves, and return what it says. A refusal is raised."""
        try:
            said = move()
            self._publish(Notice("status", said))
            return said
        finally:
            self.catch_up(follow)  # even a refusal can bring in the moves of another Jeeves

    def catch_up(self, follow: bool = True) -> None:
        """Take in whatever has changed in the session, and solve again."""
        before, state = self.state, self.assistant.state
        if state is before:
            return
        self.state = state
        if (layout_of(state).name, state.grid, state.corners) != (layout_of(before).name, before.grid, before.corners):
            self.advice = None
        self._publish(Changed(before, state, follow))
        if len(state.photos) < len(before.photos) and self.unread.paths:
            self.stop_backlog()  # or the other photos would take the place of the one that can be redone
        self.solve()

    def solve(self) -> None:
        """Where new photos need matching first, interim hints come at once and the full ones after."""
        state, last, drawn = self.state, self.advice, threading.Event()
        if outgrown(self._matched, state):
            self._interim = self._interim or self.assistant.interim(self._matched, bool(self.unread.paths))
        else:
            self._matched, self._interim = state, None
        interim = self._interim
        self._match()

        def solve(progress: Progress) -> tuple[Advice, np.ndarray | None]:
            drawn.wait(HEAD_START if last else FIRST_HEAD_START)
            advice = interim.advise(state, progress) if interim else self.assistant.hints(state, progress=progress)
            if not interim:
                self._refill_tray(advice, progress)
            _ = advice.strays  # which the screen will want at once
            if advice.regions or not any(advice.hints.values()):  # the screen will want neighbours, which take a while
                for piece in advice.hints:
                    advice.neighbours(piece)
            if state.box is None or advice.set_aside:
                return advice, self.assistant.mosaic(advice)
            same = last and last.corners == advice.corners and not last.set_aside
            return advice, None if same else self.assistant.box_picture(corners=advice.corners)

        self.solver.start("Solving", solve, lambda solved: self._solved(*solved), self._refuse)
        self._publish(Solving())
        # Widgets ask to be drawn from queues of their own, and so may miss the first refresh.
        self._host.call_after_refresh(partial(self._host.call_after_refresh, drawn.set))

    def _refill_tray(self, advice: Advice, progress: Progress) -> None:
        """The one that the user works on takes in the pieces of newer photos."""
        if (focus := self.assistant.focus) and focus.photos != len(advice.state.photos):
            more = to_work_on(self.assistant, advice, progress).get(focus.name, ())
            with suppress(StorageError):
                if self.assistant.focus == focus:
                    self.assistant.set_focus(focus.name, list(dict.fromkeys((*focus.pieces, *more))))

    def _solved(self, advice: Advice, art: np.ndarray | None) -> None:
        self.advice, self.art = advice, self.art if art is None else art
        self._publish(Solved(advice))
        if shown_board(advice):
            try:
                self.move(partial(self.assistant.take_grid, advice), follow=False)
            except JeevesError as error:
                self._refuse(str(error))

    # The backlog. No move disturbs it. Reading comes first, since each new photo outdates the matching.

    def take_in(self, added: Added) -> None:
        """Follow up a photo that the assistant has just added, and read those that it left for later."""
        self.read(added.later)
        self.catch_up()
        self._publish(PhotosAdded(added, from_backlog=False))

    def read(self, more: Sequence[Path] = ()) -> None:
        """Add the unread photos, and after them these."""
        if more:
            self.unread.keep([*self.unread.paths, *more])
        if self.unread.paths and not self._reading:
            self._reading, self._matching = len(self.unread.paths), None
            self.backlog.start(READING, partial(self._read, self.unread.paths), self._were_read, self._backlog_failed)

    def stop_backlog(self) -> None:
        """Stop, and say what is left undone, unless the photos are being saved already."""
        if self.backlog.give_up():
            said = self._drop()
            said, keys = (said, RETRY) if said else ("Stopped matching the new pieces.", "Press Space to start again.")
            self._publish(Notice("status", said, keys), Notice("warning", said, keys))

    def _read(self, photos: list[Path], progress: Progress) -> Added:
        while self.solver.busy:  # the user is waiting for the first hints, which need every core
            progress(READING, 0)
            time.sleep(HEARTBEAT)
        try:
            return self.assistant.add_in_background(photos, progress)
        except NoneAdded as error:
            return Added(["No more photos were added.", str(error)], left_out=(str(error),))

    def _were_read(self, added: Added) -> None:
        self.unread.were_read(self._reading)
        self._reading = 0
        self.read()
        self.catch_up(follow=False)
        self._publish(PhotosAdded(added, from_backlog=True))
        self.solve()  # even with nothing new, since the matching waited for these

    def _match(self) -> None:
        """Have the slow evidence made that the interim hints stand in for, or stop if it is no longer wanted."""
        state = self.state
        wanted = evidence_key(state) if self._interim else None
        if self.unread.paths or wanted == self._matching:
            return
        self.backlog.stop()
        self._matching = wanted
        if wanted:
            job = partial(self._make_evidence, state)
            self.backlog.start(MATCHING, job, lambda _: self._were_matched(state), self._backlog_failed)

    def _make_evidence(self, state: State, progress: Progress) -> None:
        self.assistant.hints(state, progress=lambda _, done: progress(MATCHING, done))

    def _were_matched(self, state: State) -> None:
        self._matched, self._interim = state, None
        self.solve()

    def _backlog_failed(self, message: str) -> None:
        said = f"{message} {(dropped := self._drop())}".strip()
        self._publish(Notice("refusal", said, RETRY * bool(dropped)), Notice("warning", said, RETRY * bool(dropped)))

    def _drop(self) -> str:
        photos, self._reading, self._matching = self.unread.paths, 0, None
        if not photos:
            return ""
        self.dropped = photos
        self.unread.keep([])
        self._match()  # the photos that are in waited for these
        names = ", ".join(path.name for path in photos[:MOST_NAMED]) + " and those after" * (len(photos) > MOST_NAMED)
        were = "was" if len(photos) == 1 else "were"
        return one_line(f"{counted(len(photos), 'photo')} {were} not added: {names}.")

    # For the phone

    async def receive(self, photo: Path) -> Added:
        """Take in one of the session's `phone_photos`, after those sent before it. Once read, it is discarded."""

        def read(progress: Progress) -> Added:
            try:
                added = self.assistant.add_first_photo([photo], progress)
            except PhotoError:
                phone_photos.discard([photo])
                raise
            phone_photos.discard([photo])  # in this thread, which saves even if the puzzle is closed meanwhile
            return added

        self.arriving += 1
        try:
            return await self.arrival.run(READING, read, self.take_in)
        except JeevesError as error:
            said = str(error).replace(str(photo), photo.name) + f" {KEPT}" * photo.exists()
            self._publish(Notice("warning", one_line(said)))
            raise (StorageError if photo.exists() else PhotoError)(said) from None
        finally:
            self.arriving -= 1

    async def move_slowly(self, doing: str, move: Callable[[Progress], str]) -> None:
        """In turn with the photos that arrive. What comes of it is published."""
        try:
            await self.arrival.run(doing, move, lambda said: self.move(lambda: said, follow=False))
        except JeevesError as error:
            self._refuse(str(error))

    async def report(self) -> Report:
        """With the full hints, however long they take."""
        return await self._reporter.run(
            "Solving", partial(self.assistant.report, TOP), lambda _: self.catch_up(follow=False)
        )

    # The watched folder

    def watch(self) -> None:
        """Follow the folder that the assistant was last told to watch, if any."""
        self._watcher.stop()
        self._folder, self._folder_trouble = self.assistant.watched_folder(), ""

    def _look_in_folder(self) -> None:
        if self._folder and not self._watcher.busy:
            self._watcher.start("Watching", partial(self._collect, self._folder), self._looked, self._looked)

    def _collect(self, folder: WatchedFolder, progress: Progress) -> str:
        post = self._watcher.post
        for path in folder.ready():
            progress(READING, 0)
            try:
                if not self.assistant.has_photo(path):
                    check_finished(path)
                    post(self._publish, Notice("new photo", one_line(f"Reading {path.name}")))
                    post(self.take_in, self.assistant.add_in_background([path], progress))
            except JeevesError as error:
                folder.pass_over(path, for_good=not isinstance(error, StorageError))  # a full disk is not its fault
                post(self._publish, Notice("warning", one_line(str(error))))
            else:
                folder.pass_over(path)
        return ""

    def _looked(self, trouble: str) -> None:
        if trouble and trouble != self._folder_trouble:
            self._publish(Notice("warning", one_line(trouble)))
        self._folder_trouble = trouble

    # The moves of another Jeeves, and damage

    def _check_session(self) -> None:
        if not self._host.is_active:
            return
        if news := self.assistant.news():
            self._publish(Notice("damage", "\n\n".join(news)))
        if not self._checker.busy:
            self._checker.start("Checking", lambda _: self.assistant.catch_up(), self._checked, self._check_failed)

    def _checked(self, moved: bool) -> None:
        self._session_trouble = ""
        if moved:
            self._publish(Notice("status", ELSEWHERE))
            self.catch_up()

    def _check_failed(self, trouble: str) -> None:
        if trouble != self._session_trouble:
            self._session_trouble = trouble
            self._refuse(trouble)

    def _every(self, seconds: float, act: Callback) -> None:
        def tick() -> None:
            if self._running:
                self._every(seconds, act)
                act()

        asyncio.get_running_loop().call_later(seconds, self._host.call_later, tick)

    def _refuse(self, message: str) -> None:
        self._publish(Notice("refusal", message))

    def _publish(self, *updates: Update) -> None:
        for update in updates:
            for hear in self._subscribers.copy():
                hear(update)


class Unread:
    """The photos that are still to be added, in case Jeeves ends first.

    The user's own files are noted, if the disk allows. Those from the phone wait in the session until they are read.
    """

    def __init__(self, session: Path, box: str) -> None:
        self.paths: list[Path] = []
        self._note: Path | None = None
        self._from_phone = phone_photos.folder_in(session)
        with suppress(OSError, ValueError):
            # Not in the folder, which may come from anyone and must not name files to read. An inode outlasts a rename.
            self._note = storage.cache_folder() / "unread" / storage.digest(f"{session.stat().st_ino} {box}".encode())
            self.paths = [Path(os.fsdecode(path)) for path in self._note.read_bytes().split(b"\0") if path]
        self.paths += phone_photos.waiting(self._from_phone)

    def were_read(self, count: int) -> None:
        """The first so many."""
        phone_photos.discard(path for path in self.paths[:count] if path.parent == self._from_phone)
        self.keep(self.paths[count:])

    def keep(self, paths: Sequence[Path]) -> None:
        """In place of those before."""
        self.paths = list(paths)
        own = [path for path in paths if path.parent != self._from_phone]
        with suppress(OSError, StorageError):
            if self._note and own:
                self._note.parent.mkdir(parents=True, exist_ok=True)
                storage.write(self._note, b"\0".join(os.fsencode(path.absolute()) for path in own))
            elif self._note:
                self._note.unlink(missing_ok=True)


def create_for_play(
    name: str,
    box: Path | None,
    photos: Sequence[Path],
    grid: Grid | int,
    corners: Corners | None,
    progress: Progress = unwatched,
    cut: Cut | None = None,
    outline: Outline | None = None,
) -> Assistant:
    """Make a session from the first photo that will do. The others wait for its `Live`."""
    assistant = Assistant.create(name, box, photos, grid, corners, progress, read_to_start, cut, outline)
    later = [phone_photos.move_into(assistant.folder, photo) for photo in assistant.later]
    Unread(assistant.folder, assistant.box_name).keep(later)
    phone_photos.finish_with(photo for photo in (box, *photos) if photo and photo not in later)
    return assistant
