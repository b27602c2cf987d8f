"""Did I go wrong?"""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from jeeves_tui.assistant import Hint, HintStep, Spot, cell_at
from jeeves_tui.assistant.questions import drawing
from jeeves_tui.assistant.questions.board import mistakes
from jeeves_tui.assistant.questions.doubt import say_second_try, second_tries
from jeeves_tui.progress import Progress
from jeeves_tui.ui.questions.answer import Jump, Line, Panel, View
from jeeves_tui.ui.questions.help_pages import MISTAKES_HELP
from jeeves_tui.ui.questions.question import QuestionScreen
from jeeves_tui.wording import counted


class MistakesScreen(QuestionScreen):
    ASKS = "Did I go wrong?"
    LISTS = "Worth a second look"
    HELP = MISTAKES_HELP
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", "Show on the board"),
        Binding("t", "take_back", "Take it back"),
    ]

    def find(self, progress: Progress) -> Sequence[Line]:
        cells = {piece: cell for cell, piece in self.state.board.items()}
        suspects, unfilled = mistakes(self.advice)
        by_photo, again = (
            self.assistant.placed_by_photo(),
            {cell_at(at): one for one, at in second_tries(self.advice).items()},
        )
        doubted = [self._suspect(piece, cells[piece], better, piece in by_photo) for piece, better in suspects.items()]
        return [*doubted, *(self._unfilled(cell, again.get(cell_at(cell))) for cell in unfilled)]

    def nothing(self) -> View:
        placed = len(self.state.board)
        verdict = (
            f"✓ Nothing speaks against your {counted(placed, 'placed piece')}." if placed else "No piece is placed yet."
        )
        return View(f"{verdict}\n\nOnce all the pieces are photographed, any cell that none fits is listed here too.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "take_back":
            return bool(self.line and self.line.pieces)
        return super().check_action(action, parameters)

    def action_take_back(self) -> None:
        if self.line:
            piece = self.line.pieces[0]
            self.move(lambda: Jump(piece, said=self.assistant.lift(piece)))

    def _suspect(self, piece: str, cell: Spot, better: Hint | None, by_photo: bool) -> Line:
        whose = " Jeeves placed it from a photo, and may have misread that." * by_photo

        def draw(step: HintStep, progress: Progress) -> View:
            turn = better.turn if better and step == "exact" else self.state.pieces[piece].turn or 0
            panels = [Panel(piece, self.assistant.cut_out(piece, turn)), self.box_at("The box there", cell)]
            if better is None:
                note = f"{piece} does not fit its neighbours at {self.advice.layout.name_of(cell)}.{whose}"
                return View(note, panels, self.map_of("Placed", [cell]))
            place = self.advice.layout.name_at(better.spot, step)
            where = self.map_of("A better place", drawing.shown_cells(self.state, piece, [better], step))
            return View(
                f"{piece} looks wrong at {self.advice.layout.name_of(cell)}. Better: {place}.{whose}", panels, where
            )

        sign = ("? ", "$text-warning") if by_photo else ("✗ ", "$text-error")
        words = Content.assemble(sign, (f"{piece:<4} ", "bold"), self.advice.layout.name_of(cell)), ""
        return Line(lambda _: words, draw, [piece], Jump(piece, cell), reveals=better is not None)

    def _unfilled(self, cell: Spot, ruled_out: str | None) -> Line:
        def draw(step: HintStep, progress: Progress) -> View:
            name = self.advice.layout.name_of(cell)
            note = f"No loose piece fits {name}. Its piece may be lost, misplaced or not photographed."
            note = say_second_try(ruled_out) if ruled_out else note
            return View(note, [self.box_at("What to look for", cell)], self.map_of("The gap", [cell]))

        words = Content.assemble(("? ", "$text-warning"), self.advice.layout.name_of(cell)), ruled_out or "no piece"
        return Line(lambda _: words, draw, jump=Jump(ruled_out, cell))
