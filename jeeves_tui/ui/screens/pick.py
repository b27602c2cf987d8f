"""Pick one of a few things."""

from collections.abc import Mapping
from typing import TypeVar

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Label, OptionList

from jeeves_tui.ui.screens.dialog import DialogScreen

Thing = TypeVar("Thing")


class PickScreen(DialogScreen[Thing]):
    def __init__(self, heading: str, aside: str, things: Mapping[Thing, Content], first: int = 0) -> None:
        super().__init__()
        self._heading, self._aside, self._things, self._first = heading, aside, things, first

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = self._heading, "Enter picks · Esc cancels"
            yield Label(self._aside, classes="aside row", markup=False)
            yield OptionList(*self._things.values(), compact=True)

    def on_mount(self) -> None:
        self.query_one(OptionList).highlighted = self._first

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(list(self._things)[event.option_index])
