"""Type in the cards of a puzzle that lies on the table."""

from contextlib import suppress
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Label, TextArea

from jeeves_tui import storage
from jeeves_tui.edge_puzzle import files
from jeeves_tui.errors import InputError, JeevesError, one_line
from jeeves_tui.ui.edges.dialogs import PuzzleDialog, Tick

EXAMPLE = "owl/head, fox/tail, hare/head, owl/tail"


class CardsScreen(PuzzleDialog):
    """What was typed is there again next time."""

    HEADING, VERB = "Type in your cards", "Play"
    HELP = f"""\
Lay your cards out, any way up. Type one card a line, and its sides clockwise from the top:

    {EXAMPLE}

Use your own names for the pictures and for their two halves, or numbers such as 1 and -1. You may also paste rows \
from a spreadsheet, a link, or anything else that a puzzle file may hold.

Nine cards make a 3x3, and sixteen a 4x4. For another shape, put its size on the first line, such as 3x4.

[b $text-accent]Ctrl+S[/] or F7 plays. What you type is kept, so you can come back to mend a slip."""
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s,f7", "accept", "Play", priority=True)]

    def __init__(self) -> None:
        super().__init__()
        self._file, self._kept = storage.data_folder() / "edge-cards.txt", ""
        with suppress(OSError):  # nothing has been typed yet
            self._kept = self._file.read_text("utf-8", "replace")
        self._cards = TextArea(self._kept, compact=True, show_line_numbers=True)

    def fields(self) -> ComposeResult:
        yield Label("One card a line: top, right, bottom, left. Use your own names, as in")
        yield Label(EXAMPLE, classes="aside row")
        yield self._cards
        yield Tick("Cards may turn", True, "turns")

    def on_mount(self) -> None:
        self._cards.move_cursor(self._cards.document.end)
        self.query_one(".dialog").border_subtitle = "Ctrl+S or F7 plays · Esc closes"

    def on_unmount(self) -> None:
        try:
            self._keep()
        except JeevesError as error:
            self.app.notify(one_line(str(error)), severity="error", markup=False)

    def accept(self) -> None:
        text, turns = self._cards.text, None if self.query_one(Tick).value else False
        if not text.strip():
            raise InputError("Type your cards first, one a line.")
        self._keep()
        self.read(partial(files.parse, text, files.Stated(turns=turns)))

    def _keep(self) -> None:
        if (text := self._cards.text) != self._kept:
            with storage.trying_to("write", self._file):
                self._file.parent.mkdir(parents=True, exist_ok=True)
            storage.write(self._file, text.encode(errors="replace"))
            self._kept = text
