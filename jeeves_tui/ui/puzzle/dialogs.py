"""The puzzle screen's small dialogs, and the one for the last piece."""

from collections.abc import Mapping
from functools import partial
from typing import ClassVar, Literal

import numpy as np
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup
from textual.content import Content
from textual.widgets import Input, Label, OptionList

from jeeves_tui.assistant import STEPS, Assistant, Cell, HintStep, Piece, Shape, State, name_cell, parse_cells
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.assistant.questions.wording import STEP_NAMES
from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.puzzle.bars import Tally
from jeeves_tui.ui.puzzle.moves import mark_border
from jeeves_tui.ui.widgets.dialogs import DialogScreen, MoveScreen, PickScreen, Problem
from jeeves_tui.ui.widgets.picture import Picture

MARKS: dict[Literal["built", "lost", "open"], str] = {
    "built": "Built: the pieces are in",
    "lost": "Lost: the pieces are missing",
    "open": "Open: still to do",
}


STEP_TELLS: dict[HintStep, str] = {
    "part": "such as the top left",
    "neighbourhood": "about 50 cells",
    "candidates": "four to try, in no order of merit",
    "exact": "with the turn, the alternatives and chances",
}
NEXT_SHAPE: dict[Shape | None, Shape | None] = {None: "tab", "tab": "blank", "blank": None}


def pick_step(start: HintStep) -> PickScreen[HintStep]:
    steps = {
        step: Content.assemble("● " if step == start else "○ ", (f"{STEP_NAMES[step]:<21}", "bold"), STEP_TELLS[step])
        for step in STEPS
    }
    aside = "Each piece's hint starts here, and Space shows one step more."
    return PickScreen("How much should a hint tell?", aside, steps, STEPS.index(start))


def pick_changed_hint(changed: Mapping[str, tuple[str, str]]) -> PickScreen[str]:
    lines = {
        piece: Content.assemble((f"{piece:<6}", "bold"), f"{was} → {now}") for piece, (was, now) in changed.items()
    }
    return PickScreen("Hints that the last move changed", "Pick a piece to see its new hint.", lines)


class FindScreen(DialogScreen[str]):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Find a piece", "Enter finds · Esc cancels"
            yield Input(placeholder="A7", compact=True)
            yield Label("A7 is photo A's seventh piece, in reading order.", classes="aside")
            yield Problem()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self.dismiss(self._state.piece(event.value).id)
        except JeevesError as error:
            self.complain(str(error))


class MarkScreen(MoveScreen):
    def __init__(self, assistant: Assistant, first: Cell, last: Cell) -> None:
        super().__init__()
        self._assistant, self._ends = assistant, (first, last)

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Mark cells", "Enter goes on · Esc cancels"
            for label, *ends in zip(("Rows", "Columns"), *self._ends, strict=True):
                with HorizontalGroup():
                    yield Label(label, classes="label")
                    yield Input("-".join(str(end + 1) for end in sorted(set(ends))), compact=True)
            yield Label("One number, or a range such as 3-7.", classes="aside row")
            yield OptionList(*MARKS.values(), None, "Instead, the whole border is built", compact=True)
            yield Problem()

    def on_input_submitted(self) -> None:
        self.focus_next()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index == len(MARKS):
            self.attempt(lambda: mark_border(self._assistant))
            return
        rows, cols = (field.value for field in self.query(Input))
        assistant, mark = self._assistant, list(MARKS)[event.option_index]
        self.attempt(lambda: assistant.mark(parse_cells(rows, cols, assistant.state.grid), mark))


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
            dialog.border_title = f"The gap at {name_cell(self._cell)}"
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


class MergeScreen(MoveScreen):
    def __init__(self, assistant: Assistant, piece: Piece) -> None:
        super().__init__()
        self._assistant, self._piece = assistant, piece

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title = f"{self._piece.id} is the same piece as"
            dialog.border_subtitle = "Enter merges · Esc cancels"
            yield Input(placeholder="B7", compact=True)
            yield Label("Its id in another photo. The older id is kept.", classes="aside")
            yield Problem()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.attempt(partial(self._assistant.merge, self._piece.id, event.value))


class JoinScreen(MoveScreen):
    def __init__(self, assistant: Assistant, selection: Selection) -> None:
        super().__init__()
        self._assistant, self._selection, self._piece = assistant, selection, selection.chosen()

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = f"{self._piece.id} fits", "Enter joins · Esc cancels"
            yield Input(placeholder="B7", compact=True)
            yield Label("The other piece's id. To see every id in a photo, go back and press l.", classes="aside")
            yield Problem()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.attempt(
            lambda: self._assistant.join(self._piece.id, event.value, advice=self._selection.neighbours.advice)
        )


class PartScreen(MoveScreen):
    def __init__(self, assistant: Assistant, piece: Piece) -> None:
        super().__init__()
        self._assistant, self._piece = assistant, piece
        self._sightings = piece.sightings[::-1]  # the newest is the likeliest mistake

    def compose(self) -> ComposeResult:
        photos = self._assistant.state.photos
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = f"Part {self._piece.id}", "Enter parts · Esc cancels"
            yield Label("Which of these is a different piece?", classes="row")
            lines = [Content(f"{seen.id} in {photos[seen.photo].name}") for seen in self._sightings]
            yield OptionList(*lines, compact=True)
            yield Problem()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.attempt(partial(self._assistant.part, self._sightings[event.option_index].id))


class FinishScreen(DialogScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "back_out", "Close")]

    def __init__(self, puzzle: str, tally: Tally, art: np.ndarray) -> None:
        super().__init__()
        self._puzzle, self._tally, self._art = puzzle, tally, art

    def compose(self) -> ComposeResult:
        placed, lost, _ = self._tally
        count = f"{placed:,} pieces are in, and {lost:,} lost." if lost else f"All {placed:,} pieces are in."
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "★ Finished ★", "Enter returns to the board"
            yield Picture()
            yield Label(
                Content.assemble((self._puzzle, "bold $text-accent"), f"\n{count} Very good indeed."), id="cheer"
            )

    def on_mount(self) -> None:
        self.query_one(Picture).show(self._art)
