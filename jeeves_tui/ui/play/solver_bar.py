"""The bar for solving after a move."""

from textual.timer import Timer

from jeeves_tui.ui.widgets.work_bar import WorkBar

SHOW_AFTER = 0.4  # seconds: most solves are over sooner


class SolverBar(WorkBar):
    """It shows only for a slow solve. To come and go at every move would flicker, and lay the screen out twice."""

    _showing: Timer | None = None
    _latest = "", 0.0

    def _say(self, doing: str, done: float) -> None:
        self._latest = doing, done
        if self.has_class("-busy"):
            super()._say(doing, done)

    def _set_busy(self, busy: bool) -> None:
        if self._showing:
            self._showing.stop()
        self.busy, self._showing = busy, self.set_timer(SHOW_AFTER, self._show) if busy else None
        if not busy:
            self.remove_class("-busy")

    def _show(self) -> None:
        self.set_class(self.busy, "-busy")
        self._say(*self._latest)
