"""The puzzle screen's bars: how far the puzzle has come, how far the work in hand, and the keys that matter."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.timer import Timer
from textual.widgets import Label

from jeeves_tui.assistant import State
from jeeves_tui.assistant.questions.tally import Tally, say_tray
from jeeves_tui.jobs import Runner
from jeeves_tui.ui.widgets.lines import Caption, key_link, meter
from jeeves_tui.ui.widgets.phone import PhoneSign
from jeeves_tui.ui.widgets.work_bar import ProgressLine

METER_WIDTH = 10  # characters
SHOW_AFTER = 0.4  # seconds: most solves are over sooner


class TitleBar(HorizontalGroup):
    _shown: tuple[State | None, object] = None, None

    def compose(self) -> ComposeResult:
        yield Label(id="title")
        yield PhoneSign()
        yield Label(id="tally")

    def show(self, name: str, state: State, tray: tuple[str, list[str], int] | None) -> None:
        if state is self._shown[0] and tray == self._shown[1]:
            return
        self._shown, tally = (state, tray), Tally.of(state)
        title = Content.assemble(("Jeeves  ", "bold $text-accent"), (name, "bold"))
        self.query_one("#title", Label).update(title, layout=False)
        end = Content.styled("★ Finished", "bold $text-success") if tally.finished else f"{tally.percent}%"
        loose = len(state.pieces) - len(state.board) - tally.joined
        line = Content.assemble(f"{loose:,} loose · {tally}  ", meter(tally.percent / 100, METER_WIDTH), " ", end)
        if tray:
            line = Content.assemble(f"{say_tray(*tray)}  ", meter(1 - len(tray[1]) / tray[2], METER_WIDTH))
        label = self.query_one("#tally", Label)
        label.update(line, layout=len(line) != label.size.width)


class SolverBar(ProgressLine):
    """It shows only for a slow solve. To come and go at every move would flicker, and lay the screen out twice."""

    _showing: Timer | None = None

    def show(self, runner: Runner) -> None:
        if not runner.busy and self._showing:
            self._showing.stop()
            self._showing = None
        if self.has_class("-busy"):
            super().show(runner)
        elif runner.busy and not self._showing:
            self._showing = self.set_timer(SHOW_AFTER, partial(super().show, runner))


class BacklogBar(ProgressLine):
    HOW_TO_STOP = "p to stop"  # not Esc, which is pressed all the time in play


class KeyLine(Caption):
    """As many keys as there is room for. Textual's footer would lay the screen out again whenever they change."""

    ALWAYS = ("?", "Help"), (":", "Commands")
    _keys: Sequence[tuple[str, str]] = ()

    def offer(self, keys: Sequence[tuple[str, str]]) -> None:
        """The most wanted first."""
        if keys != self._keys:
            self._keys = keys
            self.on_resize()

    def on_resize(self) -> None:
        links = [key_link(*key) for key in (*self._keys, *self.ALWAYS)]
        while len(links) > len(self.ALWAYS) and sum(len(link) + 2 for link in links) - 2 > self.size.width:
            del links[-len(self.ALWAYS) - 1]
        self.show(Content("  ").join(links))
