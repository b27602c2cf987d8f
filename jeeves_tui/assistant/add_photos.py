"""The path of a photo of pieces into a session, in order: read it, find the pieces seen before, and save.

Reading changes nothing, and takes seconds in which play goes on. Saving is one move.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from operator import eq
from pathlib import Path

import numpy as np

from jeeves_tui.assistant import cache, cuts
from jeeves_tui.assistant.analysis import board_key, recall_cutouts, recall_features
from jeeves_tui.assistant.free.blocks import Parter
from jeeves_tui.assistant.photo_files import (
    Outlined,
    PhotoFile,
    check_file,
    check_files,
    find_outlines,
    no_pieces,
    outlined,
)
from jeeves_tui.assistant.pictures import Crops, Glimpse, crop_pieces, glimpse_of
from jeeves_tui.assistant.table.board_update import Reading
from jeeves_tui.errors import JeevesError, MoveError, PhotoError, one_line
from jeeves_tui.matching.free.cutouts import Cutouts, cut_out_pieces
from jeeves_tui.matching.grid.close_ups import HANDFUL
from jeeves_tui.matching.grid.features import PieceFeatures, describe_pieces
from jeeves_tui.matching.reidentify.outlines import find_free_repeats
from jeeves_tui.matching.reidentify.repeats import find_repeats
from jeeves_tui.parallel import each_photo, meanwhile
from jeeves_tui.progress import SAVING, Progress, stretch
from jeeves_tui.session.album import OUTLINES, Album, Files, encode_outlines, name_for
from jeeves_tui.session.events import AddPhoto, Event, JoinPieces, Merge
from jeeves_tui.session.rules import check_room, play
from jeeves_tui.session.session import Session
from jeeves_tui.session.state import Sighting, State
from jeeves_tui.vision.built import NotLinedUp
from jeeves_tui.vision.built.likeness import FEWEST
from jeeves_tui.vision.photo import read_photo
from jeeves_tui.vision.pieces.sifting import BUILT_PART
from jeeves_tui.wording import counted, letter

CLOSE_UP_TIME = 1  # seconds: a photo that takes longer is of a table, and its built part is then sought alongside


@dataclass(frozen=True)
class NewPhoto:
    """A photo that has been read, and is not yet in the session."""

    event: AddPhoto
    original: Path
    features: PieceFeatures
    files: Files
    outlines: list[np.ndarray]
    joins: Sequence[tuple[int, int]]  # pairs of outlines that lie joined
    cutouts: Callable[[], Cutouts]  # slow, and only wanted for a free cut


@dataclass(frozen=True)
class Batch:
    """What came of reading some photos."""

    photos: list[NewPhoto] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # a sentence on each photo that will not be added
    errors: list[JeevesError] = field(default_factory=list)  # of those, the ones that are unreadable or have no pieces
    later: Sequence[Path] = ()  # not read, since only the first was wanted at once
    boards: list[Reading] = field(default_factory=list)  # of the built part, where that was looked for and seen

    @property
    def events(self) -> list[AddPhoto]:
        return [photo.event for photo in self.photos]

    @property
    def files(self) -> dict[str, Callable[[], bytes]]:
        files = {name: fetch for photo in self.photos for name, fetch in photo.files.items()}
        return files | {board.photo.file: board.original.fetch for board in self.boards}

    @property
    def notes(self) -> list[str]:
        return self.left_out + [f"{photo.name}: {note}" for photo in self.events for note in photo.notes]

    def without(self, known: Iterable[AddPhoto]) -> "Batch":
        """Less the photos that reached the session while these were being read."""
        digests = {_digest(photo) for photo in known if photo.pieces}
        again = [f"{photo.name} is already in this session." for photo in self.events if _digest(photo) in digests]
        photos = [photo for photo in self.photos if _digest(photo.event) not in digests]
        return replace(self, photos=photos, left_out=self.left_out + again)

    def check_any(self) -> "Batch":
        if self.left_out and not self.photos and not self.boards:
            raise NoneAdded(" ".join(self.left_out))
        return self


@dataclass(frozen=True)
class Added:
    """What came of adding photos."""

    sentences: list[str]  # one on the move, then any on what was left out
    piece: str | None = None  # for a close-up: its one piece, new or seen before
    photos: range = range(0)  # the numbers that the photos took
    left_out: tuple[str, ...] = ()  # these two as in Batch
    later: tuple[Path, ...] = ()
    pieces: int = 0  # in the photos
    seen_before: int = 0
    built: tuple[str, ...] = ()  # sentences on what the photos show built


def say_added(some: Sequence[Added]) -> str:
    """As one move."""
    photos, pieces, again = np.sum([(len(one.photos), one.pieces, one.seen_before) for one in some], 0).tolist()
    said = f"Added {counted(photos, 'photo')} with {counted(pieces, 'piece')}"
    said += f", {again:,} of them seen before" * bool(again)
    return " ".join([f"{said}."] * bool(pieces) + [sentence for one in some for sentence in one.built])


@dataclass(frozen=True)
class Search:
    """What the finder made of a photo. It is cached, so that reading which was stopped goes on where it was."""

    outlines: np.ndarray  # the bytes of their file
    notes: np.ndarray
    joins: np.ndarray
    left_out: np.ndarray  # as `outlines`

    @property
    def pieces(self) -> Outlined:
        return Outlined(json.loads(self.outlines.tobytes()), joins=list(map(tuple, self.joins.tolist())))

    @property
    def things(self) -> Outlined:
        """Those that were left out."""
        return Outlined(json.loads(self.left_out.tobytes()))


class NoneAdded(PhotoError):
    """Every photo was looked at and left out. The message says why of each."""


Board = Reading | PhotoError | None  # a photo's built part, or why it has none, unless it was not looked for
# Takes the outlines to ignore, and whether to be quick to give up.
BoardFinder = Callable[[PhotoFile, Sequence[np.ndarray], bool, Progress], Board]


@dataclass(frozen=True)
class Puzzle:
    """What reading needs of the one that the photos are for."""

    folder: Path
    photos: Sequence[AddPhoto] = ()
    find_board: BoardFinder | None = None
    part: Parter | None = None
    show: Callable[[Glimpse], object] | None = None


Reader = Callable[[Sequence[Path], Puzzle, Progress], Batch]
Plan = tuple[list[Event], list[str]]  # what else a move does, and sentences on that
# Takes the state, and the events that add the batch's pieces to it.
Planner = Callable[[State, Sequence[Event], Batch, Progress], Plan]


def read_all(paths: Sequence[Path], into: Puzzle, progress: Progress) -> Batch:
    """For commands: one bad photo refuses them all."""
    check_room(len(into.photos) + len(paths))
    check_files(paths)
    batch = read_usable(paths, into, progress)
    if batch.errors:
        raise batch.errors[0]
    return batch


def read_first(paths: Sequence[Path], into: Puzzle, progress: Progress) -> Batch:
    """For the app, where play starts with the first photo that will do."""
    check_room(len(into.photos) + len(paths))
    for path in paths:  # a mistyped name is best mended while it is still in its field
        check_file(path)
    left_out: list[str] = []
    for done, path in enumerate(paths, 1):
        batch = read_usable([path], into, progress)
        left_out += batch.left_out
        if batch.photos or batch.boards:
            return replace(batch, left_out=left_out, later=paths[done:])
    return Batch(left_out=left_out)


def read_to_start(paths: Sequence[Path], into: Puzzle, progress: Progress) -> Batch:
    """For a new puzzle in the app. A photo with a built part waits until there is a box to line it up with."""
    batch = read_first(paths, into, progress)
    return Batch(later=paths) if any(BUILT_PART in photo.notes for photo in batch.events) else batch


def read_usable(paths: Sequence[Path], into: Puzzle, progress: Progress) -> Batch:
    """Find the pieces in each photo that is new, and look for what is built. A bad one is left out."""
    check_room(len(into.photos) + len(paths))
    batch, files, known, look = Batch(), list[PhotoFile](), into.photos, into.find_board

    def leave_out(error: JeevesError) -> None:
        batch.errors.append(error)
        batch.left_out.append(one_line(str(error)))

    def read(file: PhotoFile, progress: Progress) -> tuple[NewPhoto | JeevesError | None, Board]:
        if (number := numbers.get(file.digest)) is not None:
            close_up = _is_close_up(known[number].pieces, known[number].notes)
            return None, look(file, (), False, progress) if look and not close_up else None
        return _read(file, into, head_start, progress)

    for path in paths:
        try:
            files.append(PhotoFile(path))
        except JeevesError as error:
            leave_out(error)
    numbers = {_digest(photo): number for number, photo in enumerate(known) if photo.pieces}
    firsts = {file.digest: file for file in reversed(files)}
    distinct = [file for file in files if firsts[file.digest] is file]
    head_start = CLOSE_UP_TIME if len(distinct) == 1 else None  # with several photos, no core is idle
    outcomes = dict(zip(distinct, each_photo(distinct, read, progress), strict=True))
    for file in files:
        outcome, board = outcomes.get(file, (None, None))
        if isinstance(board, Reading):
            batch.boards.append(board)
        if isinstance(outcome, NewPhoto):
            numbers[file.digest] = len(known) + len(batch.photos)
            batch.photos.append(_noting(outcome, board))
        elif isinstance(board, Reading):
            continue
        elif outcome:
            leave_out(PhotoError(f"{outcome} {board}") if board and str(board) != str(outcome) else outcome)
        elif (number := numbers.get(file.digest)) is not None:
            batch.left_out.append(one_line(f"{file.path} is already in this session, as photo {letter(number)}."))
    return batch


def _is_close_up(pieces: int, notes: Sequence[str]) -> bool:
    """Then no built part is sought, which would double the wait."""
    return 0 < pieces <= HANDFUL and not notes


def _only_loose(found: Outlined) -> bool:
    """Whether it shows pieces, and nothing that could be lined up."""
    return bool(found.saved) and BUILT_PART not in found.notes and all(len(one) < FEWEST for one in found.blocks)


def _by_the_frame(found: Outlined, board: Reading, look: Callable[[list[np.ndarray]], Board]) -> Reading:
    """A section has more print to line up than a broken frame beside it, and is then taken for all that is built."""
    built = _built_in(found, board)
    more = BUILT_PART in found.notes or len(built) < len(np.unique(found.joins))
    if not built or not more or board.frame > 0.5:
        return board
    other = look([found.outlines[one] for one in built])
    return other if isinstance(other, Reading) and other.frame > board.frame else board


def _built_in(found: Outlined, board: Reading) -> list[int]:
    """The outlines of the blocks that are the built part. That is read by its cells, or it would be listed twice."""
    held = [block for block in found.blocks if np.mean([board.holds(found.outlines[one]) for one in block]) > 0.5]
    return [one for block in held for one in block]


def _noting(photo: NewPhoto, board: Board) -> NewPhoto:
    """The finder's note that it left a built part out gives way to what came of reading that."""
    if board is None or BUILT_PART not in photo.event.notes:
        return photo
    notes = [note for note in photo.event.notes if note != BUILT_PART]
    notes += [] if isinstance(board, Reading) else [f"Left out the built part. {board}"]
    return replace(photo, event=photo.event.model_copy(update={"notes": tuple(notes)}))


def search(session: Path, file: str, pixels: Callable[[], np.ndarray], progress: Progress) -> Search:
    def make() -> Search:
        found = find_outlines(pixels(), progress)
        pieces, things = (
            np.frombuffer(encode_outlines(one.saved), np.uint8) for one in (found, outlined(found.left_out))
        )
        return Search(pieces, np.array(found.notes, str), np.array(found.joins, int), things)

    return cache.recall(session, Search, file, make)


def _read(
    file: PhotoFile, into: Puzzle, head_start: float | None, progress: Progress
) -> tuple[NewPhoto | JeevesError, Board]:
    """A new photo's pieces, and its built part, which is sought alongside once they have had their `head_start`."""
    look, board = into.find_board, None

    @lru_cache(1)
    def pixels() -> np.ndarray:
        read = read_photo(file.path)
        file.fetch()  # or another photo's pieces would be cached under this one's name
        return read

    def shown(found: Outlined) -> Outlined:
        if into.show and len(found.saved) > 1:
            into.show(glimpse_of(pixels(), found.outlines))
        return found

    try:
        with meanwhile(partial(look, file, (), True) if look else lambda _: None, head_start) as looking:
            found = shown(_found(file, pixels, into, stretch(progress, 0, 0.8)))
            if not _is_close_up(len(found.saved), found.notes):
                board = looking.result(partial(progress, "", 0.8))
        if look and isinstance(board, NotLinedUp) and not _only_loose(found):
            board = look(file, (), False, stretch(progress, 0.8, 0.9))
        if look and isinstance(board, Reading):
            board = _by_the_frame(found, board, lambda aside: look(file, aside, False, stretch(progress, 0.9, 1)))
            found = shown(found.without(built)) if (built := _built_in(found, board)) else found
        return _described(file, pixels, found, into.folder), board
    except JeevesError as error:
        return error, board


def _found(file: PhotoFile, pixels: Callable[[], np.ndarray], into: Puzzle, progress: Progress) -> Outlined:
    searched = search(into.folder, file.file, pixels, stretch(progress, 0, 0.85))
    found = replace(searched.pieces, notes=searched.notes.tolist())
    return into.part(pixels(), found, stretch(progress, 0.85, 1)) if into.part else found


def _described(file: PhotoFile, pixels: Callable[[], np.ndarray], found: Outlined, session: Path) -> NewPhoto:
    """All that needs the pixels is done now, and cached, so that the photo is not decoded again."""
    content, outlines = encode_outlines(found.saved), found.outlines
    if not outlines:
        raise no_pieces(file.path, found.notes)
    event = AddPhoto(
        file=file.file,
        name=one_line(file.path.name),
        outlines=name_for(content, OUTLINES),
        pieces=len(outlines),
        notes=tuple(found.notes),
    )
    inputs = event.file, event.outlines
    cache.recall(session, Crops, inputs, lambda: crop_pieces(pixels(), outlines))
    features = cache.recall(session, PieceFeatures, inputs, lambda: describe_pieces(pixels(), outlines))
    cutouts = partial(cache.recall, session, Cutouts, inputs, lambda: cut_out_pieces(read_photo(file.path), outlines))
    files = {event.file: file.fetch, event.outlines: lambda: content}
    return NewPhoto(event, file.path, features, files, outlines, found.joins, cutouts)


def find_merges(state: State, album: Album, batch: Batch, progress: Progress) -> list[Merge]:
    """So that a piece seen before keeps its id and its moves."""
    counts, new = [photo.pieces for photo in (*state.photos, *batch.events)], batch.photos
    sightings = [Sighting(photo, n) for photo, count in enumerate(counts) for n in range(count)]
    numbers, first, then = (
        {seen: n for n, seen in enumerate(sightings)},
        stretch(progress, 0, 0.3),
        stretch(progress, 0.3, 1),
    )
    pieces = [[numbers[seen] for seen in piece.sightings] for piece in state.pieces.values()]
    if len(counts) < 2:
        return []
    odds = cuts.by_outlines([len(one.outlines) for one in new], lambda photo: new[photo].outlines)
    if state.cut == "free" or cuts.is_plainly_free(state, odds):
        cutouts = each_photo(new, lambda photo, _: photo.cutouts(), first)
        known = recall_cutouts(album, state.photos, stretch(first, 1, 1)) or [cutouts[0][:0]] * len(state.photos)
        repeats = find_free_repeats(known, pieces, cutouts, then)
    else:
        features = [photo.features for photo in new]
        before = recall_features(album, state.photos, first) or [features[0][:0]] * len(state.photos)
        repeats = find_repeats(before, pieces, features, then)
    return [Merge(piece=sightings[one].id, other=sightings[again].id, found=True) for one, again in repeats]


def joins_seen(state: State, batch: Batch) -> list[JoinPieces]:
    """Of the blocks in the batch, whose photos are this state's last. What the user has said of a pair stands."""
    tried, joins = set(map(frozenset, state.joins)), []
    for number, photo in enumerate(batch.photos, len(state.photos) - len(batch.photos)):
        for pair in photo.joins:
            one, other = (state.piece(Sighting(number, outline).id).id for outline in pair)
            if frozenset((one, other)) not in tried:
                tried.add(frozenset((one, other)))
                joins.append(JoinPieces(piece=one, other=other, fits=True))
    return joins


def events_for(state: State, album: Album, batch: Batch, progress: Progress) -> list[Event]:
    """Those that add the batch's pieces to a state whose photos are in this album."""
    if not batch.photos:
        return []
    events: list[Event] = [*batch.events, *find_merges(state, album, batch, progress)]
    return [*events, *joins_seen(play(state, events), batch)]


def save(
    session: Session,
    state: State,
    batch: Batch,
    progress: Progress,
    plan: Planner | None = None,
    keep_undone: bool = False,
) -> Added:
    """As one move. It is worked out again whenever another move, made meanwhile, changes what it rests on."""
    while True:
        fresh = batch.without([*state.photos, *(session.record.undone_photos() if keep_undone else ())]).check_any()
        step = events_for(state, session.album, fresh, stretch(progress, 0, 0.6))
        with session.album.as_if_kept(fresh.files, {photo.event.file: photo.original for photo in fresh.photos}):
            more, sentences = plan(state, step, fresh, stretch(progress, 0.6, 1)) if plan else ([], [])
        if not step and not more:
            raise NoneAdded("There is nothing new in that photo.")
        holds = partial(eq if more else _same_pieces, state)
        progress(SAVING, 1)
        try:
            session.move((*step, *more), fresh.files, holds, keep_undone=keep_undone)
        except MoveError:
            if holds(session.state) or (fresh.boards and board_key(state) != board_key(session.state)):
                raise
            state = session.state
        else:
            return _added(state, step, fresh, sentences)


def _added(state: State, step: Sequence[Event], batch: Batch, sentences: list[str]) -> Added:
    merges = [event for event in step if type(event) is Merge]
    pieces, first = sum(photo.pieces for photo in batch.events), len(state.photos)
    close_up = None
    if pieces == 1 and not batch.boards:
        close_up = state.piece(merges[0].piece).id if merges else Sighting(first, 0).id
    added = Added(
        sentences=[],
        piece=close_up,
        photos=range(first, first + len(batch.photos)),
        left_out=tuple(batch.left_out),
        later=tuple(batch.later),
        pieces=pieces,
        seen_before=len(merges),
        built=tuple(sentences),
    )
    return replace(added, sentences=[say_added([added]), *batch.notes])


def _same_pieces(one: State, other: State) -> bool:
    """Whether merges that were found for the one suit the other: they name photos by letter, and pieces by id."""
    ours, theirs = ([piece.sightings for piece in state.pieces.values()] for state in (one, other))
    return one.photos == other.photos and ours == theirs


def _digest(photo: AddPhoto) -> str:
    return photo.file.partition(".")[0]
