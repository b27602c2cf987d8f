"""Where a block of joined pieces comes to lie when the user puts one of them in a cell."""

from collections.abc import Mapping

import numpy as np

from jeeves_tui.blocks import laying_order, neighbours_in
from jeeves_tui.solver.grid.arrangements import BROKEN, Pair, lay_out
from jeeves_tui.solver.grid.clusters import OFF_FRAME, QUARTERS, STEPS
from jeeves_tui.solver.grid.problem import Cell
from jeeves_tui.solver.grid.solution import Solution

CERTAIN = 0.98  # chance from which a loose piece is placed with its block: that makes it a fact, which no hint is
UNFORESEEN = 0.002  # chance of a cell and turn, under which the hints say nothing of how the piece would lie there
NO_ROOM = 0.003  # likelihood ratio of a block on a filled cell or off the board: it takes a slip of the user's
SAME_WAY_UP = 20.0  # odds that a placed block is slid and not turned


def place_block(
    solution: Solution,
    joins: Mapping[Pair, bool],
    placed: Mapping[int, Cell],
    built: list[Cell],
    piece: int,
    cell: Cell,
    turn: float | None,
) -> dict[int, tuple[Cell, float | None]]:
    """The cell and turn of this piece, of those in its block that are `placed`, and of the others where that is sure.

    The solution may be from before the latest moves. A cell may be built or off the board, if the block fits no way.
    """
    by_piece, (rows, cols) = solution.problem.by_piece, solution.problem.grid
    block = laying_order(piece, neighbours_in(joins))
    pinned = {one: complex(*placed[one][::-1]) for one in block if one in placed}
    met = by_piece.met(solution.settled_surely())
    arrangements = lay_out(next(iter(pinned), piece), joins, by_piece.seams, met, (rows, cols), pinned)
    pieces, held = np.array(arrangements.pieces), arrangements.pieces.index(piece)

    # Each arrangement at each turn about the piece: (arrangements, quarters, pieces).
    places = (arrangements.places - arrangements.places[:, held, None])[:, None] * QUARTERS[:, None] + complex(
        *cell[::-1]
    )
    turns = (arrangements.turns[:, None] + np.arange(4)[:, None]) % 4
    if turn is None:
        by_turn = solution.turns_in(piece, solution.problem.number(cell)) + UNFORESEEN
    else:
        by_turn = np.arange(4) == round((turn - by_piece.tilts[piece]) / 90) % 4
    weights = arrangements.chances[:, None] * by_turn[turns[..., held]]

    def off_board(places: np.ndarray) -> np.ndarray:
        return (places.real < 0) | (places.real >= cols) | (places.imag < 0) | (places.imag >= rows)

    flat = by_piece.seams.kinds[4 * pieces[:, None] + (np.arange(4) - turns[..., None]) % 4] == 0
    on_border = off_board(places[..., None] + STEPS)
    # A block that the user slides to the border is turned only to bring its own flat sides there.
    unframed = (flat > on_border if pinned else flat != on_border).any((2, 3))
    filled = list({complex(col, row) for row, col in built}.difference(pinned.values()))
    blocked = (off_board(places) | np.isin(places, filled)).any(2)
    weights *= np.where(unframed, OFF_FRAME, 1) * np.where(blocked, NO_ROOM, 1)
    if pinned:
        # What is placed stays where it is if the piece can join it there. Else it slides, even if it then has no room.
        staying = arrangements.places[:, held] == complex(*cell[::-1])
        weights[:, 0] *= np.where(staying, 1 / BROKEN, SAME_WAY_UP / np.where(blocked[:, 0], NO_ROOM, 1))
        fixed = places[..., np.isin(pieces, list(pinned))]
        weights *= (fixed == fixed.reshape(weights.size, -1)[weights.argmax()]).all(2)

    best = np.unravel_index(weights.argmax(), weights.shape)
    same_cell = (places == places[best]) * (weights / weights.sum())[..., None] * (1 - arrangements.unreached())
    sure_cell, sure_turn = (one.sum((0, 1)) > CERTAIN for one in (same_cell, same_cell * (turns == turns[best])))
    degrees = (by_piece.tilts[pieces] + 90 * turns[best]) % 360
    return {
        one: ((int(place.imag), int(place.real)), float(degrees[column]) if sure_turn[column] else None)
        for column, (one, place) in enumerate(zip(arrangements.pieces, places[best].tolist(), strict=True))
        if sure_cell[column] or one in pinned or one == piece
    }
