"""What the user is looking at: a piece, and a cell for it. None of this is saved."""

from jeeves_tui.assistant import Advice, Cell, Hint, Piece, Region, State
from jeeves_tui.errors import MoveError


class Choice:
    """The cursor follows the chosen piece's first hint, until the user pins it to a cell."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.advice: Advice | None = None
        self._piece_id: str | None = None
        self._pinned: Cell | None = None
        self.catch_up(state)

    @property
    def piece(self) -> Piece | None:
        return self.state.pieces.get(self._piece_id or "")

    @property
    def fresh(self) -> bool:
        """Whether the hints know of the latest move."""
        return self.advice is not None and self.advice.state is self.state

    @property
    def hints(self) -> list[Hint]:
        return self.hints_for(self.piece) if self.piece else []

    @property
    def region(self) -> Region | None:
        """Where the chosen piece probably goes, if its cell is in doubt."""
        return self.advice.regions.get(self.piece.id) if self.advice and self.piece and self.hints else None

    @property
    def cursor(self) -> Cell | None:
        if self._pinned:
            return self._pinned
        if self.piece and self.piece.placed:
            return self.piece.placed
        return next((cell_of(hint) for hint in self.hints), None)

    @property
    def hint(self) -> Hint | None:
        """The hint under the cursor."""
        cursor = self.cursor
        return next((hint for hint in self.hints if cell_of(hint) == cursor), None)

    @property
    def offer(self) -> tuple[str | None, list[Cell]]:
        """The piece and its hinted cells, to compare with what the user has had the chance to see."""
        return self._piece_id, [cell_of(hint) for hint in self.hints]

    def hints_for(self, piece: Piece) -> list[Hint]:
        """A piece's hints, less any that a move has ruled out since they were made."""
        if self.advice is None or piece.placed:
            return []
        hints = self.advice.hints.get(piece.id, [])
        closed = self.state.board, self.state.marks, piece.rejected
        return [hint for hint in hints if not any(cell_of(hint) in cells for cells in closed)]

    def chosen(self) -> Piece:
        if self.piece is None:
            raise MoveError("There are no pieces yet. Press a to add photos of some.")
        return self.piece

    def gap(self) -> Cell:
        cursor = self.cursor
        if cursor is None or cursor in self.state.board or self.state.marks.get(cursor) == "built":
            raise MoveError("Press Tab and pick an open cell on the board first.")
        return cursor

    def target(self) -> tuple[Piece, Cell]:
        """The piece and cell that a move would act on. Hints that may change under the user's finger do not count."""
        piece = self.chosen()
        if not (self._pinned or piece.placed or self.fresh):
            raise MoveError("The hints are not up to date yet. Wait for them, or pick a cell yourself.")
        if self.cursor is None:
            raise MoveError(f"There is no hint for {piece.id}. Press Tab and pick a cell on the board.")
        return piece, self.cursor

    def choose(self, piece_id: str) -> None:
        self._piece_id, self._pinned = piece_id, None

    def pin(self, cell: Cell) -> None:
        self._pinned = cell

    def pick_hint(self, rank: int) -> None:
        """Pin the cursor to the hint with this number, from 1, if there is one."""
        if rank <= len(self.hints):
            self.pin(cell_of(self.hints[rank - 1]))

    def step_hint(self, step: int) -> None:
        if hints := self.hints:
            self.pin(cell_of(hints[(hints.index(self.hint) + step) % len(hints) if self.hint else 0]))

    def step_loose(self, step: int) -> None:
        """Choose the next loose piece, forwards (1) or backwards (-1), if there is one."""
        pieces = list(self.state.pieces.values())[::step]
        after = pieces.index(self.piece) + 1 if self.piece else 0
        if loose := next((piece for piece in pieces[after:] + pieces[:after] if not piece.placed), None):
            self.choose(loose.id)

    def catch_up(self, state: State) -> None:
        """Take in a new state, and choose the first piece that it changed or added."""
        before, self.state = self.state, state
        if changed := next((one for one in state.pieces.values() if one != before.pieces.get(one.id)), None):
            self.choose(changed.id)
        if self.piece is None and self._piece_id and self._piece_id in before.pieces:
            # It was removed or merged away, and the user keeps their place in the list.
            gone = before.pieces[self._piece_id].sightings
            self.choose(next((one.id for one in state.pieces.values() if one.sightings > gone), ""))
        if self.piece is None:
            self.step_loose(1)
        if self.piece is None and state.pieces:
            self.choose(next(iter(state.pieces)))
        if (state.grid, state.corners) != (before.grid, before.corners):
            self.advice = self._pinned = None


def cell_of(hint: Hint) -> Cell:
    return hint.row, hint.col
