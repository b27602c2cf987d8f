"""The board's frame, with its captions and its buttons.

They are lines of their own, and no border's title, since a new title would have the whole board drawn again.
"""

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, Vertical
from textual.content import Content

from jeeves_tui.ui.choice import Choice
from jeeves_tui.ui.widgets.board import Board
from jeeves_tui.ui.widgets.caption import Caption
from jeeves_tui.ui.widgets.lines import key_link
from jeeves_tui.ui.wording import say_cell, say_content

LENS_WIDTH = 20  # characters, as in the stylesheet: the buttons give way to a caption that needs their room


class BoardFrame(Vertical):
    def __init__(self, choice: Choice) -> None:
        super().__init__()
        self._choice = choice

    def compose(self) -> ComposeResult:
        yield Board(self._choice, self._caption)
        with HorizontalGroup():
            yield Caption(id="cell")
            yield Caption(
                Content("  ").join([key_link("+", "in"), key_link("-", "out"), key_link("H", "heat")]), id="lens"
            )

    def _caption(self) -> None:
        board, state, cursor = self.query_one(Board), self._choice.state, self._choice.cursor
        title = f"Board {state.grid}"
        if (view := board.view) and (len(view.rows), len(view.cols)) != state.grid:
            title += " · zoomed in, 0 shows all"
        if board.heat:
            title = (
                f"Heat map · {'lighter is likelier' if self._choice.step == 'exact' else 'even until the last step'}"
            )
        if title != self.border_title:
            self.border_title = title
        caption = f"{say_cell(cursor)}: {say_content(state, cursor)}" if cursor else ""
        self.query_one("#cell", Caption).show(caption)
        self.query_one("#lens").display = len(caption) < self.size.width - LENS_WIDTH
