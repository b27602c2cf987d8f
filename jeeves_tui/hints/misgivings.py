"""Say so when the grid looks wrong or transposed, or the pieces seem to come from another puzzle."""

from functools import partial

import numpy as np

from jeeves_tui.hints.anchors import borders
from jeeves_tui.hints.flat_box import FlatBox
from jeeves_tui.hints.frame import upright_flatness
from jeeves_tui.hints.looks import Looks
from jeeves_tui.hints.matching import Matching
from jeeves_tui.hints.recount import recount
from jeeves_tui.hints.refit import Refit, as_given
from jeeves_tui.hints.scouting import details, scouts
from jeeves_tui.hints.sweep import EVERYWHERE
from jeeves_tui.letters import letter
from jeeves_tui.progress import Progress, stretch

DETAILED = 1.0  # detail from which a piece of this puzzle is nearly always recognised on the lid
RECOGNISED = 6.0  # log odds of a print that is plainly the lid's
CONVINCING = 9.0  # log odds that most detailed pieces pass on the right grid, and few at the wrong scale
FEWEST = 4  # detailed pieces; with fewer, a failure says nothing
TRIED = 12  # pieces tried on each other grid
OTHER_SIZES = (0.5, 0.7, 0.84, 1.2, 1.42, 2)  # of the rows and columns: the steps between 250, 500 and 1,000 pieces
MOST_CELLS = 6_000  # in a grid that is only tried, to bound the time

Grid = tuple[int, int]


def _best_fits(matching: Matching) -> np.ndarray:
    return np.nan_to_num(matching.close.max(1), neginf=0)


def _borders_misplaced(matching: Matching, flat: np.ndarray) -> bool:
    on_border = borders(*matching.lid.grid)[matching.anchors.cells]
    return bool(((flat != on_border).sum(0) >= np.maximum(2, 0.6 * (flat | on_border).sum(0))).any())


def _another_grid(box: FlatBox, looks: Looks, progress: Progress) -> Grid | None:
    """A quite different grid on which some detailed pieces match far better."""
    some, rows, cols = looks[scouts(looks, TRIED)], box.rows, box.cols
    others = [(cols, rows), *((round(rows * size), round(cols * size)) for size in OTHER_SIZES)]
    grids = [grid for grid in dict.fromkeys([(rows, cols), *others]) if 1 < grid[0] * grid[1] <= MOST_CELLS]
    trials = {}
    for number, grid in enumerate(grids):
        other, given = box.regridded(*grid), as_given(*grid)
        trial = Matching(other.lid(given), some, np.zeros(len(some)), other.cell_oblong, given.slip)
        trials[grid] = trial.run(
            EVERYWHERE,
            [40],
            partial(stretch(progress, number / len(grids), (number + 1) / len(grids)), "Checking the grid"),
        )
    fits = {grid: float(np.median(_best_fits(trial))) for grid, trial in trials.items()}
    best = max(fits, key=fits.__getitem__, default=(rows, cols))
    return best if fits and fits[best] > max(RECOGNISED, fits.get((rows, cols), 0) + 3) else None


def strange_photos(matching: Matching) -> list[str]:
    """A sentence on each photo whose detailed pieces are not on the lid."""
    matched = np.s_[matching.first :]
    photos, detailed = matching.photos[matched], details(matching.looks[matched]) > DETAILED
    counts, known = np.bincount(photos, detailed), np.bincount(photos, detailed & (_best_fits(matching) > RECOGNISED))
    return [
        f"Few pieces in photo {letter(int(photo))} match the box. They may be from another puzzle."
        for photo in np.flatnonzero((counts >= FEWEST) & (known <= 0.2 * counts))
    ]


def misgivings(box: FlatBox, matching: Matching, grid: Refit, progress: Progress) -> list[str]:
    """Sentences for the user; none if all looks well."""
    looks, rows, cols = matching.looks, box.rows, box.cols
    fits = _best_fits(matching)
    detailed, recognised = details(looks) > DETAILED, fits > RECOGNISED
    if looks.are_tiles or detailed.sum() < FEWEST:
        return []
    wrong = f"The grid {rows}x{cols} looks wrong"
    count_again = "Count the pieces down one side and along the top."
    share = recognised[detailed].mean()
    if (np.median(fits[detailed]) < CONVINCING or grid.agreed < 0.75) and (
        other := _another_grid(box, looks, progress)
    ):
        if other == (cols, rows):
            return [f"The grid looks transposed: the pieces fit {cols}x{rows} better. Rows come first, then columns."]
        return [f"{wrong}: the pieces are the size of a grid near {other[0]}x{other[1]}. {count_again}"]
    if share < 0.2:
        return ["Few pieces match the box. They may be from another puzzle, or the grid or corners may be wrong."]

    notes = strange_photos(matching)
    anchors = matching.anchors
    flat = upright_flatness(looks, anchors) > 0.9
    amiss = grid.agreed < 0.7 or _borders_misplaced(matching, flat)
    if counted := recount(grid(anchors.places), flat, rows, cols, amiss):
        notes.append(f"{wrong}: the pieces line up on about {counted[0]}x{counted[1]}. {count_again}")
    elif grid.agreed < 0.5 and len(anchors) >= 4 * FEWEST:
        notes.append(f"{wrong}, or the art's corners are: the pieces do not line up on it. {count_again}")
    return notes
