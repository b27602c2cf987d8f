"""Where the chosen piece goes, as closely as its step allows."""

from textual import events
from textual.content import Content
from textual.widget import Widget

from jeeves_tui.assistant import Cell, say_region
from jeeves_tui.assistant.hint_steps import STEPS, Area
from jeeves_tui.ui.choice import Choice
from jeeves_tui.ui.play.tally import Tally
from jeeves_tui.ui.widgets.lines import CELL_WIDTH, chance_columns, key_link
from jeeves_tui.ui.widgets.messages import ChoiceChanged
from jeeves_tui.ui.wording import STEP_NAMES, say_cell, say_chance, say_turn


class HintList(Widget):
    ALLOW_SELECT = False

    def __init__(self, choice: Choice) -> None:
        super().__init__()
        self._choice = choice
        self._solving = False
        self._captions, self._shown = ("", ""), Content()

    def redraw(self, solving: bool) -> None:
        choice, self._solving = self._choice, solving
        reached = STEPS.index(choice.step) + 1
        title = f"{'●' * reached}{'○' * (len(STEPS) - reached)} {STEP_NAMES[choice.step]}"
        ruled_out = len(choice.piece.rejected) if choice.piece else 0
        title = f"{title} · {ruled_out} tried" if ruled_out else title
        if not (choice.fresh or solving):
            foot = Content("out of date: s solves")
        elif choice.nudge and choice.step != "exact":
            foot = key_link("Space", "shows more")
        else:
            foot = Content(f"Turn: {say_turn(choice.hint.turn)}" if choice.hint else "")
        self.set_class(not choice.fresh, "-stale")
        lines = self._lines()
        if (title, foot.plain) != self._captions or not lines.is_same(self._shown):
            self._captions, self._shown = (title, foot.plain), lines
            self.border_title, self.border_subtitle = Content(title), foot

    def on_resize(self) -> None:
        self.redraw(self._solving)

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is not None:
            self._choice.pick_hint(self._first + at.y + 1)
            self.post_message(ChoiceChanged())

    def render(self) -> Content:
        return self._shown

    def _lines(self) -> Content:
        choice = self._choice
        if area := choice.area:
            return self._describe(area)
        lines = [self._line(rank, cell) for rank, cell in enumerate(choice.cells, 1)][self._first :]
        if not lines:
            return Content(self._why_none())
        if region := choice.region:
            # It outranks the last hints, which are long shots whenever there is a region.
            words = Content.styled(say_region(region).capitalize(), "$text-muted")
            room = self.size.height - len(words.wrap(max(1, self.size.width)))
            if choice.cursor not in choice.cells[room:]:
                lines = [*lines[:room], words]
        return Content("\n").join(lines)

    @property
    def _first(self) -> int:
        """How many hints are scrolled past, in a short window, to keep the chosen one in view."""
        cells, cursor = self._choice.cells, self._choice.cursor
        return max(0, cells.index(cursor) + 1 - self.size.height) if cursor in cells else 0

    def _describe(self, area: Area) -> Content:
        choice = self._choice
        gaps = sum(cell not in choice.state.board and cell not in choice.state.marks for cell in area)
        heat = choice.advice.heat(choice.chosen().id) if choice.advice else None
        chance = (
            heat[area.rows.start : area.rows.stop, area.cols.start : area.cols.stop].sum() if heat is not None else 0
        )
        return Content.assemble(
            (f" {area.words.capitalize()}\n", "bold $text-accent"),
            f" {say_chance(chance)} likely\n",
            (f" {gaps:,} open {'cell' if gaps == 1 else 'cells'} there", "$text-muted"),
        )

    def _line(self, rank: int, cell: Cell) -> Content:
        chosen, hints = cell == self._choice.cursor, self._choice.hints
        line = Content(f"{'▸' if chosen else ' '}{rank}  {say_cell(cell):<{CELL_WIDTH}}")
        if hints:
            line += chance_columns(hints[rank - 1].chance, self.size.width - len(line))
        return line.stylize_before("bold $text-accent") if chosen else line

    def _why_none(self) -> str:
        piece = self._choice.piece
        if piece is None:
            return "No pieces yet. Press a to add photos of some."
        if Tally.of(self._choice.state).finished and not piece.placed:
            return "The puzzle is finished."
        if piece.placed:
            return f"✓ Placed at {say_cell(piece.placed)}.\nPress t to take it back."
        if self._choice.solved(piece):
            return "No open cell suits it. Press Tab to pick one."
        if self._choice.interim:
            return "Its hints come once the new pieces are matched."
        return "Thinking…" if self._solving else ""
