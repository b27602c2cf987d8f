"""Say so when the grid looks wrong or transposed, or the pieces seem to come from another puzzle."""

from functools import partial

import numpy as np

from jeeves_tui.matching.board import borders
from jeeves_tui.matching.features import PieceFeatures
from jeeves_tui.matching.picture.frame import upright_flatness
from jeeves_tui.matching.picture.lid import FlatBox
from jeeves_tui.matching.picture.matcher import Matcher
from jeeves_tui.matching.picture.refit import FURTHEST, Refit, as_given
from jeeves_tui.matching.picture.scouting import details, scouts
from jeeves_tui.matching.picture.sweep import EVERYWHERE
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.wording import letter

DETAILED = 1.0  # detail from which a piece of this puzzle is nearly always recognised on the lid
RECOGNISED = 6.0  # log odds of a print that is plainly the lid's
CONVINCING = 9.0  # log odds that most detailed pieces pass on the right grid, and few at the wrong scale
FEWEST_DETAILED = 4  # detailed pieces; with fewer, a failure says nothing
TRIED = 12  # pieces tried on each other grid
OTHER_SIZES = (0.5, 0.7, 0.84, 1.2, 1.42, 2)  # of the rows and columns: the steps between 250, 500 and 1,000 pieces
MOST_CELLS = 6_000  # in a grid that is only tried, to bound the time

Grid = tuple[int, int]


MOST_TRIMMED, MOST_EXTRA = 0.05, 0.03  # of the rows or columns: how much less or more than the puzzle a lid shows
USUAL_TRIM = 0.008  # of the rows or columns: most lids show a little less than the whole puzzle
REACH = 0.22  # of the rows or columns: how far off a count is sought; beyond it few pieces match at all
LATTICE = 0.6  # coherence from which the anchors plainly lie on a grid of that many lines
FEWEST_FLAT = 2  # anchors that must agree on a border, as one may be a stray
AGREEING = 0.75  # share of a border's anchors on one line; on a wrong grid, plain edge pieces scatter
SAME_LINE = 0.3  # cells: three times the die's own wander


def _detailed(features: PieceFeatures) -> np.ndarray:
    return (details(features) > DETAILED) & ~features.plain  # the grain of cardboard is detail too


def _best_fits(matcher: Matcher) -> np.ndarray:
    return np.nan_to_num(matcher.close.max(1), neginf=0)


def _borders_misplaced(matcher: Matcher, flat: np.ndarray) -> bool:
    on_border = borders(*matcher.lid.grid)[matcher.anchors.cells]
    return bool(((flat != on_border).sum(0) >= np.maximum(2, 0.6 * (flat | on_border).sum(0))).any())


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
    fits = {grid: float(np.median(_best_fits(trial))) for grid, trial in trials.items()}
    best = max(fits, key=fits.__getitem__, default=(rows, cols))
    return best if fits and fits[best] > max(RECOGNISED, fits.get((rows, cols), 0) + 3) else None


def strange_photos(matcher: Matcher) -> list[str]:
    """A sentence on each photo whose detailed pieces are not on the lid."""
    matched = np.s_[matcher.first :]
    photos, detailed = matcher.photos[matched], _detailed(matcher.features[matched])
    counts, known = np.bincount(photos, detailed), np.bincount(photos, detailed & (_best_fits(matcher) > RECOGNISED))
    return [
        f"Few pieces in photo {letter(int(photo))} match the box. They may be from another puzzle."
        for photo in np.flatnonzero((counts >= FEWEST_DETAILED) & (known <= 0.2 * counts))
    ]


def check_grid_fit(box: FlatBox, matcher: Matcher, grid: Refit, progress: Progress) -> list[str]:
    """Sentences for the user; none if all looks well."""
    features, rows, cols = matcher.features, box.rows, box.cols
    fits = _best_fits(matcher)
    detailed, recognised = _detailed(features), fits > RECOGNISED
    if features.are_tiles or detailed.sum() < FEWEST_DETAILED:
        return []
    wrong = f"The grid {rows}x{cols} looks wrong"
    count_again = "Count the pieces down one side and along the top."
    share = recognised[detailed].mean()
    if (np.median(fits[detailed]) < CONVINCING or grid.agreed < 0.75) and (
        other := _another_grid(box, features, progress)
    ):
        if other == (cols, rows):
            return [f"The grid looks transposed: the pieces fit {cols}x{rows} better. Rows come first, then columns."]
        return [f"{wrong}: the pieces are the size of a grid near {other[0]}x{other[1]}. {count_again}"]
    if share < 0.2:
        return ["Few pieces match the box. They may be from another puzzle, or the grid or corners may be wrong."]

    notes = strange_photos(matcher)
    anchors = matcher.anchors
    flat = upright_flatness(features, anchors) > 0.9
    amiss = grid.agreed < 0.7 or _borders_misplaced(matcher, flat)
    if counted := recount(grid(anchors.places), flat, rows, cols, amiss):
        notes.append(f"{wrong}: the pieces line up on about {counted[0]}x{counted[1]}. {count_again}")
    elif grid.agreed < 0.5 and len(anchors) >= 4 * FEWEST_DETAILED:
        notes.append(f"{wrong}, or the art's corners are: the pieces do not line up on it. {count_again}")
    return notes


def _shown(shares: np.ndarray, given: int) -> float | None:
    """How many lines the lid shows, parts of one included, if the anchors lie in their middles."""
    if len(shares) == 0 or np.ptp(shares) < 0.5:
        return None  # anchors that lie close together fit any count
    counts = np.arange(max(given * (1 - REACH), 1), given * (1 + REACH) + 0.05, 0.1)
    coherence = np.abs(np.exp(2j * np.pi * np.outer(counts, shares)).mean(1))
    # A few anchors are coherent by chance.
    return float(counts[coherence.argmax()]) if coherence.max() >= max(LATTICE, 2.4 / len(shares) ** 0.5) else None


def _border(lines: np.ndarray, expected: float, shown: float) -> float | None:
    """Where the anchors with one side flat lie, if they agree on a place near the lid's edge."""
    if len(lines) < FEWEST_FLAT:
        return None
    middle = float(np.median(lines))
    agreed = (np.abs(lines - middle) < SAME_LINE).mean() >= AGREEING
    return middle if agreed and abs(middle - expected) < max(FURTHEST * shown, SAME_LINE) else None


def _count(shares: np.ndarray, first: np.ndarray, last: np.ndarray, given: int, amiss: bool) -> tuple[int, bool]:
    """The likeliest number of rows, or columns, and whether it is plain enough to dispute the given one."""
    if (shown := _shown(shares, given)) is None:
        return given, False
    low, high = _border(shown * shares[first], 0.5, shown), _border(shown * shares[last], shown - 0.5, shown)
    # Opposite borders count the lines outright, whatever the lid trims or adds.
    if low is not None and high is not None:
        return round(high - low) + 1, True
    # A lid may well be a line off the puzzle, so a count near the user's needs other signs too.
    return round(shown / (1 - USUAL_TRIM)), amiss or not -MOST_TRIMMED <= shown / given - 1 <= MOST_EXTRA


def recount(places: np.ndarray, flat: np.ndarray, rows: int, cols: int, amiss: bool) -> tuple[int, int] | None:
    """The grid that the anchors line up on, if it is plainly not the one given.

    `places` are on the lid, complex and in cells. `flat` says whether each one's top, right, bottom and left are flat.
    """
    top, right, bottom, left = flat.T
    down, plainly_down = _count(places.imag / rows, top, bottom, rows, amiss)
    across, plainly_across = _count(places.real / cols, left, right, cols, amiss)
    return (down, across) if (plainly_down and down != rows) or (plainly_across and across != cols) else None
