"""The puzzle as it stands after some moves. A state never changes, so any thread may hold one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from jeeves_tui.blocks import block_of, neighbours_in
from jeeves_tui.errors import MoveError
from jeeves_tui.hint import Spot
from jeeves_tui.session.events import AddBuiltPhoto, AddPhoto, Mark, Shape
from jeeves_tui.session.grid import Cell, Corners, Cut, Grid, Outline, check_corners, check_grid, provisional_grid
from jeeves_tui.wording import letter

GRID_HELP = "Add photos with more edge pieces, or give the grid."


class Sighting(NamedTuple):
    """One outline in one photo, both counted from 0. Sightings sort oldest first. A7 is photo A's seventh."""

    photo: int
    outline: int

    @property
    def id(self) -> str:
        return f"{letter(self.photo)}{self.outline + 1}"


def parse_id(text: str) -> Sighting:
    """An id as people type it, such as `a7` or `A 07`."""
    match = re.fullmatch(r"\s*([A-Za-z]{1,3})\s*0*([1-9][0-9]{0,8})\s*", text)
    if not match:
        raise MoveError(f"'{text}' is not a piece: an id is a photo's letter and a number, such as A7.")
    photo = 0
    for one in match[1].upper():
        photo = photo * 26 + ord(one) - ord("A") + 1
    return Sighting(photo - 1, int(match[2]) - 1)


@dataclass(frozen=True, slots=True)
class Piece:
    """A piece of cardboard, and what the user has said of it."""

    sightings: tuple[Sighting, ...]  # oldest first
    placed: Spot | None = None
    turn: float | None = None  # clockwise degrees from its newest sighting, where it is placed and that is known
    rejected: frozenset[Spot] = frozenset()
    named_after: Sighting | None = None  # its first sighting, where that photo has been removed

    @property
    def first(self) -> Sighting:
        return self.named_after or self.sightings[0]

    @property
    def id(self) -> str:
        return self.first.id

    @property
    def aliases(self) -> list[str]:
        """The ids of its other sightings."""
        return [seen.id for seen in self.sightings[self.named_after is None :]]

    @property
    def newest(self) -> Sighting:
        return self.sightings[-1]


@dataclass(frozen=True)
class State:
    """All the facts. Rows and columns count from 0."""

    box: str | None  # the box photo's file in the session's folder; None, like the corners, with no box
    grid: Grid  # provisional, unless `grid_known`
    corners: Corners | None
    photos: tuple[AddPhoto, ...] = ()  # one that was removed keeps its place, with no pieces
    built_photos: tuple[AddBuiltPhoto, ...] = ()
    pieces: Mapping[str, Piece] = field(default_factory=dict)  # by id, oldest first
    aliases: Mapping[str, str] = field(default_factory=dict)  # a later sighting's id to its piece's
    board: Mapping[Spot, str] = field(default_factory=dict)  # the ids of the placed pieces
    marks: Mapping[Spot, Mark] = field(default_factory=dict)
    sides: Mapping[tuple[Cell, int], Shape] = field(default_factory=dict)
    tried: Mapping[tuple[str, str], bool] = field(default_factory=dict)  # `joins`, under the ids of the time
    count: int | None = None  # of the puzzle's pieces, as the user gave it, until the user gives the grid
    grid_known: bool = True
    cut: Cut = "grid"
    cut_given: bool = False  # by the user, as more than the rows and columns that setup asks for
    outline: Outline = ()
    # The pairs that Jeeves took for one piece. Corrections leave them, so that no photo need be matched again.
    repeats: tuple[tuple[Sighting, Sighting], ...] = ()

    @classmethod
    def new(cls, box: str | None, grid: Grid | None, corners: Corners | None, count: int | None = None) -> "State":
        """A puzzle with no pieces yet. Without a grid it needs the count."""
        size = check_grid(grid) if grid else provisional_grid(count or 0)
        return cls(box, size, corners and check_corners(corners), count=count, grid_known=grid is not None)

    @property
    def built(self) -> list[Spot]:
        """The filled cells, with or without a known piece, in reading order."""
        return sorted([*self.board, *(cell for cell, mark in self.marks.items() if mark == "built")])

    def check_grid_known(self) -> None:
        if not self.grid_known and self.cut == "free":
            raise MoveError("With no box, a free cut's pieces have no places. Join them to each other.")
        if not self.grid_known:
            raise MoveError(f"The grid is not known yet, so there are no cells to name. {GRID_HELP}")

    def box_and_corners(self) -> tuple[str, Corners]:
        """For what cannot be done without a box."""
        if self.box is None or self.corners is None:
            raise MoveError("This puzzle has no box, so there is no picture to line up with.")
        return self.box, self.corners

    @property
    def joins(self) -> dict[tuple[str, str], bool]:
        """Whether two pieces fit, for the pairs that the user has tried. The older piece comes first."""
        joins = {}
        for pair, fits in self.tried.items():
            pieces = [self.pieces.get(self.aliases.get(name, name)) for name in pair]
            if pieces[0] and pieces[1] and pieces[0] is not pieces[1]:
                one, other = sorted((pieces[0], pieces[1]), key=lambda piece: piece.first)
                joins[one.id, other.id] = fits
        return joins

    def joined_to(self, piece: str) -> list[str]:
        """The pieces that the user has fitted to this one."""
        return [pair[pair[0] == piece] for pair, fits in self.joins.items() if fits and piece in pair]

    def block_of(self, piece: str) -> dict[str, str]:
        return block_of(piece, neighbours_in(self.joins))

    @property
    def notes(self) -> list[str]:
        """What was left out of each photo, and why."""
        return [f"{photo.name}: {note}" for photo in self.photos for note in photo.notes]

    @property
    def files(self) -> set[str]:
        """Of the box photo, and of the others that have not been removed."""
        photos = {one.file for one in self.photos if one.pieces} | {one.file for one in self.built_photos}
        return photos | {self.box} if self.box else photos

    def photo_number(self, file: str) -> int | None:
        """Of the photo of pieces that is kept as this file, unless it was removed."""
        return next((number for number, one in enumerate(self.photos) if one.file == file and one.pieces), None)

    def piece(self, typed: str) -> Piece:
        """The piece with this id, or with a sighting of this id, however it was typed."""
        if typed in self.pieces:
            return self.pieces[typed]
        seen = parse_id(typed)
        piece = self.pieces.get(self.aliases.get(seen.id, seen.id))
        if piece:
            return piece
        if seen.photo >= len(self.photos):
            raise MoveError(f"There is no piece {seen.id}: this session has no photo {letter(seen.photo)}.")
        last = Sighting(seen.photo, self.photos[seen.photo].pieces - 1)
        if seen > last and self.photos[seen.photo].pieces:
            raise MoveError(f"There is no piece {seen.id}: the last in that photo is {last.id}.")
        raise MoveError(f"There is no piece {seen.id}: it was removed.")
