"""What the user is looking at: a piece, and a cell for it. None of this is saved."""

from textual.message import Message

from jeeves_tui.assistant import (
    Advice,
    Area,
    Cell,
    Hint,
    HintStep,
    InterimAdvice,
    Nudge,
    Piece,
    Region,
    State,
    next_step,
    nudge,
    say_place,
)
from jeeves_tui.errors import MoveError
from jeeves_tui.wording import counted


class Selection:
    """The widgets draw only what this hands them, and it hands them no more than the piece's step may show.

    At the exact step the cursor follows the first hint, until the user pins it to a cell. At a vaguer step there is no
    cursor but the one that the user pins.
    """

    def __init__(self, state: State, start: HintStep = "exact") -> None:
        self.state = state
        self.start = start
        self.advice: Advice | None = None
        self.changed: dict[str, tuple[str, str]] = {}  # by piece, what was said before the last move and after it
        self.seen: object = None  # `shown`, as the terminal last drew it
        self._revealed: dict[str, HintStep] = {}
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
    def interim(self) -> bool:
        """Whether the hints leave out pieces that are still being matched."""
        return isinstance(self.advice, InterimAdvice)

    @property
    def step(self) -> HintStep:
        return self.step_for(self._piece_id or "")

    @property
    def nudge(self) -> Nudge | None:
        return nudge(self.state, self.piece, self.hints_for(self.piece), self.step) if self.piece else None

    @property
    def area(self) -> Area | None:
        return shown.area if (shown := self.nudge) else None

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The numbered cells: candidates or hints."""
        return shown.cells if (shown := self.nudge) else ()

    @property
    def hints(self) -> list[Hint]:
        """With their chances and turns, so only at the exact step."""
        return self.hints_for(self.piece) if self.piece and self.step == "exact" else []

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
    def focus(self) -> Cell | None:
        """The cell that the board keeps in view."""
        if cursor := self.cursor:
            return cursor
        if area := self.area:
            return area.rows[len(area.rows) // 2], area.cols[len(area.cols) // 2]
        return next(iter(self.cells), None)

    @property
    def hint(self) -> Hint | None:
        """The hint under the cursor."""
        cursor = self.cursor
        return next((hint for hint in self.hints if cell_of(hint) == cursor), None)

    @property
    def shown(self) -> tuple[str | None, Nudge | None]:
        """The piece and what is shown of it, to compare with what the user has had the chance to see."""
        return self._piece_id, self.nudge

    def step_for(self, piece_id: str) -> HintStep:
        return self._revealed.get(piece_id, self.start)

    def solved(self, piece: Piece) -> bool:
        """Whether the piece has all the hints that it will get."""
        return self.advice is not None and self.fresh and (not self.interim or piece.id in self.advice.hints)

    def reveal(self) -> None:
        self._revealed[self.chosen().id], self._pinned = next_step(self.step), None

    def start_at(self, step: HintStep) -> None:
        self.start, self._revealed, self.changed, self._pinned = step, {}, {}, None

    def hints_for(self, piece: Piece) -> list[Hint]:
        """A piece's hints, less any that a move has ruled out since they were made."""
        if self.advice is None or piece.placed:
            return []
        hints = self.advice.hints.get(piece.id, [])
        if self.fresh:
            return hints
        closed = self.state.board, self.state.marks, piece.rejected
        return [hint for hint in hints if not any(cell_of(hint) in cells for cells in closed)]

    def turn_at(self, cell: Cell) -> float | None:
        """The turn to save with a placement. It need not have been shown, since the piece is then in."""
        return next((hint.turn for hint in self.hints_for(self.chosen()) if cell_of(hint) == cell), None)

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
        if self.shown != self.seen:
            raise MoveError("That was too quick: look at the hint, then press the key again.")
        return piece, self.cursor

    def merged(self) -> Piece:
        piece = self.chosen()
        if len(piece.sightings) == 1:
            raise MoveError(f"{piece.id} was seen only once, so there is nothing to part.")
        return piece

    def full_advice(self) -> Advice:
        """Advice that a question can be answered from."""
        if self.advice is None or not self.fresh:
            raise MoveError("The hints are not up to date yet. Wait for them, or press s if you stopped them.")
        if self.interim:
            raise MoveError("The new pieces are not matched yet. Wait for that, or press s if you stopped it.")
        return self.advice

    def choose(self, piece_id: str) -> None:
        self._piece_id, self._pinned = piece_id, None

    def pin(self, cell: Cell) -> None:
        self._pinned = cell

    def pick_hint(self, rank: int) -> None:
        """Pin the cursor to the cell with this number, from 1, if there is one."""
        if 1 <= rank <= len(self.cells):
            self.pin(self.cells[rank - 1])

    def step_hint(self, step: int) -> None:
        if cells := self.cells:
            self.pin(cells[(cells.index(self.cursor) + step) % len(cells) if self.cursor in cells else 0])

    def step_loose(self, step: int) -> None:
        """Choose the next loose piece, forwards (1) or backwards (-1), if there is one."""
        pieces = list(self.state.pieces.values())[::step]
        after = list(self.state.pieces)[::step].index(self.piece.id) + 1 if self.piece else 0
        if loose := next((piece for piece in pieces[after:] + pieces[:after] if not piece.placed), None):
            self.choose(loose.id)

    def catch_up(self, state: State, follow: bool = True) -> None:
        """Take in a new state, and if `follow`, choose the first piece that it changed or added."""
        before, self.state = self.state, state
        olds = before.pieces
        changes = (one for name, one in state.pieces.items() if one is not olds.get(name) and one != olds.get(name))
        if follow and (changed := next(changes, None)):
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
        self.changed = {}

    def take_advice(self, advice: Advice) -> str:
        """Returns a sentence on the hints that changed, if there is anything to say."""
        was_interim, before, self.advice = self.interim, self.advice, advice
        complete = was_interim and not self.interim
        if not (before and (complete or before.state is not advice.state) and any(advice.hints.values())):
            return ""
        self.changed = self._changes(before, advice)
        changes = f"{counted(len(self.changed), 'hint')} changed (k)." if self.changed else "No hint changed."
        return f"All are matched. {changes}" if complete else changes

    def _changes(self, before: Advice, after: Advice) -> dict[str, tuple[str, str]]:
        """What was said of each piece and what is said now, where they differ at that piece's step."""
        changes = {}
        for piece, hints in after.hints.items():
            old = before.hints.get(piece)
            if hints and old and cell_of(hints[0]) != cell_of(old[0]):
                was, now = (say_place(after.state.grid, cell_of(one[0]), self.step_for(piece)) for one in (old, hints))
                if was != now:
                    changes[piece] = was, now
        return changes


def cell_of(hint: Hint) -> Cell:
    return hint.row, hint.col


class SelectionChanged(Message):
    """Asks for a redraw. The widget has changed the selection itself, since the next key can overtake a message."""
