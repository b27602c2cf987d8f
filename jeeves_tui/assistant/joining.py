"""Pieces that the user has joined move as one: placing any of them places them all."""

from collections.abc import Callable, Iterator

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.layouts import layout_of
from jeeves_tui.blocks import laying_order, neighbours_in
from jeeves_tui.errors import MoveError
from jeeves_tui.hint import Spot, cell_at
from jeeves_tui.session.events import SIDES, Event, JoinPieces, Lift, Place
from jeeves_tui.session.grid import Cell, name_cell, neighbours
from jeeves_tui.session.state import State
from jeeves_tui.wording import counted

MOST_DEAD_ENDS = 2_000  # in laying out a block, after which its joins are taken on trust, so that a move stays quick


def check_join(state: State, after: State, join: JoinPieces, advise: Callable[[], Advice]) -> None:
    """These checks are not among the session's rules, since a saved join may break them."""
    piece, other = join.piece, join.other
    if state.joins.get((piece, other), state.joins.get((other, piece))) == join.fits:
        raise MoveError(f"{piece} and {other} are already {'joined' if join.fits else 'ruled out as neighbours'}.")
    if not join.fits:
        return
    one, two = state.pieces[piece].placed, state.pieces[other].placed
    if one and two and layout_of(state).are_apart(one, two):
        raise MoveError(f"{piece} and {other} are placed apart. Lift one of them first.")
    if state.cut == "free":  # whose pieces have any number of neighbours
        return
    _check_ring(state, piece, other)
    for name in piece, other:
        joined = len(state.joined_to(name))
        if joined >= len(SIDES):
            raise MoveError(f"{name} is already joined on all four sides.")
        if joined > 1 and joined + (flat := advise().flat_sides(name)) >= len(SIDES):
            raise MoveError(f"{name} has {counted(flat, 'flat side')}, and is already joined on all the others.")
    for placed, why in (False, "the pieces that are joined to them"), (True, "the pieces that are placed"):
        # Joins that were impossible already are not this one's fault.
        if not _can_lie(after, piece, placed) and _can_lie(state, piece, placed) and _can_lie(state, other, placed):
            raise MoveError(f"{piece} and {other} cannot be neighbours: {why} leave no way.")


def _check_ring(state: State, piece: str, other: str) -> None:
    """Neighbours have the two colours of a chessboard, so every ring of pieces is even."""
    block, between = state.block_of(other), []
    name = block.get(piece, other)
    while name != other:
        between.append(name)
        name = block[name]
    if len(between) % 2:
        ring = f"joined through {between[0]}, and a ring of {len(between) + 2} pieces cannot lie on a grid"
        raise MoveError(f"{piece} and {other} cannot be neighbours: they are {ring}.")


def _can_lie(state: State, piece: str, placed: bool) -> bool:
    """Whether the piece's block can be laid out, whatever its sides: anywhere, or among the `placed` pieces."""
    mates = neighbours_in(state.joins)
    first = next((name for name in state.block_of(piece) if state.pieces[name].placed), None) if placed else piece
    if first is None:
        return True
    order, cells, taken = laying_order(first, mates), dict[str, Cell](), set[Cell]()

    def allowed(name: str, cell: Cell) -> bool:
        free = state.grid.holds(cell) and state.board.get(cell, name) == name
        return free and state.pieces[name].placed in (None, cell)

    def options(name: str) -> Iterator[Cell]:
        around = [set(neighbours(cells[other])) for other in mates[name] if other in cells]
        spots = set.intersection(*around) if around else {cell_at(state.pieces[name].placed or (0, 0))}
        return iter([cell for cell in sorted(spots - taken) if not placed or allowed(name, cell)])

    trying, dead_ends = [options(first)], 0
    while trying and dead_ends < MOST_DEAD_ENDS:
        name = order[len(trying) - 1]
        if name in cells:
            taken.remove(cells.pop(name))
        if (cell := next(trying[-1], None)) is None:
            trying.pop()
            dead_ends += 1
        elif len(trying) == len(order):
            return True
        else:
            cells[name] = cell
            taken.add(cell)
            trying.append(options(order[len(trying)]))
    return bool(trying)


def place_cluster(state: State, advice: Advice, piece: str, cell: Spot, turn: float | None) -> list[Event]:
    """The events that put the piece in the cell, with all that is joined to it and is placed or has a sure cell."""
    laid = advice.block_at(state, piece, cell, turn) if state.grid.holds(cell) else {piece: (cell, turn)}
    shifted = any(state.pieces[name].placed not in (None, place) for name, (place, _) in laid.items())
    moving = {name: place for name, place in laid.items() if shifted or not state.pieces[name].placed}
    for name in state.block_of(piece) if shifted and state.grid.holds(cell) else ():
        if state.pieces[name].placed and name not in laid:
            raise MoveError(f"{name} is joined to {piece}, and there are no hints to move it by. Lift it first.")
    for name, (place, _) in moving.items():
        if name != piece and not state.grid.holds(place):
            raise MoveError(f"{name} is joined to {piece}, and would lie off the board.")
        if name != piece and (state.board.get(place, name) not in moving or state.marks.get(place) == "built"):
            raise MoveError(f"{name} is joined to {piece}, and would lie at {name_cell(place)}, which is filled.")
    lifts = [Lift(piece=name) for name in moving if state.pieces[name].placed and len(moving) > 1]
    return [*lifts, *(Place(piece=name, cell=place, turn=own_turn) for name, (place, own_turn) in moving.items())]
