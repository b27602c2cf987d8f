"""The chosen piece's hints, the assigned cell first."""

from textual import events
from textual.content import Content
from textual.widget import Widget

from jeeves_tui.assistant import Hint
from jeeves_tui.ui.choice import Choice, cell_of
from jeeves_tui.ui.widgets.lines import CELL_WIDTH, chance_columns
from jeeves_tui.ui.widgets.messages import ChoiceChanged
from jeeves_tui.ui.wording import say_cell, say_turn


class HintList(Widget):
    ALLOW_SELECT = False

    def __init__(self, choice: Choice) -> None:
        super().__init__()
        self._choice = choice
        self._solving = False

    def redraw(self, solving: bool) -> None:
        choice, self._solving = self._choice, solving
        ruled_out = len(choice.piece.rejected) if choice.piece else 0
        self.border_title = f"Hints · {ruled_out} ruled out" if ruled_out else "Hints"
        self.border_subtitle = f"Turn: {say_turn(choice.hint.turn)}" if choice.hint else ""
        if not (choice.fresh or solving):
            self.border_subtitle = "out of date: s solves"
        self.set_class(not choice.fresh, "-stale")
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is not None:
            self._choice.pick_hint(self._first + at.y + 1)
            self.post_message(ChoiceChanged())

    def render(self) -> Content:
        lines = [self._line(rank, hint) for rank, hint in enumerate(self._choice.hints, 1)]
        return Content("\n").join(lines[self._first :]) if lines else Content(self._why_none())

    @property
    def _first(self) -> int:
        """How many hints are scrolled past, in a short window, to keep the chosen one in view."""
        hint = self._choice.hint
        return max(0, self._choice.hints.index(hint) + 1 - self.size.height) if hint else 0

    def _line(self, rank: int, hint: Hint) -> Content:
        chosen = hint == self._choice.hint
        line = Content(f"{'▸' if chosen else ' '}{rank}  {say_cell(cell_of(hint)):<{CELL_WIDTH}}")
        line += chance_columns(hint.chance, self.size.width - len(line))
        return line.stylize_before("bold $text-accent") if chosen else line

    def _why_none(self) -> str:
        piece = self._choice.piece
        if piece is None:
            return "No pieces yet. Press a to add photos of some."
        if piece.placed:
            return f"✓ Placed at {say_cell(piece.placed)}.\nPress t to take it back."
        if self._choice.fresh:
            return "No open cell suits it. Press Tab to pick one."
        return "Thinking…" if self._solving else ""
