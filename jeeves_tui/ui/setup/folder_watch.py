"""Adds the photos that reach the watched folder."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from textual.message import Message
from textual.widget import Widget
from textual.worker import Worker, get_current_worker

from jeeves_tui.assistant import Added, Assistant
from jeeves_tui.assistant.watched_folder import WatchedFolder, check_finished
from jeeves_tui.errors import JeevesError, StorageError, one_line
from jeeves_tui.progress import Stopped

LOOK_EVERY = 1.5  # seconds: a copy in progress grows within this, and a look costs next to nothing


class FolderWatch(Widget):
    """Invisible. With no folder to watch, not even its timer runs."""

    DEFAULT_CSS = "FolderWatch { display: none; }"

    @dataclass
    class Arrived(Message):
        added: Added

    @dataclass
    class Failed(Message):
        message: str

    def __init__(self, assistant: Assistant) -> None:
        super().__init__()
        self._assistant = assistant
        self._inbox: WatchedFolder | None = None
        self._worker: Worker[None] | None = None
        self._trouble = ""  # with the folder itself, which is said once and not at every look

    def on_mount(self) -> None:
        self._timer = self.set_interval(LOOK_EVERY, self._look, pause=True)
        self.restart()

    def restart(self) -> None:
        """Follow a change of the watched folder."""
        self.workers.cancel_node(self)
        self._inbox, self._trouble = self._assistant.watched_folder(), ""
        if self._inbox:
            self._timer.resume()
        else:
            self._timer.pause()

    def _look(self) -> None:
        if self._inbox and (self._worker is None or self._worker.is_finished):
            self._worker = self.run_worker(partial(self._collect, self._inbox), thread=True)

    def _collect(self, inbox: WatchedFolder) -> None:
        try:
            ready, self._trouble = inbox.ready(), ""
        except JeevesError as error:
            if str(error) != self._trouble:
                self._trouble = str(error)
                self.post_message(self.Failed(one_line(self._trouble)))
            return
        for path in ready:
            try:
                self._take(path)
            except Stopped:
                return
            except JeevesError as error:
                # A full disk is not the photo's fault.
                inbox.pass_over(path, for_good=not isinstance(error, StorageError))
                self.post_message(self.Failed(one_line(str(error))))
            else:
                inbox.pass_over(path)

    def _take(self, path: Path) -> None:
        worker = get_current_worker()

        def progress(doing: str, done: float) -> None:
            if worker.is_cancelled:
                raise Stopped

        progress("", 0)
        if not self._assistant.has_photo(path):
            check_finished(path)
            self.notify(one_line(f"Reading {path.name}"), title="New photo", timeout=2 * LOOK_EVERY, markup=False)
            self.post_message(self.Arrived(self._assistant.add_in_background([path], progress)))
