"""Dialogs with fields and buttons, and the question that is asked before something is lost."""

from collections.abc import Callable
from pathlib import Path, PurePath
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.widget import Widget
from textual.widgets import Button, Input, Label

from jeeves_tui.errors import FileTakenError, InputError, one_line
from jeeves_tui.progress import Progress
from jeeves_tui.ui.widgets.dialogs import DialogScreen, Problem, Result, framed
from jeeves_tui.ui.widgets.paths import read_path
from jeeves_tui.ui.widgets.work_bar import SearchBar, WorkBar

FORM_STYLES = Path(__file__).with_name("forms.tcss")


SAVING_HELP = "A name without a folder goes where Jeeves was started, and ~ is your home. Jeeves asks before replacing."


class FormScreen(DialogScreen[Result]):
    CSS_PATH: ClassVar[str | PurePath | list[str | PurePath]] = FORM_STYLES


def key_button(label: str, key: str, action: str, primary: bool = False) -> Button:
    """A button that names its key. It never takes the focus, so the arrows and Enter keep their meaning."""
    button = Button(f"{label} [dim]{key}[/]", "primary" if primary else "default", action=action, compact=True)
    button.can_focus = False
    return button


class OneFieldScreen(FormScreen[Result]):
    """Asks one question. A subclass says in `action_accept` what comes of the answer."""

    HEADING = TIP = VERB = ""
    KEYS = "Ctrl+O browses · F2 help"

    def __init__(self, question: str, field: Widget, *more_buttons: Button) -> None:
        super().__init__()
        self._question, self._field, self._more_buttons = question, field, more_buttons

    def compose(self) -> ComposeResult:
        with framed(self.HEADING or self.VERB, self.KEYS):
            yield Label(self._question, classes="ask", markup=False)
            yield self._field
            yield Label(self.TIP, classes="tip")
            yield Problem()
            yield WorkBar()
            with HorizontalGroup(classes="actions"):
                yield from self._more_buttons
                yield key_button("Cancel", "Esc", "screen.back_out")
                yield key_button(self.VERB, "Enter", "screen.accept", primary=True)


class AskScreen(FormScreen[bool]):
    """Enter does not agree, since it is often pressed once too many."""

    HELP = "[b $text-accent]y[/] goes ahead. [b $text-accent]n[/] or [b $text-accent]Esc[/] changes nothing."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "dismiss(True)"), Binding("n", "back_out")]

    def __init__(self, question: str, consequence: str, verb: str) -> None:
        super().__init__()
        self._question, self._consequence, self._verb = question, consequence, verb

    def compose(self) -> ComposeResult:
        with framed():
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


class FieldsDialog(DialogScreen[Result]):
    HEADING = VERB = ""

    def fields(self) -> ComposeResult:
        raise NotImplementedError

    def accept(self) -> None:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with framed(self.HEADING, "Tab moves on · Enter accepts · Esc cancels"):
            yield from self.fields()
            yield Problem()
            with HorizontalGroup(id="buttons"):
                yield Button("Cancel", compact=True, action="screen.back_out")
                yield Button(self.VERB, "primary", id="accept", compact=True)
            yield SearchBar()

    @on(Input.Submitted)
    @on(Button.Pressed, "#accept")
    def action_accept(self) -> None:
        with self.complaining():
            self.accept()

    def _path(self) -> Path:
        if path := read_path(self.query_one(Input).value):
            return path.absolute()
        raise InputError("Give the file's name.")
