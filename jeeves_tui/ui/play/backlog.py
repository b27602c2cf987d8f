"""The slow work that new photos bring, done while play goes on: reading them, then matching all the pieces again."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from textual.message import Message

from jeeves_tui.assistant import Added, Assistant, State
from jeeves_tui.assistant.add_photos import NoneAdded
from jeeves_tui.assistant.interim import evidence_key
from jeeves_tui.assistant.unread import say_unread
from jeeves_tui.parallel import HEARTBEAT
from jeeves_tui.progress import Progress
from jeeves_tui.ui.widgets.work_bar import WorkBar


class Backlog(WorkBar):
    """No move disturbs it. Reading comes first, since each new photo outdates the matching."""

    HOW_TO_STOP = "S stops"  # not Esc, which is pressed all the time in play

    @dataclass
    class Read(Message):
        added: Added

    @dataclass
    class Weighed(Message):
        state: State

    @dataclass
    class Failed(Message):
        message: str

    def __init__(self, assistant: Assistant, solving: Callable[[], bool]) -> None:
        super().__init__()
        self._solving = solving
        self._assistant, self._unread = assistant, assistant.unread
        self._reading = 0  # how many of the unread photos are in hand
        self._weighing: object = None
        self._to_weigh: State | None = None
        self.dropped: list[Path] = []  # the photos that were last given up

    def read(self, more: Sequence[Path] = ()) -> None:
        """Add the unread photos, and after them these."""
        if more:
            self._unread.keep([*self._unread.paths, *more])
        if self._unread.paths and not self._reading:
            self._reading, self._weighing = len(self._unread.paths), None
            self.start("Reading photos", partial(self._take_in, self._unread.paths), self._taken_in, self._fail)

    def weigh(self, state: State | None) -> None:
        """Have the slow evidence for this state made, unless that is under way. None calls it off."""
        self._to_weigh, wanted = state, evidence_key(state) if state else None
        if self._unread.paths or wanted == self._weighing:
            return
        self.stop()
        self._weighing = wanted
        if state:
            job = partial(self._weigh, state)
            self.start("Matching the new pieces", job, lambda _: self.post_message(self.Weighed(state)), self._fail)

    def call_off(self) -> str | None:
        """Stop, and say what is left undone. None if it is too late for that."""
        if not self.give_up():
            return None
        return self._drop() or "Stopped matching the new pieces. Press s, or make a move, to start again."

    def _take_in(self, photos: list[Path], progress: Progress) -> Added:
        while self._solving():  # the user is waiting for the first hints, which need every core
            progress("Reading photos", 0)
            time.sleep(HEARTBEAT)
        try:
            return self._assistant.add_in_background(photos, progress)
        except NoneAdded as error:
            return Added(["No more photos were added.", str(error)], left_out=(str(error),))

    def _weigh(self, state: State, progress: Progress) -> None:
        self._assistant.hints(state, progress=lambda _, done: progress("Matching the new pieces", done))

    def _taken_in(self, added: Added) -> None:
        self._unread.keep(self._unread.paths[self._reading :])
        self._reading = 0
        self.read()
        self.post_message(self.Read(added))

    def _fail(self, message: str) -> None:
        self.post_message(self.Failed(f"{message} {self._drop()}".strip()))

    def _drop(self) -> str:
        photos, self._reading, self._weighing = self._unread.paths, 0, None
        if not photos:
            return ""
        self.dropped = photos
        self._unread.keep([])
        self.weigh(self._to_weigh)  # the photos that are in waited for these
        return f"{say_unread(photos)} Press a to try again."
