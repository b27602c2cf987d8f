"""What to do with the chosen piece, in a sentence or two. They name no key, so that the phone can show them too."""

from jeeves_tui.assistant.advice import say_region
from jeeves_tui.assistant.questions.doubt import say_second_try, what_would_help
from jeeves_tui.assistant.questions.neighbours import Offer
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.assistant.questions.wording import say_any, say_facing, say_fits, say_offer, say_turn, say_turning
from jeeves_tui.hint import PROBABLE, SURE
from jeeves_tui.session.state import Piece
from jeeves_tui.wording import counted

MAY_STRAY = 0.15  # chance from which it is worth a look at the piece's back


def instructions(selection: Selection, piece: Piece) -> tuple[str, str]:
    """The main sentence, and any more."""
    if offer := selection.offer:
        return _what_fits(selection, offer), _how_to_join(selection, offer)
    if piece.placed and not selection.by_neighbour:
        return f"✓ {piece.id} is placed at {selection.layout.name_of(piece.placed)}.", ""
    if selection.cursor and selection.cursor == selection.second_try:
        return f"{piece.id} may go {selection.layout.directions(selection.cursor)} after all.", say_second_try("it")
    if not (selection.is_asked(piece.id) or selection.cursor):
        return f"You have {piece.id}.", ""
    stray = selection.neighbours.advice.strays.get(piece.id, 0)
    if stray >= PROBABLE and not selection.cursor:
        return f"{piece.id} does not seem to be from this puzzle.", "Put it aside."
    if selection.cursor or selection.nudge:
        main, more = _where(selection, piece), _how_to_place(selection, piece)
    else:
        main, more = _why_none(selection, piece)
    return main, "It may not be from this puzzle. " * (stray >= MAY_STRAY) + more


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
    if advice and advice.is_face_down(piece.newest):
        turn = say_turn(hint.turn) if hint else ""
        said.append(f"Face down: flip it left to right{f', then give it {turn}' if turn else ''}.")
    elif hint and not selection.neighbours.is_joined(piece.id):
        said.append(say_turning(hint.turn))
    if joined := len(selection.neighbours.cluster(piece.id)) - 1:
        said.append(f"It takes along the {counted(joined, 'piece')} joined to it.")
    if advice and (twin := advice.twins.get(piece.id)):
        said.append(f"Its twin {twin} will do as well.")
    return " ".join(said)


def _what_fits(selection: Selection, offer: Offer) -> str:
    """A piece that has been joined has no top, and no id on it, so the picture is the landmark."""
    fitted, lead, neighbours = selection.fitting, selection.lead, selection.neighbours
    if fitted is None:
        return say_offer(offer)
    placed, side = selection.state.pieces[fitted.against].placed, say_facing(fitted.side)
    side = say_facing(fitted.way) if placed else side
    held = f"{fitted.against}'s block" if selection.is_first_join else "your block"
    held *= neighbours.is_joined(fitted.against)
    held = f"the piece at {selection.layout.name_of(placed)}" if placed else held
    if lead:
        new = fitted.new[0] + "'s block" * neighbours.is_joined(fitted.new[0])
        return f"{new} {say_fits(lead)} at the {side} of {held or fitted.against}, as drawn."
    return f"At the spot on the {side} of {held}: try {say_any(offer.others)}." if held else say_offer(offer)


def _how_to_join(selection: Selection, offer: Offer) -> str:
    fitted, neighbours, said = selection.fitting, selection.neighbours, []
    pair = [offer.piece, *([selection.other] if selection.other else [])]
    alone = [one for one in pair if not (neighbours.is_joined(one) or selection.state.pieces[one].placed)]
    if backs := [one for one in alone if neighbours.advice.is_face_down(selection.state.pieces[one].newest)]:
        said.append(f"Face down: first flip {' and '.join(backs)} left to right.")
    if fitted and fitted.new and (new := fitted.new[0]) in alone:
        turn = say_turn(fitted.turn)
        said.append(f"Give {new} {turn}." if turn else f"{new} lies the right way round.")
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
