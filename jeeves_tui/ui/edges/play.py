"""The game: pieces go from the tray into the frame, by keyboard or mouse."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Label

from jeeves_tui.edge_puzzle.files import links
from jeeves_tui.edge_puzzle.game import ELSEWHERE, Game
from jeeves_tui.edge_puzzle.hint import Hint
from jeeves_tui.edge_puzzle.puzzle import FIRST, Board, Puzzle
from jeeves_tui.edge_puzzle.saving import Record
from jeeves_tui.errors import JeevesError, MoveError, one_line
from jeeves_tui.ui.edges import keys, wording
from jeeves_tui.ui.edges.cards import CardsScreen
from jeeves_tui.ui.edges.dialogs import LinkScreen, NewScreen, OpenScreen, PuzzleDialog, SaveScreen
from jeeves_tui.ui.edges.motifs import has_words
from jeeves_tui.ui.edges.piece_grid import PieceGrid
from jeeves_tui.ui.edges.solve import SolveScreen
from jeeves_tui.ui.edges.table import Spot, Table
from jeeves_tui.ui.widgets.keys import ARROWS, KeyFooter, bindings
from jeeves_tui.ui.widgets.lines import Caption, StatusLine, meter
from jeeves_tui.ui.widgets.work_bar import SearchBar

METER_WIDTH = 9  # characters
SHORT_NAME = 11  # characters: four such names fit one line of the smallest window
LOOK_EVERY = 0.5  # seconds between looks at the save: sooner than the eye gets from one window to another
KEPT = "Your other game is kept: press o to go back to it."
SOLVED = "★ Solved: every border matches. Press n for a new puzzle{}."


class PlayScreen(Screen[None]):
    CSS_PATH = Path(__file__).with_name("edges.tcss")
    HELP = keys.PLAY_HELP
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings(keys.PLAY),
        *(Binding(key, f"move({down}, {across})", show=False) for key, down, across in ARROWS),
    ]

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.table, self._status, self._work = Table(game), StatusLine(""), SearchBar()
        self.hint: Hint | None = None
        self._dragged_from: Spot | None = None

    @property
    def game(self) -> Game:
        return self.table.game

    def compose(self) -> ComposeResult:
        with HorizontalGroup(classes="top-line"):
            yield Label(id="title")
            yield Label(id="tally")
        yield self.table
        yield Caption(id="sides")
        with HorizontalGroup(id="status"):
            yield self._status
            yield self._work
        yield KeyFooter()

    def on_mount(self) -> None:
        self._welcome()
        self.set_interval(LOOK_EVERY, self._catch_up)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "turn" or self.game.puzzle.turns

    def on_table_resized(self) -> None:
        self._show()

    def on_piece_grid_pressed(self, event: PieceGrid.Pressed) -> None:
        spot = self.table.cursor = Spot(event.grid is self.table.tray, event.slot)
        if event.right:
            self.action_turn(1)
            return
        self._use()
        self._dragged_from = None if self.game.held is None else spot

    def on_piece_grid_dragged(self, event: PieceGrid.Dragged) -> None:
        spot = Spot(event.grid is self.table.tray, event.slot)
        if self._dragged_from and spot != self.table.cursor:
            self.table.cursor = spot
            self._show()

    def on_piece_grid_released(self, event: PieceGrid.Released) -> None:
        spot, start, self._dragged_from = Spot(event.grid is self.table.tray, event.slot), self._dragged_from, None
        if start and spot != start and self.game.held is not None:
            self.table.cursor = spot
            self._use()

    def action_move(self, down: int, across: int) -> None:
        self.table.move(down, across)
        self._status.forgive()
        self._show()

    def action_cross(self) -> None:
        self.table.cross()
        self._show()

    def action_use(self) -> None:
        """The cursor goes on to where the next key is most likely wanted."""
        game, table, held = self.game, self.table, self.game.held
        hint, from_tray = self.hint, held is not None and game.cell_of(held) is None
        self._use()
        if table.cursor.in_tray and game.held is not None:
            hinted = hint.cell if hint and hint.laid and hint.laid[0] == game.held else None
            table.cursor = Spot(False, table.next_gap() if hinted is None else hinted)
        elif held is not None and from_tray and game.held is None and any(game.tray):
            table.cursor = Spot(True, table.next_in_tray(held))
        self._show()

    def action_turn(self, quarters: int) -> None:
        with self._moving("Turned."):
            self.game.turn(self._in_hand(), quarters)

    def action_lift(self) -> None:
        with self._moving("Back in the tray."):
            if (cell := self.game.cell_of(self._in_hand())) is not None:
                self.game.lift(cell)
            self.game.held = None

    def action_undo(self) -> None:
        with self._moving("Undone. Press r to redo."):
            self.game.undo()

    def action_redo(self) -> None:
        with self._moving("Redone."):
            self.game.redo()

    def action_reset(self) -> None:
        with self._moving("Every piece is back in the tray. Press u to undo."):
            self.game.reset()

    def action_check(self) -> None:
        self._status.say(self._cheer() if self.game.solved else wording.verdict(self.game))

    def action_hint(self) -> None:
        if hint := self.hint:
            with self._moving("Done. Press h for another hint."):
                self.game.follow(hint)
        elif not self._work.busy:
            self.game.held = None
            self._status.say("")
            self._show()
            self._work.start("Thinking", self.game.hint, self._show_hint, self._status.refuse)

    def action_auto_solve(self) -> None:
        def take(board: Board | None) -> None:
            if board:
                with self._moving("This is the solver's board. Press u to have yours back."):
                    self.game.lay(board)

        self._work.stop()
        self.app.push_screen(SolveScreen(self.game.puzzle, self.game.board), take)

    def action_new(self) -> None:
        self._choose(NewScreen(self.game.puzzle))

    def action_open(self) -> None:
        self._choose(OpenScreen(self._others()))
        self._tell_news()

    def action_save(self) -> None:
        self.app.push_screen(SaveScreen(self.game.puzzle), lambda said: self._status.say(one_line(said or "")))

    def action_cards(self) -> None:
        self._choose(CardsScreen())

    def action_link(self) -> None:
        game = self.game
        if why := links.obstacle(game.puzzle) or (not game.solved and "A link holds a solved board. Solve it first."):
            self._status.refuse(why)
        else:
            dialog = LinkScreen(links.write(game.puzzle, game.board))
            self.app.push_screen(dialog, lambda said: self._status.say(one_line(said or "")))

    def action_first(self) -> None:
        self._replace(FIRST)

    def action_back_out(self) -> None:
        if self._work.busy or self.hint or self.game.held is not None:
            with self._moving(""):
                self.game.held = None
        else:
            self.dismiss()

    def _use(self) -> None:
        game, (in_tray, slot), piece = self.game, self.table.cursor, self.table.piece
        held, hinted = game.held, self.hint.laid if self.hint else None
        if held is None or (in_tray and game.cell_of(held) is None and piece not in (None, held)):
            with self._moving("" if piece is None else "Choose its place, then Enter or click. Esc lets go."):
                game.held = piece
                if hinted and hinted[0] == piece and (quarters := hinted[1] - game.lying(hinted[0])[1]):
                    game.turn(hinted[0], quarters)  # the hint showed it turned
        elif in_tray:
            self.action_lift()
        else:
            with self._moving(""):
                game.place(held, slot)

    def _in_hand(self) -> int:
        piece = self.table.piece if self.game.held is None else self.game.held
        if piece is None:
            raise MoveError("There is no piece here.")
        return piece

    @contextmanager
    def _moving(self, said: str) -> Iterator[None]:
        """Any move outdates a hint, whether it is shown or still sought."""
        self._work.stop()
        self.hint = None
        try:
            yield
        except JeevesError as error:
            self._status.refuse(one_line(str(error)))
        else:
            solved = self.game.solved and self.game.held is None
            self._status.say(self._cheer() if solved else said or wording.verdict(self.game))
        self._tell_news()
        self._show()

    def _cheer(self) -> str:
        return SOLVED.format("" if links.obstacle(self.game.puzzle) else ", or l for a link")

    def _tell_news(self) -> None:
        if news := self.game.news():
            self._status.ask(one_line(news))

    def _catch_up(self) -> None:
        with suppress(JeevesError):  # the next move meets the same trouble, and names it
            if self.is_active and self.game.catch_up():
                with self._moving(ELSEWHERE):
                    pass

    def _others(self) -> list[Record]:
        try:
            return self.game.others()
        except JeevesError as error:
            self._status.refuse(one_line(str(error)))
            return []

    def _show_hint(self, hint: Hint) -> None:
        if hint.laid and hint.cell is not None:
            self.hint, self.table.cursor = hint, Spot(True, hint.laid[0])
            self.table.reveal(Spot(False, hint.cell))
            row, col = divmod(hint.cell, self.game.puzzle.cols)
            self._status.say(f"The ringed piece goes in row {row + 1}, column {col + 1}. Press h again to lay it.")
        elif hint.take_back:
            self.hint, self.table.cursor = hint, Spot(False, hint.take_back[0])
            self._status.ask(f"{hint.text} Press h again to do so.")
        else:
            self._status.say(hint.text)
        self._show()

    def _choose(self, dialog: PuzzleDialog) -> None:
        self._work.stop()
        self.app.push_screen(dialog, lambda chosen: self._replace(*chosen) if chosen else None)

    def _replace(self, puzzle: Puzzle, doubts: str = "") -> None:
        try:
            self.table.lay_out(Game.start(puzzle))
        except JeevesError as error:
            self._status.refuse(one_line(str(error)))
        else:
            self._welcome(doubts)

    def _welcome(self, doubts: str = "") -> None:
        self.query_one("#title", Label).update(wording.title("Edge matching", self.game.puzzle))
        sides = self.query_one("#sides")
        sides.display = has_words(self.game.puzzle)
        sides.set_class(any(len(name.text) > SHORT_NAME for name in self.game.puzzle.names), "-long")
        self.refresh_bindings()
        said = "" if any(self.game.board) else wording.welcome(self.game.puzzle)
        if not self.game.in_progress and self._others():
            said = KEPT
        doubts = f"{self.game.news()} {doubts}".strip()
        with self._moving(said):
            self.game.held = None
        if doubts:
            self._status.ask(one_line(doubts))

    def _show(self) -> None:
        game = self.game
        self.table.show(self.hint)
        if has_words(game.puzzle):
            piece, scale = self.table.piece if game.held is None else game.held, self.table.frame.scale
            named = "" if piece is None else wording.sides_named(game.puzzle, game.lying(piece), scale)
            self.query_one(Caption).show(named)
        self.set_class(game.solved, "-solved")
        cells, clashes = game.puzzle.cells, wording.clashing_borders(game)
        placed = cells - game.board.count(None)
        tally = Content.assemble(
            (f"✗ {clashes}  " if clashes else "", "bold $text-error"),
            ("★ Solved " if game.solved else f"{placed} of {cells} ", "bold $text-success" if game.solved else ""),
            meter(placed / cells, METER_WIDTH),
        )
        self.query_one("#tally", Label).update(tally)
