"""Enter the tabs and blanks that a gap's piece must have."""

from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.widgets import Label

from jeeves_tui.assistant import Assistant, Cell, Shape
from jeeves_tui.ui.screens.dialog import MoveScreen, Problem
from jeeves_tui.ui.wording import say_cell

NEXT_SHAPE: dict[Shape | None, Shape | None] = {None: "tab", "tab": "blank", "blank": None}


class SidesScreen(MoveScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"change({side})", show=False) for side, key in enumerate(["up", "right", "down", "left"])),
        Binding("enter", "save", "Save"),
    ]

    def __init__(self, assistant: Assistant, cell: Cell) -> None:
        super().__init__()
        self._assistant, self._cell = assistant, cell
        self._before = {side: assistant.state.sides.get((cell, side)) for side in range(4)}
        self._shapes = dict(self._before)

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title = f"The gap at {say_cell(self._cell)}"
            dialog.border_subtitle = "Arrows change a side · Enter saves · Esc cancels"
            yield Label("What must the missing piece have on each side?", classes="row")
            yield Label(self._drawing(), id="gap", classes="row")
            yield Label("A tab sticks out, and a blank takes a tab in.", classes="aside")
            yield Problem()

    def on_click(self, event: events.Click) -> None:
        """A click on the drawing changes the side that it is nearest to."""
        gap = self.query_one("#gap", Label)
        if (at := event.get_content_offset(gap)) is not None:
            middle = gap.size.height // 2
            self.action_change(0 if at.y < middle else 2 if at.y > middle else 1 if 2 * at.x > gap.size.width else 3)

    def action_change(self, side: int) -> None:
        self._shapes[side] = NEXT_SHAPE[self._shapes[side]]
        self.query_one("#gap", Label).update(self._drawing())

    def action_save(self) -> None:
        if changes := {side: shape for side, shape in self._shapes.items() if shape != self._before[side]}:
            self.attempt(partial(self._assistant.note_sides, self._cell, changes))
        else:
            self.dismiss(None)

    def _drawing(self) -> str:
        top, right, bottom, left = (shape or "unknown" for shape in self._shapes.values())
        lines = [top, "┌───↑───┐", f"{left:>7} ←       → {right:<7}", "└───↓───┘", bottom]
        return "\n".join(f"{line:^49}" for line in lines)
