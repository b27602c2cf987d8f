"""The puzzle in play. Keys go to the selection or to `Live`, and what `Live` tells comes back to the widgets."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Label

from jeeves_tui.assistant import (
    Added,
    Advice,
    Assistant,
    BoardUpdate,
    Changed,
    Help,
    Live,
    Notice,
    PhotosAdded,
    Progressed,
    Solved,
    Solving,
    Update,
    cell_at,
)
from jeeves_tui.assistant.questions import showing
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.assistant.questions.so_far import on_resuming
from jeeves_tui.assistant.questions.table_photos import TablePhotos
from jeeves_tui.assistant.questions.table_view import Tables
from jeeves_tui.assistant.questions.tally import Tally
from jeeves_tui.assistant.questions.wording import HELP_NAMES
from jeeves_tui.errors import JeevesError
from jeeves_tui.jobs import Runner
from jeeves_tui.progress import Progress
from jeeves_tui.ui.puzzle import dialogs
from jeeves_tui.ui.puzzle.bars import BacklogBar, KeyLine, SolverBar, TitleBar
from jeeves_tui.ui.puzzle.board import Board, BoardFrame
from jeeves_tui.ui.puzzle.bookmark import LARGE, Bookmark
from jeeves_tui.ui.puzzle.built_photo import BoardUpdateScreen, BuiltPhotoScreen
from jeeves_tui.ui.puzzle.close_up import CloseUp
from jeeves_tui.ui.puzzle.commands import PUZZLE_HELP, bindings, footer, is_stalled, key_help, menu
from jeeves_tui.ui.puzzle.headline import headline
from jeeves_tui.ui.puzzle.hint_list import HintList
from jeeves_tui.ui.puzzle.table import ZOOMS, TablePane
from jeeves_tui.ui.questions import QUESTIONS
from jeeves_tui.ui.questions.answer import Jump
from jeeves_tui.ui.questions.so_far import SoFarScreen
from jeeves_tui.ui.setup.album import AlbumScreen
from jeeves_tui.ui.setup.correct import CorrectScreen
from jeeves_tui.ui.setup.grid_offer import GridOfferScreen
from jeeves_tui.ui.setup.photos import AddPhotosScreen, WatchScreen
from jeeves_tui.ui.widgets.dialogs import PageScreen, damage_page
from jeeves_tui.ui.widgets.lines import Caption, StatusLine
from jeeves_tui.ui.widgets.phone import phone_of
from jeeves_tui.wording import letter

if TYPE_CHECKING:
    from jeeves_tui.web.task import Task

WELCOME = "Find the ringed piece, try it, and press Enter if it fits. Or click any other."
WELCOME_VAGUE = "Click any piece to choose it. Space tells more."
BOOKMARK_EVERY = 2  # seconds: a closed terminal loses no more than this
NOTE_SECONDS = 8  # long enough to read two sentences of advice
NEW_PHOTO_SECONDS = 3  # about as long as a photo takes to read


class PuzzleScreen(Screen[None]):
    HELP = PUZZLE_HELP.format(keys=key_help())
    AUTO_FOCUS = ""  # the arrows choose pieces and hints, until Tab gives them to the board
    BINDINGS: ClassVar[list[BindingType]] = bindings()

    def __init__(self, assistant: Assistant, question: str = "") -> None:
        """The `question` is asked as soon as it can be answered."""
        super().__init__()
        self._question = question
        self.assistant, self.live = assistant, Live(assistant, self)
        self.selection = Selection.of(assistant, self.live.state)
        self._bookmark = mark = Bookmark.recall(assistant)
        self.selection.resume(mark.piece, mark.outlines, mark.neighbour, mark.revealed)
        self._large = mark.large
        self._tables = Tables(assistant)
        self.table = TablePane(self._tables, self.selection, "table")
        self._others = TablePane(self._tables, self.selection, "others", others=True)
        self._reader, self._viewer = (Runner(lambda: None, self.call_later) for _ in range(2))
        self._read_for: object = None  # the photos that were last read ahead
        self.warnings: list[str] = []
        self._status = StatusLine("")
        self._welcomed = False
        self._bars = {self.live.solver: SolverBar(), self.live.backlog: BacklogBar(), self.live.arrival: BacklogBar()}
        self._alarms: tuple[str, ...] = ()
        self._finish_due = False
        self._laid_out: object = None

    def compose(self) -> ComposeResult:
        yield TitleBar()
        yield Label(id="alarm", markup=False)
        yield Caption(id="headline")
        with Horizontal(id="play"):
            yield self.table
            yield CloseUp(self.assistant, self.selection)
            with Vertical(id="goes"):
                yield BoardFrame(self.selection)
                yield self._others
                yield HintList(self.selection)
        with HorizontalGroup(id="status"):
            yield self._status
            yield self._bars[self.live.solver]
        yield self._bars[self.live.backlog]
        yield self._bars[self.live.arrival]
        yield KeyLine()

    def on_mount(self) -> None:
        self.board, mark = self.query_one(Board), self._bookmark
        self.board.set_art(self.live.art)
        self.board.zoom, self.board.start_at, self.board.heat = mark.board_zoom, mark.board_corner, mark.heat
        self.table.zoom = self._others.zoom = mark.table_zoom
        self.set_interval(BOOKMARK_EVERY, self._keep_bookmark)
        self._warn(*self.assistant.notes)
        self.live.subscribe(self._hear)
        self.live.start()
        phone_of(self).use_for(self._on_the_phone)

    def _on_the_phone(self) -> "Task":
        from jeeves_tui.web.play import Play

        return Play(self.live)

    def on_unmount(self) -> None:
        self._keep_bookmark()
        phone_of(self).finish_with(self._on_the_phone)
        self.live.close()
        self._reader.stop()
        self._viewer.stop()

    def on_resize(self) -> None:
        self.call_after_refresh(self._redraw)

    def _keep_bookmark(self) -> None:
        selection, board, view = self.selection, self.board, self.board.view
        neighbour, revealed = selection.asked_for
        mark = Bookmark(
            piece=selection.piece.id if selection.piece else None,
            outlines=selection.outlines,
            neighbour=neighbour,
            revealed=revealed,
            large=self._large,
            table_zoom=self.table.zoom,
            board_zoom=board.zoom,
            board_corner=(view.rows.start, view.cols.start) if view else None,
            heat=board.heat,
        )
        if mark != self._bookmark:
            self._bookmark = mark
            mark.keep(self.assistant)

    def on_screen_resume(self) -> None:
        self._show_finish()

    def on_selection_changed(self) -> None:
        self._redraw()

    def on_table_pane_zoomed(self, zoomed: TablePane.Zoomed) -> None:
        self._zoom_table(zoomed.direction)

    def on_table_pane_missed(self) -> None:
        self._status.say("Jeeves knows no loose piece there. To add one, press p and see the photos.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """Enter and x each have two commands, of which the kind of hint picks one."""
        if action in ("place", "reject", "join", "rule_out"):
            return self.selection.by_neighbour == (action in ("join", "rule_out"))
        return True

    # Moves

    def action_place(self) -> None:
        def place() -> str:
            piece = selection.chosen().id
            advice, hinted = selection.advice_for_moving(piece), selection.is_asked(piece)
            if selection.can_say_done:
                selection.check_seen()
                said = self.assistant.put_in(piece, advice, hinted)
            else:
                cell = selection.target()[1]
                said = self.assistant.place(piece, cell, selection.turn_at(cell), advice, hinted)
            selection.move_on()
            return said

        selection = self.selection
        if (selection.can_say_done or not self._ask_cell("Where did {} go?", "Enter")) and self._move(
            place, follow=False
        ):
            self.set_focus(None)

    def action_reject(self) -> None:
        if not self._ask_cell("Where did you try {}?", "x"):
            self._move(lambda: self.assistant.reject(*self.selection.target()))

    def action_join(self) -> None:
        if not self._ask_piece("Which piece fits {}?", "Enter"):
            self._move(
                lambda: self.assistant.join(
                    *self.selection.pair(), advice=self.selection.neighbours.advice, hinted=True
                )
            )

    def action_rule_out(self) -> None:
        if not self._ask_piece("Which piece did you try on {}?", "x"):
            self._move(lambda: self.assistant.join(*self.selection.pair(), fits=False))

    def action_take_back(self) -> None:
        self._move(lambda: self.assistant.lift(self.selection.under_cursor()))

    def action_remove_piece(self) -> None:
        self._move(lambda: f"{self.assistant.remove(self.selection.removable().id)} Press u to undo.")

    def action_lost(self) -> None:
        is_lost = self.selection.focus in self.selection.state.marks
        self._move(lambda: self.assistant.mark([self.selection.gap()], "open" if is_lost else "lost"))

    def action_border(self) -> None:
        self._move(partial(dialogs.mark_border, self.assistant))

    def action_undo(self) -> None:
        photos = len(self.assistant.state.photos)
        self._move(self.assistant.undo)
        if len(self.assistant.state.photos) < photos:  # they may have come in just after the move that was meant
            self.notify("That took photos out. Press r to put them back before you make another move.")

    def action_redo(self) -> None:
        self._move(self.assistant.redo)

    def _move(self, move: Callable[[], str], follow: bool = True) -> bool:
        try:
            self.live.move(move, follow)
        except JeevesError as error:
            self._refuse(str(error))
            return False
        return True

    def _ask_cell(self, question: str, key: str) -> bool:
        """Ask for a cell if the step shows none. The cursor waits for the user, so a key pressed twice does no harm."""
        selection = self.selection
        if selection.piece is None or selection.cursor or selection.step == "exact":
            return False
        self._status.ask(f"{question.format(selection.piece.id)} Pick the cell with the arrows or a click, then {key}.")
        self._to_board()
        return True

    def _ask_piece(self, question: str, key: str) -> bool:
        """Ask which of the pieces on offer, if the step singles out none."""
        offer = self.selection.offer
        if offer is None or self.selection.other:
            return False
        self._status.ask(f"{question.format(offer.piece)} Pick it with ←→ or a click, then {key}.")
        return True

    # What Live tells

    def _hear(self, update: Update) -> None:
        match update:
            case Changed(before, state, follow):
                self.selection.catch_up(state, follow)
                self._finish_due = Tally.of(state).finished and not Tally.of(before).finished
                self.call_later(self._show_finish)
            case Solving():
                self._redraw()
            case Solved(advice):
                self._show_advice(advice)
            case Progressed(runner):
                self._bars[runner].show(runner)
                if self.selection.piece is None:
                    self._redraw()
                if not self.selection.state.pieces:
                    self.table.show_glimpse(self.assistant.glimpse)
            case PhotosAdded(added, from_backlog):
                said, *notes = added.sentences
                self._choose(None if from_backlog else added.piece)
                self._status.say(said)
                self._warn(*notes)
            case Notice("status", text, keys):
                self._status.say(f"{text} {keys}".strip())
                if self.selection.help != self.assistant.help:  # as chosen on the phone
                    self.selection.start_at(self.assistant.help)
                    self._redraw()
            case Notice("refusal", text, keys):
                self._refuse(f"{text} {keys}".strip())
            case Notice("warning", text, keys):
                self._warn(f"{text} {keys}".strip())
            case Notice("new photo", text):
                self.notify(text, title="New photo", timeout=NEW_PHOTO_SECONDS, markup=False)
            case Notice("damage", text):
                self.app.push_screen(damage_page(text))

    def _show_advice(self, advice: Advice) -> None:
        self.board.set_art(self.live.art)
        if changes := self.selection.take_advice(advice):
            self._status.add(changes)
        if advice.state.pieces and not self._welcomed:
            self._welcomed, first = True, {"exact": WELCOME, "quiet": ""}.get(self.selection.help, WELCOME_VAGUE)
            self._status.fill(on_resuming(self.assistant) or first)
        if self._question and self.is_active and not (self.selection.interim or self.live.backlog.busy):
            self.call_later(self.action_question, self._question)
            self._question = ""
        if advice.alarms != self._alarms:  # they stay in view for as long as they hold
            self._alarms, alarm = advice.alarms, self.query_one("#alarm", Label)
            alarm.update("\n".join(f"! c Check: {note}" for note in advice.alarms))
            alarm.display = bool(advice.alarms)
        self._redraw()
        if advice.state.photos != self._read_for and not self.selection.interim:
            self._read_for = advice.state.photos  # a photo that fails is reported when it is wanted
            self._reader.start("Reading", partial(self._tables.read_ahead, advice.state), str, str)

    def _show_finish(self) -> None:
        if self._finish_due and self.is_active:
            self._finish_due = False
            self.action_so_far()

    def _redraw(self) -> None:
        shown = self.selection.shown
        if shown != self.selection.seen:
            self._status.forgive()
        self.query_one(TitleBar).show(self.assistant.name, self.selection.state, self.selection.tray)
        self._make_room()
        line, solving = self.query_one("#headline", Caption), self.live.solver.busy
        line.show(
            headline(
                self.selection,
                solving,
                self.live.backlog.busy or self.live.arrival.busy,
                line.size.width or self.size.width,
            )
        )
        self.table.redraw()
        (self._others if self.selection.by_neighbour else self.board).redraw()
        self.query_one(CloseUp).redraw(self.live.art)
        self.query_one(HintList).redraw(solving)
        self.query_one(KeyLine).offer(footer(self))
        self.call_after_refresh(setattr, self.selection, "seen", shown)

    def _make_room(self) -> None:
        """A neighbour's photo takes the board's place, and the block in hand that of the piece which began it."""
        joining, first, large = self.selection.by_neighbour, self.selection.is_first_join, self._large
        if (joining, first, large) == self._laid_out:
            return
        self._laid_out = joining, first, large
        if joining or large == "table":
            self.set_focus(None)
        self.query_one(BoardFrame).display, self._others.display = not joining, joining
        self.table.display = large != "board" and (first or not joining)
        self.query_one("#goes").display = large != ("board" if joining else "table")
        self.query_one(CloseUp).display = not (joining and large == "table")
        self.query_one(CloseUp).set_class(joining and not self.table.display, "-roomy")
        for pane in self.table, self._others if joining else self.board:
            self.call_after_refresh(pane.redraw)

    def _refuse(self, message: str) -> None:
        self._redraw()
        self._status.refuse(message)

    def _warn(self, *notes: str) -> None:
        """Pass on warnings about the photos, once each."""
        if new := [note for note in notes if note not in self.warnings]:
            self.warnings += new
            more = f"\nPress c for {len(new) - 1} more." if len(new) > 1 else ""
            self.notify(new[0] + more, severity="warning", timeout=NOTE_SECONDS, markup=False)

    # Keys that make no move

    def action_step_loose(self, step: int) -> None:
        self.selection.step_loose(step)
        self._redraw()

    def action_step_photo(self, step: int) -> None:
        self.selection.step_photo(step)
        self._redraw()

    def action_skip(self) -> None:
        if self.selection.state.pieces:
            self.selection.skip()
            self.set_focus(None)
            self._redraw()

    def action_step_hint(self, step: int) -> None:
        self.selection.step_hint(step)
        self._redraw()

    def action_switch(self) -> None:
        if self.selection.piece:
            self.selection.switch()
            self._redraw()

    def action_to_board(self) -> None:
        if self.board.has_focus:
            self.set_focus(None)
        else:
            self._to_board()

    def _to_board(self) -> None:
        if self.selection.by_neighbour:
            self.selection.switch()
        if self._large == "table":
            self._large = "neither"
        self._make_room()
        self.board.focus()
        self._redraw()

    def action_enlarge(self) -> None:
        self._large = LARGE[(LARGE.index(self._large) + 1) % len(LARGE)]
        self._redraw()

    def action_full_size(self) -> None:
        selection = self.selection
        piece = selection.to_fetch[-1] if selection.other else selection.chosen().id
        photo = selection.state.pieces[piece].newest.photo

        def view(progress: Progress) -> str:
            showing.view(TablePhotos(self.assistant).numbered(photo, [piece], progress), f"photo-{letter(photo)}")
            return f"Opened photo {letter(photo)} in the viewer."

        self._status.say(f"Numbering the pieces of photo {letter(photo)}…")
        self._viewer.start("Numbering", view, self._status.say, self._refuse)

    def action_reveal(self) -> None:
        if is_stalled(self):
            self.live.solve()
        elif not (self.selection.nudge or self.selection.offer or self.selection.has_more):
            self._refuse("There is no hint to show more of. Choose a loose piece.")
        elif self.selection.step == "exact":
            self._status.say("That is the whole hint. To start from a gentler one, press : and type hint.")
        else:
            self.selection.reveal()
            self._redraw()

    def action_zoom(self, direction: int) -> None:
        if not self.selection.by_neighbour and (self.board.has_focus or not self.table.display):
            self.board.zoom_by(direction)
        else:
            self._zoom_table(direction)

    def _zoom_table(self, direction: int) -> None:
        zoom = self.table.zoom + direction if direction else 0
        if zoom in ZOOMS:
            self.table.zoom = self._others.zoom = zoom
            self._redraw()

    def action_heat(self) -> None:
        self.board.heat = not self.board.heat
        self.board.redraw()

    def action_stop_backlog(self) -> None:
        if self.live.arrival.busy:
            self.live.arrival.give_up()
        else:
            self.live.stop_backlog()

    def action_back_out(self) -> None:
        """Stop the solver, or else leave the board."""
        if self.live.solver.busy:
            self.live.solver.stop()
            self._status.say("Stopped. Press Space to solve again.")
            self._redraw()
        else:
            self.set_focus(None)
            self._status.forgive()
            self._choose(self.selection.piece.id if self.selection.piece else None)

    def _choose(self, piece_id: str | None) -> None:
        if piece_id:
            self.selection.choose(piece_id)
            self._redraw()

    # Dialogs and other screens

    def action_menu(self, key: str) -> None:
        def picked(action: str | None) -> None:
            if action:
                self.call_later(self.run_action, action)

        self.app.clear_notifications()  # they would cover it, and Check still has them
        self.app.push_screen(menu(self, key), picked)

    def action_find(self) -> None:
        self.app.push_screen(dialogs.find_piece(self.selection.state), self._choose)

    def action_changes(self) -> None:
        self.app.push_screen(dialogs.pick_changed_hint(self.selection.changed), self._choose)

    def action_starting_step(self) -> None:
        def save(step: Help) -> str:
            self.assistant.set_hint_step(step)
            return f"Hints now start at: {HELP_NAMES[step].lower()}."

        def picked(step: Help | None) -> None:
            if step:
                self.selection.start_at(step)
                self._redraw()
                self._move(partial(save, step))

        self.app.push_screen(dialogs.pick_step(self.selection.help), picked)

    def action_so_far(self) -> None:
        self.app.push_screen(SoFarScreen(self.live))

    def action_drop_tray(self) -> None:
        self._move(partial(self.assistant.set_focus, None))
        self._redraw()

    def action_warnings(self) -> None:
        self.app.clear_notifications()
        doubts = self.selection.advice.notes if self.selection.advice else ()
        warnings = "\n\n".join(dict.fromkeys([*doubts, *self.selection.state.notes, *self.warnings]))
        self.app.push_screen(PageScreen("Warnings", Content(warnings or "There are none.")))

    def action_mark(self) -> None:
        cell = cell_at(self.selection.cursor or (0, 0))
        self._open(lambda: dialogs.MarkScreen(self.assistant, cell, cell), self._moved)

    def on_board_swept(self, swept: Board.Swept) -> None:
        self._open(lambda: dialogs.MarkScreen(self.assistant, swept.first, swept.last), self._moved)

    def action_sides(self) -> None:
        self._open(lambda: dialogs.SidesScreen(self.assistant, cell_at(self.selection.gap())), self._moved)

    def action_merge(self) -> None:
        self._open(lambda: dialogs.merge_piece(self.assistant, self.selection.chosen()), self._moved)

    def action_join_by_id(self) -> None:
        self._open(lambda: dialogs.join_piece(self.assistant, self.selection), self._moved)

    def action_part(self) -> None:
        self._open(lambda: dialogs.PartScreen(self.assistant, self.selection.merged()), self._moved)

    def action_correct(self) -> None:
        advice = self.selection.advice
        grid = advice.better_grid if advice and not advice.better_cut else None
        screen = GridOfferScreen(self.assistant, grid) if grid else CorrectScreen(self.assistant)
        self.app.push_screen(screen, self._moved)

    def action_built_photo(self) -> None:
        def read(update: BoardUpdate | None) -> None:
            if update:
                self._open(lambda: BoardUpdateScreen(self.assistant, update, self.live.art), self._moved)
            self.live.catch_up()

        self.app.push_screen(BuiltPhotoScreen(self.assistant), read)

    def action_add_photos(self) -> None:
        self.app.clear_notifications()
        dropped, self.live.dropped = self.live.dropped, []
        self.app.push_screen(AddPhotosScreen(self.assistant, dropped), self._take_in)

    def action_album(self, then: str = "") -> None:
        """At the chosen piece's photo."""
        self.live.catch_up()
        photo = self.selection.piece.newest.photo if self.selection.piece else None
        self.app.push_screen(AlbumScreen(self.assistant, first=photo, then=then), self._take_in)

    def _take_in(self, added: Added | None) -> None:
        if added:
            self.live.take_in(added)
        else:
            self.live.catch_up()

    def action_watch(self) -> None:
        def chosen(sentence: str | None) -> None:
            if sentence:
                self.live.watch()
            self._moved(sentence)

        self.app.push_screen(WatchScreen(self.assistant), chosen)

    def action_question(self, key: str) -> None:
        screen, cell, start = QUESTIONS[key], self.selection.cursor, self.selection.start
        # The starting step, since what was revealed of one piece must not spoil the others.
        self._open(lambda: screen(self.assistant, self.selection.full_advice(), cell, start), self._jump)

    def action_count(self) -> None:
        # Imported late, so that the puzzle opens sooner.
        from jeeves_tui.ui.counting.findings import OpenPuzzle
        from jeeves_tui.ui.counting.screen import CounterScreen

        self._open(lambda: CounterScreen(lambda _: self.assistant, OpenPuzzle.of(self.assistant)))

    def _open(self, screen: Callable[[], Screen[Any]], closed: Callable[[Any], None] | None = None) -> None:
        """Open a screen, or say why it cannot open."""
        try:
            self.app.push_screen(screen(), closed)
        except JeevesError as error:
            self._refuse(str(error))

    def _moved(self, sentence: str | None) -> None:
        if sentence:
            self._status.say(sentence)
        self.live.catch_up()

    def _jump(self, jump: Jump | None) -> None:
        self.live.catch_up()
        if jump is None:
            return
        if jump.piece:
            self.selection.choose(jump.piece, jump.neighbour)
        if jump.cell:
            self.selection.pin(jump.cell)
        self._redraw()
        if jump.said:
            self._status.say(jump.said)
