"""Where is that piece on my table?"""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from jeeves_tui.assistant import HintStep, Piece
from jeeves_tui.progress import Progress
from jeeves_tui.ui.questions.answer import Jump, Line, Panel, View
from jeeves_tui.ui.questions.help_pages import TABLE_HELP
from jeeves_tui.ui.questions.on_table import OnTableScreen
from jeeves_tui.ui.wording import say_cell
from jeeves_tui.wording import letter


class TableScreen(OnTableScreen):
    ASKS = "Where is that piece on my table?"
    LISTS = "Pieces"
    HELP = TABLE_HELP
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", "Go to its hint")]

    def find(self, progress: Progress) -> Sequence[Line]:
        return [self._line(piece) for piece in self.state.pieces.values() if not piece.placed or piece.id == self.piece]

    def first_line(self) -> int:
        return next((number for number, line in enumerate(self.lines) if self.piece in line.pieces), 0)

    def _line(self, piece: Piece) -> Line:
        seen = piece.newest

        def draw(step: HintStep, progress: Progress) -> View:
            where = f"photo {letter(seen.photo)} ({self.state.photos[seen.photo].name})"
            note = f"{piece.id} was last seen at the {self.table.whereabouts(piece.id, progress)} of {where}."
            if piece.placed:
                note += f" You have since placed it at {say_cell(piece.placed)}."
            close = Panel(f"{piece.id} close up", self.table.magnified(piece.id, progress))
            return View(note, [self.photo_panel([piece.id], progress)], close)

        right = "✓ placed" if piece.placed else f"photo {letter(seen.photo)}"
        return Line(lambda _: (Content.styled(piece.id, "bold"), right), draw, [piece.id], Jump(piece.id))
