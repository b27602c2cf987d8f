"""Say so when the grid looks wrong or transposed, or the pieces seem to be of another picture or puzzle."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from jeeves_tui.hint import SURE
from jeeves_tui.matching.colour import CAST, TAILS
from jeeves_tui.matching.grid.features import PieceFeatures
from jeeves_tui.matching.grid.picture.flat_box import FlatBox
from jeeves_tui.matching.grid.picture.frame import OBLONG_SPREAD
from jeeves_tui.matching.grid.picture.matcher import CONVINCING, RECOGNISED, TRIAL, Matcher
from jeeves_tui.matching.grid.picture.refit import Refit, as_given
from jeeves_tui.matching.grid.picture.scouting import scouts
from jeeves_tui.matching.grid.picture.sweep import EVERYWHERE
from jeeves_tui.matching.patch import to_lab
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.vision.box.art import SAME_PICTURE, find_pictures, overlap, upright
from jeeves_tui.vision.box.quads import true_shape
from jeeves_tui.vision.pixels import flatten
from jeeves_tui.wording import letter

FEWEST_DETAILED = 4  # detailed pieces; with fewer, a failure says nothing
MISTRACED = 0.1  # share of plain pieces that may look detailed, by glare or by table in their outlines
FEW_KNOWN = 0.2  # share of the detailed pieces that are recognised, under which they are not of this lid
FEW_PLACED = 0.25  # share of the detailed pieces that are anchors: even a blurred lid places over half, another a tenth
ENOUGH_DETAILED = 8  # detailed pieces, from which the lid is likelier at fault than a handful of strays
LINED_UP, NOT_LINED_UP = 0.75, 0.5  # shares of the anchors in the middle of a cell: on a good grid, and on a wrong one
TRIED = 12  # pieces tried on each other grid
OTHER_SIZES = (0.5, 0.7, 0.84, 1.2, 1.42, 2)  # of the rows and columns: the steps between 250, 500 and 1,000 pieces
MOST_CELLS = 6_000  # in a grid that is only tried, to bound the time
REFUTED, ASKEW = 0.02, 0.5  # chances of a grid when another fits far better, and when the pieces do not fit it
FAR_BETTER = 3.0  # log odds that most of the tried pieces must gain on another grid or picture
PICTURES_TRIED, SWATCHES = 6, 16  # of a lid's pictures; colours taken each way from one, to choose those
OTHER_PICTURE = "The pieces match another picture on the box. Move the corners to it."
SET_ASIDE = (
    "The box does not seem to show this puzzle, so the pieces are only matched with each other. "
    "If it does, they may be from another puzzle, or the size or corners may be wrong."
)
UNSETTLED = (
    "The pieces do not yet show how the rows and columns are numbered, so a cell is less sure than its spot on the "
    "picture. Photos of edge pieces from all four sides will settle it."
)


def _better(box: FlatBox, others: Sequence[FlatBox], features: PieceFeatures, progress: Progress) -> FlatBox | None:
    """The one of these other layouts of the lid on which some detailed pieces match far better."""
    some, trials, fits = features[scouts(features, TRIED)], [box, *others], []
    if not others:
        return None
    for number, trial in enumerate(trials):
        given, part = (
            as_given(trial.rows, trial.cols),
            stretch(progress, number / len(trials), (number + 1) / len(trials)),
        )
        matcher = Matcher(trial.lid(given), some, np.zeros(len(some)), trial.cell_oblong, given.slip)
        fits.append(np.median(matcher.run(EVERYWHERE, TRIAL, partial(part, "Checking the grid")).best_fits))
    return trials[int(np.argmax(fits))] if max(fits) > max(RECOGNISED, fits[0] + FAR_BETTER) else None


def _other_grids(box: FlatBox) -> list[FlatBox]:
    rows, cols = box.rows, box.cols
    grids = dict.fromkeys([(cols, rows), *((round(rows * size), round(cols * size)) for size in OTHER_SIZES)])
    return [box.regridded(*grid) for grid in grids if grid != (rows, cols) and 1 < grid[0] * grid[1] <= MOST_CELLS]


def _other_pictures(box: FlatBox, tones: np.ndarray, guessed: bool) -> list[FlatBox]:
    """The lid's other pictures that best explain the pieces' colours. A `guessed` grid takes their shape."""

    def surprise(corners: np.ndarray) -> float:
        colours = to_lab(flatten(box.photo, corners, SWATCHES, SWATCHES)).reshape(-1, 3)
        apart = np.square((tones[:, None] - colours) / CAST).sum(2)
        return -np.log(((1 + apart / TAILS) ** -((TAILS + 3) / 2)).mean(1)).mean()

    def cut(corners: np.ndarray) -> FlatBox:
        shape, cells = true_shape(corners[None], box.photo_size)[0][0], box.rows * box.cols
        if not guessed:
            return FlatBox(box.photo, upright(corners, box.photo, box.cols / box.rows), box.rows, box.cols)
        rows = box.rows if abs(np.log(shape * box.rows / box.cols)) < OBLONG_SPREAD else round((cells / shape) ** 0.5)
        return FlatBox(box.photo, corners, max(rows, 1), max(round(cells / max(rows, 1)), 1))

    others = [one for one in find_pictures(box.photo) if overlap(one, box.corners) < SAME_PICTURE]
    return [cut(corners) for corners in sorted(others, key=surprise)[:PICTURES_TRIED]]


def strange_photos(matcher: Matcher) -> list[str]:
    """A sentence on each photo whose detailed pieces are not on the lid."""
    matched = np.s_[matcher.first :]
    photos, printed = matcher.photos[matched], matcher.features[matched].detailed()
    counts, known = np.bincount(photos, printed), np.bincount(photos, printed & (matcher.best_fits > RECOGNISED))
    telling = counts >= np.maximum(FEWEST_DETAILED, MISTRACED * np.bincount(photos))
    return [
        f"Few pieces in photo {letter(int(photo))} match the box. They may be from another puzzle."
        for photo in np.flatnonzero(telling & (known <= FEW_KNOWN * counts))
    ]


def check_grid_fit(
    box: FlatBox, matcher: Matcher, grid: Refit, guessed: bool, progress: Progress
) -> tuple[Refit, list[str]]:
    """The refit with any further doubt of it, and sentences for the user; none if all looks well."""
    features, rows, cols = matcher.features, box.rows, box.cols
    fits, printed = matcher.best_fits, features.detailed()
    wrong, count_again = f"The grid {rows}x{cols} looks wrong", "Count the pieces down one side and along the top."
    transposed = f"The grid looks transposed: the pieces fit {cols}x{rows} better. Rows come first, then columns."
    if features.are_tiles:
        return grid, []
    if printed.sum() >= FEWEST_DETAILED:
        poor = np.median(fits[printed]) < CONVINCING or grid.agreed < LINED_UP
        # One picture of several is also the size of a finer grid over them all, and it agrees with the count.
        lost = (poor or grid.trust < SURE) and rows * cols <= MOST_CELLS
        pictures = _other_pictures(box, features.faces.tones, guessed) if lost else []
        if picture := _better(box, pictures, features, stretch(progress, 0, 0.5)):
            its = (picture.rows, picture.cols) if (picture.rows, picture.cols) != (rows, cols) else None
            return replace(grid, trust=min(grid.trust, REFUTED), likeliest=its, picture=picture.corners), [
                OTHER_PICTURE
            ]
        if poor and (better := _better(box, _other_grids(box), features, stretch(progress, 0.5, 1))):
            other = better.rows, better.cols
            note = f"{wrong}: the pieces are the size of a grid near {other[0]}x{other[1]}. {count_again}"
            note = transposed if other == (cols, rows) else note
            return replace(grid, trust=min(grid.trust, REFUTED), likeliest=other), [note]
        unplaced = printed[matcher.anchors.pieces].sum() < FEW_PLACED * printed.sum()
        telling = printed.sum() >= max(ENOUGH_DETAILED, MISTRACED * len(printed))
        if telling and unplaced and np.median(fits[printed]) < RECOGNISED:
            return grid, [SET_ASIDE]
        if printed.mean() >= MISTRACED and (fits > RECOGNISED)[printed].mean() < FEW_KNOWN:
            note = "Few pieces match the box. They may be from another puzzle, or the grid or corners may be wrong."
            return replace(grid, trust=min(grid.trust, ASKEW), likeliest=None), [note]
    notes = strange_photos(matcher)
    if grid.likeliest == (cols, rows):
        notes.append(transposed)
    elif grid.likeliest:
        notes.append(f"{wrong}: the pieces line up on {grid.likeliest[0]}x{grid.likeliest[1]}. Correct it.")
    elif grid.agreed < NOT_LINED_UP and len(matcher.anchors) >= 4 * FEWEST_DETAILED:
        notes.append(f"{wrong}, or the art's corners are: the pieces do not line up on it. {count_again}")
        return replace(grid, trust=min(grid.trust, ASKEW)), notes
    elif grid.trust < SURE:
        notes.append(UNSETTLED)
    return grid, notes
