"""Add photos of pieces to a session, in which play may go on while they are read."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from jeeves_tui.assistant.arrivals import SAVING, Added, Arrivals, welcome
from jeeves_tui.assistant.mending import put_back
from jeeves_tui.assistant.merges import find_merges
from jeeves_tui.assistant.studies import recall_looks
from jeeves_tui.errors import MoveError, PhotoError
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.session.events import counted
from jeeves_tui.session.ids import Sighting
from jeeves_tui.session.session import Session
from jeeves_tui.session.state import State


def take_in(
    session: Session, photos: Sequence[Path], progress: Progress, forgiving: bool, first_only: bool, unasked: bool
) -> Added:
    """As one move. If not `forgiving`, it is refused when the photos or pieces change meanwhile."""
    if not photos:
        raise PhotoError("There are no photos to add.")
    if back := put_back(session, photos, progress):
        rest, said = [one for one in photos if one not in back], f"Put back {counted(len(back), 'photo')}."
        added = take_in(session, rest, progress, forgiving, first_only, unasked) if rest else Added([])
        return replace(added, sentences=[*added.sentences, said])
    state = session.catch_up()
    arrivals = welcome(session.folder, photos, state.photos, stretch(progress, 0, 0.85), forgiving, first_only)
    while True:
        state = session.catch_up() if forgiving else state
        try:
            undone = session.record.undone_photos() if unasked else ()
            return _join(session, state, arrivals.less([*state.photos, *undone]), stretch(progress, 0.85, 1), unasked)
        except MoveError:
            if not forgiving or _same_pieces(state, session.state):
                raise


def _join(session: Session, state: State, new: Arrivals, progress: Progress, unasked: bool) -> Added:
    known = recall_looks(session.album, state.photos, stretch(progress, 0, 0.3))
    merges = find_merges(known, state.pieces.values(), new.looks, stretch(progress, 0.3, 1))
    progress(SAVING, 1)
    session.move((*new.photos, *merges), new.files, lambda latest: _same_pieces(state, latest), keep_undone=unasked)
    pieces, first = sum(photo.pieces for photo in new.photos), len(state.photos)
    again = f", {len(merges):,} of them seen before" if merges else ""
    said = f"Added {counted(len(new.photos), 'photo')} with {counted(pieces, 'piece')}{again}."
    close_up = (merges[0].piece if merges else Sighting(first, 0).id) if pieces == 1 else None
    numbers = range(first, first + len(new.photos))
    return Added([said, *new.notes], close_up, numbers, tuple(new.left_out), tuple(new.later))


def _same_pieces(one: State, other: State) -> bool:
    """Whether merges that were found for the one suit the other: they name photos by letter, and pieces by id."""
    ours, theirs = ([piece.sightings for piece in state.pieces.values()] for state in (one, other))
    return one.photos == other.photos and ours == theirs
