"""Pieces that the user has joined move as one: placing any of them places them all."""

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.errors import MoveError
from jeeves_tui.session.events import Event, Lift, Place
from jeeves_tui.session.grid import Cell, name_cell
from jeeves_tui.session.state import State

STEPS = (-1, 0), (0, 1), (1, 0), (0, -1)  # to the cell above, right, below and left


def check_join(state: State, piece: str, other: str, fits: bool) -> None:
    """These checks are not among the session's rules, since later moves may make a saved join break them."""
    if state.joins.get((piece, other), state.joins.get((other, piece))) == fits:
        raise MoveError(f"{piece} and {other} are already {'joined' if fits else 'ruled out as neighbours'}.")
    one, two = state.pieces[piece].placed, state.pieces[other].placed
    if fits and one and two and one != two and (one[0] - two[0], one[1] - two[1]) not in STEPS:
        raise MoveError(f"{piece} and {other} are placed apart. Lift one of them first.")
    for name in (piece, other) if fits else ():
        if len(state.joined_to(name)) >= len(STEPS):
            raise MoveError(f"{name} is already joined on all four sides.")


def _laid_out(state: State, advice: Advice, piece: str, cell: Cell, turn: float) -> dict[str, tuple[Cell, float]]:
    """The cell and turn of each piece in this one's cluster. The advice says by which sides they meet."""
    joins, laid, waiting = state.joins, {piece: (cell, turn)}, [piece]
    while waiting:
        name = waiting.pop()
        (row, col), own_turn = laid[name]
        for other, join in advice.neighbours(name):
            if other not in laid and (joins.get((name, other)) or joins.get((other, name))):
                direction = round((join.facing + own_turn) / 90) % 4
                beside = row + STEPS[direction][0], col + STEPS[direction][1]
                laid[other] = beside, (90 * direction + 180 - join.other_facing) % 360
                waiting.append(other)
    return laid


def place_cluster(state: State, advice: Advice, piece: str, cell: Cell, turn: float | None) -> list[Event]:
    """The events that put the piece in the cell with all that is joined to it; alone if its turn is not known."""
    turn = advice.turn_in(piece, cell) if turn is None else turn
    if turn is None or not state.grid.holds(cell):
        return [] if state.pieces[piece].placed == cell else [Place(piece=piece, cell=cell)]
    laid = _laid_out(state, advice, piece, cell, turn)
    moving = {name: place for name, place in laid.items() if state.pieces[name].placed != place[0]}
    for name, (place, _) in moving.items():
        if name != piece and not state.grid.holds(place):
            raise MoveError(f"{name} is joined to {piece}, and would lie off the board.")
        if name != piece and (state.board.get(place, name) not in moving or state.marks.get(place) == "built"):
            raise MoveError(f"{name} is joined to {piece}, and would lie at {name_cell(place)}, which is filled.")
    lifts = [Lift(piece=name) for name in moving if state.pieces[name].placed and len(moving) > 1]
    return [*lifts, *(Place(piece=name, cell=place, turn=own_turn) for name, (place, own_turn) in moving.items())]
