"""Where the chosen piece goes, as closely as its step allows."""

from textual import events
from textual.content import Content
from textual.widget import Widget

from jeeves_tui.assistant import STEPS, Area, Cell, say_region
from jeeves_tui.ui.puzzle.bars import Tally
from jeeves_tui.ui.puzzle.selection import Selection, SelectionChanged
from jeeves_tui.ui.widgets.lines import CELL_WIDTH, chance_columns, key_link
from jeeves_tui.ui.wording import STEP_NAMES, say_cell, say_chance, say_turn


class HintList(Widget):
    ALLOW_SELECT = False

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self._solving = False
        self._captions, self._shown = ("", ""), Content()

    def redraw(self, solving: bool) -> None:
        selection, self._solving = self._selection, solving
        reached = STEPS.index(selection.step) + 1
        title = f"{'●' * reached}{'○' * (len(STEPS) - reached)} {STEP_NAMES[selection.step]}"
        ruled_out = len(selection.piece.rejected) if selection.piece else 0
        title = f"{title} · {ruled_out} tried" if ruled_out else title
        if not (selection.fresh or solving):
            foot = Content("out of date: s solves")
        elif selection.nudge and selection.step != "exact":
            foot = key_link("Space", "shows more")
        else:
            foot = Content(f"Turn: {say_turn(selection.hint.turn)}" if selection.hint else "")
        self.set_class(not selection.fresh, "-stale")
        lines = self._lines()
        if (title, foot.plain) != self._captions or not lines.is_same(self._shown):
            self._captions, self._shown = (title, foot.plain), lines
            self.border_title, self.border_subtitle = Content(title), foot

    def on_resize(self) -> None:
        self.redraw(self._solving)

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is not None:
            self._selection.pick_hint(self._first + at.y + 1)
            self.post_message(SelectionChanged())

    def render(self) -> Content:
        return self._shown

    def _lines(self) -> Content:
        selection = self._selection
        if area := selection.area:
            return self._describe(area)
        lines = [self._line(rank, cell) for rank, cell in enumerate(selection.cells, 1)][self._first :]
        if not lines:
            return Content(self._why_none())
        if region := selection.region:
            # It outranks the last hints, which are long shots whenever there is a region.
            words = Content.styled(say_region(region).capitalize(), "$text-muted")
            room = self.size.height - len(words.wrap(max(1, self.size.width)))
            if selection.cursor not in selection.cells[room:]:
                lines = [*lines[:room], words]
        return Content("\n").join(lines)

    @property
    def _first(self) -> int:
        """How many hints are scrolled past, in a short window, to keep the chosen one in view."""
        cells, cursor = self._selection.cells, self._selection.cursor
        return max(0, cells.index(cursor) + 1 - self.size.height) if cursor in cells else 0

    def _describe(self, area: Area) -> Content:
        selection = self._selection
        gaps = sum(cell not in selection.state.board and cell not in selection.state.marks for cell in area)
        heat = selection.advice.heat(selection.chosen().id) if selection.advice else None
        chance = (
            heat[area.rows.start : area.rows.stop, area.cols.start : area.cols.stop].sum() if heat is not None else 0
        )
        return Content.assemble(
            (f" {area.words.capitalize()}\n", "bold $text-accent"),
            f" {say_chance(chance)} likely\n",
            (f" {gaps:,} open {'cell' if gaps == 1 else 'cells'} there", "$text-muted"),
        )

    def _line(self, rank: int, cell: Cell) -> Content:
        chosen, hints = cell == self._selection.cursor, self._selection.hints
        line = Content(f"{'▸' if chosen else ' '}{rank}  {say_cell(cell):<{CELL_WIDTH}}")
        if hints:
            line += chance_columns(hints[rank - 1].chance, self.size.width - len(line))
        return line.stylize_before("bold $text-accent") if chosen else line

    def _why_none(self) -> str:
        piece = self._selection.piece
        if piece is None:
            return "No pieces yet. Press a to add photos of some."
        if Tally.of(self._selection.state).finished and not piece.placed:
            return "The puzzle is finished."
        if piece.placed:
            return f"✓ Placed at {say_cell(piece.placed)}.\nPress t to take it back."
        if self._selection.solved(piece):
            return "No open cell suits it. Press Tab to pick one."
        if self._selection.interim:
            return "Its hints come once the new pieces are matched."
        return "Thinking…" if self._solving else ""
