"""Say so when the grid looks wrong or transposed, or the pieces seem to come from another puzzle."""

from functools import partial

import numpy as np

from jeeves_tui.hints.anchors import borders, upright
from jeeves_tui.hints.flat_box import FlatBox
from jeeves_tui.hints.frame import flatness
from jeeves_tui.hints.looks import Looks
from jeeves_tui.hints.matching import Matching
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
MOST_TRIMMED, MOST_EXTRA = 0.05, 0.03  # of the rows or columns: how much less or more than the puzzle a lid shows
LATTICE = 0.6  # coherence from which the anchors plainly lie on a grid of that many lines

Grid = tuple[int, int]


def _best_fits(matching: Matching) -> np.ndarray:
    return np.nan_to_num(matching.close.max(1), neginf=0)


def _lines(shares: np.ndarray, given: int, within: float) -> int:
    """How many rows, or columns, the anchors lie in the middles of. `shares` run from 0 to 1 over the art."""
    counts = np.arange(max(given * (1 - within), 1), given * (1 + within) + 0.05, 0.1)
    coherence = np.abs(np.exp(2j * np.pi * np.outer(counts, shares)).mean(1))
    # A few anchors are coherent by chance, and so are any number that lie close together.
    if coherence.max() < max(LATTICE, 2.4 / len(shares) ** 0.5) or np.ptp(shares) < 0.5:
        return given
    # A trimmed lid shows a little less than the whole puzzle.
    return round(counts[coherence.argmax()] * 1.008)


def _counted(places: np.ndarray, rows: int, cols: int, within: float) -> Grid:
    if not len(places):
        return rows, cols
    return _lines(places.imag / rows, rows, within), _lines(places.real / cols, cols, within)


def _borders_misplaced(matching: Matching) -> bool:
    anchors = matching.anchors
    flat = upright(flatness(matching.looks)[anchors.pieces], anchors.turns) > 0.9
    on_border = borders(*matching.lid.grid)[anchors.cells]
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
    counted = _counted(grid(matching.anchors.places), rows, cols, within=0.22)
    # A lid may well be a line short of the puzzle, so a count near the user's needs other signs too.
    amiss = grid.agreed < 0.7 or _borders_misplaced(matching)
    more = np.divide(counted, (rows, cols)) - 1
    if more.any() and (amiss or more.max() > MOST_EXTRA or more.min() < -MOST_TRIMMED):
        notes.append(f"{wrong}: the pieces line up on about {counted[0]}x{counted[1]}. {count_again}")
    elif grid.agreed < 0.5 and len(matching.anchors) >= 4 * FEWEST:
        notes.append(f"{wrong}, or the art's corners are: the pieces do not line up on it. {count_again}")
    return notes
