"""A work bar whose job never holds up quitting."""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Any

from jeeves_tui.errors import JeevesError
from jeeves_tui.progress import Progress, Stopped
from jeeves_tui.ui.widgets.work_bar import Result, WorkBar


class SearchBar(WorkBar):
    """The first search compiles for seconds and cannot be stopped meanwhile, and the app would wait for a worker."""

    def start(
        self, doing: str, job: Callable[[Progress], Result], done: Callable[[Result], Any], failed: Callable[[str], Any]
    ) -> None:
        self.stop()
        request = self._request
        self._set_busy(True)
        self._say(doing, 0)

        def relay(act: Callable[[], object]) -> None:
            if request != self._request:
                raise Stopped
            self.post_message(self.News(request, act))

        def end(then: Callable[[Any], object], outcome: object) -> None:
            self._set_busy(False)
            then(outcome)

        def work() -> None:
            with suppress(Stopped):
                try:
                    result = job(lambda doing, share: relay(lambda: self._say(doing, share)))
                    relay(lambda: end(done, result))
                except JeevesError as error:
                    message = str(error)
                    relay(lambda: end(failed, message))

        Thread(target=work, name="edges", daemon=True).start()

    def on_unmount(self) -> None:
        self._request += 1
