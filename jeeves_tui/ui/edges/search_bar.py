"""A work bar whose job never holds up quitting."""

from collections.abc import Callable
from threading import Thread

from jeeves_tui.ui.widgets.work_bar import WorkBar


class SearchBar(WorkBar):
    """The first search compiles for seconds and cannot be stopped meanwhile, and the app would wait for a worker."""

    def _launch(self, work: Callable[[], None]) -> None:
        Thread(target=work, name="edges", daemon=True).start()

    def _called_off(self, request: int) -> bool:
        return request != self._request

    def on_unmount(self) -> None:
        self._request += 1
