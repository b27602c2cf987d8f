"""What should I do next?"""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from jeeves_tui.assistant import Advice, HintStep, say_place
from jeeves_tui.assistant.questions import drawing
from jeeves_tui.assistant.questions.board import Promise, Suggestion, promising, suggestions
from jeeves_tui.progress import Progress
from jeeves_tui.ui.questions.answer import Jump, Line, Panel, View
from jeeves_tui.ui.questions.help_pages import NEXT_HELP
from jeeves_tui.ui.questions.on_table import OnTableScreen
from jeeves_tui.ui.wording import say_chance, say_turn
from jeeves_tui.wording import counted


class NextScreen(OnTableScreen):
    ASKS = "What should I do next?"
    LISTS = "Best bets"
    HELP = NEXT_HELP
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", "Take it up")]

    def find(self, progress: Progress) -> Sequence[Line]:
        advice = self.advice(progress)
        promise = promising(advice, self.first_step)
        pieces = [self._piece(advice, one) for one in suggestions(advice, self.first_step)]
        return [self._region(advice, promise), *pieces] if promise else []

    def first_line(self) -> int:
        """The best piece, so that Enter at once takes it up."""
        return 1 if self.lines else 0

    def _region(self, advice: Advice, promise: Promise) -> Line:
        def draw(step: HintStep, progress: Progress) -> View:
            foothold = ", and it touches what is built" if promise.touches else ""
            loose = counted(len(promise.pieces), "loose piece")
            note = f"The most promising region is {promise.area.words}: it has {loose}"
            where = Panel("The region", drawing.draw_map(self.assistant, advice, promise.area))
            return View(f"{note}{foothold}.", [self.photo_panel(promise.pieces, progress)], where)

        surest = max(promise.pieces, key=lambda piece: advice.hints[piece][0].chance)
        words = Content.styled("★ Best region", "bold"), counted(len(promise.pieces), "piece")
        return Line(lambda _: words, draw, promise.pieces, Jump(surest), name=promise.area.words)

    def _piece(self, advice: Advice, suggestion: Suggestion) -> Line:
        piece, hint = suggestion.piece, suggestion.hint

        def place(step: HintStep) -> str:
            return say_place(self.state.grid, (hint.row, hint.col), step)

        def draw(step: HintStep, progress: Progress) -> View:
            cells = drawing.shown_cells(self.state, piece, advice.hints[piece], step)
            exact = step == "exact"
            turn = f" Turn from its photo: {say_turn(hint.turn)}." if exact else ""
            panels = [
                Panel("Where it goes", drawing.draw_map(self.assistant, advice, cells)),
                self.photo_panel([piece], progress),
            ]
            own = Panel(
                f"{piece} {'upright' if exact else 'as it lies'}", self.assistant.cut_out(piece, hint.turn * exact)
            )
            return View(f"{piece} {suggestion.reason}: {place(step)}.{turn}", panels, own)

        def words(step: HintStep) -> tuple[Content, str]:
            return Content.assemble((f"{piece:<4} ", "bold"), place(step)), " " + say_chance(hint.chance)

        return Line(words, draw, [piece], Jump(piece), reveals=True)
