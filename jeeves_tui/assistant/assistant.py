"""One puzzle in play: its facts, its photos, its moves and its hints."""

import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal, Self

import numpy as np

from jeeves_tui import storage
from jeeves_tui.assistant import cuts
from jeeves_tui.assistant.add_photos import (
    Added,
    Batch,
    Plan,
    Planner,
    Puzzle,
    Reader,
    events_for,
    read_all,
    read_first,
    read_usable,
    save,
)
from jeeves_tui.assistant.advice import Report, report_on
from jeeves_tui.assistant.analysis import TOP, Advice, Analyst, Interim, check_top
from jeeves_tui.assistant.box_photo import beside_art, too_small, turned_to_fit
from jeeves_tui.assistant.free.blocks import parter_for
from jeeves_tui.assistant.grids.correction import carried_over, correction
from jeeves_tui.assistant.grids.open_grid import MOST_GUESSES, check_size, say_shown, shown_board
from jeeves_tui.assistant.hint_steps import Help, HintStep
from jeeves_tui.assistant.joining import check_join, place_cluster
from jeeves_tui.assistant.layout import Layout
from jeeves_tui.assistant.layouts import layout_of
from jeeves_tui.assistant.lies import still_there, where_they_lie
from jeeves_tui.assistant.mending import BOX_LOST, box_is_lost, mend, put_back
from jeeves_tui.assistant.mosaic import Mosaic
from jeeves_tui.assistant.photo_files import PhotoFile
from jeeves_tui.assistant.pictures import CROP_SIDE, Glimpse, Pictures
from jeeves_tui.assistant.table.as_it_is import find_board, plan_table
from jeeves_tui.assistant.table.board_update import BoardUpdate, plan_update, read_built_file
from jeeves_tui.assistant.table.corrections import add_piece, left_out_of, photo_named, removal, say_removal
from jeeves_tui.assistant.watched_folder import WatchedFolder, allow, chosen_folder
from jeeves_tui.errors import InputError, MoveError, PhotoError, StorageError, one_line
from jeeves_tui.hint import SURE, Spot, cell_at, is_cell
from jeeves_tui.progress import SAVING, Progress, stretch, unwatched
from jeeves_tui.session import events, shelf
from jeeves_tui.session.album import Album
from jeeves_tui.session.grid import (
    LONGEST_SIDE,
    Corners,
    Cut,
    Grid,
    Outline,
    Point,
    check_corners,
    check_count,
    check_new_grid,
    name_cell,
)
from jeeves_tui.session.history import filled_by_move
from jeeves_tui.session.record import Focus, Record, now
from jeeves_tui.session.rules import NO_SIDES, play
from jeeves_tui.session.session import Session
from jeeves_tui.session.state import Piece, Sighting, State, parse_id
from jeeves_tui.session.story import Story
from jeeves_tui.vision.photo import read_photo
from jeeves_tui.vision.pixels import resized
from jeeves_tui.wording import counted, letter

DEMOS = {"grid": "Demo", "free": "Round demo"}


def _with_help(step: Sequence[events.Event], hinted: bool | None) -> list[events.Event]:
    return [one.model_copy(update={"hinted": hinted}) if type(one) is events.Place else one for one in step]


class Assistant:
    """A saved session and all that follows from its photos. Rows and columns count from 0.

    A move is quick, is saved before it returns, and answers with a sentence that says what it did. A refusal is a
    JeevesError, and changes nothing. Whatever takes a `progress` is slow, and may run in a thread while moves go on.
    """

    def __init__(self, session: Session, first: Batch | None = None, doubts: Sequence[str] = ()) -> None:
        self._session = session
        self._analyst = Analyst(session.album)
        self._pictures = Pictures(session.album)
        self._mosaic = Mosaic(session.album)
        self.left_out = tuple(first.left_out if first else ())  # the photos that `create` did not add
        self.notes = tuple(first.notes if first else ())  # those, and what it left out of the others
        self.doubts = tuple(doubts)  # what `create` has to say of the box photo
        self.later = tuple(first.later if first else ())  # the photos that `create` did not read
        self.glimpse: Glimpse | None = None  # of the photo that is being added
        shelf.remember(session)

    # Making and opening

    @classmethod
    def create(
        cls,
        name: str,
        box: Path | None,
        photos: Sequence[Path],
        grid: Grid | int,
        corners: Corners | None = None,
        progress: Progress = unwatched,
        read: Reader = read_all,
        cut: Cut | None = None,
        outline: Outline | None = None,
    ) -> Self:
        """Make and save a session. Without corners, the art is found on the box. Photos not read go in `later`.

        `grid` may be the piece count. Without a `cut` the pieces tell it, and without an `outline` the box does.
        """
        name, (size, count) = shelf.check_new_name(name), check_size(grid, box, corners)
        cuts.check_cut(cut, grid)
        given, guess, doubts = corners, None, list[str]()

        def reading(progress: Progress) -> Batch:
            return read(photos, Puzzle(shelf.folder_for(name)), progress)

        if box:
            lid = PhotoFile(box)
            progress("Reading the box", 0)
            pixels, corners, guess, batch = beside_art(box, size or grid, given, reading, stretch(progress, 0.1, 0.9))
            if guess:
                doubts = ([] if given else turned_to_fit(corners, guess)) + too_small(corners, guess)
            outline = cuts.traced(pixels, corners) if outline is None else outline
            file, files = lid.file, {lid.file: lid.fetch} | batch.files
        else:
            batch = reading(stretch(progress, 0, 0.9))
            file, files = None, batch.files
        bare = State.new(file, size, corners, count)
        first, album = cuts.opening(bare, guess, outline or (), cut), Album(shelf.folder_for(name))
        opening = (*first, *events_for(play(bare, first), album, batch.check_any(), stretch(progress, 0.9, 1)))
        progress(SAVING, 1)
        record = Record(name=name, saved=now(), box=file, grid=size, count=count, corners=corners, opening=opening)
        return cls(shelf.create(record, files), batch, doubts)

    @classmethod
    def open(cls, name: str, progress: Progress = unwatched) -> Self:
        """Resume the session with this name, or in the folder with this path. `news` tells of any damage."""
        return cls(mend(shelf.open_session(name), progress))

    @classmethod
    def demo(cls, progress: Progress = unwatched, cut: Cut = "grid") -> Self:
        """A demo puzzle: made like any other the first time, and resumed afterwards."""
        if shelf.folder_for(DEMOS[cut]).exists():
            return cls.open(DEMOS[cut], progress)
        from jeeves_tui.demo import make_demo, make_round_demo  # late, since most runs never paint

        with storage.trying_to("write in", Path(tempfile.gettempdir())), tempfile.TemporaryDirectory() as folder:
            make = partial(make_demo, plain_sky=True) if cut == "grid" else make_round_demo
            demo = make(Path(folder), progress=stretch(progress, 0, 0.4))
            size, rest = Grid(demo.rows, demo.cols) if cut == "grid" else len(demo.answers), stretch(progress, 0.4, 1)
            return cls.create(DEMOS[cut], demo.box, demo.photos, size, check_corners(demo.corners), rest, cut=cut)

    # The facts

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

    @property
    def layout(self) -> Layout:
        return layout_of(self.state)

    def catch_up(self) -> bool:
        """Take in the moves of any other Jeeves. True if there were any that no call has reported yet."""
        self._session.catch_up()
        moved, self._session.moved_elsewhere = self._session.moved_elsewhere, False
        return moved

    def check_there(self) -> None:
        """Refuse to go on if the session was renamed or deleted."""
        self._session.catch_up()

    def news(self) -> list[str]:
        """The damage that was found since the last call, and what was done about it."""
        return [one_line(self._session.news.pop(0)) for _ in range(len(self._session.news))]

    def placing_order(self) -> list[list[Spot]]:
        """The filled cells, grouped by the move that filled them, oldest first."""
        return list(filled_by_move(self._session.record, self.state).values())

    def placed_by_photo(self) -> set[str]:
        """The pieces that Jeeves placed, from a photo of the table."""
        record, by_photo = self._session.record, dict[str, bool]()
        for step in record.steps[: record.position]:
            seen = any(type(event) is events.AddBuiltPhoto for event in step)
            by_photo |= {
                self.state.aliases.get(one.piece, one.piece): seen for one in step if type(one) is events.Place
            }
        return {piece for piece, seen in by_photo.items() if seen}

    def last_filled(self) -> list[Spot]:
        """The cells of the latest move that filled any."""
        return next(reversed(self.placing_order()), [])

    @property
    def can_undo(self) -> bool:
        return self._session.record.position > 0

    @property
    def can_redo(self) -> bool:
        record = self._session.record
        return record.position < len(record.steps)

    @property
    def hint_step(self) -> HintStep:
        """How much a hint shows at first."""
        return self._session.record.settings.hint_step

    @property
    def help(self) -> Help:
        return "quiet" if self._session.record.settings.quiet else self.hint_step

    def set_hint_step(self, step: Help) -> None:
        self._session.change_settings(hint_step="part" if step == "quiet" else step, quiet=step == "quiet")

    @property
    def focus(self) -> Focus | None:
        return self._session.record.settings.focus

    def set_focus(self, name: str | None, pieces: Sequence[str] = ()) -> str:
        """Keep to this tray, or with None to none."""
        focus = None if name is None else Focus(name=name, pieces=tuple(pieces), photos=len(self.state.photos))
        self._session.change_settings(focus=focus)
        return f"Working on: {name}." if name else "Back to the whole puzzle."

    def story(self) -> Story:
        return Story.of(self._session.record, self.state)

    def watched_folder(self) -> WatchedFolder | None:
        """The watched folder, if there is one."""
        folder = chosen_folder(self._session.record)
        return None if folder is None else WatchedFolder(folder, self.folder)

    def watch(self, folder: Path | None) -> str:
        """Take in the photos that reach this folder from now on, or with None stop doing so."""
        if folder is None:
            self._session.change_settings(watched_folder=None)
            return "No folder is watched."
        folder, watched = folder.resolve(), self.watched_folder()
        if str(folder) != one_line(str(folder)):
            raise InputError(f"Cannot watch {one_line(str(folder))}: its name is not plain text.")
        if not watched or watched.folder != folder:
            WatchedFolder(folder, self.folder).begin()
            allow(self._session.record, str(folder))
            self._session.change_settings(watched_folder=str(folder))
        return f"Watching {folder} for new photos."

    def has_photo(self, path: Path) -> bool:
        """Whether this file is the box photo, or any other in the session, undone or not."""
        self._session.catch_up()
        digest = PhotoFile(path).digest
        return any(file.startswith(digest) for file in self._session.record.files())

    # Photos

    def add_photos(self, photos: Sequence[Path], progress: Progress = unwatched) -> list[str]:
        """Add all of the photos or none. Returns a sentence on the move, then any on what was left out."""
        return self._add(photos, read_all, progress).sentences

    def table(self, photos: Sequence[Path], progress: Progress = unwatched) -> list[str]:
        """The same for photos of whatever is on the table: loose pieces, joined blocks and the built part."""
        return self._add(photos, read_all, progress, self._plan_table).sentences

    def add_first_photo(self, photos: Sequence[Path], progress: Progress = unwatched) -> Added:
        """As `table`, for the first of the photos that will do. The others are left for later."""
        if len(photos) == 1 and (piece := self._close_up_in(photos[0])):
            return Added([f"That is {piece} again."], piece)
        return self._add(photos, read_first, progress, self._plan_table)

    def _close_up_in(self, photo: Path) -> str | None:
        """The one piece of a photo that the session has whole."""
        state, file = self._session.catch_up(), PhotoFile(photo).file
        if (number := state.photo_number(file)) is None or state.photos[number].pieces > 1:
            return None
        name = state.aliases.get(seen := Sighting(number, 0).id, seen)
        return name if name in state.pieces and self._session.album.path(file).exists() else None

    def add_in_background(self, photos: Sequence[Path], progress: Progress = unwatched) -> Added:
        """As `table`, for those that will do. The user did not choose the moment, so undone moves can be redone."""
        return self._add(photos, read_usable, progress, self._plan_table, keep_undone=True)

    def remove_photo(self, name: str, progress: Progress = unwatched) -> str:
        """Take out the photo with this letter or file name, and all that only it showed. Later moves stand."""
        state = self._session.catch_up()
        event, more = removal(self._session, name, progress)
        progress(SAVING, 1)
        self._session.move((event, *more), {}, lambda latest: latest == state)
        return say_removal(event, state, self.state)

    def replace_photo(self, name: str, photo: Path, progress: Progress = unwatched) -> Added:
        """Take in a photo of the table and remove another, as one move. Pieces that are in both keep their moves."""

        def plan(state: State, step: Sequence[events.Event], batch: Batch, progress: Progress) -> Plan:
            event, reopening = removal(self._session, name, stretch(progress, 0, 0.2))
            out = [event, *reopening]
            more, said = self._plan_table(state, [*step, *out], batch, stretch(progress, 0.2, 1))
            return [*out, *more], [say_removal(event, play(state, step), play(state, [*step, *out])), *said]

        self._session.catch_up()
        photo_named(self._session.true_state, name)  # a mistake in it should not wait for the reading
        return self._add([photo], read_all, progress, plan)

    def left_out_of(self, photo: int, progress: Progress = unwatched) -> list[np.ndarray]:
        """The outlines of what the finder left out of a photo, in its pixels."""
        return left_out_of(self._session.album, self.state.photos[photo], progress)

    def add_piece(self, photo: int, point: Point, progress: Progress = unwatched) -> Added:
        """Add the piece at this x, y of a photo, which the finder left out or never saw."""
        return add_piece(self._session, photo, np.array(point, float), progress)

    def _plan_table(self, state: State, step: Sequence[events.Event], batch: Batch, progress: Progress) -> Plan:
        album, scout = self._session.album, self._analyst.scout
        return plan_table(album, scout, lambda one, part: self.hints(one, TOP, part), state, step, batch, progress)

    def _add(
        self,
        photos: Sequence[Path],
        read: Reader,
        progress: Progress,
        plan: Planner | None = None,
        keep_undone: bool = False,
    ) -> Added:
        if not photos:
            raise PhotoError("There are no photos to add.")
        back = put_back(self._session, photos, progress)
        said = [f"Put back {counted(len(back), 'photo')}."] if back else []
        if not (new := [photo for photo in photos if photo not in back]):
            return Added(said)
        show = partial(setattr, self, "glimpse")
        with ThreadPoolExecutor(1) as pool, ExitStack() as at_last:
            at_last.callback(show, None)
            if len(new) == 1:  # which leaves a core idle
                pool.submit(self._analyst.expect_close_up)
            state = self._session.catch_up()
            look = partial(find_board, self._session.album, state) if plan else None
            into = Puzzle(self.folder, state.photos, look, parter_for(self._session.album, state), show)
            batch = read(new, into, stretch(progress, 0, 0.85))
            added = save(self._session, state, batch, stretch(progress, 0.85, 1), plan, keep_undone)
        return replace(added, sentences=[*added.sentences, *said])

    def read_built_photo(self, photo: Path, progress: Progress = unwatched) -> BoardUpdate:
        """Read a photo of the puzzle as it stands. Nothing changes until the update is accepted."""
        state = self._session.catch_up()
        if state.box is None:
            raise MoveError("A photo of the puzzle so far is lined up with the box, and this puzzle has no box.")
        check_new_grid(state.grid)
        reading = read_built_file(photo, self._session.album, state, stretch(progress, 0, 0.8))
        advice = self.hints(state, 1, stretch(progress, 0.8, 1))
        return plan_update(state, reading, advice.hints, advice.outlines)

    def accept(self, update: BoardUpdate) -> str:
        """Add the update's photo, and bring the board into line with it, as one move."""
        original = update.reading.original
        self._session.move(update.step, {original.file: original.fetch}, lambda latest: latest == update.state)
        return f"Added {update.reading.photo.name}: {update.changes}."

    # Hints and pictures

    def hints(self, state: State | None = None, top: int = TOP, progress: Progress = unwatched) -> Advice:
        """The hints for a state, by default the present one. `progress` may raise Stopped.

        For the present one, a grid or a picture that the pieces now show is taken first.
        """
        for _ in range(MOST_GUESSES if state is None else 0):
            share = 0.6 if self.state.count else 1
            advice, progress = self.hints(self.state, top, stretch(progress, 0, share)), stretch(progress, share, 1)
            with suppress(StorageError):  # the hints are still worth having
                if self.take_grid(advice):
                    continue
            if advice.state == self.state:
                return advice
        state, top = state or self.state, check_top(top)
        if box_is_lost(self._session):
            return Advice(state, {piece: [] for piece in state.pieces}, (BOX_LOST,))
        if max(state.grid) > LONGEST_SIDE:  # which an earlier Jeeves allowed
            why = f"There are no hints for a grid of over {LONGEST_SIDE} pieces a side. Correct it."
            return Advice(state, {piece: [] for piece in state.pieces}, (why,))
        return self._analyst.advise(state, top, progress)

    def take_grid(self, advice: Advice) -> str:
        """Take up the cut, grid or picture that this advice shows, as part of the last move, and say so if it does."""
        shown = shown_board(advice)
        if not shown or not self._session.extend_move(shown, advice.state):
            return ""
        return say_shown(advice.state, self.state)

    def interim(self, matched: State, more_to_come: bool) -> Interim | None:
        """What gives hints to go on with, while photos that came after this state are matched."""
        return None if box_is_lost(self._session) else Interim(self._session.album, matched, more_to_come)

    def report(self, top: int = TOP, progress: Progress = unwatched) -> Report:
        """Every piece with its outlines and hints."""
        return self.report_on(self.hints(top=top, progress=progress))

    def report_on(self, advice: Advice) -> Report:
        state = advice.state
        outlines = [self._pictures.outlines(photo) for photo in state.photos]
        return report_on(advice, lambda seen: outlines[seen.photo][seen.outline], state.notes, self.last_filled())

    def box_picture(self, size: tuple[int, int] | None = None, corners: Corners | None = None) -> np.ndarray:
        """The flattened art as RGB: at this width and height, or else in its own proportions.

        With an Advice's corners, the cells line up even where the lid shows less than the whole puzzle.
        With no box, or one that is set aside, it is the mosaic for the latest hints.
        """
        state, last = self.state, self._analyst.last
        if state.box and state.corners and not (last and last.set_aside):
            return self._pictures.box(state.box, corners or state.corners, size)
        art = self.mosaic(last if last and last.state.grid == state.grid else Advice(state, {}))
        return resized(art, *size) if size else art.copy()

    def mosaic(self, advice: Advice) -> np.ndarray:
        """The placed and surely located pieces, assembled, as RGB. The very same array while they stay the same."""
        return self._mosaic.draw(advice)

    @property
    def box_name(self) -> str:
        """The box photo's own file name, which stays the same if the photo is lost. Empty with no box."""
        return self._session.record.box or ""

    @property
    def box_path(self) -> Path:
        return self._session.album.path(self.state.box_and_corners()[0])

    def photo(self, number: int) -> np.ndarray:
        """A photo of pieces as RGB, at full size. Slow."""
        return read_photo(self._session.album.path(self.state.photos[number].file))

    def cut_out(self, piece: Piece | str, turn: float = 0, size: int = CROP_SIDE) -> np.ndarray:
        """The piece from its newest photo, turned clockwise, as a square of RGBA that holds it at any turn."""
        state = self.state
        seen = state.piece(piece if isinstance(piece, str) else piece.id).newest
        draw, last = partial(self._pictures.cut_out, state.photos[seen.photo], seen.outline), self._analyst.last
        return draw(-turn, size)[:, ::-1].copy() if last and last.is_flipped(seen) else draw(turn, size)

    def outline(self, sighting: Sighting) -> np.ndarray:
        """The (n, 2) x, y of a sighting in its photo's pixels."""
        return self._pictures.outlines(self.state.photos[sighting.photo])[sighting.outline]

    def lies(self, advice: Advice, piece: str) -> str | None:
        """Where a loose piece does on the table, in words."""
        photo = (state := self.state).piece(piece).newest.photo
        return where_they_lie(state, photo, self._pictures.spread(state.photos[photo]), advice.is_mirrored(photo)).get(
            piece
        )

    def lies_joined(self, state: State, piece: str) -> bool:
        """Whether its block is still just as its newest photo shows it."""
        return piece in self.still_in(state, state.pieces[piece].newest.photo).values()

    def still_in(self, state: State, photo: int) -> dict[int, str]:
        """The pieces that have not been taken from where this photo shows them, by their outlines."""
        return still_there(state, photo, self._pictures.spread(state.photos[photo]))

    # Moves

    def correct(
        self,
        size: Grid | int,
        corners: Corners | None = None,
        quarters: int = 0,
        cut: Cut | None = None,
        outline: Outline | None = None,
    ) -> str:
        """Turn the box clockwise, then set its corners, its outline and the grid or the count, as one move.

        A new grid or cut clears the board.
        """
        size = check_count(size) if isinstance(size, int) else check_new_grid(size)
        step = correction(self._session.catch_up(), size, corners and check_corners(corners), quarters, cut, outline)
        if not step:
            return "The grid and corners are as they were." if corners else "The grid is as it was."
        self._session.move(tuple(step))
        said = events.describe(tuple(event for event in step if isinstance(event, events.BoardEvent)))
        return f"{said[0].upper()}{said[1:]}."

    def regrid(self, grid: Grid, progress: Progress = unwatched) -> str:
        """Change the grid, and move each placed piece to its cell on the new one, as one move."""
        state, change = self._session.catch_up(), events.SetGrid(grid=check_new_grid(grid))
        if (grid, "grid") == (state.grid, state.cut):
            return self.correct(grid)
        moves = carried_over(state, grid, self.hints(play(state, [change]), 1, progress).hints) if state.board else []
        progress(SAVING, 1)
        self._session.move((change, *moves), {}, lambda latest: latest == state)
        carried = f", and carried over {len(moves):,} of {counted(len(state.board), 'placed piece')}"
        return f"Changed the grid to {grid}{carried * bool(state.board)}."

    def place(
        self,
        piece: str,
        cell: Spot | None = None,
        turn: float | None = None,
        advice: Advice | None = None,
        hinted: bool | None = None,
    ) -> str:
        """Put a piece in a cell, with the turn of the hint that was followed, if any. With no cell, by its first hint.

        The pieces that are joined to it go with it. That takes hints, so it is slow unless recent `advice` is given.
        """
        state, name = self._session.catch_up(), self._id(piece)
        hinted = hinted if cell else True
        cell, turn = self._pose(name, cell, turn, advice)
        state, last = self.state, advice or self._analyst.last
        there = layout_of(state, (), last.outlines if last else None).lying_at(cell)
        if there != cell and state.board.get(there, name) != name:
            raise MoveError(f"{state.board[there]} is already at {name_cell(cell)}.")
        if not state.joined_to(name) or state.pieces[name].placed == cell:
            return self._move(events.Place(piece=name, cell=cell, turn=turn, hinted=hinted))
        step = place_cluster(state, advice or self.hints(state), name, cell, turn)
        self._move(*_with_help(step, hinted))
        more = sum(type(event) is events.Place for event in step) - 1
        if more:
            return f"Placed {name} at {name_cell(cell)}, with the {counted(more, 'piece')} joined to it."
        return f"Placed {name} at {name_cell(cell)}. It is not clear where that puts what is joined to it."

    def _pose(
        self, piece: str, cell: Spot | None, turn: float | None, advice: Advice | None
    ) -> tuple[Spot, float | None]:
        """What the user means. On a free cut, a square stands for the piece's likeliest pose in it."""
        if cell is None:
            hints = self.hints().hints[piece]
            self.state.check_grid_known()
            if self.state.pieces[piece].placed:
                raise MoveError(f"{piece} is placed, so it has no hint.")
            if not hints:
                raise MoveError(f"There is no hint for {piece}. Give its row and column.")
            return hints[0].spot, hints[0].turn
        self.state.check_grid_known()
        if self.layout.has_rows or not is_cell(cell):
            return cell, turn
        return (advice or self._analyst.last or self.hints()).pose_at(piece, cell, turn)

    def join(
        self, piece: str, other: str, fits: bool = True, advice: Advice | None = None, hinted: bool | None = None
    ) -> str:
        """Say that two pieces fit each other, or do not. Joining a placed piece places the other, as for `place`."""
        state, one, two = self._session.catch_up(), self._id(piece), self._id(other)
        event = events.JoinPieces(piece=one, other=two, fits=fits)
        after = play(state, [event])
        check_join(state, after, event, lambda: advice or self.hints(state))
        # The placed piece nearest to the join says best where the others go.
        block = [after.pieces[name] for name in after.block_of(one)] if fits else []
        anchor = next((known for known in block if known.placed), None)
        if anchor is None or anchor.placed is None or all(known.placed for known in block):
            return self._move(event)
        step = place_cluster(after, advice or self.hints(after), anchor.id, anchor.placed, anchor.turn)
        self._move(event, *_with_help(step, hinted))
        more = sum(type(event) is events.Place for event in step)
        return f"Joined {one} and {two}" + (f", which places {counted(more, 'piece')}." if more else ".")

    def place_group(self, group: Mapping[str, tuple[Spot, float | None]]) -> str:
        """Put several pieces in their cells, each with its turn, as one move."""
        if not group:
            raise MoveError("There are no pieces to place.")
        self._move(
            *(
                events.Place(piece=self._id(name), cell=cell, turn=turn, hinted=True)
                for name, (cell, turn) in group.items()
            )
        )
        return f"Placed {counted(len(group), 'piece')}."

    def reject(self, piece: str, cell: Spot | None = None) -> str:
        """Note that a piece does not fit a cell, or with none its first hint."""
        self._session.catch_up()
        known = self.state.piece(piece)
        if not (cell and known.placed and cell_at(known.placed) == cell):
            return self._move(events.Reject(piece=known.id, cell=self._pose(known.id, cell, None, None)[0]))
        return self._move(events.Reject(piece=known.id, cell=known.placed))

    def lift(self, piece: str) -> str:
        """Take a placed piece back."""
        return self._move(events.Lift(piece=self._id(piece)))

    def remove(self, piece: str) -> str:
        """Drop something that is no piece of this puzzle."""
        return self._move(events.Remove(piece=self._id(piece)))

    def put_in(self, piece: str, advice: Advice, hinted: bool | None = None) -> str:
        """The user has placed a piece, and does not say where. Unless its place is sure, it is only dropped."""
        for hint in advice.hints.get(self._id(piece), [])[:1]:
            if hint.chance >= SURE:
                return self.place(piece, hint.spot, hint.turn, advice, hinted)
        self.remove(piece)
        return f"{piece} is off the table. A photo of the puzzle will show where it went."

    def merge(self, piece: str, other: str) -> str:
        """Make two pieces one, under the older id."""
        one, two = self.state.piece(piece), self.state.piece(other)
        if one != two and (shared := {seen.photo for seen in one.sightings} & {seen.photo for seen in two.sightings}):
            raise MoveError(f"{one.id} and {two.id} are both in photo {letter(min(shared))}, so they are two pieces.")
        return self._move(events.Merge(piece=one.id, other=two.id))

    def part(self, sighting: str) -> str:
        """Make a sighting that was wrongly merged a piece of its own."""
        self._id(sighting)  # a removed piece comes back by undo
        return self._move(events.Part(sighting=parse_id(sighting).id))

    def mark(self, cells: Sequence[Spot], mark: events.Mark | Literal["open"]) -> str:
        """Mark cells without naming their pieces. Those with placed pieces are left alone."""
        state = self._session.catch_up()
        last, cells = self._analyst.last, [cell if cell in state.marks else cell_at(cell) for cell in cells]
        layout = layout_of(replace(state, marks={}), (), last.outlines if last else None)
        free = [cell for cell in cells if cell in state.marks or not state.grid.holds(cell) or not layout.clashes(cell)]
        changing = tuple(cell for cell in free if state.marks.get(cell, "open") != mark)
        if not changing:
            raise MoveError(f"There is nothing to mark: every cell there is {mark} already, or has a placed piece.")
        return self._move(events.MarkCells(cells=changing, mark=mark))

    def check_has_sides(self) -> None:
        if not self.layout.has_rows:
            raise MoveError(NO_SIDES)

    def note_sides(self, cell: Spot, shapes: Mapping[int, events.Shape | None]) -> str:
        """Say what a gap's piece must have on some sides, clockwise from 0 at the top. None withdraws a note."""
        self.state.check_grid_known()
        self.check_has_sides()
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
