"""Is it complete?"""

from collections.abc import Sequence

import numpy as np

from jeeves_tui.assistant.questions.complete import count_pieces, draw_card, draw_places
from jeeves_tui.assistant.questions.sorting import STRAYS
from jeeves_tui.progress import Progress
from jeeves_tui.ui.questions.answer import Line, Panel, View
from jeeves_tui.ui.questions.help_pages import COMPLETE_HELP
from jeeves_tui.ui.questions.on_table import OnTableScreen

VERDICTS = {"complete": "✓ Complete", "missing": "✗ Pieces are missing", "unsure": "? Not sure yet"}
NAMED = 12  # pieces: one line of them


class CompleteScreen(OnTableScreen):
    ASKS = "Is it complete?"
    LISTS = "The count"
    KEYS = "x saves a picture, to put in the box"
    HELP = COMPLETE_HELP

    def find(self, progress: Progress) -> Sequence[Line]:
        if not (self.state.pieces or self.state.marks):
            return []
        count = count_pieces(self.advice)
        title = "What is missing" if count.missing else "The puzzle"
        view = View(count.headline, [Panel(title, draw_places(self.assistant, self.advice, count))])
        words = VERDICTS[count.verdict], ""
        spare = {STRAYS: count.strays, "Packed twice": [piece for pair in count.twins for piece in pair]}
        lines = [self._spare(name, pieces) for name, pieces in spare.items() if pieces]
        return [Line(lambda _: words, lambda *_: view, name="count"), *lines]

    def sheet(self, pieces: Sequence[str], progress: Progress) -> np.ndarray:
        if pieces:
            return super().sheet(pieces, progress)
        return draw_card(self.assistant, self.advice, count_pieces(self.advice))

    def _spare(self, name: str, pieces: list[str]) -> Line:
        note = f"{name}: {', '.join(pieces[:NAMED])}{' and more' * (len(pieces) > NAMED)}."
        words = name, f"{len(pieces):,}"
        return Line(
            lambda _: words, lambda _, progress: View(note, [self.photo_panel(pieces, progress)]), pieces, name=name
        )
