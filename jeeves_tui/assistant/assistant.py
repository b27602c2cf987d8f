"""One puzzle in play: its facts, its hints and its pictures."""

import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Literal, Self

import numpy as np

from jeeves_tui import storage
from jeeves_tui.assistant.adviser import TOP, Advice, Adviser
from jeeves_tui.assistant.arrivals import SAVING, Added, Arrivals, Original, welcome
from jeeves_tui.assistant.box_photo import too_small, turned_to_fit
from jeeves_tui.assistant.corrections import correction
from jeeves_tui.assistant.inbox import Inbox
from jeeves_tui.assistant.intake import beside_art
from jeeves_tui.assistant.interim import Interim
from jeeves_tui.assistant.joining import take_in
from jeeves_tui.assistant.mending import NO_BOX, has_no_box, mend
from jeeves_tui.assistant.merges import find_merges
from jeeves_tui.assistant.nudge import Step
from jeeves_tui.assistant.offer import Offer, make_offer, read_standing
from jeeves_tui.assistant.pictures import CROP_SIDE, Pictures
from jeeves_tui.assistant.placing import filled_by_move
from jeeves_tui.assistant.sheet import Entry, Sheet
from jeeves_tui.assistant.unread import Unread
from jeeves_tui.errors import InputError, MoveError, one_line
from jeeves_tui.letters import letter
from jeeves_tui.progress import Progress, stretch, unwatched
from jeeves_tui.session import events, shelf
from jeeves_tui.session.grid import Cell, Corners, Grid, check_corners, check_grid, name_cell
from jeeves_tui.session.ids import Sighting, parse_id
from jeeves_tui.session.record import Record, now
from jeeves_tui.session.session import Session
from jeeves_tui.session.state import Piece, State
from jeeves_tui.session.watching import watched_folder
from jeeves_tui.vision.photo import read_photo

DEMO = "Demo"


class Assistant:
    """A saved session and all that follows from it. Rows and columns count from 0.

    A move is quick, is saved before it returns, and answers with a sentence that says what it did. Whatever takes a
    `progress` is slow, and may run in another thread meanwhile. A refusal is a JeevesError, and changes nothing.
    """

    def __init__(self, session: Session, arrivals: Arrivals | None = None, doubts: Sequence[str] = ()) -> None:
        self._session = session
        self._adviser = Adviser(session.album)
        self._pictures = Pictures(session.album)
        self.left_out = tuple(arrivals.left_out if arrivals else ())  # the photos that `create` did not add
        self.notes = tuple(arrivals.notes if arrivals else ())  # those, and what it left out of the others
        self.doubts = tuple(doubts)  # what `create` has to say of the box photo
        self.unread = Unread(session)
        if arrivals:
            self.unread.keep(arrivals.later)
        shelf.remember(session)

    @classmethod
    def create(
        cls,
        name: str,
        box: Path,
        photos: Sequence[Path],
        grid: Grid,
        corners: Corners | None = None,
        progress: Progress = unwatched,
        forgiving: bool = False,
        first_only: bool = False,
    ) -> Self:
        """Make and save a session. Without corners, the art is found on the box.

        `forgiving` skips bad photos. `first_only` reads one, and leaves the others in `unread`.
        """
        name, grid, lid = shelf.check_new_name(name), check_grid(Grid(*grid)), Original(box)
        progress("Reading the box", 0)
        given, work = corners, partial(welcome, photos, (), forgiving=forgiving, first_only=first_only)
        corners, arrivals = beside_art(read_photo(box), grid, given, work, stretch(progress, 0.1, 0.9))
        doubts = ([] if given else turned_to_fit(corners, grid)) + too_small(corners, grid)
        opening: events.Step = (*arrivals.photos, *find_merges([], [], arrivals.looks, stretch(progress, 0.9, 1)))
        progress(SAVING, 1)
        record = Record(name=name, saved=now(), box=lid.file, grid=grid, corners=corners, opening=opening)
        return cls(shelf.create(record, {lid.file: lid.fetch} | arrivals.files), arrivals, doubts)

    @classmethod
    def open(cls, name: str, progress: Progress = unwatched) -> Self:
        """Resume the session with this name, or in the folder with this path. `news` tells of any damage."""
        return cls(mend(shelf.open_session(name), progress))

    @classmethod
    def demo(cls, progress: Progress = unwatched) -> Self:
        """The demo puzzle: made like any other the first time, and resumed afterwards."""
        if shelf.folder_for(DEMO).exists():
            return cls.open(DEMO, progress)
        from jeeves_tui.demo import make_demo  # late, since most runs never paint

        with storage.trying_to("write in", Path(tempfile.gettempdir())), tempfile.TemporaryDirectory() as folder:
            demo = make_demo(Path(folder), progress=stretch(progress, 0, 0.4))
            grid, corners = Grid(demo.rows, demo.cols), check_corners(demo.corners)
            return cls.create(DEMO, demo.box, demo.photos, grid, corners, stretch(progress, 0.4, 1))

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
        """Whether this file is the box photo, or any other in the session."""
        state, digest = self._session.catch_up(), Original(path).digest
        files = [state.box, *(one.file for one in state.photos), *(one.file for one in state.built_photos)]
        return any(file.startswith(digest) for file in files)

    def add_photos(self, photos: Sequence[Path], progress: Progress = unwatched) -> list[str]:
        """Add all of the photos or none. Returns a sentence on the move, then any on what was left out."""
        return self._take_in(photos, progress, forgiving=False, first_only=False).sentences

    def take_in(self, photos: Sequence[Path], progress: Progress = unwatched, first_only: bool = False) -> Added:
        """Add the photos that will do, or only the first of those, as one move. Other moves may be made meanwhile."""
        return self._take_in(photos, progress, forgiving=True, first_only=first_only)

    def correct(self, grid: Grid, corners: Corners, quarters: int = 0) -> str:
        """Turn the box clockwise, then set the corners and grid, as one move. A new grid size clears the board."""
        step = correction(self._session.catch_up(), check_grid(grid), check_corners(corners), quarters)
        return self._move(*step) if step else "The grid and corners are as they were."

    def offer_built(self, photo: Path, progress: Progress = unwatched) -> Offer:
        """Read a photo of the puzzle as it stands. Nothing changes until the offer is accepted."""
        state = self._session.catch_up()
        reading = read_standing(photo, self._session.album, state, stretch(progress, 0, 0.8))
        return make_offer(state, reading, self._adviser.advise(state, 1, stretch(progress, 0.8, 1)).hints)

    def accept(self, offer: Offer) -> str:
        """Add the offer's photo, and bring the board into line with it, as one move."""
        original = offer.reading.original
        self._session.move(offer.step, {original.file: original.fetch}, lambda latest: latest == offer.state)
        return f"Added {offer.reading.photo.name}: {offer.changes}."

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

    def hints(self, state: State | None = None, top: int = TOP, progress: Progress = unwatched) -> Advice:
        """The hints for a state, by default the present one. `progress` may raise Stopped."""
        if has_no_box(self._session):
            state = state or self.state
            return Advice(state, {piece: [] for piece in state.pieces}, (NO_BOX,))
        return self._adviser.advise(state or self.state, top, progress)

    def interim(self, weighed: State) -> Interim | None:
        """What gives hints to go on with, while photos that came after this state are weighed."""
        return None if has_no_box(self._session) else Interim(self._session.album, weighed, bool(self.unread.paths))

    def sheet(self, top: int = TOP, progress: Progress = unwatched) -> Sheet:
        """Every piece with its outlines and hints."""
        advice = self.hints(top=top, progress=progress)
        state = advice.state
        outlines = [self._pictures.outlines(photo) for photo in state.photos]
        entries = [
            Entry(
                name,
                [(photo, outlines[photo][n]) for photo, n in piece.sightings],
                piece.placed,
                advice.hints[name],
                advice.regions.get(name),
                [seen.id for seen in piece.sightings[1:]],
            )
            for name, piece in state.pieces.items()
        ]
        return Sheet(state.grid, state.corners, entries, state.notes, advice.notes)

    def box_picture(self, size: tuple[int, int] | None = None, corners: Corners | None = None) -> np.ndarray:
        """The flattened art as RGB: at this width and height, or else in its own proportions.

        With an Advice's corners, the cells line up even where the lid shows less than the whole puzzle.
        """
        state = self.state
        return self._pictures.box(state.box, corners or state.corners, size)

    @property
    def box_path(self) -> Path:
        return self._session.album.path(self.state.box)

    def photo(self, number: int) -> np.ndarray:
        """A photo of pieces as RGB, at full size. Slow."""
        return read_photo(self._session.album.path(self.state.photos[number].file))

    def cut_out(self, piece: Piece | str, turn: float = 0, size: int = CROP_SIDE) -> np.ndarray:
        """The piece from its newest photo, turned clockwise, as a square of RGBA that holds it at any turn."""
        state = self.state
        seen = state.piece(piece if isinstance(piece, str) else piece.id).newest
        return self._pictures.cut_out(state.photos[seen.photo], seen.outline, turn, size)

    def outline(self, sighting: Sighting) -> np.ndarray:
        """The (n, 2) x, y of a sighting in its photo's pixels."""
        return self._pictures.outlines(self.state.photos[sighting.photo])[sighting.outline]

    def _take_in(self, photos: Sequence[Path], progress: Progress, forgiving: bool, first_only: bool) -> Added:
        with ThreadPoolExecutor(1) as pool:
            if len(photos) == 1:  # which leaves a core idle
                pool.submit(self._adviser.expect_close_up)
            return take_in(self._session, photos, progress, forgiving, first_only)

    def _id(self, typed: str) -> str:
        return self.state.piece(typed).id

    def _move(self, *step: events.Event) -> str:
        self._session.move(step)
        said = events.describe(step)
        return f"{said[0].upper()}{said[1:]}."
