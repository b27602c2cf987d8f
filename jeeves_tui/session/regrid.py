"""What becomes of the board when the box is turned or the grid changes size."""

from dataclasses import replace

from jeeves_tui.session.events import AddBuiltPhoto
from jeeves_tui.session.grid import Cell, Grid
from jeeves_tui.session.state import Piece, State


def turned(state: State) -> State:
    """The state with the picture a quarter turn clockwise."""
    rows, cols = state.grid

    def cell(old: Cell) -> Cell:
        return old[1], rows - 1 - old[0]

    def piece(old: Piece) -> Piece:
        turn = None if old.turn is None else (old.turn + 90) % 360
        return Piece(old.sightings, old.placed and cell(old.placed), turn, frozenset(map(cell, old.rejected)))

    def photo(old: AddBuiltPhoto) -> AddBuiltPhoto:
        across, down, depth = old.to_grid
        back = tuple(rows * w - y for y, w in zip(down, depth, strict=True))
        return old.model_copy(update={"to_grid": (back, across, depth)})

    top_left, top_right, bottom_right, bottom_left = state.corners
    return replace(
        state,
        grid=Grid(cols, rows),
        corners=(bottom_left, top_left, top_right, bottom_right),
        built_photos=tuple(map(photo, state.built_photos)),
        pieces={name: piece(old) for name, old in state.pieces.items()},
        board={cell(old): name for old, name in state.board.items()},
        marks={cell(old): mark for old, mark in state.marks.items()},
        sides={(cell(old), (side + 1) % 4): shape for (old, side), shape in state.sides.items()},
    )


def resized(state: State, grid: Grid) -> State:
    """The state with another grid, in which nothing that was said of the old cells holds."""
    if grid == state.grid:
        return state

    # A photo of the puzzle so far was lined up with the old grid's cuts, so it goes too, and can be added again.
    loose = {name: Piece(old.sightings) for name, old in state.pieces.items()}
    return replace(state, grid=grid, built_photos=(), pieces=loose, board={}, marks={}, sides={})
