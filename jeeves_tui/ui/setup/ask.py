"""Ask before something is lost."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Label

from jeeves_tui.errors import FileTakenError, one_line
from jeeves_tui.progress import Progress
from jeeves_tui.ui.screens.dialog import DialogScreen
from jeeves_tui.ui.setup.parts import SetupScreen, key_button
from jeeves_tui.ui.widgets.work_bar import WorkBar


class AskScreen(SetupScreen[bool]):
    """Enter does not agree, since it is often pressed once too many."""

    HELP = "[b $text-accent]y[/] goes ahead. [b $text-accent]n[/] or [b $text-accent]Esc[/] changes nothing."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "dismiss(True)"), Binding("n", "back_out")]

    def __init__(self, question: str, consequence: str, verb: str) -> None:
        super().__init__()
        self._question, self._consequence, self._verb = question, consequence, verb

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog"):
            yield Label(self._question, classes="ask", markup=False)
            yield Label(self._consequence, classes="tip", markup=False)
            with HorizontalGroup(classes="actions"):
                yield key_button("Keep it", "n", "screen.back_out")
                yield key_button(self._verb, "y", "screen.dismiss(True)", primary=True)


def save_file(
    dialog: DialogScreen[str], doing: str, write: Callable[[Progress, bool], str], force: bool = False
) -> None:
    """Run `write(progress, force)` on the dialog's bar, and finish with what it says. Ask before replacing a file."""

    def job(progress: Progress) -> str | Path:
        try:
            return write(progress, force)
        except FileTakenError as taken:
            return taken.path

    def answered(replace: bool | None) -> None:
        if replace:
            save_file(dialog, doing, write, force=True)

    def done(outcome: str | Path) -> None:
        if isinstance(outcome, Path):
            cost = f"{outcome} already exists, and what it holds would be lost."
            dialog.app.push_screen(AskScreen(one_line(f"Replace {outcome.name}?"), one_line(cost), "Replace"), answered)
        else:
            dialog.finish(outcome)

    dialog.complain("")
    dialog.query_one(WorkBar).start(doing, job, done, lambda why: dialog.complain(one_line(why)))
