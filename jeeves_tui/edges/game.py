"""The game in play. Every move returns once it is saved, and one that cannot be saved is not made."""

from pathlib import Path

from jeeves_tui.edges import checker, saving
from jeeves_tui.edges.hint import Hint, hint
from jeeves_tui.edges.puzzle import FIRST, Board, Laid, Puzzle
from jeeves_tui.edges.saving import Position, Record
from jeeves_tui.errors import MoveError
from jeeves_tui.progress import Progress, unwatched

MOST_UNDOS = 200  # moves: the whole history is written at each move, which must stay instant on the largest board


class Game:
    """Pieces and cells count from 0. A piece in the hand has not moved until it is dropped."""

    def __init__(self, puzzle: Puzzle, path: Path | None = None) -> None:
        """A fresh game, saved to `path` from its first move. Without a path it is not saved."""
        self.puzzle, self.path = puzzle, path
        self.held: int | None = None
        self.notice = ""  # why a saved game was not resumed
        self._record = Record(puzzle, (Position.opening(puzzle),), 0)

    @classmethod
    def start(cls, puzzle: Puzzle) -> "Game":
        """Make this the saved game. If it is that already, and unsolved, go on with it."""
        game = cls.resume()
        if game.puzzle != puzzle or game.solved:
            notice, game = game.notice, cls(puzzle, game.path)
            game.notice = notice
        game._keep(game._record)
        return game

    @classmethod
    def resume(cls) -> "Game":
        """The saved game, or else the first puzzle."""
        path = saving.saved_game()
        record, notice = saving.load(path)
        game = cls(record.puzzle if record else FIRST, path)
        game._record, game.notice = record or game._record, notice
        return game

    @property
    def board(self) -> Board:
        return tuple(None if piece is None else self.lying(piece) for piece in self._now.cells)

    @property
    def tray(self) -> Board:
        """A slot for each piece, empty while that piece is on the board."""
        placed = set(self._now.cells)
        return tuple(None if piece in placed else self.lying(piece) for piece in range(self.puzzle.cells))

    @property
    def clashes(self) -> set[tuple[int, int]]:
        return checker.clashes(self.puzzle, self.board)

    @property
    def solved(self) -> bool:
        return checker.is_solved(self.puzzle, self.board)

    @property
    def can_undo(self) -> bool:
        return self._record.at > 0

    @property
    def can_redo(self) -> bool:
        return self._record.at < len(self._record.positions) - 1

    def lying(self, piece: int) -> Laid:
        """A piece with its present turn, wherever it is."""
        return piece, self._now.turns[piece]

    def cell_of(self, piece: int) -> int | None:
        return self._now.cells.index(piece) if piece in self._now.cells else None

    def pick(self, piece: int | None) -> None:
        """Take a piece in hand, from the tray or the board. None lets go."""
        self.held = piece

    def drop(self, cell: int) -> None:
        """Lay the held piece."""
        if self.held is None:
            raise MoveError("Pick a piece first.")
        self.place(self.held, cell)

    def place(self, piece: int, cell: int, turns: int | None = None) -> None:
        """Lay a piece. Whatever was in the cell goes to where this one came from."""
        cells, angles = list(self._now.cells), list(self._now.turns)
        if (source := self.cell_of(piece)) is not None:
            cells[source] = cells[cell]
        cells[cell] = piece
        if turns is not None:
            angles[piece] = turns
        self._move(Position(tuple(cells), tuple(angles)))
        self.held = None

    def lift(self, *cells: int) -> None:
        """Send these cells' pieces back to the tray, as one move."""
        lifted = {self._piece_in(cell) for cell in cells}
        self._move(self._now._replace(cells=tuple(None if piece in lifted else piece for piece in self._now.cells)))
        self.held = None

    def turn(self, piece: int, quarters: int = 1) -> None:
        """Turn a piece clockwise, wherever it is."""
        if not self.puzzle.turns:
            raise MoveError("The pieces of this puzzle do not turn.")
        turns = list(self._now.turns)
        turns[piece] = (turns[piece] + quarters) % 4
        self._move(self._now._replace(turns=tuple(turns)))

    def lay(self, board: Board) -> None:
        """Take over a solver's board, as one move."""
        turns = dict(enumerate(self._now.turns)) | dict(laid for laid in board if laid)
        self._move(Position(tuple(laid[0] if laid else None for laid in board), tuple(turns.values())))
        self.held = None

    def reset(self) -> None:
        """Send every piece back to the tray. It can be undone."""
        self._move(Position.opening(self.puzzle))
        self.held = None

    def undo(self) -> None:
        if not self.can_undo:
            raise MoveError("There is nothing to undo.")
        self._keep(self._record._replace(at=self._record.at - 1))
        self.held = None

    def redo(self) -> None:
        if not self.can_redo:
            raise MoveError("There is nothing to redo.")
        self._keep(self._record._replace(at=self._record.at + 1))
        self.held = None

    def hint(self, progress: Progress = unwatched) -> Hint:
        """Slow: call it from a worker."""
        return hint(self.puzzle, self.board, progress, order=self._placing_order())

    def follow(self, advice: Hint) -> None:
        """Do what a hint says."""
        if advice.cell is not None and advice.laid:
            self.place(advice.laid[0], advice.cell, advice.laid[1])
        elif advice.take_back:
            self.lift(*advice.take_back)

    @property
    def _now(self) -> Position:
        return self._record.positions[self._record.at]

    def _placing_order(self) -> list[int]:
        """The filled cells, from the one that has been as it is for longest."""
        past = self._record.positions[: self._record.at][::-1]

        def age(cell: int, laid: Laid) -> int:
            return next(
                (n for n, then in enumerate(past) if (then.cells[cell], then.turns[laid[0]]) != laid), len(past)
            )

        ages = {cell: age(cell, laid) for cell, laid in enumerate(self.board) if laid}
        return sorted(ages, key=lambda cell: -ages[cell])

    def _piece_in(self, cell: int) -> int:
        piece = self._now.cells[cell]
        if piece is None:
            raise MoveError("That cell is empty.")
        return piece

    def _move(self, position: Position) -> None:
        if position != self._now:
            positions = (*self._record.positions[: self._record.at + 1][-MOST_UNDOS:], position)
            self._keep(Record(self.puzzle, positions, len(positions) - 1))

    def _keep(self, record: Record) -> None:
        if self.path:
            saving.save(self.path, record)
        self._record = record
