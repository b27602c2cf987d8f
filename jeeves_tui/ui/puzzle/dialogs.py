"""The puzzle screen's small dialogs, and the one for the last piece."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import ClassVar, Literal

import numpy as np
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Input, Label, OptionList

from jeeves_tui.assistant import STEPS, Assistant, Cell, Help, HintStep, Piece, Shape, State, name_cell, parse_cells
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.assistant.questions.wording import HELP_NAMES
from jeeves_tui.ui.widgets.dialogs import DialogScreen, PickScreen, Problem, framed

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


def pick_step(start: Help) -> PickScreen[Help]:
    tells: dict[Help, str] = {"quiet": "you choose each piece", **{step: STEP_TELLS[step] for step in STEPS}}
    steps = {
        step: Content.assemble("● " if step == start else "○ ", (f"{name:<21}", "bold"), tells[step])
        for step, name in HELP_NAMES.items()
    }
    aside = "Each piece's hint starts here, and Space shows one step more."
    return PickScreen("How much should a hint tell?", aside, steps, list(steps).index(start))


def pick_changed_hint(changed: Mapping[str, tuple[str, str]]) -> PickScreen[str]:
    lines = {
        piece: Content.assemble((f"{piece:<6}", "bold"), f"{was} → {now}") for piece, (was, now) in changed.items()
    }
    return PickScreen("Hints that the last move changed", "Pick a piece to see its new hint.", lines)


class IdScreen(DialogScreen[str]):
    """Asks for a piece's id, and answers with what `use` makes of it."""

    def __init__(self, heading: str, verb: str, example: str, aside: str, use: Callable[[str], str]) -> None:
        super().__init__()
        self._heading, self._verb, self._example, self._aside, self._use = heading, verb, example, aside, use

    def compose(self) -> ComposeResult:
        with framed(self._heading, f"Enter {self._verb} · Esc cancels"):
            yield Input(placeholder=self._example, compact=True)
            yield Label(self._aside, classes="aside")
            yield Problem()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        with self.complaining():
            self.dismiss(self._use(event.value))


def find_piece(state: State) -> IdScreen:
    aside = "A7 is photo A's seventh piece, in reading order."
    return IdScreen("Find a piece", "finds", "A7", aside, lambda typed: state.piece(typed).id)


def merge_piece(assistant: Assistant, piece: Piece) -> IdScreen:
    aside = "Its id in another photo. The older id is kept."
    return IdScreen(f"{piece.id} is the same piece as", "merges", "B7", aside, partial(assistant.merge, piece.id))


def join_piece(assistant: Assistant, selection: Selection) -> IdScreen:
    def join(other: str) -> str:
        return assistant.join(piece, other, advice=selection.neighbours.advice)

    piece, aside = (
        selection.chosen().id,
        "The other piece's id. The photo at full size shows them all.",
    )
    return IdScreen(f"{piece} fits", "joins", "B7", aside, join)


def mark_border(assistant: Assistant) -> str:
    """Mark the border as built, but for any cells that are known to be lost."""
    layout, marks = assistant.layout, assistant.state.marks
    border = [(row, col) for row, col in np.ndindex(*layout.state.grid) if layout.on_border((row, col))]
    return assistant.mark([cell for cell in border if marks.get(cell) != "lost"], "built")


class MarkScreen(DialogScreen[str]):
    def __init__(self, assistant: Assistant, first: Cell, last: Cell) -> None:
        super().__init__()
        self._assistant, self._ends = assistant, (first, last)

    def compose(self) -> ComposeResult:
        with framed("Mark cells", "Enter goes on · Esc cancels"):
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
        assistant, (rows, cols) = self._assistant, (field.value for field in self.query(Input))
        with self.complaining():
            if event.option_index == len(MARKS):
                self.dismiss(mark_border(assistant))
            else:
                cells = parse_cells(rows, cols, assistant.state.grid)
                self.dismiss(assistant.mark(cells, list(MARKS)[event.option_index]))


class SidesScreen(DialogScreen[str]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"change({side})", show=False) for side, key in enumerate(["up", "right", "down", "left"])),
        Binding("enter", "save", "Save"),
    ]

    def __init__(self, assistant: Assistant, cell: Cell) -> None:
        super().__init__()
        assistant.check_has_sides()
        self._assistant, self._cell = assistant, cell
        self._before = {side: assistant.state.sides.get((cell, side)) for side in range(4)}
        self._shapes = dict(self._before)

    def compose(self) -> ComposeResult:
        with framed(f"The gap at {name_cell(self._cell)}", "Arrows change a side · Enter saves · Esc cancels"):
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
        changes = {side: shape for side, shape in self._shapes.items() if shape != self._before[side]}
        with self.complaining():
            self.dismiss(self._assistant.note_sides(self._cell, changes) if changes else None)

    def _drawing(self) -> str:
        top, right, bottom, left = (shape or "unknown" for shape in self._shapes.values())
        lines = [top, "┌───↑───┐", f"{left:>7} ←       → {right:<7}", "└───↓───┘", bottom]
        return "\n".join(f"{line:^49}" for line in lines)


class PartScreen(DialogScreen[str]):
    def __init__(self, assistant: Assistant, piece: Piece) -> None:
        super().__init__()
        self._assistant, self._piece = assistant, piece
        self._sightings = piece.sightings[::-1]  # the newest is the likeliest mistake

    def compose(self) -> ComposeResult:
        photos = self._assistant.state.photos
        with framed(f"Part {self._piece.id}", "Enter parts · Esc cancels"):
            yield Label("Which of these is a different piece?", classes="row")
            lines = [Content(f"{seen.id} in {photos[seen.photo].name}") for seen in self._sightings]
            yield OptionList(*lines, compact=True)
            yield Problem()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        with self.complaining():
            self.dismiss(self._assistant.part(self._sightings[event.option_index].id))
