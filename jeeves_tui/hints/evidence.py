"""Everything that the photos say about where each sighting belongs. Slow to find, and the same after every move."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from jeeves_tui.hints.anchors import Anchors
from jeeves_tui.hints.batches import Tick
from jeeves_tui.hints.fits import Fits
from jeeves_tui.hints.flat_box import FlatBox
from jeeves_tui.hints.frame import usual_oblong
from jeeves_tui.hints.growth import Growth, Settled
from jeeves_tui.hints.lid import Lid
from jeeves_tui.hints.looks import Looks, joined, photo_numbers
from jeeves_tui.hints.misgivings import misgivings
from jeeves_tui.hints.odds import against_stray, likeliest
from jeeves_tui.hints.rims import Rims, not_built, read_rims
from jeeves_tui.hints.scouting import match
from jeeves_tui.hints.seams import Seams, fit_seams
from jeeves_tui.progress import Progress, stretch, unwatched
from jeeves_tui.vision.built import Built

EDITION = 10  # raised whenever Looks or Evidence would come out differently, so that caches are rebuilt
LESSONS = 4  # times at most that the seams are learnt and the pieces settled


@dataclass(frozen=True)
class Lessons:
    """What it takes to match more sightings in the same way. The numbers are arrays too, for the cache."""

    lid: Lid
    anchors: Anchors
    cell_oblong: np.ndarray
    slip: np.ndarray
    reach: np.ndarray


@dataclass(frozen=True)
class Evidence:
    odds: np.ndarray  # (sightings, cells, turns) packed log odds against a cell and turn taken at random
    likeliest: np.ndarray  # (sightings, some) cells
    tilts: np.ndarray  # these two as in Looks
    misfits: np.ndarray
    seams: Seams
    rims: Rims
    settled: Settled  # before any move
    corners: np.ndarray  # of the whole puzzle on the box photo, after the refit
    notes: np.ndarray
    lessons: Lessons


def _settle(odds: np.ndarray, seams: Seams, rims: Rims, tick: Tick) -> Settled:
    fits = Fits.among(seams.kinds, seams.mates, seams.worths, seams.others, np.arange(len(seams.kinds)))
    growth = Growth(partial(against_stray, odds), fits, rims.open, Settled.none(len(odds)), rims.sides)
    growth.grow(np.zeros(len(odds), bool), [], tick)
    growth.reconsider()
    growth.grow(np.zeros(len(odds), bool), [], tick)
    return growth.settled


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
    everything, flat_box = joined(looks), FlatBox(box, np.asarray(corners, float), rows, cols)
    gaps = not_built(built, (rows, cols))
    matching, grid = match(flat_box, everything, photo_numbers(looks), stretch(progress, 0, 0.75), gaps)
    notes = misgivings(flat_box, matching, grid, stretch(progress, 0.75, 0.8))
    oblong = usual_oblong(everything, flat_box.cell_oblong, matching.anchors)
    rims = read_rims(built, (rows, cols), oblong, 4 * len(everything))
    # The pieces that seams settle teach more of the colours and the cut, which settles more.
    for lesson in range(LESSONS):
        part = stretch(progress, 0.8 + 0.2 * lesson / LESSONS, 0.8 + 0.2 * (lesson + 1) / LESSONS)
        seams, odds = fit_seams(everything, matching.anchors, rims), matching.odds()
        settled = _settle(odds, seams, rims, partial(part, "Fitting the outlines"))
        pieces = np.flatnonzero(settled.ways >= 0)
        if lesson + 1 == LESSONS or len(pieces) < 1.05 * len(matching.anchors) + 3:
            break
        cells, turns = np.divmod(settled.ways[pieces], 4)
        matching.learn_from(Anchors(pieces, cells, turns, matching.centres[cells]))
    lessons = Lessons(matching.lid, matching.anchors, *map(np.array, (flat_box.cell_oblong, grid.slip, matching.reach)))
    corners, tilts, misfits = flat_box.on_photo(grid(flat_box.grid))[0], everything.tilts, everything.misfits
    return Evidence(odds, likeliest(odds), tilts, misfits, seams, rims, settled, corners, np.array(notes, str), lessons)
