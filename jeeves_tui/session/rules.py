"""What each event does to the state, and when it is refused. Saved sessions are replayed by these rules."""

from collections.abc import Iterable
from dataclasses import replace
from typing import assert_never

from jeeves_tui.errors import InputError, MoveError
from jeeves_tui.hint import Spot, cell_at, is_cell
from jeeves_tui.session import events
from jeeves_tui.session.events import AddBuiltPhoto
from jeeves_tui.session.grid import (
    Cut,
    Grid,
    check_corners,
    check_count,
    check_grid,
    check_outline,
    name_cell,
    provisional_grid,
)
from jeeves_tui.session.state import Piece, Sighting, State, parse_id
from jeeves_tui.wording import letter

MOST_PHOTOS = 1_000  # room for a close-up of every piece of a common puzzle
MOST_SIGHTINGS = 20_000  # the largest grid photographed twice over

NO_SIDES = "A free cut's gaps have no four sides to note."


def play(state: State, happenings: Iterable[events.Event]) -> State:
    """The state after these events. The state given is left as it is."""
    draft = _Draft(state)
    for event in happenings:
        draft.apply(event)
    return draft.finish()


def check_room(photos: int, sightings: int = 0) -> None:
    """Refuse more photos, or more pieces seen in them, than Jeeves takes for one puzzle."""
    if photos > MOST_PHOTOS:
        raise InputError(f"That makes {photos:,} photos, and the limit is {MOST_PHOTOS:,}.")
    if sightings > MOST_SIGHTINGS:
        raise InputError(f"That makes {sightings:,} pieces in all the photos, and the limit is {MOST_SIGHTINGS:,}.")


class _Draft:
    """A private copy of a state that changes in place, so that a replay costs the same for each move."""

    def __init__(self, state: State) -> None:
        self.start(state)
        self.repeats = list(state.repeats)
        self.shuffled = False  # sorting thousands of pieces would be most of the cost of a move

    def start(self, state: State) -> None:
        self.pieces, self.aliases, self.board = dict(state.pieces), dict(state.aliases), dict(state.board)
        self.marks, self.sides, self.tried = dict(state.marks), dict(state.sides), dict(state.tried)
        self.state = replace(
            state,
            pieces=self.pieces,
            aliases=self.aliases,
            board=self.board,
            marks=self.marks,
            sides=self.sides,
            tried=self.tried,
        )

    def finish(self) -> State:
        if not self.shuffled:
            return self.state
        pieces = dict(sorted(self.pieces.items(), key=lambda item: item[1].first))
        return replace(self.state, pieces=pieces, repeats=tuple(self.repeats))

    def apply(self, event: events.Event) -> None:
        state = self.state
        match event:
            case events.Place():
                self.place(state.piece(event.piece), self.on_board(event.cell), event.turn)
            case events.Reject():
                self.reject(state.piece(event.piece), self.on_board(event.cell))
            case events.Lift():
                self.lift(state.piece(event.piece))
            case events.JoinPieces():
                self.join(state.piece(event.piece), state.piece(event.other), event.fits)
            case events.Merge():
                self.merge(state.piece(event.piece), state.piece(event.other))
                self.repeats += [(parse_id(event.piece), parse_id(event.other))] if event.found else []
            case events.Part():
                self.part(parse_id(event.sighting))
            case events.Remove():
                self.take(state.piece(event.piece))
            case events.MarkCells():
                self.mark(event)
            case events.NoteSide():
                self.note_side(event)
            case events.AddPhoto():
                self.add_photo(event)
            case events.AddPiece():
                self.add_piece(event)
            case events.RemovePhoto():
                self.remove_photo(event)
            case events.AddBuiltPhoto():
                state.box_and_corners()
                self.state = replace(state, built_photos=(*state.built_photos, event))
            case events.SetCorners():
                state.box_and_corners()
                self.state = replace(state, corners=check_corners(event.corners))
            case events.SetGrid():
                self.start(replace(resized(state, check_grid(event.grid)), grid_known=True, count=None, cut_given=True))
            case events.FindGrid():
                self.start(replace(resized(state, check_grid(event.grid)), grid_known=True))
            case events.SetCut():
                self.set_cut(event)
            case events.SetOutline():
                state.box_and_corners()
                self.state = replace(state, outline=check_outline(event.outline))
            case events.TurnBox():
                for _ in range(event.quarters):
                    self.start(turned(self.state))
            case _:
                assert_never(event)

    def set_cut(self, event: events.SetCut) -> None:
        state, count = self.state, check_count(event.count)
        if event.cut == "free" and bool(state.box) != bool(event.grid):
            raise MoveError("A free cut has a map just when it has a box.")
        grid = check_grid(event.grid) if event.grid else provisional_grid(count)
        self.start(
            replace(resized(state, grid, event.cut), grid_known=bool(event.grid), count=count, cut_given=event.given)
        )

    def on_board(self, cell: Spot) -> Spot:
        self.state.check_grid_known()
        grid, free = self.state.grid, self.state.cut == "free"
        if free and not grid.holds(cell):
            where = name_cell((float(cell[0]), cell[1]))
            raise MoveError(f"There is no {where}: the map has {grid.rows} squares down and {grid.cols} across.")
        if not free and not is_cell(cell):
            raise MoveError("The puzzle is cut in rows and columns, so a piece lies in a whole cell.")
        if not grid.holds(cell):
            raise MoveError(f"There is no {name_cell(cell)}: the puzzle has {grid.rows} rows and {grid.cols} columns.")
        return cell

    def check_free(self, cell: Spot) -> None:
        if cell in self.board:
            raise MoveError(f"{self.board[cell]} is already at {name_cell(cell)}.")
        if self.marks.get(cell) == "built":
            raise MoveError(f"The cell at {name_cell(cell)} is marked as built.")

    def take(self, piece: Piece) -> None:
        self.shuffled = True
        del self.pieces[piece.id]
        for alias in piece.aliases:
            del self.aliases[alias]
        if piece.placed:
            del self.board[piece.placed]

    def put(self, piece: Piece) -> None:
        name = piece.id
        self.pieces[name] = piece
        self.aliases.update(dict.fromkeys(piece.aliases, name))
        if piece.placed:
            self.board[piece.placed] = name

    def add_photo(self, photo: events.AddPhoto) -> None:
        photos = self.state.photos
        check_room(len(photos) + 1, sum(one.pieces for one in photos) + photo.pieces)
        if (number := self.state.photo_number(photo.file)) is not None:
            raise MoveError(f"{photo.name} is already in this session, as photo {letter(number)}.")
        number, name = len(photos), letter(len(photos))
        self.pieces.update({f"{name}{n + 1}": Piece((Sighting(number, n),)) for n in range(photo.pieces)})
        self.state = replace(self.state, photos=(*photos, photo))

    def add_piece(self, event: events.AddPiece) -> None:
        photos, number = self.state.photos, self.state.photo_number(event.file)
        if number is None or event.pieces != photos[number].pieces + 1:
            raise MoveError(f"{event.name} is no longer as it was when a piece was added to it.")
        check_room(len(photos), sum(one.pieces for one in photos) + 1)
        self.amend(number, outlines=event.outlines, pieces=event.pieces)
        self.put(Piece((Sighting(number, event.pieces - 1),)))

    def amend(self, number: int, **changes: object) -> None:
        photos, self.shuffled = list(self.state.photos), True
        photos[number] = photos[number].model_copy(update=changes)
        self.state = replace(self.state, photos=tuple(photos))

    def remove_photo(self, event: events.RemovePhoto) -> None:
        state, number = self.state, self.state.photo_number(event.file)
        self.state = replace(state, built_photos=tuple(one for one in state.built_photos if one.file != event.file))
        if number is None:
            if self.state.built_photos == state.built_photos:
                raise MoveError(f"{event.name} is not in this session.")
            return
        self.amend(number, pieces=0, notes=())
        for piece in list(self.pieces.values()):
            rest = [seen for seen in piece.sightings if seen.photo != number]
            if len(rest) < len(piece.sightings):
                self.take(piece)
                if rest:
                    self.put(_seen_as(piece, rest, piece.first))
                elif piece.placed:  # it is still in the puzzle
                    self.marks[piece.placed] = "built"

    def place(self, piece: Piece, cell: Spot, turn: float | None) -> None:
        self.check_free(cell)
        turn = None if turn is None else turn % 360
        self.marks.pop(cell_at(cell), None)  # a lost piece has turned up
        if piece.placed:
            del self.board[piece.placed]
        self.put(Piece(piece.sightings, cell, turn, piece.rejected - {cell}, piece.named_after))

    def lift(self, piece: Piece) -> None:
        if not piece.placed:
            raise MoveError(f"{piece.id} is not placed, so it cannot be lifted.")
        del self.board[piece.placed]
        self.put(replace(piece, placed=None, turn=None))

    def reject(self, piece: Piece, cell: Spot) -> None:
        if cell in piece.rejected:
            raise MoveError(f"{piece.id} is already ruled out at {name_cell(cell)}.")
        piece = replace(piece, rejected=piece.rejected | {cell})
        self.put(piece)
        if piece.placed == cell:
            self.lift(piece)

    def join(self, piece: Piece, other: Piece, fits: bool) -> None:
        if piece is other:
            raise MoveError(f"Those are the same piece, {piece.id}.")
        for pair in (piece.id, other.id), (other.id, piece.id):
            self.tried.pop(pair, None)
        self.tried[piece.id, other.id] = fits

    def merge(self, piece: Piece, other: Piece) -> None:
        if piece is other:
            raise MoveError(f"Those are already the same piece, {piece.id}.")
        if piece.placed and other.placed:
            raise MoveError(f"{piece.id} and {other.id} are both placed. Lift one of them first.")
        self.take(piece)
        self.take(other)
        placed = other if other.placed else piece
        merged = _seen_as(placed, sorted(piece.sightings + other.sightings), min(piece.first, other.first))
        self.put(replace(merged, rejected=(piece.rejected | other.rejected) - {merged.placed}))

    def part(self, sighting: Sighting) -> None:
        photos, listed = self.state.photos, sighting.id in self.pieces or sighting.id in self.aliases
        if not listed and sighting.photo < len(photos) and sighting.outline < photos[sighting.photo].pieces:
            self.shuffled = True
            self.put(Piece((sighting,)))
            return
        piece = self.state.piece(sighting.id)
        rest = [seen for seen in piece.sightings if seen != sighting]
        if not rest:
            raise MoveError(f"{piece.id} was seen only once, so there is nothing to part.")
        # The moves were made under the piece's id, so they stay with the half that keeps it.
        keeps_id, other = sorted([rest, [sighting]])
        self.take(piece)
        self.put(_seen_as(piece, keeps_id, piece.first))
        self.put(Piece(tuple(other)))

    def mark(self, event: events.MarkCells) -> None:
        for cell in map(self.on_board, event.cells):
            if event.mark == "open":
                self.marks.pop(cell, None)
            elif cell not in self.board:  # a rectangle may take in placed pieces
                self.marks[cell] = event.mark

    def note_side(self, event: events.NoteSide) -> None:
        if self.state.cut == "free":
            raise MoveError(NO_SIDES)
        side = cell_at(self.on_board(event.cell)), event.side
        if event.shape:
            self.check_free(event.cell)
            self.sides[side] = event.shape
        else:
            self.sides.pop(side, None)


def _seen_as(piece: Piece, sightings: list[Sighting], first: Sighting) -> Piece:
    """The piece with other sightings. Its turn is measured from the newest, and means nothing if that changes."""
    turn = piece.turn if sightings[-1] == piece.newest else None
    return replace(piece, sightings=tuple(sightings), turn=turn, named_after=None if first in sightings else first)


def turned(state: State) -> State:
    """The state with the picture a quarter turn clockwise."""
    rows, cols = state.grid

    def cell(old: Spot) -> Spot:
        return old[1], rows - 1 - old[0]

    def piece(old: Piece) -> Piece:
        turn = None if old.turn is None else (old.turn + 90) % 360
        return replace(
            old, placed=old.placed and cell(old.placed), turn=turn, rejected=frozenset(map(cell, old.rejected))
        )

    def photo(old: AddBuiltPhoto) -> AddBuiltPhoto:
        across, down, depth = old.to_grid
        back = tuple(rows * w - y for y, w in zip(down, depth, strict=True))
        return old.model_copy(update={"to_grid": (back, across, depth)})

    return replace(
        state,
        grid=Grid(cols, rows),
        corners=state.corners and (state.corners[3], *state.corners[:3]),
        built_photos=tuple(map(photo, state.built_photos)),
        pieces={name: piece(old) for name, old in state.pieces.items()},
        board={cell(old): name for old, name in state.board.items()},
        marks={cell(old): mark for old, mark in state.marks.items()},
        sides={(cell_at(cell(old)), (side + 1) % 4): shape for (old, side), shape in state.sides.items()},
    )


def resized(state: State, grid: Grid, cut: Cut = "grid") -> State:
    """The state with another grid or cut, in which nothing that was said of the old cells holds."""
    if (grid, cut) == (state.grid, state.cut):
        return state

    # A photo of the puzzle so far was lined up with the old grid's cuts, so it goes too, and can be added again.
    loose = {name: Piece(old.sightings, named_after=old.named_after) for name, old in state.pieces.items()}
    return replace(state, grid=grid, cut=cut, built_photos=(), pieces=loose, board={}, marks={}, sides={})
