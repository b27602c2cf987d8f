"""What to do with the chosen piece, in a sentence or two. They name no key, so that the phone can show them too."""

from jeeves_tui.assistant.advice import say_region
from jeeves_tui.assistant.questions.doubt import what_would_help
from jeeves_tui.assistant.questions.neighbours import Offer
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.assistant.questions.wording import say_landmark, say_lead, say_offer, say_turn
from jeeves_tui.hint import PROBABLE, SURE
from jeeves_tui.session.grid import name_cell
from jeeves_tui.session.state import Piece
from jeeves_tui.wording import counted


def instructions(selection: Selection, piece: Piece) -> tuple[str, str]:
    """The main sentence, and any more."""
    if offer := selection.offer:
        return say_lead(selection.lead) if selection.lead else say_offer(offer), _how_to_join(selection, offer)
    if piece.placed and not selection.by_neighbour:
        return f"✓ {piece.id} is placed at {name_cell(piece.placed)}.", ""
    if selection.cursor or selection.nudge:
        return _where(selection, piece), _how_to_place(selection, piece)
    return _why_none(selection, piece)


def _where(selection: Selection, piece: Piece) -> str:
    cursor, way_to = selection.cursor, selection.layout.directions
    if hint := selection.hint:
        goes = "goes" if hint.chance >= SURE else "probably goes" if hint.chance >= PROBABLE else "may go"
        return f"{piece.id} {goes} {way_to(hint.spot)}."
    if cursor:
        free = not selection.layout.clashes(cursor)
        return f"You are trying {piece.id} {way_to(cursor)}." if free else f"{piece.id} cannot go there: it is filled."
    if area := selection.area:
        return f"{piece.id} probably goes {way_to((area.rows[0], area.cols[0]), selection.step)}."
    return f"{piece.id} probably goes in {'the numbered cell' if len(selection.cells) == 1 else 'a numbered cell'}."


def _how_to_place(selection: Selection, piece: Piece) -> str:
    advice, hint, said = selection.advice, selection.hint, []
    turn = say_turn(hint.turn) if hint else ""
    if advice and advice.is_face_down(piece.newest):
        said.append(f"Face down: flip it left to right{f', then turn it {turn}' if turn not in ('', 'none') else ''}.")
    elif turn and not selection.neighbours.is_joined(piece.id):
        said.append("It lies the right way up." if turn == "none" else f"Turn it {turn}.")
    if joined := len(selection.neighbours.cluster(piece.id)) - 1:
        said.append(f"It takes along the {counted(joined, 'piece')} joined to it.")
    if advice and (twin := advice.twins.get(piece.id)):
        said.append(f"Its twin {twin} will do as well.")
    return " ".join(said)


def _how_to_join(selection: Selection, offer: Offer) -> str:
    lead, pieces, said = selection.lead, selection.state.pieces, []
    pair = [offer.piece, *([selection.other] if selection.other else [])]
    if backs := [one for one in pair if selection.neighbours.advice.is_face_down(pieces[one].newest)]:
        said.append(f"Face down: first flip {' and '.join(backs)} left to right.")
    if lead and (cell := pieces[lead.other].placed):
        said.append(f"{lead.other} is placed at {name_cell(cell)}.")
    elif landmark := selection.neighbours.landmark(offer.piece, lead.join.facing if lead else offer.facing):
        said.append(say_landmark(*landmark))
    return " ".join(said)


def _why_none(selection: Selection, piece: Piece) -> tuple[str, str]:
    state, advice = selection.state, selection.advice
    if selection.layout.finished:
        return "The puzzle is finished.", ""
    if advice is None or not selection.solved(piece):
        if selection.interim:
            return f"{piece.id} is new.", "Its hints come once the new pieces are matched."
        return f"Thinking about {piece.id}…", ""
    if selection.by_neighbour:
        return f"Jeeves knows no neighbour left to try for {piece.id}.", what_would_help(state)
    if (twin := advice.twins.get(piece.id)) in state.board.values():
        return f"{piece.id} seems to be spare.", f"Its twin {twin} is placed."
    if region := selection.region:
        return f"{piece.id}: {say_region(region, selection.layout)}.", what_would_help(state)
    if "built" in state.marks.values():
        return f"{piece.id} may be built in already, or Jeeves cannot tell where it goes.", what_would_help(state)
    return f"Jeeves cannot tell where {piece.id} goes.", what_would_help(state)
