"""The counter's work in hand."""

import time
from collections.abc import Callable

from textual.message import Message

from jeeves_tui.progress import Progress
from jeeves_tui.ui.edges.search_bar import SearchBar

BETWEEN_REPORTS = 0.2  # seconds: more would flood the app, and fewer would make stopping slow


class JobBar(SearchBar):
    """Runs a job that fills in findings as it goes, and says when it has finished."""

    class Finished(Message):
        pass

    finished = False

    def begin(self, job: Callable[[Progress], None], failed: Callable[[str], None]) -> None:
        def paced(progress: Progress) -> None:
            due = 0.0

            def report(doing: str, done: float) -> None:
                nonlocal due
                if time.monotonic() >= due:
                    due = time.monotonic() + BETWEEN_REPORTS
                    progress(doing, done)

            job(report)

        def end(_: None) -> None:
            self.finished = True
            self.post_message(self.Finished())

        self.finished = False
        self.start("Counting", paced, end, failed)
