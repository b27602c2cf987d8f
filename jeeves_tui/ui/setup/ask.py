"""Ask before something is lost."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Label

from jeeves_tui.ui.setup.parts import SetupScreen, key_button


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
