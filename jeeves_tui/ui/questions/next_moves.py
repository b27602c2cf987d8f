"""What should I do next?"""

from collections.abc import Sequence

from textual.content import Content

from jeeves_tui.assistant import HintStep
from jeeves_tui.assistant.questions import drawing, sorting
from jeeves_tui.assistant.questions.board import Promise, Suggestion, promising, suggestions
from jeeves_tui.assistant.questions.doubt import worth_trying
from jeeves_tui.assistant.questions.joined import fitting
from jeeves_tui.assistant.questions.neighbours import Lead, Neighbours
from jeeves_tui.assistant.questions.table_photos import by_photo
from jeeves_tui.assistant.questions.wording import say_chance, say_neighbour, say_offer, say_turning
from jeeves_tui.hint import SURE
from jeeves_tui.progress import Progress
from jeeves_tui.ui.questions.answer import Jump, Line, Panel, View
from jeeves_tui.ui.questions.on_table import OnTableScreen
from jeeves_tui.wording import counted, letter

MOST_JOINS = 10  # each leads on to more, so a few starts are enough


class NextMoves(OnTableScreen):
    """The lines of one of Sort's tabs."""

    def next_moves(self) -> Sequence[Line]:
        promise, neighbours = promising(self.advice, self.first_step), Neighbours(self.advice, self.state)
        pieces = suggestions(self.advice, self.first_step, self.assistant.last_filled())
        pieces = [one for one in pieces if neighbours.can_be_tried(one.piece) or not neighbours.leads(one.piece)]
        leads = neighbours.surest(MOST_JOINS)
        # Joins go ahead of the first unsure cell, if they are likelier.
        bar = min(leads[0].join.chance, SURE) if leads else 0
        ahead = next((number for number, one in enumerate(pieces) if one.hint.chance < bar), len(pieces))
        lines = [self._piece(one) for one in pieces]
        lines[ahead:ahead] = [self._join(neighbours, lead) for lead in leads]
        return [self._region(promise), *lines] if promise else lines

    def _join(self, neighbours: Neighbours, lead: Lead) -> Line:
        def draw(step: HintStep, progress: Progress) -> View:
            offer = neighbours.offer(lead.piece, step)
            if offer and step != "exact":
                shown = [lead.piece, *offer.others]
                pieces = Panel("As they lie", sorting.draw_apart(self.assistant, shown))
            else:
                joined = self.joined.of_fitting(self.advice, fitting(neighbours, lead.piece, lead.join.facing, lead))
                shown, pieces = list(lead[:2]), Panel(" + ".join(lead[:2]), joined)
            photos = [
                Panel(f"Photo {letter(photo)}", self.table.marked(photo, here, progress))
                for photo, here in by_photo(self.state, shown).items()
            ]
            return View(say_offer(offer) if offer else "", photos, pieces)

        def words(step: HintStep) -> tuple[Content, str]:
            line = Content.assemble((f"{lead.piece:<4} ", "bold"), say_neighbour(lead, step))
            return line, " " + say_chance(lead.join.chance)

        # The viewer and the export know no steps, so they pick out the other piece only if hints start exact.
        marked = [lead.piece, lead.other] if self.first_step == "exact" else [lead.piece]
        return Line(words, draw, marked, Jump(lead.piece, neighbour=True), reveals=True)

    def _region(self, promise: Promise) -> Line:
        def draw(step: HintStep, progress: Progress) -> View:
            touching = ", and it touches what is built" if promise.touches else ""
            loose = counted(len(promise.pieces), "loose piece")
            note = f"The most promising region is {self.advice.layout.name_area(promise.area)}: it has {loose}"
            where = self.map_of("The region", promise.area)
            return View(f"{note}{touching}.", [self.photo_panel(promise.pieces, progress)], where)

        surest = max(promise.pieces, key=lambda piece: self.advice.hints[piece][0].chance)
        words = Content.styled("★ Best region", "bold"), counted(len(promise.pieces), "piece")
        return Line(lambda _: words, draw, promise.pieces, Jump(surest), name=promise.area.words)

    def _piece(self, suggestion: Suggestion) -> Line:
        piece, hint = suggestion.piece, suggestion.hint

        def place(step: HintStep) -> str:
            return self.advice.layout.name_at(hint.spot, step)

        def draw(step: HintStep, progress: Progress) -> View:
            cells = drawing.shown_cells(self.state, piece, worth_trying(self.advice.spots[piece]), step)
            exact = step == "exact"
            turn = f" {say_turning(hint.turn)}" if exact else ""
            panels = [self.map_of("Where it goes", cells), self.photo_panel([piece], progress)]
            title = f"{piece} {'upright' if exact else 'as it lies'}"
            own = Panel(title, self.assistant.cut_out(piece, hint.turn * exact))
            return View(f"{piece} {suggestion.reason}: {place(step)}.{turn}", panels, own)

        def words(step: HintStep) -> tuple[Content, str]:
            return Content.assemble((f"{piece:<4} ", "bold"), place(step)), " " + say_chance(hint.chance)

        return Line(words, draw, [piece], Jump(piece, neighbour=False), reveals=True)
