"""A full screen that leads through some steps, with a way back from each."""

from collections.abc import Sequence
from typing import TypeVar

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, Vertical
from textual.content import Content
from textual.widgets import Button, Label

from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.screens.dialog import Problem
from jeeves_tui.ui.setup.framing import Framing
from jeeves_tui.ui.setup.parts import SetupScreen, key_button
from jeeves_tui.ui.setup.step import Step
from jeeves_tui.ui.widgets.work_bar import WorkBar

Result = TypeVar("Result")


class FlowScreen(SetupScreen[Result]):
    """A subclass says in `leave` what going on from each step does."""

    AUTO_FOCUS = ""

    def __init__(self, heading: str, steps: Sequence[Step], last_word: str) -> None:
        super().__init__()
        self._heading, self._steps, self._last_word = heading, steps, last_word
        self.step = steps[0]
        self.framing: Framing | None = None

    @property
    def HELP(self) -> str:  # type: ignore[override]
        return self.step.ABOUT

    def compose(self) -> ComposeResult:
        with Vertical(classes="sheet"):
            yield Label(id="trail")
            yield from self._steps
            yield Problem()
            with HorizontalGroup(classes="actions"):
                yield WorkBar()
                yield key_button("Help", "F2", "app.help")
                yield key_button("Back", "Esc", "screen.back_out")
                yield key_button("Next", "Enter", "screen.forward", primary=True)

    def on_mount(self) -> None:
        self.go(0)

    def leave(self, step: Step) -> None:
        """Go on, now or when some work ends. A JeevesError keeps the step in view."""
        self.go(1)

    def go(self, by: int) -> None:
        at = self._steps.index(self.step) + by
        self.step = self._steps[at]
        trail = [Content.styled(self._heading, "bold $text-accent")]
        for number, step in enumerate(self._steps):
            step.display = number == at
            label = f" {'✓' if number < at else number + 1} {step.TITLE} "
            trail.append(Content.styled(label, "bold reverse" if number == at else "$text-muted"))
        self.query_one("#trail", Label).update(Content("  ").join(trail))
        word = self._last_word if self.step is self._steps[-1] else "Next"
        forward = self.query_one(".actions .-primary", Button)
        forward.label = f"{word} [dim]Enter[/]"
        forward.refresh(layout=True)
        self.complain("")
        if self.framing:
            self.step.enter(self.framing)

    def action_forward(self) -> None:
        if not self.query_one(WorkBar).busy:
            self.complain("")
            try:
                self.leave(self.step)
            except JeevesError as error:
                self.complain(str(error))

    def action_back_out(self) -> None:
        work = self.query_one(WorkBar)
        if self.step is self._steps[0]:
            super().action_back_out()
        elif work.busy:
            work.give_up()
        else:
            self.go(-1)
