"""The frame and the tray side by side, with the player's cursor."""

from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.geometry import Size
from textual.message import Message

from jeeves_tui.edge_puzzle.checker import clashes
from jeeves_tui.edge_puzzle.game import Game
from jeeves_tui.edge_puzzle.hint import Hint
from jeeves_tui.ui.edges.piece_art import BETWEEN, fit_with_tray
from jeeves_tui.ui.edges.piece_grid import PieceGrid, Scene


class Spot(NamedTuple):
    in_tray: bool
    slot: int  # a cell of the frame, or in the tray a piece


class Table(Horizontal):
    class Resized(Message):
        """The pieces may be drawn at another scale."""

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.frame, self.tray = PieceGrid(id="frame"), PieceGrid(id="tray")
        self.lay_out(game)

    def compose(self) -> ComposeResult:
        yield self.frame
        yield self.tray

    def lay_out(self, game: Game) -> None:
        self.game = game
        self.frame.scene = self.tray.scene = Scene(game.puzzle, game.puzzle.empty)
        self._slots = {True: 0, False: 0}  # where the cursor last was, in the tray and in the frame
        self._in_tray = any(game.tray)
        self._slots[True] = self.next_in_tray(0)
        if self.is_mounted:
            self.on_resize()

    @property
    def cursor(self) -> Spot:
        return Spot(self._in_tray, self._slots[self._in_tray])

    @cursor.setter
    def cursor(self, spot: Spot) -> None:
        self._in_tray, self._slots[spot.in_tray] = spot
        self.reveal(spot)

    @property
    def piece(self) -> int | None:
        """The piece under the cursor."""
        laid = (self.game.tray if self._in_tray else self.game.board)[self.cursor.slot]
        return laid[0] if laid else None

    def reveal(self, spot: Spot) -> None:
        self._grid(spot.in_tray).reveal(spot.slot)

    def next_in_tray(self, start: int) -> int:
        tray = self.game.tray
        return next((laid[0] for laid in tray[start:] + tray[:start] if laid), start)

    def next_gap(self) -> int:
        board, start = self.game.board, self._slots[False]
        return next((cell for cell in (*range(start, len(board)), *range(start)) if not board[cell]), start)

    def cross(self) -> None:
        self.cursor = Spot(not self._in_tray, self._slots[not self._in_tray])

    def move(self, down: int, across: int) -> None:
        """The frame's right edge leads into the tray, and the tray's left edge back."""
        in_tray, slot = self.cursor
        row, col = divmod(slot, self._grid(in_tray).cols)
        row, col = row + down, col + across
        if in_tray and col < 0:
            in_tray, col = False, self.frame.cols - 1
        elif not in_tray and col == self.frame.cols:
            in_tray, col = True, 0
        grid = self._grid(in_tray)
        slot = max(0, min(row, grid.rows - 1)) * grid.cols + max(0, min(col, grid.cols - 1))
        self.cursor = Spot(in_tray, min(slot, self.game.puzzle.cells - 1))

    def show(self, hint: Hint | None) -> None:
        game, (in_tray, slot) = self.game, self.cursor
        board, tray = list(game.board), list(game.tray)
        rings: dict[bool, dict[int, str]] = {True: {}, False: {}}
        lifted: dict[bool, int | None] = {True: None, False: None}
        judged = list(board)
        if hint:
            rings[False] = dict.fromkeys(hint.take_back, "error")
            if hint.laid and hint.cell is not None:
                rings[False][hint.cell] = rings[True][hint.laid[0]] = "success"
                board[hint.cell] = tray[hint.laid[0]] = hint.laid
                lifted[False] = hint.cell
        if game.held is not None:
            cell = game.cell_of(game.held)
            source = Spot(cell is None, game.held if cell is None else cell)
            rings[source.in_tray][source.slot] = "primary"
            if not in_tray and not board[slot]:  # try it on, clashes and all
                lifted[source.in_tray] = source.slot
                board[slot] = judged[slot] = game.lying(game.held)
                if cell is not None:
                    judged[cell] = None
        if not game.solved or game.held is not None:
            rings[in_tray][slot] = rings[in_tray].pop(slot, "accent")
        puzzle = game.puzzle
        self.frame.show(Scene(puzzle, tuple(board), clashes(puzzle, tuple(judged)), rings[False], lifted[False]))
        self.tray.show(Scene(puzzle, tuple(tray), frozenset(), rings[True], lifted[True]))

    def on_resize(self) -> None:
        room, puzzle = self.size, self.game.puzzle
        scale, width, cols = fit_with_tray(puzzle, room)
        self.frame.arrange_pieces(puzzle.cols, scale, Size(width, room.height))
        self.tray.arrange_pieces(cols, scale, Size(max(1, room.width - width - BETWEEN), room.height))
        spare = room.width - width - scale.across(cols) - BETWEEN
        self.tray.styles.margin = (0, 0, 0, BETWEEN + max(0, min(spare // 3, scale.width)))
        self.call_after_refresh(self.reveal, self.cursor)
        self.post_message(self.Resized())

    def _grid(self, in_tray: bool) -> PieceGrid:
        return self.tray if in_tray else self.frame
