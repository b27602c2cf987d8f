"""What the dialogs share, and the plainest of them: a page to read, and a list to pick from."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Label, OptionList, Static

from jeeves_tui.errors import JeevesError, one_line
from jeeves_tui.ui.widgets.lines import key_links
from jeeves_tui.ui.widgets.work_bar import WorkBar

Result = TypeVar("Result")


Thing = TypeVar("Thing")


class Problem(Label):
    """An error message, which takes no room until there is one."""

    def __init__(self) -> None:
        super().__init__(markup=False)

    def show(self, message: str) -> None:
        self.update(f"✗ {message}")
        self.display = bool(message)


def framed(title: str = "", keys: str = "") -> VerticalGroup:
    """A dialog's frame, to compose within."""
    frame = VerticalGroup(classes="dialog")
    frame.border_title, frame.border_subtitle = title, keys
    return frame


class DialogScreen(ModalScreen[Result | None]):
    """Answers None when the user backs out."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "back_out", "Cancel")]

    def on_mount(self) -> None:
        for dialog in self.query(".dialog"):
            if dialog.border_subtitle:
                dialog.border_subtitle = key_links(Content.from_markup(dialog.border_subtitle).plain)

    def complain(self, message: str) -> None:
        self.query_one(Problem).show(message)

    @contextmanager
    def complaining(self) -> Iterator[None]:
        """A refusal is shown and keeps the dialog open, so that the mistake can be mended."""
        self.complain("")
        try:
            yield
        except JeevesError as error:
            self.complain(one_line(str(error)))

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


class PageScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,enter", "dismiss", "Close")]

    def __init__(self, heading: str, text: Content) -> None:
        super().__init__()
        self._heading, self._text = heading, text

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = self._heading, key_links("Esc closes")
            yield Static(self._text)


class PickScreen(DialogScreen[Thing]):
    def __init__(self, heading: str, aside: str, things: Mapping[Thing, Content], first: int = 0) -> None:
        super().__init__()
        self._heading, self._aside, self._things, self._first = heading, aside, things, first

    def compose(self) -> ComposeResult:
        with framed(self._heading, "Enter picks · Esc cancels"):
            if self._aside:
                yield Label(self._aside, classes="aside row", markup=False)
            yield OptionList(*self._things.values(), compact=True)

    def on_mount(self) -> None:
        self.query_one(OptionList).highlighted = self._first

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(list(self._things)[event.option_index])


def damage_page(news: str) -> PageScreen:
    return PageScreen("Damaged files", Content(news))
