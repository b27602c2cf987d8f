"""The puzzle in play: the board, the pieces, the hints and the moves."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, Label

from jeeves_tui.assistant import Advice, Assistant, Cell, Offer, Piece
from jeeves_tui.errors import JeevesError, MoveError
from jeeves_tui.progress import Progress
from jeeves_tui.ui.choice import Choice
from jeeves_tui.ui.help_pages import PUZZLE_HELP
from jeeves_tui.ui.screens.add_photos import AddPhotosScreen
from jeeves_tui.ui.screens.built_photo import BuiltPhotoScreen, OfferScreen
from jeeves_tui.ui.screens.dialog import MoveScreen
from jeeves_tui.ui.screens.find import FindScreen
from jeeves_tui.ui.screens.mark import MarkScreen
from jeeves_tui.ui.screens.merge import MergeScreen
from jeeves_tui.ui.screens.page import PageScreen
from jeeves_tui.ui.screens.part import PartScreen
from jeeves_tui.ui.screens.sides import SidesScreen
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
        Binding("b", "built_photo", "Photo of the puzzle so far", show=False),
        Binding("c", "mark", "Mark cells", show=False),
        Binding("g", "sides", "A gap's sides", show=False),
        Binding("delete", "remove_piece", "Not a piece", show=False),
        Binding("m", "merge", "Merge", show=False),
        Binding("M", "part", "Part", show=False),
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
        yield Label(id="alarm", markup=False)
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

    def action_built_photo(self) -> None:
        def read(offer: Offer | None) -> None:
            if offer:
                self._ask(lambda: OfferScreen(self.assistant, offer, self._art))
            self._catch_up()

        self.app.push_screen(BuiltPhotoScreen(self.assistant), read)

    def action_mark(self) -> None:
        self._ask(lambda: MarkScreen(self.assistant, self.choice.cursor or (0, 0)))

    def action_sides(self) -> None:
        self._ask(lambda: SidesScreen(self.assistant, self.choice.gap()))

    def action_remove_piece(self) -> None:
        self._move(lambda: f"{self.assistant.remove(self.choice.chosen().id)} Press u to undo.")

    def action_merge(self) -> None:
        self._ask(lambda: MergeScreen(self.assistant, self.choice.chosen()))

    def action_part(self) -> None:
        def dialog() -> PartScreen:
            piece = self.choice.chosen()
            if len(piece.sightings) == 1:
                raise MoveError(f"{piece.id} was seen only once, so there is nothing to part.")
            return PartScreen(self.assistant, piece)

        self._ask(dialog)

    def action_find(self) -> None:
        self.app.push_screen(FindScreen(self.choice.state), self._choose)

    def action_warnings(self) -> None:
        self.app.clear_notifications()
        doubts = self.choice.advice.notes if self.choice.advice else ()
        warnings = "\n\n".join(dict.fromkeys([*doubts, *self.choice.state.notes, *self._warnings]))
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

        def solve(progress: Progress) -> tuple[Advice, np.ndarray]:
            advice = self.assistant.hints(state, progress=progress)
            return advice, self.assistant.box_picture(corners=advice.corners)

        self.query_one(WorkBar).start("Solving", solve, lambda solved: self._advised(*solved), self._refused)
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

    def _ask(self, dialog: Callable[[], MoveScreen]) -> None:
        """Open a dialog that makes a move, or say why it cannot open."""

        def moved(sentence: str | None) -> None:
            if sentence:
                self._say(sentence)
            self._catch_up()

        try:
            self.app.push_screen(dialog(), moved)
        except JeevesError as error:
            self._refused(str(error))

    def _catch_up(self) -> None:
        before, state = self.choice.state, self.assistant.state
        if state is not before:
            if state.corners != before.corners:
                self._art = self.assistant.box_picture()
                self.query_one(Board).set_art(self._art)
            self.choice.catch_up(state)
            self.action_solve()

    def _advised(self, advice: Advice, art: np.ndarray) -> None:
        if self.choice.advice is None or advice.corners != self.choice.advice.corners:
            self._art = art
            self.query_one(Board).set_art(art)
        self.choice.advice = advice
        # These cast doubt on every hint, so they stay in view for as long as they hold.
        alarm = self.query_one("#alarm", Label)
        alarm.update("\n".join(f"! {note}" for note in advice.notes))
        alarm.display = bool(advice.notes)
        self._redraw()

    def _refused(self, message: str) -> None:
        self._redraw()
        self.query_one(StatusLine).refuse(message)

    def _say(self, sentence: str) -> None:
        self.query_one(StatusLine).say(sentence)

    def _tell(self, *notes: str) -> None:
        """Pass on warnings about the photos, once each."""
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
