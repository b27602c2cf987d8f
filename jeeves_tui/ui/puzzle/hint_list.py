"""Where the chosen piece goes, or what fits it, as closely as its step allows."""

from textual import events
from textual.content import Content
from textual.widget import Widget

from jeeves_tui.assistant import STEPS, Area, Spot, say_region
from jeeves_tui.assistant.questions.doubt import chance_within
from jeeves_tui.assistant.questions.neighbours import Offer
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.assistant.questions.wording import NEIGHBOUR_STEP_NAMES, STEP_NAMES, say_chance
from jeeves_tui.ui.puzzle.messages import SelectionChanged
from jeeves_tui.ui.widgets.lines import chance_columns, key_link

CELL_WIDTH = len("row 27, column 38 ")


class HintList(Widget):
    ALLOW_SELECT = False

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self._solving = False

    def redraw(self, solving: bool) -> None:
        selection, self._solving = self._selection, solving
        reached = STEPS.index(selection.step) + 1
        names = NEIGHBOUR_STEP_NAMES if selection.by_neighbour else STEP_NAMES
        title = f"{'●' * reached}{'○' * (len(STEPS) - reached)} {names[selection.step]}"
        title = "No hint" if selection.at_a_loss else "Ruled out" if selection.second_try else title
        title = title if selection.is_asked(selection.piece.id if selection.piece else "") else "Hints"
        ruled_out = len(selection.piece.rejected) if selection.piece and not selection.by_neighbour else 0
        title = f"{title} · {ruled_out} tried" if ruled_out else title
        if not (selection.fresh or solving):
            foot = key_link("Space", "solves again")
        elif selection.has_more:
            foot = key_link("Space", "shows more")
        elif selection.offer:
            foot = Content("←→ another" if selection.offer.others[1:] else "")
        else:
            foot = Content("←→ another" if len(selection.cells) > 1 else "")
        self.set_class(not (selection.fresh or solving), "-stale")
        self.border_title, self.border_subtitle = Content(title), foot  # which also has it drawn again

    def on_resize(self) -> None:
        self.redraw(self._solving)

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is not None:
            self._selection.pick_hint(self._first + at.y + 1)
            self.post_message(SelectionChanged())

    def render(self) -> Content:
        selection = self._selection
        if offer := selection.offer:
            return Content("\n").join(self._neighbour(offer, at) for at in range(self._first, len(offer.others)))
        if area := selection.area:
            return self._describe(area)
        lines = [self._line(rank, cell) for rank, cell in enumerate(selection.cells, 1)][self._first :]
        if not lines:
            return Content()
        if region := selection.region:
            # It outranks the last hints, which are long shots whenever there is a region.
            words = Content.styled(say_region(region, selection.layout).capitalize(), "$text-muted")
            room = self.size.height - len(words.wrap(max(1, self.size.width)))
            if selection.cursor not in selection.cells[room:]:
                lines = [*lines[:room], words]
        return Content("\n").join(lines)

    @property
    def _first(self) -> int:
        """How many hints are scrolled past, in a short window, to keep the chosen one in view."""
        if (offer := self._selection.offer) and (other := self._selection.other):
            return max(0, offer.others.index(other) + 1 - self.size.height)
        cells, cursor = self._selection.cells, self._selection.cursor
        return max(0, cells.index(cursor) + 1 - self.size.height) if cursor in cells else 0

    def _describe(self, area: Area) -> Content:
        selection = self._selection
        gaps = sum(map(selection.layout.is_open, area))
        chance = chance_within(selection.advice, selection.chosen().id, area) if selection.advice else 0
        return Content.assemble(
            (f" {selection.layout.name_area(area).capitalize()}\n", "bold $text-accent"),
            f" {say_chance(chance)} likely\n",
            (f" {gaps:,} open {'cell' if gaps == 1 else 'cells'} there", "$text-muted"),
        )

    def _line(self, rank: int, cell: Spot) -> Content:
        chosen, hints = cell == self._selection.cursor, self._selection.hints
        width = CELL_WIDTH + 3 * (not self._selection.layout.is_numbered)
        line = Content(f"{'▸' if chosen else ' '}{rank}  {self._selection.layout.name_of(cell):<{width}}")
        if hints:
            line += chance_columns(hints[rank - 1].chance, self.size.width - len(line))
        return line.stylize_before("bold $text-accent") if chosen else line

    def _neighbour(self, offer: Offer, index: int) -> Content:
        chosen = offer.others[index] == self._selection.other
        line = Content(f"{'▸' if chosen else ' '}{index + 1}  {offer.others[index]:<6}")
        if offer.leads:
            line += chance_columns(offer.leads[index].join.chance, self.size.width - len(line))
        return line.stylize_before("bold $text-accent") if chosen else line
