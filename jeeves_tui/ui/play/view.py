"""The puzzle screen's layout, and the work of keeping it in step with the session."""

from threading import Event

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal, HorizontalGroup, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Label

from jeeves_tui.assistant import Advice, Assistant
from jeeves_tui.assistant.interim import Interim, outgrown
from jeeves_tui.progress import Progress
from jeeves_tui.ui import garbage
from jeeves_tui.ui.choice import Choice
from jeeves_tui.ui.play.backlog import Backlog
from jeeves_tui.ui.play.changes import changed_hints, say_changes
from jeeves_tui.ui.play.solver_bar import SolverBar
from jeeves_tui.ui.play.tally import Tally
from jeeves_tui.ui.screens.finish import FinishScreen
from jeeves_tui.ui.setup import FolderWatch
from jeeves_tui.ui.widgets.board import Board
from jeeves_tui.ui.widgets.board_frame import BoardFrame
from jeeves_tui.ui.widgets.caption import Caption
from jeeves_tui.ui.widgets.close_up import CloseUp
from jeeves_tui.ui.widgets.hint_list import HintList
from jeeves_tui.ui.widgets.key_footer import KeyFooter
from jeeves_tui.ui.widgets.lines import key_link
from jeeves_tui.ui.widgets.piece_list import PieceList
from jeeves_tui.ui.widgets.status_line import StatusLine
from jeeves_tui.ui.widgets.title_bar import TitleBar

WELCOME = "↑↓ choose a piece, ←→ a hint, Tab any cell. For gentler hints, press v."
WELCOME_VAGUE = "↑↓ choose a piece, Space shows more, and v sets how much a hint tells."
ASKS = {"l": "On my table", "f": "Fill a gap", "d": "What next", "o": "Sort", "e": "Mistakes", "a": "Add photos"}
HEAD_START = 0.05  # seconds at most that the solver leaves the interpreter to the drawing of a move
FIRST_HEAD_START = 0.5  # the same for the first drawing of the whole screen
NOTE_SECONDS = 8  # long enough to read two sentences of advice


class PuzzleView(Screen[None]):
    def __init__(self, assistant: Assistant) -> None:
        super().__init__()
        self.assistant = assistant
        self.choice = Choice(assistant.state, assistant.hint_step)
        self.art = assistant.box_picture()
        self.seen: object = None  # the choice's offer as the terminal last showed it
        self.warnings: list[str] = []
        self.solver = SolverBar()
        self.backlog = Backlog(assistant, lambda: self.solver.busy)
        self._weighed = self.choice.state  # the latest state whose hints need no long wait for new photos
        self._interim: Interim | None = None
        self._alarms: tuple[str, ...] = ()
        self._finish_due = False

    def compose(self) -> ComposeResult:
        yield TitleBar()
        yield Label(id="alarm", markup=False)
        with Horizontal(id="play"):
            yield BoardFrame(self.choice)
            with Vertical(id="beside"):
                yield CloseUp(self.assistant, self.choice)
                yield HintList(self.choice)
                yield PieceList(self.choice)
        with HorizontalGroup(id="status"):
            yield StatusLine(WELCOME if self.choice.start == "exact" else WELCOME_VAGUE)
            yield self.solver
        yield self.backlog
        yield Caption(Content("  ").join(key_link(*ask) for ask in ASKS.items()), id="asks")
        yield FolderWatch(self.assistant)
        yield KeyFooter()

    @property
    def board(self) -> Board:
        return self.query_one(Board)

    def on_mount(self) -> None:
        self._idle = self.set_interval(garbage.IDLE, garbage.sweep)
        self.board.set_art(self.art)
        self.tell(*self.assistant.notes)
        self.action_solve()
        self.backlog.read()

    def on_key(self) -> None:
        self._idle.reset()
        self.call_after_refresh(self.set_timer, garbage.BREATH, garbage.dust)

    def on_screen_resume(self) -> None:
        self._mark_finish()

    def on_choice_changed(self) -> None:
        self.redraw()

    def on_backlog_weighed(self, weighed: Backlog.Weighed) -> None:
        self._weighed, self._interim = weighed.state, None
        self.action_solve()

    def action_solve(self) -> None:
        state, drawn = self.choice.state, self.choice.advice
        if outgrown(self._weighed, state):
            self._interim = self._interim or self.assistant.interim(self._weighed)
        else:
            self._weighed, self._interim = state, None
        interim, shown = self._interim, Event()
        self.backlog.weigh(state if interim else None)

        def solve(progress: Progress) -> tuple[Advice, np.ndarray | None]:
            shown.wait(HEAD_START if drawn else FIRST_HEAD_START)
            advice = interim.advise(state, progress) if interim else self.assistant.hints(state, progress=progress)
            same = drawn and drawn.corners == advice.corners
            return advice, None if same else self.assistant.box_picture(corners=advice.corners)

        self.solver.start("Solving", solve, lambda solved: self._advised(*solved), self.refuse)
        self.redraw()
        self.call_after_refresh(shown.set)

    def catch_up(self, follow: bool = True) -> None:
        """Take in whatever has changed in the session, and solve again."""
        before, state = self.choice.state, self.assistant.state
        if state is not before:
            self.choice.catch_up(state, follow)
            if len(state.photos) < len(before.photos) and self.assistant.unread.paths:
                self.call_off()  # or the other photos would take the place of the one that can be redone
            self.action_solve()
            self._finish_due = Tally.of(state).finished and not Tally.of(before).finished
            self.call_later(self._mark_finish)

    def call_off(self) -> None:
        if said := self.backlog.call_off():
            self.say(said)
            self.tell(said)

    def choose(self, piece_id: str | None) -> None:
        if piece_id:
            self.choice.choose(piece_id)
            self.redraw()

    def say(self, sentence: str) -> None:
        self.query_one(StatusLine).say(sentence)

    def refuse(self, message: str) -> None:
        self.redraw()
        self.query_one(StatusLine).refuse(message)

    def tell(self, *notes: str) -> None:
        """Pass on warnings about the photos, once each."""
        if new := [note for note in notes if note not in self.warnings]:
            self.warnings += new
            more = f"\nPress w for {len(new) - 1} more." if len(new) > 1 else ""
            self.notify(new[0] + more, severity="warning", timeout=NOTE_SECONDS, markup=False)

    def redraw(self) -> None:
        offer = self.choice.offer
        if offer != self.seen:
            self.query_one(StatusLine).forgive()
        self.query_one(TitleBar).show(self.assistant.name, self.choice.state)
        self.board.redraw()
        self.query_one(CloseUp).redraw(self.art)
        self.query_one(HintList).redraw(solving=self.solver.busy)
        self.query_one(PieceList).redraw()
        self.call_after_refresh(self._saw, offer)

    def _saw(self, offer: object) -> None:
        self.seen = offer

    def _advised(self, advice: Advice, art: np.ndarray | None) -> None:
        if art is not None:
            self.art = art
            self.board.set_art(art)
        was_interim, before, self.choice.advice = self.choice.interim, self.choice.advice, advice
        complete = was_interim and not self.choice.interim
        if before and (complete or before.state is not advice.state) and any(advice.hints.values()):
            self.choice.changed = changed_hints(before, advice, self.choice)
            changes = say_changes(len(self.choice.changed))
            self.query_one(StatusLine).add(f"All are matched. {changes}" if complete else changes)
        # These cast doubt on every hint, so they stay in view for as long as they hold.
        if advice.notes != self._alarms:
            self._alarms, alarm = advice.notes, self.query_one("#alarm", Label)
            alarm.update("\n".join(f"! {note}" for note in advice.notes))
            alarm.display = bool(advice.notes)
        self.redraw()

    def _mark_finish(self) -> None:
        if self._finish_due and self.is_active:
            self._finish_due = False
            self.app.push_screen(FinishScreen(self.assistant.name, Tally.of(self.choice.state), self.art))
