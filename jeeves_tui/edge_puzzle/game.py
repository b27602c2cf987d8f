"""The game in play. Every move returns once it is saved, and one that cannot be saved is not made."""

from collections.abc import Iterator
from contextlib import contextmanager

from jeeves_tui.edge_puzzle import checker
from jeeves_tui.edge_puzzle.hint import Hint, hint
from jeeves_tui.edge_puzzle.puzzle import FIRST, Board, Laid, Puzzle
from jeeves_tui.edge_puzzle.saving import Position, Record, Saves
from jeeves_tui.errors import MoveError
from jeeves_tui.progress import Progress, unwatched

MOST_UNDOS = 200  # moves: the whole history is written at each move, which must stay instant on the largest board
ELSEWHERE = "The game was changed in another window."


class Game:
    """Pieces and cells count from 0. A piece in the hand has not moved until it is dropped."""

    def __init__(self, saves: Saves, record: Record) -> None:
        self.puzzle, self._saves, self._record = record.puzzle, saves, record
        self.held: int | None = None  # the piece in hand, from the tray or the board

    @classmethod
    def start(cls, puzzle: Puzzle) -> "Game":
        """Go on with this puzzle's game, or begin one. Any other game in progress is kept."""
        saves = Saves()
        with saves.locked():
            saved = saves.find(puzzle)
            record = saved if saved and saved.in_progress else Record.opening(puzzle)
            saves.save(record)
        return cls(saves, record)

    @classmethod
    def resume(cls) -> "Game":
        """The game last played, or else the first puzzle."""
        saves = Saves()
        with saves.locked():
            return cls(saves, saves.last() or saves.find(FIRST) or Record.opening(FIRST))

    def others(self) -> list[Record]:
        """The other games in progress, from the one last played."""
        return [one for one in self._saves.in_progress() if one.puzzle != self.puzzle]

    def catch_up(self) -> bool:
        """Take in the moves of other windows, and say whether there were any."""
        saved = self._saves.find(self.puzzle)
        if saved is None or saved == self._record:
            return False
        self._record = saved
        return True

    def news(self) -> str:
        """Says once that a save did not open, and where it is kept."""
        notice, self._saves.notice = self._saves.notice, ""
        return notice

    @property
    def in_progress(self) -> bool:
        return self._record.in_progress

    @property
    def board(self) -> Board:
        return self._record.board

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

    def lying(self, piece: int) -> Laid:
        """A piece with its present turn, wherever it is."""
        return piece, self._now.turns[piece]

    def cell_of(self, piece: int) -> int | None:
        return self._now.cells.index(piece) if piece in self._now.cells else None

    def place(self, piece: int, cell: int, turns: int | None = None) -> None:
        """Lay a piece. Whatever was in the cell goes to where this one came from."""
        with self._changing(cell):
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
        with self._changing(*cells):
            left = tuple(None if cell in cells else piece for cell, piece in enumerate(self._now.cells))
            self._move(self._now._replace(cells=left))
        self.held = None

    def turn(self, piece: int, quarters: int = 1) -> None:
        """Turn a piece clockwise, wherever it is."""
        if not self.puzzle.turns:
            raise MoveError("The pieces of this puzzle do not turn.")
        with self._changing():
            turns = list(self._now.turns)
            turns[piece] = (turns[piece] + quarters) % 4
            self._move(self._now._replace(turns=tuple(turns)))

    def lay(self, board: Board) -> None:
        """Take over a solver's board, as one move."""
        with self._changing():
            turns = dict(enumerate(self._now.turns)) | dict(laid for laid in board if laid)
            self._move(Position(tuple(laid[0] if laid else None for laid in board), tuple(turns.values())))
        self.held = None

    def reset(self) -> None:
        """Send every piece back to the tray. It can be undone."""
        with self._changing(whole=True):
            self._move(Position.opening(self.puzzle))
        self.held = None

    def undo(self) -> None:
        self._travel(-1, "There is nothing to undo.")

    def redo(self) -> None:
        self._travel(1, "There is nothing to redo.")

    def hint(self, progress: Progress = unwatched) -> Hint:
        """Slow: call it from a worker."""
        return hint(self.puzzle, self.board, self._placing_order(), progress)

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

    def _travel(self, moves: int, refusal: str) -> None:
        with self._changing(whole=True):
            if not 0 <= (at := self._record.at + moves) < len(self._record.positions):
                raise MoveError(refusal)
            self._keep(self._record._replace(at=at))
        self.held = None

    @contextmanager
    def _changing(self, *cells: int, whole: bool = False) -> Iterator[None]:
        """A move goes on top of other windows' moves, unless they changed the cells, or the whole, that it is about."""
        with self._saves.locked():
            seen = self._now.cells
            if self.catch_up() and (whole or any(seen[cell] != self._now.cells[cell] for cell in cells)):
                raise MoveError(f"{ELSEWHERE} Look, and try again.")
            yield

    def _move(self, position: Position) -> None:
        if position != self._now:
            positions = (*self._record.positions[: self._record.at + 1][-MOST_UNDOS:], position)
            self._keep(Record(self.puzzle, positions, len(positions) - 1))

    def _keep(self, record: Record) -> None:
        self._saves.save(record)
        self._record = record
