"""Everything that the photos say about where each sighting belongs. Slow to find, and the same after every move."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from jeeves_tui.hints.anchors import Anchors
from jeeves_tui.hints.beliefs import Fits
from jeeves_tui.hints.flat_box import FlatBox
from jeeves_tui.hints.frame import usual_oblong
from jeeves_tui.hints.growth import Growth, Settled
from jeeves_tui.hints.looks import Looks, joined
from jeeves_tui.hints.matching import Matching
from jeeves_tui.hints.misgivings import misgivings
from jeeves_tui.hints.odds import against_stray, packed
from jeeves_tui.hints.rims import Rims, read_rims
from jeeves_tui.hints.scouting import match
from jeeves_tui.hints.seams import Seams, fit_seams
from jeeves_tui.progress import Progress, stretch, unwatched
from jeeves_tui.vision.built import Built

EDITION = 6  # raised whenever Looks or Evidence would come out differently, so that caches are rebuilt
LESSONS = 4  # times at most that the seams are learnt and the pieces settled


@dataclass(frozen=True)
class Evidence:
    odds: np.ndarray  # (sightings, rows, cols, turns) packed log odds against a cell and turn taken at random
    tilts: np.ndarray  # as in Looks
    misfits: np.ndarray
    kinds: np.ndarray  # these four as in Seams
    mates: np.ndarray
    worths: np.ndarray
    others: np.ndarray
    rims: np.ndarray  # as Rims.sides
    ways: np.ndarray  # these three as in Settled, before any move
    chances: np.ndarray
    grown: np.ndarray
    corners: np.ndarray  # of the whole puzzle on the box photo, after the refit
    notes: np.ndarray


def _settle(matching: Matching, seams: Seams, rims: Rims, tick: Callable[[float], None]) -> tuple[np.ndarray, Settled]:
    count, grid = len(matching.looks), (matching.lid.rows, matching.lid.cols)
    odds = np.array([packed(matching.odds(piece)) for piece in range(count)])
    fits = Fits.among(seams.kinds, seams.mates, seams.worths, seams.others, np.arange(len(seams.kinds)))
    growth = Growth(partial(against_stray, odds), fits, rims.open, Settled.none(count), rims.sides)
    growth.grow(np.zeros(count, bool), [], tick)
    growth.reconsider()
    growth.grow(np.zeros(count, bool), [], tick)
    return odds.reshape(count, *grid, 4), growth.settled


def weigh(
    box: np.ndarray,
    corners: np.ndarray,
    rows: int,
    cols: int,
    looks: Sequence[Looks],
    progress: Progress = unwatched,
    built: Sequence[Built] = (),
) -> Evidence:
    """Compare the sightings of all the photos, in order, with the box, each other and the gaps in what is built."""
    photos = np.repeat(np.arange(len(looks)), [len(one) for one in looks])
    everything, flat_box = joined(looks), FlatBox(box, np.asarray(corners, float), rows, cols)
    matching, grid = match(flat_box, everything, photos, stretch(progress, 0, 0.75))
    notes = misgivings(flat_box, matching, grid, stretch(progress, 0.75, 0.8))
    oblong = usual_oblong(everything, flat_box.cell_oblong, matching.anchors)
    rims = read_rims(built, (rows, cols), oblong, 4 * len(everything))
    # The pieces that seams settle teach more of the colours and the cut, which settles more.
    for lesson in range(LESSONS):
        part = stretch(progress, 0.8 + 0.2 * lesson / LESSONS, 0.8 + 0.2 * (lesson + 1) / LESSONS)
        seams = fit_seams(everything, matching.anchors, rims)
        odds, settled = _settle(matching, seams, rims, partial(part, "Fitting the outlines"))
        pieces = np.flatnonzero(settled.ways >= 0)
        if lesson + 1 == LESSONS or len(pieces) < 1.05 * len(matching.anchors) + 3:
            break
        cells, turns = np.divmod(settled.ways[pieces], 4)
        matching.learn_from(Anchors(pieces, cells, turns, matching.centres[cells]))
    return Evidence(
        odds,
        everything.tilts,
        everything.misfits,
        seams.kinds,
        seams.mates,
        seams.worths,
        seams.others,
        rims.sides,
        settled.ways,
        settled.chances,
        settled.grown,
        flat_box.on_photo(grid(flat_box.grid))[0],
        np.array(notes, str),
    )
