"""Put right a photo that is in the session: add a piece that the finder left out, or remove the photo."""

from dataclasses import replace
from itertools import chain

import cv2
import numpy as np

from jeeves_tui.assistant.add_photos import Added, search
from jeeves_tui.assistant.analysis import recall_built
from jeeves_tui.assistant.photo_files import Outlined, outlined
from jeeves_tui.assistant.table.board_update import BUILT
from jeeves_tui.errors import MoveError, PhotoError, one_line
from jeeves_tui.hint import Spot, cell_at
from jeeves_tui.progress import SAVING, Progress, stretch
from jeeves_tui.session.album import OUTLINES, Album, encode_outlines, name_for
from jeeves_tui.session.events import (
    AddBuiltPhoto,
    AddPhoto,
    AddPiece,
    Event,
    Lift,
    MarkCells,
    Merge,
    Part,
    Remove,
    RemovePhoto,
)
from jeeves_tui.session.history import filled_by_move
from jeeves_tui.session.record import Record
from jeeves_tui.session.rules import play
from jeeves_tui.session.session import Session
from jeeves_tui.session.state import Sighting, State
from jeeves_tui.vision.photo import read_photo
from jeeves_tui.vision.pieces.finder import find_pieces
from jeeves_tui.vision.pieces.sifting import FREE_SIZES, SIZES
from jeeves_tui.wording import counted, letter

AROUND = 1.3  # piece widths each way that are searched again: a whole piece, wherever on it the point is


def _holding(outlines: list[np.ndarray], point: np.ndarray) -> list[np.ndarray]:
    return [one for one in outlines if cv2.pointPolygonTest(np.float32(one), point.tolist(), False) >= 0]


def left_out_of(album: Album, photo: AddPhoto, progress: Progress) -> list[np.ndarray]:
    """Less those that have been added since."""
    found = search(album.session, photo.file, lambda: read_photo(album.path(photo.file)), progress)
    pieces = Outlined(album.outlines(photo)).outlines
    return [one for one in found.things.outlines if not _holding(pieces, one.mean(0))]


def add_piece(session: Session, number: int, point: np.ndarray, progress: Progress) -> Added:
    """Alone, a piece is often traced better than it was in the whole photo, so the place is searched again first."""
    state, album = session.catch_up(), session.album
    if number >= len(state.photos) or not state.photos[number].pieces:
        raise MoveError(f"This session has no photo {letter(number)}.")
    photo = state.photos[number]
    saved = album.outlines(photo)
    pieces, pixels = Outlined(saved).outlines, read_photo(album.path(photo.file))
    for index, outline in enumerate(pieces):
        if _holding([outline], point):
            raise MoveError(f"That is {state.piece(Sighting(number, index).id).id} already.")
    reach = AROUND * np.median([np.ptp(one, axis=0).max() for one in pieces])
    (left, top), (right, bottom) = (np.maximum(point + way * reach, 0).astype(int) for way in (-1, 1))
    part = np.ascontiguousarray(pixels[top:bottom, left:right])
    near = find_pieces(part, stretch(progress, 0, 0.5)).outlines if min(part.shape[:2]) > reach else []
    found = [one + np.array([left, top]) for one in near] + left_out_of(album, photo, stretch(progress, 0.5, 1))
    usual = np.median([cv2.contourArea(np.float32(one)) for one in pieces])
    least, most = FREE_SIZES if state.cut == "free" else SIZES
    found = [one for one in _holding(found, point) if least < cv2.contourArea(np.float32(one)) / usual < most]
    if not found:
        raise PhotoError("No single piece can be traced there. Lay it apart, and photograph it again.")
    content = encode_outlines(saved + outlined(found[:1]).saved)
    file, name = session.true_state.photos[number].file, name_for(content, OUTLINES)
    event = AddPiece(file=file, name=photo.name, outlines=name, pieces=photo.pieces + 1)
    progress(SAVING, 1)
    session.move((event,), {name: lambda: content}, lambda latest: latest.photos == state.photos)
    piece = Sighting(number, photo.pieces).id
    return Added([f"Added {piece} to photo {letter(number)}."], piece)


def photo_named(state: State, typed: str) -> AddPhoto | AddBuiltPhoto:
    lettered = {letter(number): photo for number, photo in enumerate(state.photos) if photo.pieces}
    if photo := lettered.get(typed.strip().upper()):
        return photo
    photos: list[AddPhoto | AddBuiltPhoto] = [*state.built_photos, *lettered.values()]
    alike = {photo.file: photo for photo in photos if one_line(typed) in (photo.name, photo.file)}
    if len(alike) > 1:
        raise MoveError(f"Several photos are called {one_line(typed)}. Give its letter.")
    if not alike:
        raise MoveError(f"This session has no photo '{one_line(typed)}'. Give its letter or its file's name.")
    return alike.popitem()[1]


def removal(session: Session, typed: str, progress: Progress) -> tuple[RemovePhoto, list[Event]]:
    """The event that takes a photo out, and those that reopen what it alone showed built. Later moves stand."""
    state, record = session.true_state, session.record
    photo = photo_named(state, typed)
    event = RemovePhoto(file=photo.file, name=photo.name)
    if all(one.file != photo.file for one in state.built_photos):
        return event, []
    rest = tuple(one for one in session.state.built_photos if one.file != photo.file)
    others = recall_built(session.album, replace(session.state, built_photos=rest), progress)
    staying, filled = {one.file for one in state.built_photos} - {photo.file}, filled_by_move(record, state)
    cells, dropped = list[Spot](), list[Event]()
    for move, step in enumerate((record.opening, *record.steps[: record.position])):
        # What a photo that was removed before filled may have been left standing on this one's word.
        if any(type(one) is AddBuiltPhoto and one.file not in staying for one in step):
            reopened = [
                cell for cell in filled.get(move, []) if not any(one.cells[cell_at(cell)] == BUILT for one in others)
            ]
            cells += reopened
            dropped += _brought_back(record, move, play(state, [event, *dropped])) if reopened else []
    board = play(state, [event]).board
    lifts = [Lift(piece=board[cell]) for cell in cells if cell in board]
    return event, [*lifts, MarkCells(cells=tuple(sorted(cells)), mark="open"), *dropped] if cells else []


def _brought_back(record: Record, move: int, state: State) -> list[Event]:
    """For the loose pieces that a move took to have gone into what is built, as far as their photos are still here."""
    steps, events = (record.opening, *record.steps), list[Event]()
    names = [one.piece for one in steps[move] if type(one) is Remove]
    kept = chain(*steps[:move], (one for one in steps[move] if type(one) is not Remove))
    before = play(record.bare(), kept) if names else state
    known = {seen for piece in state.pieces.values() for seen in piece.sightings}
    for piece in (before.pieces[name] for name in names):
        ids = [seen.id for seen in piece.sightings if state.photos[seen.photo].pieces and seen not in known]
        events += [Part(sighting=name) for name in ids] + [Merge(piece=ids[0], other=name) for name in ids[1:]]
    return events


def say_removal(event: RemovePhoto, before: State, after: State) -> str:
    dropped = sum(not piece.placed for name, piece in before.pieces.items() if name not in after.pieces)
    reopened = len(before.built) - len(after.built)
    changes = [f", and the {counted(dropped, 'loose piece')} seen only there"] * bool(dropped)
    changes += [f". Reopened {counted(reopened, 'cell')}"] * bool(reopened)
    return f"Removed {event.name}{''.join(changes)}."
