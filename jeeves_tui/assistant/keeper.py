"""The facts of one puzzle in play, and the moves that need no photo read."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from jeeves_tui.assistant.arrivals import Original
from jeeves_tui.assistant.corrections import correction
from jeeves_tui.assistant.inbox import Inbox
from jeeves_tui.assistant.nudge import Step
from jeeves_tui.assistant.placing import filled_by_move
from jeeves_tui.errors import InputError, MoveError, one_line
from jeeves_tui.letters import letter
from jeeves_tui.session import events
from jeeves_tui.session.grid import Cell, Corners, Grid, check_corners, check_new_grid, name_cell
from jeeves_tui.session.ids import parse_id
from jeeves_tui.session.session import Session
from jeeves_tui.session.state import State
from jeeves_tui.session.watching import watched_folder


class Keeper:
    """A move is quick, is saved before it returns, and answers with a sentence that says what it did.

    Rows and columns count from 0. A refusal is a JeevesError, and changes nothing.
    """

    def __init__(self, session: Session) -> None:
        self._session = session

    @property
    def name(self) -> str:
        return self._session.record.name

    @property
    def folder(self) -> Path:
        return self._session.folder

    @property
    def state(self) -> State:
        """The facts now. A move makes a new state and leaves this one as it is."""
        return self._session.state

    def catch_up(self) -> bool:
        """Take in the moves of any other Jeeves. True if there were any that no call has reported yet."""
        self._session.catch_up()
        moved, self._session.moved_elsewhere = self._session.moved_elsewhere, False
        return moved

    def news(self) -> list[str]:
        """The damage that was found since the last call, and what was done about it."""
        return [one_line(self._session.news.pop(0)) for _ in range(len(self._session.news))]

    def placing_order(self) -> list[list[Cell]]:
        """The filled cells, grouped by the move that filled them, oldest first."""
        return filled_by_move(self._session.record, self.state)

    @property
    def can_undo(self) -> bool:
        return self._session.record.position > 0

    @property
    def can_redo(self) -> bool:
        record = self._session.record
        return record.position < len(record.steps)

    @property
    def hint_step(self) -> Step:
        """How much a hint shows at first."""
        return self._session.record.settings.hint_step

    def set_hint_step(self, step: Step) -> None:
        self._session.change_settings(hint_step=step)

    def inbox(self) -> Inbox | None:
        """The watched folder, if there is one."""
        folder = watched_folder(self._session.record)
        return None if folder is None else Inbox(folder, self.folder)

    def watch(self, folder: Path | None) -> str:
        """Take in the photos that reach this folder from now on, or with None stop doing so."""
        if folder is None:
            self._session.change_settings(watched_folder=None)
            return "No folder is watched."
        folder, inbox = folder.resolve(), self.inbox()
        if str(folder) != one_line(str(folder)):
            raise InputError(f"Cannot watch {one_line(str(folder))}: its name is not plain text.")
        if not inbox or inbox.folder != folder:
            Inbox(folder, self.folder).begin()
            self._session.change_settings(watched_folder=str(folder))
        return f"Watching {folder} for new photos."

    def has_photo(self, path: Path) -> bool:
        """Whether this file is the box photo, or any other in the session, undone or not."""
        self._session.catch_up()
        digest = Original(path).digest
        return any(file.startswith(digest) for file in self._session.record.files())

    def correct(self, grid: Grid, corners: Corners, quarters: int = 0) -> str:
        """Turn the box clockwise, then set the corners and grid, as one move. A new grid size clears the board."""
        step = correction(self._session.catch_up(), check_new_grid(grid), check_corners(corners), quarters)
        return self._move(*step) if step else "The grid and corners are as they were."

    def place(self, piece: str, cell: Cell, turn: float | None = None) -> str:
        """Put a piece in a cell, with the turn of the hint that was followed, if any."""
        return self._move(events.Place(piece=self._id(piece), cell=cell, turn=turn))

    def place_group(self, group: Mapping[str, tuple[Cell, float | None]]) -> str:
        """Put several pieces in their cells, each with its turn, as one move."""
        if not group:
            raise MoveError("There are no pieces to place.")
        self._move(*(events.Place(piece=self._id(name), cell=cell, turn=turn) for name, (cell, turn) in group.items()))
        return f"Placed {events.counted(len(group), 'piece')}."

    def reject(self, piece: str, cell: Cell) -> str:
        """Note that a piece does not fit a cell."""
        return self._move(events.Reject(piece=self._id(piece), cell=cell))

    def lift(self, piece: str) -> str:
        """Take a placed piece back."""
        return self._move(events.Lift(piece=self._id(piece)))

    def remove(self, piece: str) -> str:
        """Drop something that is no piece of this puzzle."""
        return self._move(events.Remove(piece=self._id(piece)))

    def merge(self, piece: str, other: str) -> str:
        """Make two pieces one, under the older id."""
        one, two = self.state.piece(piece), self.state.piece(other)
        if one != two and (shared := {seen.photo for seen in one.sightings} & {seen.photo for seen in two.sightings}):
            raise MoveError(f"{one.id} and {two.id} are both in photo {letter(min(shared))}, so they are two pieces.")
        return self._move(events.Merge(piece=one.id, other=two.id))

    def part(self, sighting: str) -> str:
        """Make a sighting that was wrongly merged a piece of its own."""
        return self._move(events.Part(sighting=parse_id(sighting).id))

    def mark(self, cells: Sequence[Cell], mark: events.Mark | Literal["open"]) -> str:
        """Mark cells without naming their pieces. Those with placed pieces are left alone."""
        state = self._session.catch_up()
        changing = tuple(cell for cell in cells if cell not in state.board and state.marks.get(cell, "open") != mark)
        if not changing:
            raise MoveError(f"There is nothing to mark: every cell there is {mark} already, or has a placed piece.")
        return self._move(events.MarkCells(cells=changing, mark=mark))

    def note_sides(self, cell: Cell, shapes: Mapping[int, events.Shape | None]) -> str:
        """Say what a gap's piece must have on some sides, clockwise from 0 at the top. None withdraws a note."""
        rows, cols = grid = self.state.grid
        flat = cell[0] == 0, cell[1] == cols - 1, cell[0] == rows - 1, cell[1] == 0
        if not shapes or not set(shapes) <= set(range(4)):
            raise MoveError("Give at least one side, from 0 at the top to 3 at the left.")
        for side, shape in shapes.items():
            if shape and flat[side] and grid.holds(cell):
                raise MoveError(f"The {events.SIDES[side]} side of {name_cell(cell)} is on the border, so it is flat.")
        notes = [{"cell": cell, "side": side, "shape": shape} for side, shape in shapes.items()]
        return self._move(*map(events.NoteSide.model_validate, notes))

    def undo(self) -> str:
        return f"Undone: {events.describe(self._session.undo())}."

    def redo(self) -> str:
        return f"Redone: {events.describe(self._session.redo())}."

    def _id(self, typed: str) -> str:
        return self.state.piece(typed).id

    def _move(self, *step: events.Event) -> str:
        self._session.move(step)
        said = events.describe(step)
        return f"{said[0].upper()}{said[1:]}."
