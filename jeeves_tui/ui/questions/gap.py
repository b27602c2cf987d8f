"""What fills this gap?"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content

from jeeves_tui.assistant import Cell, Grid, Hint, HintStep, cell_at, next_step
from jeeves_tui.assistant.questions import board, sorting
from jeeves_tui.assistant.questions.doubt import say_second_try, second_tries, what_would_help
from jeeves_tui.assistant.questions.wording import say_chance, say_turning
from jeeves_tui.progress import Progress
from jeeves_tui.ui.questions.answer import AnswerList, Jump, Line, Panel, View
from jeeves_tui.ui.questions.help_pages import GAP_HELP
from jeeves_tui.ui.questions.on_table import OnTableScreen
from jeeves_tui.ui.questions.question import PANELS
from jeeves_tui.ui.widgets.keys import CURSOR_KEYS
from jeeves_tui.ui.widgets.picture import Picture

CARDS = PANELS - 1  # pieces in view, beside the gap itself


class CellPicker(Picture, can_focus=True):
    BINDINGS = CURSOR_KEYS

    def __init__(self, grid: Grid, cell: Callable[[], Cell], pick: Callable[[Cell], None]) -> None:
        super().__init__(id="inset")
        self._grid, self._cell, self._pick = grid, cell, pick

    def action_step(self, down: int, across: int) -> None:
        (row, col), (rows, cols) = self._cell(), self._grid
        self._pick((min(max(row + down, 0), rows - 1), min(max(col + across, 0), cols - 1)))

    def on_click(self, event: events.Click) -> None:
        if point := self.point_at(event):
            self._pick((int(point[1] * self._grid.rows), int(point[0] * self._grid.cols)))


class GapScreen(OnTableScreen):
    ASKS = "What fills this gap?"
    LISTS = "Pieces for it"
    KEYS = "↑↓ piece  ←→ next gap  Tab or click the map for any cell"
    HELP = GAP_HELP
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", "Place it here")]

    @property
    def gap(self) -> Cell:
        if self.cell is None:
            self.cell = next(iter(self.advice.layout.gaps()), (0, 0))
        return cell_at(self.cell)

    def make_inset(self) -> CellPicker:
        return CellPicker(self.state.grid, lambda: self.gap, self._pick)

    def find(self, progress: Progress) -> Sequence[Line]:
        gap, step = self.gap, self.step
        fillers = board.fillers(self.advice, gap, step)
        return [self._line(gap, fillers, number) for number in range(len(fillers))]

    def nothing(self) -> View:
        gap, advice = self.gap, self.advice
        if not self.state.pieces:
            return super().nothing()
        name = advice.layout.name_of(gap)
        some_could_fit = advice.fillers(gap, 1) or not any(advice.hints.values())
        if again := [piece for piece, spot in second_tries(advice).items() if cell_at(spot) == gap]:
            note = say_second_try(again[0])
        elif advice.layout.is_open(gap) and some_could_fit and sorting.loose(advice):
            note = f"Jeeves cannot tell which piece goes at {name}. {what_would_help(self.state)}"
        elif advice.layout.is_open(gap):
            note = f"No loose piece is left for {name}. It may not have been photographed yet."
        else:
            there = advice.layout.lying_at(gap)
            mark = self.state.marks.get(there, "outside the puzzle")
            held = f"holds {self.state.board[there]}" if there in self.state.board else f"is {mark}"
            note = f"The cell at {name} {held}, so it is no gap."
        return View(f"{note}\n\nPress ← or → for another, or pick one on the map.", inset=self._map(gap))

    def step_after_moving(self) -> HintStep:
        """The gap is what was revealed, and not one piece."""
        return self.step

    def action_reveal(self) -> None:
        self.step = next_step(self.step)
        self.ask()

    def action_sideways(self, direction: int) -> None:
        if cells := self.advice.layout.gaps():
            index = bisect_right(cells, self.gap) if direction > 0 else bisect_left(cells, self.gap) - 1
            self._pick(cells[index % len(cells)])

    def action_accept(self) -> None:
        if self.line and self.line.moves:
            ((piece, hint),) = self.line.moves.items()
            gap, turn = hint.spot, hint.turn if self.step == "exact" or hint.at else None
            self.move(lambda: Jump(piece, gap, self.assistant.place(piece, gap, turn, self.advice)))

    def on_click(self, event: events.Click) -> None:
        """A piece's picture chooses it."""
        cards, answers = list(self.query_one("#panels").children)[1:], self.query_one(AnswerList)
        for number, card in enumerate(cards):
            if card.region.contains(event.screen_x, event.screen_y):
                answers.action_go(answers.index // CARDS * CARDS + number)

    def _pick(self, cell: Cell) -> None:
        if cell != self.gap:
            self.cell, self.step = cell, self.first_step
            self.ask()

    def _map(self, gap: Cell) -> Panel:
        return self.map_of(f"The gap: {self.advice.layout.name_of(gap)}", [gap])

    def _line(self, gap: Cell, fillers: list[tuple[str, Hint]], number: int) -> Line:
        piece, hint = fillers[number]

        def card(other: str, its: Hint, exact: bool) -> Panel:
            title = ("▸" if other == piece else "") + other + (f" {say_chance(its.chance)}" if exact else "")
            return Panel(title, self.assistant.cut_out(other, its.turn if exact else 0), other == piece)

        def draw(step: HintStep, progress: Progress) -> View:
            first, exact = number // CARDS * CARDS, step == "exact"
            cards = [card(other, its, exact) for other, its in fillers[first : first + CARDS]]
            note = (
                f"{piece} has a {say_chance(hint.chance)} chance here. {say_turning(hint.turn)}"
                if exact
                else f"The likeliest {len(fillers)}, in no order, as they lie on the table. Space narrows them down."
            )
            box = self.box_at("The box", hint.spot if exact else gap)
            return View(note, [box, *cards], self._map(gap))

        def words(step: HintStep) -> tuple[Content, str]:
            rank = f"{number + 1:>2}. " if step == "exact" else ""
            return Content.assemble(rank, (piece, "bold")), say_chance(hint.chance) if rank else ""

        return Line(words, draw, [piece], moves={piece: hint}, reveals=True)
