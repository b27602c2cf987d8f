"""What needs no session: hints for some photos, and tile puzzles made from a picture. Nothing is saved or cached."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
from PIL import Image

from jeeves_tui import outputs
from jeeves_tui.assistant import cuts
from jeeves_tui.assistant.advice import Advice, PieceReport, Report, report_on
from jeeves_tui.assistant.analysis import of_another_cut
from jeeves_tui.assistant.box_photo import as_evidence, beside_art, too_small, turned_to_fit, whole
from jeeves_tui.assistant.free.sightings import forgetting
from jeeves_tui.assistant.free.solving import free_solver
from jeeves_tui.assistant.grids.open_grid import MOST_GUESSES, PICTURE_CHOSEN, check_size, shown_board
from jeeves_tui.assistant.grids.solving import GridSolver, compute_evidence
from jeeves_tui.assistant.layouts import layout_of
from jeeves_tui.assistant.photo_files import (
    Outlined,
    PhotoFile,
    check_file,
    check_files,
    find_outlines,
    is_photo,
    no_pieces,
    outlined,
)
from jeeves_tui.errors import InputError
from jeeves_tui.matching import classic
from jeeves_tui.matching.classic import listing
from jeeves_tui.matching.free.cutouts import Cutouts, cut_out_pieces
from jeeves_tui.matching.grid.features import PieceFeatures, describe_pieces
from jeeves_tui.matching.reidentify.outlines import find_free_repeats
from jeeves_tui.matching.reidentify.repeats import find_repeats
from jeeves_tui.matching.rows import Table
from jeeves_tui.parallel import each_photo, meanwhile
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.session.events import Merge
from jeeves_tui.session.grid import Cell, Corners, Cut, Grid, provisional_grid
from jeeves_tui.session.rules import check_room, play
from jeeves_tui.session.state import Piece, Sighting, State, parse_id
from jeeves_tui.vision.photo import read_photo
from jeeves_tui.vision.pixels import flatten
from jeeves_tui.vision.tiles import shuffle, tile_outlines
from jeeves_tui.wording import letter

Study = TypeVar("Study")


FIRST_GUESS = 0.55  # share of the progress: a grid that is guessed from the count is often matched again
PLAINLY_FREE = 5.0  # log odds by one photo's outlines
FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".tif": "TIFF", ".tiff": "TIFF"}
# As faithful as each format allows: JPEG's usual coarse colour would bleed from tile to tile.
OPTIONS: dict[str, dict[str, int]] = {"JPEG": {"quality": 95, "subsampling": 0}, "WEBP": {"lossless": True}}


@dataclass(frozen=True)
class Question:
    """Where do the pieces in these photos go?"""

    box: Path
    photos: Sequence[Path]
    grid: Grid | int  # the default method can find the grid of a jigsaw from its piece count
    corners: Corners | None
    top: int
    tiles: bool  # each photo is a gapless grid of tiles, and the box is all picture
    cut: Cut | None = None  # unless the pieces are to tell it


@dataclass(frozen=True)
class Scan(Generic[Study]):
    """The pieces in some photos."""

    entries: list[PieceReport]
    notes: list[str]
    studies: dict[int, Study]  # what was made of each photo that has pieces, by its number
    joins: list[tuple[int, int]]  # the entries that interlock
    are_tiles: bool
    paths: Sequence[Path]


def scan(photos: Sequence[Path], progress: Progress) -> Scan[None]:
    """Only find the pieces."""
    return _scan(photos, None, lambda photo, outlines: None, progress)


def ask(question: Question, progress: Progress) -> Report:
    """Hints by the default method."""
    study, (_, count) = partial(_Read.of, tiles=question.tiles), check_size(question.grid, question.box, None)
    cuts.check_cut(question.cut, question.grid)
    box, corners, grid, seen = _read(question, study, stretch(progress, 0, 0.45))
    bare = State(question.box.name, grid or provisional_grid(count or 0), corners, count=count)
    bare = play(bare, cuts.opening(bare, grid, cuts.traced(box, corners) if count else (), question.cut))
    report = _solve(bare, box, seen, question.top, stretch(progress, 0.45, 1))
    return replace(
        report,
        warnings=[*(_doubts(question, corners, report.grid) if report.layout.has_rows else ()), *report.warnings],
    )


def _given_grid(question: Question) -> Grid:
    if isinstance(question.grid, int):
        raise InputError("--tiles and --method classic need rows and columns, such as --grid 27x38.")
    return question.grid


def ask_without_box(photos: Sequence[Path], grid: Grid | int, top: int, cut: Cut | None, progress: Progress) -> Report:
    """Hints by shape and by the print along the seams. `grid` may be the piece count."""
    size, count = check_size(grid, None, None)
    cuts.check_cut(cut, grid)
    seen, bare = _scan(photos, None, _Read.of, stretch(progress, 0, 0.45)), State.new(None, size, None, count)
    return _solve(play(bare, cuts.opening(bare, None, (), cut)), None, seen, top, stretch(progress, 0.45, 1))


@dataclass
class _Read:
    """One photo's pieces, read at once for the cut that they seem to have, and for the other if it is asked for."""

    outlines: list[np.ndarray]
    features: PieceFeatures | None = None
    cutouts: Cutouts | None = None

    @classmethod
    def of(cls, photo: np.ndarray, outlines: list[np.ndarray], tiles: bool = False) -> "_Read":
        if (
            not tiles
            and cuts.by_outlines([len(outlines)], lambda _: outlines[:: 1 + len(outlines) // 20]) > PLAINLY_FREE
        ):
            return cls(outlines, cutouts=cut_out_pieces(photo, outlines))
        return cls(outlines, features=describe_pieces(photo, outlines, tiles=tiles))

    def on_grid(self, path: Path) -> PieceFeatures:
        self.features = self.features or describe_pieces(read_photo(path), self.outlines)
        return self.features

    def free(self, path: Path) -> Cutouts:
        self.cutouts = self.cutouts or cut_out_pieces(read_photo(path), self.outlines)
        return self.cutouts


class _Adviser:
    """Hints for the pieces that were scanned, on any grid or cut."""

    def __init__(self, box: np.ndarray | None, seen: Scan[_Read], top: int) -> None:
        self._box, self._seen, self._top = box, seen, top
        self.outlines = {parse_id(entry.id): entry.sightings[0][1] for entry in seen.entries}
        counts = np.bincount([one.photo for one in self.outlines]).tolist()
        self._by_outlines = -np.inf if seen.are_tiles else cuts.by_outlines(counts, self._outlines_in)
        self._repeats: list[tuple[int, int]] | None = None  # on a grid

    def advise(self, bare: State, progress: Progress) -> Advice:
        """For a state that has no pieces yet."""
        if advice := of_another_cut(self._with_pieces(bare, []), self._by_outlines):
            return advice
        return (self._on_grid if bare.cut == "grid" else self._free)(bare, progress)

    def _outlines_in(self, photo: int) -> list[np.ndarray]:
        return [outline for seen, outline in self.outlines.items() if seen.photo == photo]

    def _each(self, read: Callable[[_Read, Path], Table], progress: Progress) -> list[Table]:
        """For each photo up to the last with pieces."""
        seen, numbers = self._seen, list(self._seen.studies)
        found = each_photo(numbers, lambda photo, _: read(seen.studies[photo], seen.paths[photo]), progress)
        return [found[numbers.index(photo)] if photo in numbers else found[0][:0] for photo in range(max(numbers) + 1)]

    def _with_pieces(self, bare: State, repeats: list[tuple[int, int]]) -> State:
        sightings = list(self.outlines)
        tried = {(sightings[one].id, sightings[other].id): True for one, other in self._seen.joins}
        merges = [Merge(piece=sightings[first].id, other=sightings[again].id) for first, again in repeats]
        return play(replace(bare, pieces={one.id: Piece((one,)) for one in sightings}, tried=tried), merges)

    def _on_grid(self, bare: State, progress: Progress) -> Advice:
        art = as_evidence(self._box, bare.corners, bare.count) if self._box is not None and bare.corners else None
        features = self._each(_Read.on_grid, stretch(progress, 0, 0))
        unsought = self._repeats is None and not self._seen.are_tiles
        with meanwhile(partial(find_repeats, [], [], features if unsought else [])) as seeking:

            def repeats() -> list[tuple[int, int]]:
                self._repeats = self._repeats or seeking.result()
                return self._repeats

            part = stretch(progress, 0, 0.8)
            evidence = compute_evidence(art, bare.grid, features, part, (), bare.grid_known, repeats)
        state = self._with_pieces(bare, self._repeats or [])
        return GridSolver().advise(state, evidence, self._top, stretch(progress, 0.8, 1), self._by_outlines)

    def _free(self, bare: State, progress: Progress) -> Advice:
        cutouts = self._each(_Read.free, stretch(progress, 0, 0.1))
        state = self._with_pieces(bare, find_free_repeats([], [], cutouts, stretch(progress, 0.1, 0.2)))
        solver = free_solver(state, partial(np.asarray, self._box), cutouts, forgetting, stretch(progress, 0.2, 1))
        return solver.advise(state, self._top, stretch(progress, 1, 1))


def _solve(bare: State, box: np.ndarray | None, seen: Scan[_Read], top: int, progress: Progress) -> Report:
    adviser, share, state = _Adviser(box, seen, top), FIRST_GUESS if bare.count else 0.9, bare
    advice, taken = adviser.advise(state, stretch(progress, 0, share)), list[object]()
    while (
        not advice.better_count and (shown := shown_board(advice)) and shown not in taken and len(taken) < MOST_GUESSES
    ):
        part = stretch(progress, 1 - (1 - share) / 2 ** len(taken), 1 - (1 - share) / 2 ** (len(taken) + 1))
        state = play(state, shown)
        advice = adviser.advise(state, part)
        taken.append(shown)
    notes = seen.notes + [PICTURE_CHOSEN] * (state.corners != bare.corners)
    report = report_on(advice, adviser.outlines.__getitem__, notes)
    progress("Solving", 1)
    # A tile has no tab or blank to name.
    return (
        replace(report, entries=[replace(one, neighbours=()) for one in report.entries]) if seen.are_tiles else report
    )


def ask_classic(question: Question, table_mask: bool, pieces: int | None, progress: Progress) -> Report:
    """Hints by the classic method. `pieces` is the whole puzzle's count, where the grid is coarser than the puzzle."""
    grid = _given_grid(question)

    def study(photo: np.ndarray, outlines: list[np.ndarray]) -> np.ndarray:
        photo = classic.mask_table(photo) if table_mask else photo
        if question.tiles:
            return classic.describe_tiles(photo, *grid)
        return classic.describe_cut_outs(photo, outlines, max(pieces or grid.cells, len(outlines)))

    box, corners, _, seen = _read(question, study, progress)
    # Flattened larger than it is needed, so that it is shrunk in the same way as the pieces.
    art = box if corners == whole(box) else flatten(box, np.array(corners), 2 * classic.SIDE, 2 * classic.SIDE)
    cells = classic.describe_tiles(art, *grid)
    hints = classic.match(np.concatenate(list(seen.studies.values())), cells, grid.cols, question.top, pieces or 0)
    entries = [replace(entry, hints=ranked) for entry, ranked in zip(seen.entries, hints, strict=True)]
    return Report(
        layout_of(State(question.box.name, grid, corners)), entries, seen.notes, _doubts(question, corners, grid)
    )


def _read(
    question: Question, study: Callable[[np.ndarray, list[np.ndarray]], Study], progress: Progress
) -> tuple[np.ndarray, Corners, Grid | None, Scan[Study]]:
    """The box, its art's corners, the grid or a guess at it, and the pieces."""
    check_room(len(question.photos))
    check_files([question.box, *question.photos])
    tiles = _given_grid(question) if question.tiles else None
    pieces = partial(_scan, question.photos, tiles, study)
    if tiles:
        check_tiles(question.box, box := read_photo(question.box), tiles)
        if question.corners is None:
            return box, whole(box), tiles, pieces(progress)
    return beside_art(question.box, question.grid, question.corners, pieces, progress)


def _doubts(question: Question, corners: Corners, grid: Grid) -> list[str]:
    if question.tiles:
        return []
    return ([] if question.corners else turned_to_fit(corners, grid)) + too_small(corners, grid)


def _scan(
    paths: Sequence[Path],
    tiles: Grid | None,
    study: Callable[[np.ndarray, list[np.ndarray]], Study],
    progress: Progress,
) -> Scan[Study]:
    def read(path: Path, progress: Progress) -> tuple[Outlined, list[Study]]:
        photo = read_photo(path)
        if tiles:
            check_tiles(path, photo, tiles)
        found = outlined(tile_outlines(photo, *tiles)) if tiles else find_outlines(photo, progress)
        return found, [study(photo, found.outlines)] if found.saved else []

    check_room(len(paths), len(paths) * tiles.cells if tiles else 0)
    check_files(paths)
    seen: Scan[Study] = Scan([], [], {}, [], bool(tiles), paths)
    firsts: dict[str, int] = {}
    for number, path in enumerate(paths):
        if (first := firsts.setdefault(PhotoFile(path).digest, number)) != number:
            seen.notes.append(f"{path} is the same as photo {letter(first)}, and is left out.")
    results = each_photo([paths[number] for number in firsts.values()], read, progress)
    for number, (found, studies) in zip(firsts.values(), results, strict=True):
        path, before = paths[number], len(seen.entries)
        seen.joins.extend((before + one, before + other) for one, other in found.joins)
        seen.entries.extend(
            PieceReport(Sighting(number, n).id, [(number, one)]) for n, one in enumerate(found.outlines)
        )
        seen.studies.update((number, study) for study in studies)
        if found.saved:
            seen.notes.extend(f"{path.name}: {note}" for note in found.notes)
        else:
            seen.notes.append(str(no_pieces(path, found.notes)))
    if not seen.entries:
        raise no_pieces(paths[0], results[0][0].notes)
    check_room(len(paths), len(seen.entries))
    return seen


def check_listing(out: Path, force: bool, inputs: Sequence[Path]) -> None:
    """When the file's name is forgotten, the next word takes its place: an option, or the first of `*.jpg`."""
    if str(out).startswith("-") or (is_photo(out) and out.resolve() not in map(Path.resolve, inputs)):
        raise InputError(f"--text needs the name of a text file to write, and {out} is none.")
    outputs.check(out, force, inputs)


def write_listing(report: Report, out: Path, force: bool) -> None:
    outputs.write(out, listing((entry.hints for entry in report.entries), report.grid.cols).encode(), force)


def check_tiles(path: Path, picture: np.ndarray, grid: Grid) -> None:
    height, width = picture.shape[:2]
    if height < grid.rows or width < grid.cols:
        raise InputError(f"{path} is only {width} by {height} pixels, too small for a {grid} grid.")


def scramble(path: Path, out: Path, grid: Grid, seed: int, force: bool = False) -> list[Cell]:
    """Write the picture with its tiles shuffled. Returns where each tile belongs, in reading order."""
    check_file(path)
    outputs.check(out, force, [path])
    kind = FORMATS.get(out.suffix.lower())
    if not kind:
        raise InputError(f"Cannot write {out}: its name must end in one of {', '.join(FORMATS)}.")
    picture = read_photo(path)
    check_tiles(path, picture, grid)
    shuffled, homes = shuffle(picture, *grid, seed)
    with outputs.writing(out, force) as file:
        try:
            Image.fromarray(shuffled).save(file, kind, **OPTIONS.get(kind, {}))
        except ValueError as error:  # each format has a longest side
            raise InputError(f"Cannot write {out}: {error}.") from None
    return homes
