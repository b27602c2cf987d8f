"""From a session's state to its hints. The slow evidence is kept, so that after a move only the solver runs.

While new photos are matched, which takes up to a minute, `Interim` gives hints to go on with.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import pairwise
from threading import Lock
from weakref import WeakValueDictionary

import numpy as np

from jeeves_tui.assistant import cache, cuts
from jeeves_tui.assistant.advice import Advice, Laid
from jeeves_tui.assistant.box_photo import as_evidence, read_box
from jeeves_tui.assistant.free.solving import FreeSolver, free_solver
from jeeves_tui.assistant.grids.open_grid import grid_notes, shown_board
from jeeves_tui.assistant.grids.solving import GridSolver, compute_evidence
from jeeves_tui.assistant.photo_files import Outlined
from jeeves_tui.errors import InputError
from jeeves_tui.hint import Hint, Join, Spot
from jeeves_tui.matching.free.cutouts import Cutouts, cut_out_pieces
from jeeves_tui.matching.grid.close_ups import CloseUp, match_close_up, matched_together, with_close_ups
from jeeves_tui.matching.grid.evidence import Evidence
from jeeves_tui.matching.grid.features import PieceFeatures, describe_pieces
from jeeves_tui.matching.grid.picture.scouting import scouted_grid
from jeeves_tui.parallel import HEARTBEAT, each_photo
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.session.album import Album
from jeeves_tui.session.events import AddBuiltPhoto, AddPhoto
from jeeves_tui.session.grid import Grid
from jeeves_tui.session.state import Sighting, State
from jeeves_tui.vision.built import Built, read_built, read_built_area
from jeeves_tui.vision.photo import read_photo

# By their files, which name their content.
_in_use: WeakValueDictionary[tuple[str, str], PieceFeatures] = WeakValueDictionary()

TOP = 5  # hints for each piece, unless more or fewer are asked for
MOST_HINTS = 100  # for each piece: with more, the answer for a large puzzle takes gigabytes
SLOW_FROM = 300  # pieces: with fewer, to match a new photo alone first would save the user next to no time


def recall_features(album: Album, photos: Sequence[AddPhoto], progress: Progress) -> list[PieceFeatures]:
    """For each photo, or none at all if every photo was removed."""

    def recall(photo: AddPhoto, progress: Progress) -> PieceFeatures:
        def make() -> PieceFeatures:
            return describe_pieces(read_photo(album.to_read(photo.file)), Outlined(album.outlines(photo)).outlines)

        inputs = photo.file, photo.outlines
        _in_use[inputs] = features = _in_use.get(inputs) or cache.recall(album.session, PieceFeatures, inputs, make)
        return features

    kept = [photo for photo in photos if photo.pieces]
    found = dict(zip(kept, each_photo(kept, recall, progress), strict=True))
    return [found[photo] if photo.pieces else found[kept[0]][:0] for photo in photos] if kept else []


def recall_cutouts(album: Album, photos: Sequence[AddPhoto], progress: Progress) -> list[Cutouts]:
    """The same for a free cut."""

    def recall(photo: AddPhoto, progress: Progress) -> Cutouts:
        def make() -> Cutouts:
            return cut_out_pieces(read_photo(album.to_read(photo.file)), Outlined(album.outlines(photo)).outlines)

        return cache.recall(album.session, Cutouts, (photo.file, photo.outlines), make)

    kept = [photo for photo in photos if photo.pieces]
    found = dict(zip(kept, each_photo(kept, recall, progress), strict=True))
    return [found[photo] if photo.pieces else found[kept[0]][:0] for photo in photos] if kept else []


def built_inputs(state: State, photo: AddBuiltPhoto) -> object:
    """All that the reading of a built photo depends on."""
    return state.box, state.corners, tuple(state.grid), state.cut, photo.file, photo.to_grid


def recall_built(album: Album, state: State, progress: Progress) -> list[Built]:
    def recall(photo: AddBuiltPhoto, progress: Progress) -> Built:
        def make() -> Built:
            lid, corners = state.box_and_corners()
            pixels, box = read_photo(album.path(photo.file)), read_box(album.path(lid))
            read = read_built if state.cut == "grid" else read_built_area
            return read(pixels, box, np.array(corners), *state.grid, np.array(photo.to_grid), progress)

        return cache.recall(album.session, Built, built_inputs(state, photo), make)

    return each_photo(state.built_photos, recall, progress)


def _inputs(state: State, photos: Sequence[AddPhoto]) -> object:
    built = [(photo.file, photo.to_grid) for photo in state.built_photos]
    files = [(photo.file, photo.outlines) if photo.pieces else None for photo in photos]
    return board_key(state), files, built, _repeats(state, photos)


def _repeats(state: State, photos: Sequence[AddPhoto]) -> list[tuple[int, int]]:
    """Among the sightings of these first photos, counted through them."""
    firsts, seen_again = np.cumsum([0, *(photo.pieces for photo in photos)]).tolist(), defaultdict(list)
    for first, again in state.repeats:
        seen_again[first].append(again)
    pieces = (
        [firsts[photo] + outline for photo, outline in (first, *more) if photo < len(photos) and photos[photo].pieces]
        for first, more in seen_again.items()
    )
    return [pair for sightings in pieces for pair in pairwise(sightings)]


class EvidenceCache:
    """Keeps the latest evidence in memory, with and without the close-ups."""

    def __init__(self, album: Album) -> None:
        self._album = album
        self._computing = Lock()
        self._together: tuple[object, Evidence] | None = None
        self._whole: tuple[object, Evidence] | None = None
        self._features: list[PieceFeatures] = []  # held once there are close-ups, since each new one needs them all

    def evidence(self, state: State, progress: Progress) -> Evidence:
        inputs = board_key(state), state.photos, state.built_photos, state.repeats
        # A second caller waits for the first one's evidence, and can still be stopped meanwhile.
        while not self._computing.acquire(timeout=HEARTBEAT):
            progress("Matching the pieces to the picture", 0)
        try:
            if self._whole is None or self._whole[0] != inputs:
                self._whole = None  # to make room
                self._whole = inputs, self._renewed(state, progress)
            return self._whole[1]
        finally:
            self._computing.release()

    def expect_close_up(self) -> None:
        """Do the part of matching a close-up that needs no photo."""
        if (together := self._together) and together[1].has_picture:
            _ = together[1].calibration.lid.body_colours

    def _renewed(self, state: State, progress: Progress) -> Evidence:
        first = matched_together([photo.pieces for photo in state.photos])
        inputs = _inputs(state, state.photos[:first])
        if self._together is None or self._together[0] != inputs:
            self._together = None
            compute = partial(self._compute, state, first, progress)
            self._together = inputs, cache.recall(self._album.session, Evidence, inputs, compute)
        evidence, numbers = self._together[1], [n for n in range(first, len(state.photos)) if state.photos[n].pieces]
        if not numbers:
            return evidence
        features, close_ups = recall_features(self._album, state.photos, stretch(progress, 0, 0.2)), []
        self._features = features
        for number, start in zip(numbers, np.linspace(0.2, 1, len(numbers), endpoint=False).tolist(), strict=True):
            photo, part = state.photos[number], stretch(progress, start, start + 0.8 / len(numbers))
            match = partial(match_close_up, evidence, features[:first], features[number], number, part)
            close_ups.append(
                cache.recall(self._album.session, CloseUp, (inputs, number, photo.file, photo.outlines), match)
            )
        return with_close_ups(evidence, features, close_ups)

    def _compute(self, state: State, photos: int, progress: Progress) -> Evidence:
        features = recall_features(self._album, state.photos[:photos], stretch(progress, 0, 0.15))
        built = recall_built(self._album, state, stretch(progress, 0.15, 0.2))
        box = None
        if state.box and state.corners:
            box = as_evidence(read_box(self._album.path(state.box)), state.corners, state.count)
        repeats = partial(_repeats, state, state.photos[:photos])
        return compute_evidence(box, state.grid, features, stretch(progress, 0.2, 1), built, state.grid_known, repeats)


def check_top(top: int) -> int:
    if not 1 <= top <= MOST_HINTS:
        raise InputError(f"Ask for 1 to {MOST_HINTS} hints a piece, not {top:,}.")
    return top


class Analyst:
    """Works out hints for the states of one session, in any thread."""

    def __init__(self, album: Album) -> None:
        self._evidence = EvidenceCache(album)
        self._last: Advice | None = None
        self._solver = GridSolver()
        self._album, self._by_outlines = album, lru_cache(2)(self._odds_of_free)
        self._free: tuple[object, FreeSolver] | None = None
        self._matching = Lock()

    def expect_close_up(self) -> None:
        self._evidence.expect_close_up()

    @property
    def last(self) -> Advice | None:
        return self._last

    def advise(self, state: State, top: int, progress: Progress) -> Advice:
        if not state.pieces:
            return Advice(state, {}, grid_notes(state))
        by_outlines = self._by_outlines(state.photos)
        if advice := of_another_cut(state, by_outlines):
            return advice
        if state.cut == "free":
            advice = self._free_solver(state, stretch(progress, 0, 0.9)).advise(state, top, stretch(progress, 0.9, 1))
        else:
            evidence = self._evidence.evidence(state, stretch(progress, 0, 0.8))
            advice = self._solver.advise(state, evidence, top, stretch(progress, 0.8, 1), by_outlines)
        self._last = advice
        return advice

    def scout(self, state: State, progress: Progress) -> Advice:
        """No hints, but in a fraction of their time: another cut or grid, where a few of the pieces show one."""
        if advice := of_another_cut(state, self._by_outlines(state.photos)):
            return advice
        if state.cut == "free" or not state.pieces:
            return Advice(state, {})
        file, corners = state.box_and_corners()
        box = as_evidence(read_box(self._album.path(file)), corners, state.count)
        features = recall_features(self._album, state.photos, stretch(progress, 0, 0.2))
        grid = scouted_grid(box, state.grid, features, stretch(progress, 0.2, 1))
        return Advice(state, {}, better_grid=grid and Grid(*grid))

    def _odds_of_free(self, photos: tuple[AddPhoto, ...]) -> float:
        counts = [photo.pieces for photo in photos]
        return cuts.by_outlines(counts, lambda number: Outlined(self._album.outlines(photos[number])).outlines)

    def _free_solver(self, state: State, progress: Progress) -> FreeSolver:
        def recall(kind: type[cache.Guess], inputs: tuple[int, object], make: Callable[[], cache.Guess]) -> cache.Guess:
            photos = [(photo.file, photo.outlines) if photo.pieces else None for photo in state.photos[: inputs[0]]]
            return cache.recall(self._album.session, kind, (board_key(state), photos, inputs), make)

        def box() -> np.ndarray:
            return read_box(self._album.path(state.box_and_corners()[0]))

        key = board_key(state), state.photos, [one.sightings for one in state.pieces.values() if len(one.sightings) > 1]
        while not self._matching.acquire(timeout=HEARTBEAT):
            progress("Matching the pieces to the picture", 0)
        try:
            if self._free is None or self._free[0] != key:
                self._free = None  # to make room
                cutouts = recall_cutouts(self._album, state.photos, stretch(progress, 0, 0.1))
                self._free = key, free_solver(state, box, cutouts, recall, stretch(progress, 0.1, 1))
            return self._free[1]
        finally:
            self._matching.release()


def of_another_cut(state: State, by_outlines: float) -> Advice | None:
    """No hints, where the outlines alone show that this state's solver need not be asked."""
    none: dict[str, list[Hint]] = {piece: [] for piece in state.pieces}
    if state.cut == "free":
        advice = Advice(state, none, better_cut="grid") if cuts.is_plainly_grid(state, by_outlines) else None
    elif state.box is None:
        advice = Advice(state, none, better_cut="free") if cuts.odds_of_free(state, by_outlines) > 0 else None
    elif not cuts.is_plainly_free(state, by_outlines):
        advice = None
    else:
        advice = Advice(state, none, (cuts.CONTRADICTED,), better_cut="free")
    return advice if advice and shown_board(advice) else None


@dataclass(frozen=True)
class InterimAdvice(Advice):
    """It lacks the pieces that have yet to be matched, and it has no view of the whole to answer questions from."""

    sources: Mapping[str, Advice] = field(default_factory=dict, compare=False, repr=False)  # by piece id

    def neighbours(self, piece: str) -> list[tuple[str, Join]]:
        return self.sources[piece].neighbours(piece) if piece in self.sources else []

    def has_print(self, piece: str) -> bool:
        return piece not in self.sources or self.sources[piece].has_print(piece)

    def heat(self, piece: str) -> np.ndarray:
        return self.sources[piece].heat(piece) if piece in self.sources else super().heat(piece)

    def pose_at(self, piece: str, cell: Spot, turn: float | None) -> tuple[Spot, float | None]:
        return self.sources.get(piece, Advice(self.state, {})).pose_at(piece, cell, turn)

    def as_joined(self, pieces: Sequence[str], turn: float) -> dict[str, tuple[np.ndarray, float]]:
        return self.sources[pieces[0]].as_joined(pieces, turn) if pieces[0] in self.sources else {}

    def block_at(self, state: State, piece: str, cell: Spot, turn: float | None) -> Laid:
        return self.sources.get(piece, Advice(state, {})).block_at(state, piece, cell, turn)


def board_key(state: State) -> object:
    """Equal for states whose cells are the same cells."""
    if state.cut == "free":
        return state.box, state.grid, state.corners, state.outline, state.box or state.count
    return state.box, state.grid, state.grid_known, state.corners, state.box and state.count


def evidence_key(state: State) -> object:
    """Equal for states that share their slow evidence."""
    together = matched_together([photo.pieces for photo in state.photos])
    return board_key(state), state.photos[:together], state.built_photos


def outgrown(matched: State, state: State) -> bool:
    """Whether the later state needs matching again, while what was learnt of the earlier one's photos still holds."""
    same_box = board_key(matched) == board_key(state)
    kept = bool(matched.photos) and state.photos[: len(matched.photos)] == matched.photos
    return same_box and kept and evidence_key(matched) != evidence_key(state)


class Interim:
    """Solves the photos that were matched before, and apart from them the first new one, which is quick to match.

    Its analysts are its own, so they never wait for the long matching. They find the old evidence in the cache.
    """

    def __init__(self, album: Album, matched: State, more_to_come: bool) -> None:
        self._matched, known = matched, len(matched.photos)
        self._parts = {range(known): Analyst(album)}
        if more_to_come or len(matched.pieces) >= SLOW_FROM:
            self._parts[range(known, known + 1)] = Analyst(album)

    def advise(self, state: State, progress: Progress) -> Advice:
        earlier = replace(state, built_photos=self._matched.built_photos)
        parts = {run: analyst.advise(_only(earlier, run), TOP, progress) for run, analyst in self._parts.items()}
        # A hint's turn is from the piece's newest photo, so no other photo can give it.
        sources = {
            name: part for run, part in parts.items() for name in part.hints if state.pieces[name].newest.photo in run
        }
        old = next(iter(parts.values()))
        return InterimAdvice(
            state,
            hints={name: part.hints[name] for name, part in sources.items()},
            notes=old.notes,
            regions={name: part.regions[name] for name, part in sources.items() if name in part.regions},
            corners=old.corners,
            set_aside=old.set_aside,
            outlines={spot: outline for part in parts.values() for spot, outline in part.outlines.items()},
            sources=sources,
        )


def _only(state: State, photos: range) -> State:
    """The state as if these were all its photos. The cells of the other placed pieces count as built."""
    pieces = {}
    for name, piece in state.pieces.items():
        seen = tuple(Sighting(one.photo - photos.start, one.outline) for one in piece.sightings if one.photo in photos)
        if seen == piece.sightings:
            pieces[name] = piece
        elif seen:
            pieces[name] = replace(piece, sightings=seen, turn=piece.turn if piece.newest.photo in photos else None)
    board = {cell: name for cell, name in state.board.items() if name in pieces}
    marks = dict(state.marks)
    marks.update((cell, "built") for cell in state.board if cell not in board)
    return replace(state, photos=state.photos[photos.start : photos.stop], pieces=pieces, board=board, marks=marks)
