"""A neighbour hint, in the board's place: what fits what, and where those pieces lie on the table."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from jeeves_tui.assistant import Assistant
from jeeves_tui.assistant.questions.neighbours import MOST_OFFERED, Lead, Offer
from jeeves_tui.assistant.questions.table_photos import TablePhotos, by_photo
from jeeves_tui.jobs import Runner
from jeeves_tui.progress import Progress
from jeeves_tui.ui.puzzle.selection import Selection
from jeeves_tui.ui.questions.answer import Panel
from jeeves_tui.ui.widgets.lines import Caption
from jeeves_tui.ui.widgets.picture import Picture
from jeeves_tui.ui.wording import say_cell, say_landmark, say_lead, say_offer
from jeeves_tui.wording import letter

PANELS = 1 + max(MOST_OFFERED.values())  # in a row: the piece and the most that are offered for it


class JoinView(Vertical):
    def __init__(self, assistant: Assistant, selection: Selection) -> None:
        super().__init__()
        self._assistant, self._selection = assistant, selection
        self._table, self._photos = TablePhotos(assistant), selection.state.photos
        self._drawer = Runner(lambda: None, self.call_later)
        self._shown: object = None

    def compose(self) -> ComposeResult:
        yield Caption(id="fits")
        for row in "photos", "nearby":
            yield Horizontal(*(Picture(classes="-bare") for _ in range(PANELS)), id=row)

    def on_unmount(self) -> None:
        self._drawer.stop()

    def redraw(self) -> None:
        selection = self._selection
        offer, state = selection.offer, selection.state
        self.set_class(bool(offer and not offer.leads), "-wordy")
        self.query_one(Caption).show(self._headline(offer, selection.lead) if offer else "")
        if state.photos != self._photos:  # after an undo, a number can come to mean another photo
            self._table, self._photos, self._shown = TablePhotos(self._assistant), state.photos, None
        sought = [selection.other] if selection.other else list(offer.others if offer else ())
        if selection.piece and (wanted := (selection.piece.id, sought)) != self._shown:
            self._shown = wanted
            photos = by_photo(state, [wanted[0], *sought])
            if sought and (selection.piece.placed or selection.neighbours.is_joined(wanted[0])):
                # It has left its photo, which gives its room to those of the pieces to find.
                photos = {photo: here for photo, here in photos.items() if here != [wanted[0]]}
            job = partial(self._draw, *wanted, photos)
            self._drawer.start("Drawing", job, self._hang, self._fail)

    def _headline(self, offer: Offer, lead: Lead | None) -> Content:
        said = Content.styled(say_lead(lead) if lead else say_offer(offer), "bold $text-accent")
        if lead and (cell := self._selection.state.pieces[lead.other].placed):
            return Content.assemble(said, f"\n{lead.other} is placed at {say_cell(cell)}.")
        landmark = self._selection.neighbours.landmark(offer.piece, lead.join.facing if lead else offer.facing)
        return Content.assemble(said, "\n", say_landmark(*landmark)) if landmark else said

    def _draw(
        self, piece: str, sought: list[str], photos: dict[int, list[str]], progress: Progress
    ) -> tuple[list[Panel], list[Panel]]:
        def whole(photo: int, here: list[str]) -> Panel:
            held, others = piece if piece in here else None, [one for one in here if one != piece]
            names = [f"□ {piece}"] * bool(held) + [f"{'┼' if len(others) == 1 else '○'} {' '.join(others)}"] * bool(
                others
            )
            return Panel(
                f"Photo {letter(photo)}  {'  '.join(names)}",
                self._table.marked(photo, others, progress, held, trimmed=True),
            )

        def near(one: str) -> Panel:
            where = f" lies at the {self._table.whereabouts(one, progress)}" if len(sought) == 1 else ""
            return Panel(one + where, self._table.magnified(one, progress, ringed=False))

        return [whole(*one) for one in photos.items()], [near(one) for one in (piece, *sought)]

    def _hang(self, rows: Sequence[Sequence[Panel]]) -> None:
        for row, panels in zip(self.query(Horizontal), rows, strict=True):
            for number, picture in enumerate(row.query(Picture)):
                panel = panels[number] if number < len(panels) else None
                picture.set_class(panel is None, "-bare")
                if panel:
                    picture.border_title = Content(panel.title)
                    picture.show(panel.picture)

    def _fail(self, why: str) -> None:
        self._hang([(), ()])
        self.notify(why, severity="error", markup=False)
