"""What the dialogs share: a place for what went wrong, and a way out."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Label

from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.widgets.lines import key_links
from jeeves_tui.ui.widgets.work_bar import WorkBar

Result = TypeVar("Result")


class Problem(Label):
    """An error message, which takes no room until there is one."""

    def __init__(self) -> None:
        super().__init__(markup=False)

    def show(self, message: str) -> None:
        self.update(f"✗ {message}")
        self.display = bool(message)


class DialogScreen(ModalScreen[Result | None]):
    """Answers None when the user backs out."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "back_out", "Cancel")]

    def on_mount(self) -> None:
        for dialog in self.query(".dialog"):
            if dialog.border_subtitle:
                dialog.border_subtitle = key_links(Content.from_markup(dialog.border_subtitle).plain)

    def complain(self, message: str) -> None:
        self.query_one(Problem).show(message)

    def finish(self, result: Result) -> None:
        """Answer, from under any help or file picker that was opened while the work ran."""
        while self.app.screen is not self:
            self.app.pop_screen()
        self.dismiss(result)

    def action_back_out(self) -> None:
        """Stop the work in hand and keep what was typed, or else leave."""
        for work in self.query(WorkBar):
            if work.busy:
                work.give_up()
                return
        self.dismiss(None)


class MoveScreen(DialogScreen[str]):
    """Makes one move, and answers with what the assistant said of it."""

    def attempt(self, move: Callable[[], str]) -> None:
        """A refusal keeps the dialog open, so that the mistake can be mended."""
        try:
            self.dismiss(move())
        except JeevesError as error:
            self.complain(str(error))
