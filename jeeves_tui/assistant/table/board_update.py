"""What a photo of the puzzle as it stands would change, for the user to accept or not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import ceil, sqrt
from pathlib import Path

import numpy as np

from jeeves_tui.assistant import cache
from jeeves_tui.assistant.analysis import board_key, built_inputs
from jeeves_tui.assistant.box_photo import read_box
from jeeves_tui.assistant.layouts import layout_of
from jeeves_tui.assistant.photo_files import PhotoFile
from jeeves_tui.errors import PhotoError, one_line
from jeeves_tui.hint import SURE, Hint, Spot, cell_at, is_cell
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.session.album import Album
from jeeves_tui.session.events import AddBuiltPhoto, MarkCells, Place, Step
from jeeves_tui.session.grid import Cell
from jeeves_tui.session.rules import play
from jeeves_tui.session.state import State
from jeeves_tui.vision.built import (
    Built,
    OnLid,
    check_is_puzzle,
    is_plainly_open,
    lay_on_lid,
    line_up,
    line_up_by_print,
    read_built,
    read_built_area,
)
from jeeves_tui.vision.built.cells import read_cells
from jeeves_tui.vision.built.view import carried
from jeeves_tui.vision.photo import read_photo
from jeeves_tui.vision.pieces.wholes import painted_out
from jeeves_tui.wording import counted

BUILT, OPEN, NOT_SEEN = 1, 0, -1
ENOUGH_SQUARES = 200  # to line a photo up by: a small map is divided until it has so many
BODY, MOSTLY = 0.25, 0.75  # squares each way from its middle that a free cut's piece covers; the share that must agree
BY_GLARE = 0.03  # share of a box's squares that may look open
NEARLY = 0.8  # share of what looks built that is known to be, from which a photo with no gap is of the finished puzzle
MOST_NAMED = 5  # pieces in a sentence


@dataclass(frozen=True, eq=False)
class Sighted:
    """What reading a photo on any grid starts from."""

    on_lid: OnLid
    box: np.ndarray  # held, so that the matching need not decode it again
    rough: bool  # whether the reading is only from this, and so not one to save


@dataclass(frozen=True, eq=False)
class Reading:
    """One of the user's photos, lined up with the box."""

    original: PhotoFile
    photo: AddBuiltPhoto
    cells: np.ndarray  # (rows, cols) BUILT, OPEN or NOT_SEEN
    state: State  # of the session, when the photo was given
    area: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)))  # as in Built
    sighted: Sighted | None = None  # on a grid

    @property
    def frame(self) -> float:
        """The share of the border that is built."""
        border = np.ones(self.cells.shape, bool)
        border[1:-1, 1:-1] = False
        return float(np.mean(self.cells[border] == BUILT))

    def holds(self, outline: np.ndarray) -> bool:
        """Whether the middle of an outline in the photo lies in a built cell."""
        col, row = np.floor(carried(outline.mean(0), np.array(self.photo.to_grid))).astype(int).tolist()
        return 0 <= row < self.cells.shape[0] and 0 <= col < self.cells.shape[1] and self.cells[row, col] == BUILT

    def shows(self, kind: int, spot: Spot) -> bool:
        """Whether a piece there would be on what is BUILT, or on what is OPEN."""
        if is_cell(spot) or not self.area.size:
            return bool(self.cells[cell_at(spot)] == kind)
        ends = np.add.outer((0.5 - BODY, 0.5 + BODY), spot) * len(self.area) / len(self.cells)
        (top, left), (bottom, right) = np.maximum(ends, 0).astype(int)
        return bool((self.area[top:bottom, left:right] == kind).mean() > MOSTLY)


@dataclass(frozen=True)
class BoardUpdate:
    """One move, not yet made."""

    state: State  # that it would change
    reading: Reading
    places: tuple[Place, ...]
    built: tuple[Cell, ...]  # with pieces that are not known
    reopened: tuple[Cell, ...]
    missing: tuple[str, ...]  # placed pieces whose cells look open, which only the user may take back

    @property
    def step(self) -> Step:
        built = [MarkCells(cells=self.built, mark="built")] if self.built else []
        reopened = [MarkCells(cells=self.reopened, mark="open")] if self.reopened else []
        return self.reading.photo, *self.places, *built, *reopened

    @property
    def changes(self) -> str:
        """To go inside a sentence."""
        changes = [
            f"{counted(len(self.built), 'cell')} marked as built" if self.built else "",
            f"{counted(len(self.places), 'piece')} placed" if self.places else "",
            f"{counted(len(self.reopened), 'cell')} reopened" if self.reopened else "",
        ]
        return ", ".join(filter(None, changes)) or "no cell changed"

    @property
    def findings(self) -> list[str]:
        built, gaps, unseen = (int((self.reading.cells == kind).sum()) for kind in (BUILT, OPEN, NOT_SEEN))
        sentences = [f"The photo shows {counted(built, 'cell')} built and {gaps:,} open; {unseen:,} not seen."]
        if self.missing:
            more = f" and {len(self.missing) - MOST_NAMED:,} more" if len(self.missing) > MOST_NAMED else ""
            sentences.append(f"Left placed, though open in the photo: {', '.join(self.missing[:MOST_NAMED])}{more}.")
        return sentences

    @property
    def plan(self) -> list[str]:
        """The board in characters, a line for each row."""
        signs = np.select([self.reading.cells == BUILT, self.reading.cells == OPEN], ["#", "."], "?")
        return ["".join(row) for row in signs]


def read_built_file(
    path: Path,
    album: Album,
    state: State,
    progress: Progress,
    aside: Sequence[np.ndarray] = (),
    quick: bool = False,
    rough: bool = False,
) -> Reading:
    """Lining up ignores the outlines that lie `aside`, and may be `quick` to give up.

    Where the grid may yet change, a `rough` reading leaves its slow part to `read_again`.
    """
    original, (file, corners) = PhotoFile(path), state.box_and_corners()
    if file.startswith(original.digest):
        raise PhotoError(one_line(f"{path} is the box photo. Give a photo of the puzzle as it stands."))
    if any(photo.file.startswith(original.digest) for photo in state.built_photos):
        raise PhotoError(one_line(f"{path} is already in this session, as a photo of the puzzle so far."))
    photo, box, (rows, cols) = read_photo(path), read_box(album.path(file)), state.grid
    lid, first, then = (box, np.array(corners)), stretch(progress, 0, 0.5), stretch(progress, 0.5, 1)
    if state.cut == "free":
        finer = ceil(sqrt(ENOUGH_SQUARES / state.grid.cells))
        to_grid = np.diag([1 / finer, 1 / finer, 1]) @ line_up_by_print(
            photo, *lid, finer * rows, finer * cols, first, quick
        )
        built = _on_the_puzzle(read_built_area(photo, *lid, rows, cols, to_grid, then), state)
        return _kept(original, album, state, to_grid, built)
    on_lid = lay_on_lid(painted_out(photo, aside) if aside else photo, *lid, rows, cols, first, quick)
    if rough and is_plainly_open(cells := read_cells(on_lid.cover)):
        event = _event(original, on_lid.to_lid)
        return Reading(original, event, cells, state, sighted=Sighted(on_lid, box, rough=True))
    return _read_on_grid(original, photo, Sighted(on_lid, box, rough=False), album, state, then)


def read_again(board: Reading, album: Album, state: State, progress: Progress) -> Reading:
    """In full, and on this state's board. It is lined up only once with each picture."""
    sighted, path, was = board.sighted, board.original.path, board.state
    if board_key(was) == board_key(state) and not (sighted and sighted.rough):
        return board
    if sighted and (was.corners, was.cut) == (state.corners, state.cut):
        again = _read_on_grid(board.original, read_photo(path), replace(sighted, rough=False), album, state, progress)
    else:
        again = read_built_file(path, album, state, progress)
    return replace(again, state=was)


def _read_on_grid(
    original: PhotoFile, photo: np.ndarray, sighted: Sighted, album: Album, state: State, progress: Progress
) -> Reading:
    views = photo, sighted.box, np.array(state.corners)
    to_grid = line_up(photo, sighted.on_lid, *state.grid, stretch(progress, 0, 0.2))
    built = read_built(*views, *state.grid, to_grid, stretch(progress, 0.2, 1))
    check_is_puzzle(built, *views, to_grid)
    return replace(_kept(original, album, state, to_grid, built), sighted=sighted)


def _event(original: PhotoFile, to_grid: np.ndarray) -> AddBuiltPhoto:
    return AddBuiltPhoto(file=original.file, name=original.path.name, to_grid=to_grid.tolist())


def _kept(original: PhotoFile, album: Album, state: State, to_grid: np.ndarray, built: Built) -> Reading:
    photo = _event(original, to_grid)
    cache.keep(album.session, built, built_inputs(state, photo))
    return Reading(original, photo, built.cells, state, built.area)


def _on_the_puzzle(built: Built, state: State) -> Built:
    """Less the squares outside a free cut's outline. It has no cut lines to tell it from the box, so it needs a gap."""
    bare = layout_of(replace(state, board={}, marks={}))
    cells = np.where(
        np.vectorize(lambda row, col: bare.clashes((row, col)))(*np.indices(state.grid)), NOT_SEEN, built.cells
    )
    if (cells == OPEN).sum() <= BY_GLARE * (cells == BUILT).sum() and len(state.built) < NEARLY * (
        cells == BUILT
    ).sum():
        raise PhotoError(
            "This looks like the box and not the puzzle: it shows no gaps. Photograph what you have built."
        )
    return replace(built, cells=cells.astype(np.int8))


def plan_update(
    state: State,
    reading: Reading,
    hints: Mapping[str, Sequence[Hint]],
    outlines: Mapping[Spot, np.ndarray] | None = None,
) -> BoardUpdate:
    def showing(kind: int) -> set[Cell]:
        return {(row, col) for row, col in np.argwhere(reading.cells == kind).tolist()}

    marked, gaps = {cell_at(cell) for cell, mark in state.marks.items() if mark == "built"}, showing(OPEN)
    fresh, places = showing(BUILT) - marked - set(map(cell_at, state.board)), dict[Spot, Place]()
    for piece, ranked in hints.items():
        best = ranked[0] if ranked and ranked[0].chance >= SURE else None
        if best and (reading.shows(BUILT, best.at) and best[:2] not in marked if best.at else best[:2] in fresh):
            places.setdefault(best.spot, Place(piece=piece, cell=best.spot, turn=best.turn))
    layout = layout_of(replace(play(state, places.values()), marks={}), (), outlines)
    fresh = {cell for cell in fresh - set(map(cell_at, places)) if not layout.clashes(cell)}
    missing = tuple(piece for cell, piece in state.board.items() if reading.shows(OPEN, cell))
    return BoardUpdate(
        state, reading, tuple(places.values()), tuple(sorted(fresh)), tuple(sorted(gaps & marked)), missing
    )
