"""Keeping up with the table: the puzzle screen's moves."""

from collections.abc import Callable

from textual.screen import Screen

from jeeves_tui.assistant import Cell, Piece
from jeeves_tui.errors import JeevesError, MoveError
from jeeves_tui.ui.play.view import PuzzleView
from jeeves_tui.ui.screens.mark import MarkScreen, mark_border
from jeeves_tui.ui.screens.merge import MergeScreen
from jeeves_tui.ui.screens.part import PartScreen
from jeeves_tui.ui.screens.sides import SidesScreen
from jeeves_tui.ui.widgets.board import Board
from jeeves_tui.ui.widgets.piece_list import PieceList
from jeeves_tui.ui.widgets.status_line import StatusLine


class Moves(PuzzleView):
    def action_place(self) -> None:
        def place() -> str:
            piece, cell = self._target()
            said = self.assistant.place(piece.id, cell, self.choice.turn_at(cell))
            self.choice.step_loose(1)  # now, so that the screen is drawn once
            return said

        if not self._ask_cell("Where did {} go?", "Enter") and self.move(place, follow=False):
            self.query_one(PieceList).focus()

    def action_reject(self) -> None:
        def reject() -> str:
            piece, cell = self._target()
            return self.assistant.reject(piece.id, cell)

        if not self._ask_cell("Where did you try {}?", "x"):
            self.move(reject)

    def action_take_back(self) -> None:
        def lift() -> str:
            cursor, board = self.choice.cursor, self.choice.state.board
            if cursor is None or cursor not in board:
                raise MoveError("There is nothing to take back here. Choose a placed piece, or its cell.")
            return self.assistant.lift(board[cursor])

        self.move(lift)

    def action_undo(self) -> None:
        photos = len(self.assistant.state.photos)
        self.move(self.assistant.undo)
        if len(self.assistant.state.photos) < photos:  # they may have come in just after the move that was meant
            self.notify("That took photos out. Press r to put them back before you make another move.")

    def action_redo(self) -> None:
        self.move(self.assistant.redo)

    def action_lost(self) -> None:
        def mark() -> str:
            cell = self.choice.gap()
            return self.assistant.mark([cell], "open" if self.choice.state.marks.get(cell) else "lost")

        self.move(mark)

    def action_border(self) -> None:
        self.move(lambda: mark_border(self.assistant))

    def action_mark(self) -> None:
        cell = self.choice.cursor or (0, 0)
        self.open_dialog(lambda: MarkScreen(self.assistant, cell, cell))

    def on_board_swept(self, swept: Board.Swept) -> None:
        self.open_dialog(lambda: MarkScreen(self.assistant, swept.first, swept.last))

    def action_sides(self) -> None:
        self.open_dialog(lambda: SidesScreen(self.assistant, self.choice.gap()))

    def action_remove_piece(self) -> None:
        self.move(lambda: f"{self.assistant.remove(self.choice.chosen().id)} Press u to undo.")

    def action_merge(self) -> None:
        self.open_dialog(lambda: MergeScreen(self.assistant, self.choice.chosen()))

    def action_part(self) -> None:
        def dialog() -> PartScreen:
            piece = self.choice.chosen()
            if len(piece.sightings) == 1:
                raise MoveError(f"{piece.id} was seen only once, so there is nothing to part.")
            return PartScreen(self.assistant, piece)

        self.open_dialog(dialog)

    def move(self, move: Callable[[], str], follow: bool = True) -> bool:
        """Make a move, and say what it did or why it was refused."""
        try:
            self.say(move())
        except JeevesError as error:
            self.refuse(str(error))
            return False
        finally:
            self.catch_up(follow)  # even a refusal can bring in the moves of another Jeeves
        return True

    def open_dialog(self, dialog: Callable[[], Screen[str | None]]) -> None:
        """Open a dialog that makes a move, or say why it cannot open."""

        def moved(sentence: str | None) -> None:
            if sentence:
                self.say(sentence)
            self.catch_up()

        try:
            self.app.push_screen(dialog(), moved)
        except JeevesError as error:
            self.refuse(str(error))

    def _ask_cell(self, question: str, key: str) -> bool:
        """Ask for a cell if the step shows none. The cursor waits for the user, so a key pressed twice does no harm."""
        choice = self.choice
        if choice.piece is None or choice.cursor or choice.step == "exact":
            return False
        how = "its number, the arrows" if choice.cells else "the arrows"
        self.query_one(StatusLine).ask(
            f"{question.format(choice.piece.id)} Pick the cell with {how} or a click, then {key}."
        )
        self.board.focus()
        return True

    def _target(self) -> tuple[Piece, Cell]:
        target = self.choice.target()
        if self.choice.offer != self.seen:
            raise MoveError("That was too quick: look at the hint, then press the key again.")
        return target
