"""Slow work in a thread, heard on the event loop's."""

import asyncio
import operator
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from threading import Lock, Thread
from typing import Any, TypeVar

from jeeves_tui.errors import JeevesError
from jeeves_tui.progress import SAVING, Progress, Stopped

Result = TypeVar("Result")
Callback = Callable[[], object]

STOPPED = "That was stopped on the laptop."
SMALLEST_STEP = 0.01  # share of a job: finer news would flood the loop and show nothing


class Runner:
    """Runs one job at a time. A thread outlives being stopped, so jobs are numbered and only the newest is heard.

    `changed` is called when `busy`, `doing` or `done` changes. `dispatch` is handed each callback on the loop, and may
    put it in a queue of its own. A `daemon` job does not hold up the end of the program.
    """

    def __init__(
        self, changed: Callback, dispatch: Callable[[Callback], object] = operator.call, daemon: bool = False
    ) -> None:
        self.busy, self.doing, self.done = False, "", 0.0
        self._changed, self._dispatch, self._daemon = changed, dispatch, daemon
        self._number = 0
        self._saving = -1  # the job that has begun to save a change, and so can no longer be given up
        self._deciding = Lock()  # between a job that begins to save and a user who gives it up: one of them is first
        self._in_turn, self._closed = asyncio.Lock(), False
        self._awaited: asyncio.Future[Any] | None = None

    def start(
        self, doing: str, job: Callable[[Progress], Result], done: Callable[[Result], Any], failed: Callable[[str], Any]
    ) -> None:
        """Run `job` in place of any other. Unless it is stopped, `done` gets its result or `failed` a message."""
        self.stop()
        number, self._loop = self._number, asyncio.get_running_loop()

        def work() -> None:
            try:
                self._post_as(number, self._end, done, job(self._progress_of(number)))
            except JeevesError as error:
                self._post_as(number, self._end, failed, str(error))
            except Stopped:
                pass
            except Exception as bug:
                self._post_as(number, self._end, _raise, bug)

        self._report(doing, 0)
        if self._daemon:
            Thread(target=copy_context().run, args=[work], daemon=True).start()
        else:
            self._loop.run_in_executor(None, copy_context().run, work)

    async def run(self, doing: str, job: Callable[[Progress], Result], done: Callable[[Result], Any]) -> Result:
        """Start a job once the earlier ones have ended, and wait for it. To fail or be stopped is a JeevesError.

        `done` hears of the result even if the caller has stopped waiting.
        """

        def succeeded(result: Result) -> None:
            done(result)
            outcome.set_result(result)

        async with self._in_turn:
            if self._closed:
                raise JeevesError(STOPPED)
            outcome: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
            self.start(doing, job, succeeded, lambda why: outcome.set_exception(JeevesError(why)))
            self._awaited = outcome
            return await asyncio.shield(outcome)

    def close(self) -> None:
        """Stop, and let none of the jobs that wait their turn begin."""
        self._closed = True
        self.stop()

    def stop(self) -> None:
        if self._awaited:
            self._awaited.set_exception(JeevesError(STOPPED))
            self._awaited = None
        self._number += 1
        if self.busy:
            self.busy = False
            self._changed()

    def give_up(self) -> bool:
        """Stop, so that nothing has changed. False if the job is saving already: then it goes on, and is heard."""
        with self._deciding:
            if self._saving == self._number:
                return False
            self._number += 1
        self.stop()
        return True

    def post(self, callback: Callable[..., object], *arguments: object) -> None:
        """From a job's thread: have this called on the loop, whether or not the job has been stopped."""
        with suppress(RuntimeError):  # a daemon can outlive the loop
            self._loop.call_soon_threadsafe(self._dispatch, partial(callback, *arguments))

    def _post_as(self, number: int, callback: Callable[..., object], *arguments: object) -> None:
        def if_newest() -> None:
            if number == self._number:
                callback(*arguments)

        self.post(if_newest)

    def _progress_of(self, number: int) -> Progress:
        said = "", 0.0

        def progress(doing: str, done: float) -> None:
            nonlocal said
            with self._deciding:
                if number != self._number:
                    raise Stopped
                if doing == SAVING:
                    self._saving = number
            if doing != said[0] or abs(done - said[1]) >= SMALLEST_STEP:
                said = doing, done
                self._post_as(number, self._report, doing, done)

        return progress

    def _report(self, doing: str, done: float) -> None:
        self.busy, self.doing, self.done = True, doing, done
        self._changed()

    def _end(self, then: Callable[[Any], object], outcome: object) -> None:
        self._awaited = None
        self.stop()
        then(outcome)


def _raise(bug: Exception) -> None:
    raise bug
