"""Long work, off the app's thread, with a bar that says how far it has come."""

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.widgets import Label, ProgressBar

from jeeves_tui.jobs import Runner


class ProgressLine(HorizontalGroup):
    """What a runner is doing, and how far it has come."""

    HOW_TO_STOP = "Esc stops"

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._doing = Label(id="doing", markup=False)
        self._bar = ProgressBar(total=1, show_eta=False, show_percentage=False)

    def compose(self) -> ComposeResult:
        yield self._doing
        yield self._bar
        yield Label(self.HOW_TO_STOP, id="how-to-stop")

    def show(self, runner: Runner) -> None:
        self.set_class(runner.busy, "-busy")
        if runner.busy:
            self._doing.update(runner.doing, layout=False)
            self._bar.update(progress=runner.done)


class WorkBar(ProgressLine):
    """A line with a runner of its own, whose job is stopped when the line goes."""

    DAEMON = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self._runner: Runner = Runner(lambda: self.show(self._runner), self.call_later, self.DAEMON)
        self.start, self.stop, self.give_up = self._runner.start, self._runner.stop, self._runner.give_up

    @property
    def busy(self) -> bool:
        return self._runner.busy

    def on_unmount(self) -> None:
        self.stop()


class SearchBar(WorkBar):
    """The first search compiles for seconds and cannot be stopped meanwhile, which must not hold up quitting."""

    DAEMON = True
