"""What a photo of the puzzle as it stands would change, for the user to accept or not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import ceil, sqrt
from pathlib import Path

import numpy as np

from jeeves_tui.assistant import cache
from jeeves_tui.assistant.analysis import built_inputs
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
from jeeves_tui.vision.built import Built, check_is_puzzle, line_up, line_up_by_print, read_built, read_built_area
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
class Reading:
    """One of the user's photos, lined up with the box."""

    original: PhotoFile
    photo: AddBuiltPhoto
    cells: np.ndarray  # (rows, cols) BUILT, OPEN or NOT_SEEN
    built_then: Sequence[Spot]  # in the session, when the photo was given
    area: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)))  # as in Built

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
    near: np.ndarray | None = None,
    aside: Sequence[np.ndarray] = (),
) -> Reading:
    """`near` is as for `line_up`, which ignores the outlines that lie `aside`."""
    original, (box, corners) = PhotoFile(path), state.box_and_corners()
    if box.startswith(original.digest):
        raise PhotoError(one_line(f"{path} is the box photo. Give a photo of the puzzle as it stands."))
    if any(photo.file.startswith(original.digest) for photo in state.built_photos):
        raise PhotoError(one_line(f"{path} is already in this session, as a photo of the puzzle so far."))
    views = read_photo(path), read_photo(album.path(box)), np.array(corners), *state.grid
    if state.cut == "grid":
        to_grid = line_up(
            painted_out(views[0], aside) if aside else views[0], *views[1:], stretch(progress, 0, 0.5), near
        )
        built = read_built(*views, to_grid, stretch(progress, 0.5, 1))
        check_is_puzzle(built, *views[:3], to_grid)
    else:
        finer = ceil(sqrt(ENOUGH_SQUARES / state.grid.cells))
        to_finer = line_up_by_print(
            *views[:3], finer * state.grid.rows, finer * state.grid.cols, stretch(progress, 0, 0.5)
        )
        to_grid = np.diag([1 / finer, 1 / finer, 1]) @ to_finer
        built = _on_the_puzzle(read_built_area(*views, to_grid, stretch(progress, 0.5, 1)), state)
    photo = AddBuiltPhoto(file=original.file, name=path.name, to_grid=to_grid.tolist())
    cache.keep(album.session, built, built_inputs(state, photo))
    return Reading(original, photo, built.cells, state.built, built.area)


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
