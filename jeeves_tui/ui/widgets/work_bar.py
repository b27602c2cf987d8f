"""Long work, off the app's thread, with a bar that says how far it has come."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from typing import Any, TypeVar

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.message import Message
from textual.widgets import Label, ProgressBar
from textual.worker import get_current_worker

from jeeves_tui.errors import JeevesError
from jeeves_tui.progress import SAVING, Progress, Stopped

Result = TypeVar("Result")

SMALLEST_STEP = 0.01  # of the bar: finer news would flood the app and show nothing
_DECIDING = Lock()  # between a job that begins to save and a user who gives it up: one of them is first


class WorkBar(HorizontalGroup):
    """Runs one job at a time. A thread outlives its cancellation, so jobs are numbered and only the newest is heard."""

    @dataclass
    class News(Message, bubble=False):
        """Something that a job wants done on the app's thread."""

        request: int
        act: Callable[[], object]

    HOW_TO_STOP = "Esc stops"

    busy = False
    _request = 0
    _saving = -1  # the request that has begun to save a change, and so can no longer be given up

    def compose(self) -> ComposeResult:
        yield Label(id="doing", markup=False)
        yield ProgressBar(total=1, show_eta=False, show_percentage=False)
        yield Label(self.HOW_TO_STOP, id="how-to-stop")

    def start(
        self, doing: str, job: Callable[[Progress], Result], done: Callable[[Result], Any], failed: Callable[[str], Any]
    ) -> None:
        """Run `job` in place of any other. Unless it is stopped, `done` gets its result or `failed` a message."""
        self.stop()
        request = self._request
        self._set_busy(True)
        self._say(doing, 0)

        def end(then: Callable[[Any], object], outcome: object) -> None:
            def act() -> None:
                self._set_busy(False)
                then(outcome)

            self.post_message(self.News(request, act))

        def work() -> None:
            try:
                end(done, job(self._reporter(request)))
            except JeevesError as error:
                end(failed, str(error))
            except Stopped:
                return

        self._launch(work)

    def stop(self) -> None:
        self._request += 1
        self.workers.cancel_node(self)
        self._set_busy(False)

    def give_up(self) -> bool:
        """Stop, so that nothing has changed. False if the job is saving already: then it goes on, and is heard."""
        with _DECIDING:
            if self._saving == self._request:
                return False
            self.stop()
            return True

    def on_work_bar_news(self, news: News) -> None:
        if news.request == self._request:
            news.act()

    def _launch(self, work: Callable[[], None]) -> None:
        self.run_worker(work, thread=True)

    def _called_off(self, request: int) -> bool:
        """Asked in the job's thread."""
        return get_current_worker().is_cancelled

    def _reporter(self, request: int) -> Progress:
        said = ("", 0.0)

        def progress(doing: str, done: float) -> None:
            nonlocal said
            with _DECIDING:
                if self._called_off(request):
                    raise Stopped
                if doing == SAVING:
                    self._saving = request
            if doing != said[0] or abs(done - said[1]) >= SMALLEST_STEP:
                said = doing, done
                self.post_message(self.News(request, lambda: self._say(doing, done)))

        return progress

    def _say(self, doing: str, done: float) -> None:
        self.query_one("#doing", Label).update(doing, layout=False)
        self.query_one(ProgressBar).update(progress=done)

    def _set_busy(self, busy: bool) -> None:
        self.busy = busy
        self.set_class(busy, "-busy")
