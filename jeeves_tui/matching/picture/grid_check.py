"""Say so when the grid looks wrong or transposed, or the pieces seem to come from another puzzle."""

from dataclasses import replace
from functools import partial

import numpy as np

from jeeves_tui.hint import SURE
from jeeves_tui.matching.features import PieceFeatures, detailed
from jeeves_tui.matching.picture.lid import FlatBox
from jeeves_tui.matching.picture.matcher import CONVINCING, RECOGNISED, Matcher
from jeeves_tui.matching.picture.refit import Grid, Refit, as_given
from jeeves_tui.matching.picture.scouting import scouts
from jeeves_tui.matching.picture.sweep import EVERYWHERE
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.wording import letter

FEWEST_DETAILED = 4  # detailed pieces; with fewer, a failure says nothing
MISTRACED = 0.1  # share of plain pieces that may look detailed, by glare or by table in their outlines
TRIED = 12  # pieces tried on each other grid
OTHER_SIZES = (0.5, 0.7, 0.84, 1.2, 1.42, 2)  # of the rows and columns: the steps between 250, 500 and 1,000 pieces
MOST_CELLS = 6_000  # in a grid that is only tried, to bound the time
REFUTED, ASKEW = 0.02, 0.5  # chances of a grid when another fits far better, and when the pieces do not fit it
UNSETTLED = (
    "The pieces do not yet show how the rows and columns are numbered, so every chance is lower. "
    "Photos of edge pieces from all four sides will settle it."
)


def _another_grid(box: FlatBox, features: PieceFeatures, progress: Progress) -> Grid | None:
    """A quite different grid on which some detailed pieces match far better."""
    some, rows, cols = features[scouts(features, TRIED)], box.rows, box.cols
    others = [(cols, rows), *((round(rows * size), round(cols * size)) for size in OTHER_SIZES)]
    grids = [grid for grid in dict.fromkeys([(rows, cols), *others]) if 1 < grid[0] * grid[1] <= MOST_CELLS]
    trials = {}
    for number, grid in enumerate(grids):
        other, given = box.regridded(*grid), as_given(*grid)
        trial = Matcher(other.lid(given), some, np.zeros(len(some)), other.cell_oblong, given.slip)
        trials[grid] = trial.run(
            EVERYWHERE,
            [40],
            partial(stretch(progress, number / len(grids), (number + 1) / len(grids)), "Checking the grid"),
        )
    fits = {grid: float(np.median(trial.best_fits)) for grid, trial in trials.items()}
    best = max(fits, key=fits.__getitem__, default=(rows, cols))
    return best if fits and fits[best] > max(RECOGNISED, fits.get((rows, cols), 0) + 3) else None


def strange_photos(matcher: Matcher) -> list[str]:
    """A sentence on each photo whose detailed pieces are not on the lid."""
    matched = np.s_[matcher.first :]
    photos, printed = matcher.photos[matched], detailed(matcher.features[matched])
    counts, known = np.bincount(photos, printed), np.bincount(photos, printed & (matcher.best_fits > RECOGNISED))
    telling = counts >= np.maximum(FEWEST_DETAILED, MISTRACED * np.bincount(photos))
    return [
        f"Few pieces in photo {letter(int(photo))} match the box. They may be from another puzzle."
        for photo in np.flatnonzero(telling & (known <= 0.2 * counts))
    ]


def check_grid_fit(box: FlatBox, matcher: Matcher, grid: Refit, progress: Progress) -> tuple[Refit, list[str]]:
    """The refit with any further doubt of it, and sentences for the user; none if all looks well."""
    features, rows, cols = matcher.features, box.rows, box.cols
    fits, printed = matcher.best_fits, detailed(features)
    wrong, count_again = f"The grid {rows}x{cols} looks wrong", "Count the pieces down one side and along the top."
    transposed = f"The grid looks transposed: the pieces fit {cols}x{rows} better. Rows come first, then columns."
    if features.are_tiles:
        return grid, []
    if printed.sum() >= FEWEST_DETAILED:
        poor = np.median(fits[printed]) < CONVINCING or grid.agreed < 0.75
        if poor and (other := _another_grid(box, features, progress)):
            note = f"{wrong}: the pieces are the size of a grid near {other[0]}x{other[1]}. {count_again}"
            note = transposed if other == (cols, rows) else note
            return replace(grid, trust=min(grid.trust, REFUTED), likeliest=other), [note]
        if printed.mean() >= MISTRACED and (fits > RECOGNISED)[printed].mean() < 0.2:
            note = "Few pieces match the box. They may be from another puzzle, or the grid or corners may be wrong."
            return replace(grid, trust=min(grid.trust, ASKEW), likeliest=None), [note]
    notes = strange_photos(matcher)
    if grid.likeliest == (cols, rows):
        notes.append(transposed)
    elif grid.likeliest:
        notes.append(
            f"{wrong}: the pieces line up on {grid.likeliest[0]}x{grid.likeliest[1]}. In the app, G changes it."
        )
    elif grid.agreed < 0.5 and len(matcher.anchors) >= 4 * FEWEST_DETAILED:
        notes.append(f"{wrong}, or the art's corners are: the pieces do not line up on it. {count_again}")
        return replace(grid, trust=min(grid.trust, ASKEW)), notes
    elif grid.trust < SURE:
        notes.append(UNSETTLED)
    return grid, notes
