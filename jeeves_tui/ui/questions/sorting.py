"""How should I sort?"""

from collections.abc import Sequence
from statistics import fmean
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.content import Content
from textual.widgets import Tab, Tabs

from jeeves_tui.assistant import HintStep, area_of, name_cell
from jeeves_tui.assistant.questions import sorting
from jeeves_tui.assistant.questions.doubt import WORTH_TRYING, what_would_help
from jeeves_tui.assistant.questions.wording import say_chance
from jeeves_tui.errors import JeevesError
from jeeves_tui.progress import Progress
from jeeves_tui.ui.questions.answer import AnswerList, Jump, Line, Panel, View
from jeeves_tui.ui.questions.help_pages import SORT_HELP
from jeeves_tui.ui.questions.next_moves import NextMoves
from jeeves_tui.wording import counted

KINDS = {
    "edges": "Edges",
    "regions": "Regions",
    "colours": "Colours",
    "shapes": "Shapes",
    "groups": "Pieces that join",
    "next": "What next",
}
LISTED = {"groups": "Groups", "next": "Best bets"}
NAMED = 12  # pieces of a tray that its note names: one line of them
NO_GROUPS = "No loose pieces clearly join yet.\n\nGroups appear as more of the pieces are photographed."


class SortScreen(NextMoves):
    ASKS = "How should I sort?"
    LISTS = "Trays"
    KEYS = "↑↓ choose  ←→ another way to sort"
    HELP = SORT_HELP
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", "Place all"),
        Binding("enter", "take_up", "Take it up"),
        Binding("enter", "work_on", "Work on it"),
        Binding("d", "drop", "Whole puzzle"),
    ]

    kind = "edges"

    def compose_choices(self) -> ComposeResult:
        tabs = Tabs(*(Tab(title, id=kind) for kind, title in KINDS.items()), active=self.kind)
        tabs.can_focus = False  # the list's own left and right change them
        yield tabs

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        if event.tab.id and event.tab.id != self.kind:
            self.kind, self.step = event.tab.id, self.first_step
            self.query_one(AnswerList).border_title = LISTED.get(self.kind, SortScreen.LISTS)
            self.ask_afresh()

    def action_sideways(self, direction: int) -> None:
        tabs, kinds = self.query_one(Tabs), list(KINDS)
        tabs.active = kinds[(kinds.index(tabs.active or self.kind) + direction) % len(kinds)]

    def find(self, progress: Progress) -> Sequence[Line]:
        kind, advice = self.kind, self.advice
        if kind == "next":
            return self.next_moves()
        if kind == "groups":
            return [self._group(group) for group in sorting.groups(advice)]
        found = sorting.trays(kind, self.assistant, advice, self.first_step, progress)
        self._to_work_on = sorting.with_corners(found)
        return [self._tray(tray) for tray in found]

    def nothing(self) -> View:
        loose = len(self.state.pieces) > len(self.state.board)
        if loose and self.kind == "shapes" and not self.advice.layout.has_rows:
            return View("These pieces have no four sides to sort by.")
        if loose and self.kind == "next":
            return View(
                f"Jeeves cannot tell where any loose piece goes, or what fits it.\n\n{what_would_help(self.state)}"
            )
        return View(NO_GROUPS) if loose and self.kind == "groups" else super().nothing()

    def first_line(self) -> int:
        """Past the best region to the best piece, so that Enter at once takes it up."""
        return int(self.kind == "next" and bool(self.lines and self.lines[0].name))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("work_on", "drop"):
            return bool(self.assistant.focus if action == "drop" else self.line and self.kind not in LISTED)
        if action in ("accept", "take_up"):
            return bool(self.line and (self.line.moves if action == "accept" else self.line.jump))
        return super().check_action(action, parameters)

    def action_work_on(self) -> None:
        def begin(name: str) -> Jump:
            pieces, said = self._to_work_on[name], self.assistant.set_focus(name, self._to_work_on[name])
            first = min(pieces, key=lambda piece: self.state.pieces[piece].newest)
            return Jump(first, said=f"{said} ↓ goes through it, photo by photo.")

        if line := self.line:
            self.move(lambda: begin(line.name))

    def action_drop(self) -> None:
        try:
            self.dismiss(Jump(said=self.assistant.set_focus(None)))
        except JeevesError as error:
            self.refuse(str(error))

    def action_take_up(self) -> None:
        super().action_accept()

    def action_accept(self) -> None:
        if not (self.line and self.line.moves):
            return
        if self.step != "exact":
            self.refuse("Its cells have not been shown. Press Space until they are, then Enter.")
            return
        places = {piece: (hint.spot, hint.turn) for piece, hint in self.line.moves.items()}
        self.move(lambda: Jump(said=self.assistant.place_group(places)))

    def _tray(self, tray: sorting.Tray) -> Line:
        def draw(step: HintStep, progress: Progress) -> View:
            more = f" and {len(tray.pieces) - NAMED:,} more" if len(tray.pieces) > NAMED else ""
            sample = tray.pieces[:NAMED]
            if tray.area:
                inset = self.map_of("On the box" if self.state.box else "Assembled", tray.area)
            else:
                inset = Panel("In the tray", sorting.draw_apart(self.assistant, sample))
            return View(f"{tray.name}: {', '.join(sample)}{more}.", [self.photo_panel(tray.pieces, progress)], inset)

        swatch = ("██ ", Color(*tray.swatch).hex) if tray.swatch else f"{tray.sign} " if tray.sign else ""
        words = Content.assemble(swatch, tray.name), f"{len(tray.pieces):,}"
        return Line(lambda _: words, draw, tray.pieces, name=tray.name)

    def _group(self, group: sorting.Group) -> Line:
        cells = [hint.spot for hint in group.values()]
        mean = fmean(hint.chance for hint in group.values())
        chance, hopeful = say_chance(mean), mean >= WORTH_TRYING

        def draw(step: HintStep, progress: Progress) -> View:
            if step == "exact":
                rows = [" ".join(f"{piece or '·':<4}" for piece in row) for row in sorting.layout(group)]
                corner = min(row for row, _ in cells), min(col for _, col in cells)
                note = "\n".join([f"From {name_cell(corner)}, with a {chance} chance:", *rows])
                pieces, shown = Panel("Joined", self.joined.of_group(self.advice, group)), cells
            else:
                area = area_of(self.state.grid, cells[0], step)
                note = f"{', '.join(group)} probably join. Look around {self.advice.layout.name_area(area)}."
                pieces, shown = Panel("As they lie", sorting.draw_apart(self.assistant, list(group))), list(area)
            if not hopeful:
                note = f"{', '.join(group)} may join, but Jeeves cannot tell where. {what_would_help(self.state)}"
                return View(note, [pieces, self.photo_panel(list(group), progress)])
            return View(note, [pieces, self.photo_panel(list(group), progress)], self.map_of("Where they go", shown))

        first = next(iter(group))
        words = Content.assemble((f"{first:<4}", "bold"), f" and {counted(len(group) - 1, 'other')}"), chance
        moves = dict(group) if hopeful else None
        return Line(lambda _: words, draw, list(group), moves=moves, reveals=True, name=f"group {first}")


class NextScreen(SortScreen):
    ASKS = "What should I do next?"
    LISTS = LISTED["next"]
    kind = "next"
