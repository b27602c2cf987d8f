"""The state as it is shown while some of a session's files are lost. The moves are still judged by the true one."""

from collections.abc import Sequence
from dataclasses import replace

from jeeves_tui.session.events import AddPhoto, Fact, KeptFile
from jeeves_tui.session.state import Piece, State

BLANK = "This photo is lost, and its loose pieces are left out."


class StandIn(Fact):
    """A file that is used in place of a lost one."""

    lost: KeptFile
    file: KeptFile
    blank: bool  # it shows nothing of what was lost


def as_shown(state: State, stand_ins: Sequence[StandIn]) -> State:
    """With the stand-ins' names, and without the loose pieces of which no picture is left."""
    if not stand_ins:
        return state
    names, blank = {one.lost: one.file for one in stand_ins}, {one.lost for one in stand_ins if one.blank}
    unseen = {number for number, photo in enumerate(state.photos) if {photo.file, photo.outlines} & blank}

    def photo(number: int, old: AddPhoto) -> AddPhoto:
        file, outlines = names.get(old.file, old.file), names.get(old.outlines, old.outlines)
        notes = (*old.notes, BLANK) if number in unseen and old.pieces else old.notes
        return old.model_copy(update={"file": file, "outlines": outlines, "notes": notes})

    def piece(old: Piece) -> Piece:
        first, *later = old.sightings  # the first gives the piece its id
        sightings = first, *(seen for seen in later if seen.photo not in unseen)
        return replace(old, sightings=sightings, turn=old.turn if sightings[-1] == old.newest else None)

    return replace(
        state,
        box=state.box and names.get(state.box, state.box),
        photos=tuple(photo(*one) for one in enumerate(state.photos)),
        built_photos=tuple(one for one in state.built_photos if one.file not in names),
        pieces={
            name: piece(old) if unseen and len(old.sightings) > 1 else old
            for name, old in state.pieces.items()
            if old.placed or any(seen.photo not in unseen for seen in old.sightings)
        },
    )
