"""The puzzle in play: the board, the pieces, the hints and the moves."""

from collections.abc import Callable
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer

from jeeves_tui.assistant import Advice, Assistant, Cell, Piece
from jeeves_tui.errors import JeevesError, MoveError
from jeeves_tui.ui.choice import Choice
from jeeves_tui.ui.help_pages import PUZZLE_HELP
from jeeves_tui.ui.screens.add_photos import AddPhotosScreen
from jeeves_tui.ui.screens.find import FindScreen
from jeeves_tui.ui.screens.page import PageScreen
from jeeves_tui.ui.widgets.board import Board
from jeeves_tui.ui.widgets.close_up import CloseUp
from jeeves_tui.ui.widgets.hint_list import HintList
from jeeves_tui.ui.widgets.messages import ChoiceChanged
from jeeves_tui.ui.widgets.piece_list import PieceList
from jeeves_tui.ui.widgets.status_line import StatusLine
from jeeves_tui.ui.widgets.title_bar import TitleBar
from jeeves_tui.ui.widgets.work_bar import WorkBar

WELCOME = "↑↓ piece  ←→ hint  Tab any cell"
NOTE_SECONDS = 8  # long enough to read two sentences of advice


class PuzzleScreen(Screen[None]):
    HELP = PUZZLE_HELP
    AUTO_FOCUS = "PieceList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "place", "Place", tooltip="Put the chosen piece in the marked cell"),
        Binding("x", "reject", "Doesn't fit", tooltip="Rule out the marked cell for the chosen piece"),
        Binding("u,ctrl+z", "undo", "Undo"),
        Binding("slash", "find", "Find", tooltip="Go to a piece by its id"),
        Binding("a", "add_photos", "Add photos"),
        Binding("r,ctrl+y", "redo", "Redo", show=False),
        Binding("t", "take_back", "Take back", show=False),
        Binding("n", "step_loose(1)", "Next loose piece", show=False),
        Binding("p", "step_loose(-1)", "Previous loose piece", show=False),
        Binding("s", "solve", "Solve again", show=False),
        Binding("w", "warnings", "Warnings", show=False),
        Binding("h", "dismiss", "Home", show=False),
        Binding("q", "app.quit", "Quit", show=False),
        Binding("escape", "back_out", show=False),
        *(Binding(str(rank), f"pick_hint({rank})", show=False) for rank in range(1, 10)),
    ]

    def __init__(self, assistant: Assistant) -> None:
        super().__init__()
        self.assistant = assistant
        self.choice = Choice(assistant.state)
        self._art = assistant.box_picture()
        self._seen: object = None  # the choice's offer as the terminal last showed it
        self._warnings: list[str] = []

    def compose(self) -> ComposeResult:
        yield TitleBar()
        with Horizontal():
            yield Board(self.choice)
            with Vertical(id="beside"):
                yield CloseUp(self.assistant, self.choice)
                yield HintList(self.choice)
                yield PieceList(self.choice)
        with HorizontalGroup(id="status"):
            yield StatusLine(WELCOME)
            yield WorkBar()
        yield Footer(show_command_palette=False)

    def on_mount(self) -> None:
        self.query_one(Board).set_art(self._art)
        self._tell(*self.assistant.notes)
        self.action_solve()

    def action_place(self) -> None:
        def place() -> str:
            piece, cell = self._target()
            return self.assistant.place(piece.id, cell, self.choice.hint.turn if self.choice.hint else None)

        if self._move(place):
            self.action_step_loose(1)
            self.query_one(PieceList).focus()

    def action_reject(self) -> None:
        def reject() -> str:
            piece, cell = self._target()
            return self.assistant.reject(piece.id, cell)

        self._move(reject)

    def action_take_back(self) -> None:
        def lift() -> str:
            cursor, board = self.choice.cursor, self.choice.state.board
            if cursor is None or cursor not in board:
                raise MoveError("There is nothing to take back here. Choose a placed piece, or its cell.")
            return self.assistant.lift(board[cursor])

        self._move(lift)

    def action_undo(self) -> None:
        self._move(self.assistant.undo)

    def action_redo(self) -> None:
        self._move(self.assistant.redo)

    def action_add_photos(self) -> None:
        def added(sentences: list[str] | None) -> None:
            if sentences:
                self._say(sentences[0])
                self._tell(*sentences[1:])
            self._catch_up()

        self.app.push_screen(AddPhotosScreen(self.assistant), added)

    def action_find(self) -> None:
        self.app.push_screen(FindScreen(self.choice.state), self._choose)

    def action_warnings(self) -> None:
        self.app.clear_notifications()
        saved = [f"{photo.name}: {note}" for photo in self.choice.state.photos for note in photo.notes]
        warnings = "\n\n".join(dict.fromkeys(saved + self._warnings))
        self.app.push_screen(PageScreen("Warnings", Content(warnings or "There are none.")))

    def action_step_loose(self, step: int) -> None:
        self.choice.step_loose(step)
        self._redraw()

    def action_step_hint(self, step: int) -> None:
        self.choice.step_hint(step)
        self._redraw()

    def action_pick_hint(self, rank: int) -> None:
        self.choice.pick_hint(rank)
        self._redraw()

    def action_solve(self) -> None:
        state = self.choice.state
        self.query_one(WorkBar).start(
            "Solving", lambda progress: self.assistant.hints(state, progress=progress), self._advised, self._refused
        )
        self._redraw()

    def action_back_out(self) -> None:
        """Stop the solver, or else leave the board for the list."""
        work = self.query_one(WorkBar)
        if work.busy:
            work.stop()
            self._say("Stopped. Press s to solve again.")
            self._redraw()
        else:
            self.query_one(PieceList).focus()
            self._choose(self.choice.piece.id if self.choice.piece else None)

    def _choose(self, piece_id: str | None) -> None:
        if piece_id:
            self.choice.choose(piece_id)
            self._redraw()

    def _target(self) -> tuple[Piece, Cell]:
        target = self.choice.target()
        if self.choice.offer != self._seen:
            raise MoveError("That was too quick: look at the hint, then press the key again.")
        return target

    def _move(self, move: Callable[[], str]) -> bool:
        """Make a move, and say what it did or why it was refused."""
        try:
            self._say(move())
        except JeevesError as error:
            self._refused(str(error))
            return False
        finally:
            self._catch_up()  # even a refusal can bring in the moves of another Jeeves
        return True

    def _catch_up(self) -> None:
        before, state = self.choice.state, self.assistant.state
        if state is not before:
            if state.corners != before.corners:
                self._art = self.assistant.box_picture()
                self.query_one(Board).set_art(self._art)
            self.choice.catch_up(state)
            self.action_solve()

    def _advised(self, advice: Advice) -> None:
        self.choice.advice = advice
        self._tell(*advice.notes)
        self._redraw()

    def _refused(self, message: str) -> None:
        self._redraw()
        self.query_one(StatusLine).refuse(message)

    def _say(self, sentence: str) -> None:
        self.query_one(StatusLine).say(sentence)

    def _tell(self, *notes: str) -> None:
        """Pass on warnings, once each, though every solve repeats them."""
        if new := [note for note in notes if note not in self._warnings]:
            self._warnings += new
            more = f"\nPress w for {len(new) - 1} more." if len(new) > 1 else ""
            self.notify(new[0] + more, severity="warning", timeout=NOTE_SECONDS, markup=False)

    @on(ChoiceChanged)
    def _redraw(self) -> None:
        if self.choice.offer != self._seen:
            self.query_one(StatusLine).forgive()
        self.query_one(TitleBar).show(self.assistant.name, self.choice.state)
        self.query_one(Board).redraw()
        self.query_one(CloseUp).redraw(self._art)
        self.query_one(HintList).redraw(solving=self.query_one(WorkBar).busy)
        self.query_one(PieceList).redraw()
        self.call_after_refresh(setattr, self, "_seen", self.choice.offer)
