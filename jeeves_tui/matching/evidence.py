"""Everything that the photos say about where each sighting belongs. Slow to find, and the same after every move."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from jeeves_tui.matching.board import Anchors, Settled
from jeeves_tui.matching.features import PieceFeatures, concatenated, photo_numbers
from jeeves_tui.matching.odds import likeliest
from jeeves_tui.matching.picture.frame import usual_oblong
from jeeves_tui.matching.picture.grid_check import check_grid_fit
from jeeves_tui.matching.picture.lid import FlatBox, Lid
from jeeves_tui.matching.picture.scouting import match
from jeeves_tui.matching.sides.built_sides import BuiltSides, not_built, read_built_sides
from jeeves_tui.matching.sides.seams import Seams, fit_seams
from jeeves_tui.parallel import Tick
from jeeves_tui.progress import Progress, stretch, unwatched
from jeeves_tui.vision.built import Built

EDITION = 11  # raised whenever PieceFeatures or Evidence would come out differently, so that caches are rebuilt
LEARNING_ROUNDS = 4  # times at most that the seams are learnt and the pieces settled


@dataclass(frozen=True)
class Calibration:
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
    tilts: np.ndarray  # these two as in PieceFeatures
    misfits: np.ndarray
    seams: Seams
    built_sides: BuiltSides
    settled: Settled  # before any move
    corners: np.ndarray  # of the whole puzzle on the box photo, after the refit
    notes: np.ndarray
    calibration: Calibration


# Settles the pieces that it can, from their odds and seams. The solver has one.
Settle = Callable[[np.ndarray, Seams, BuiltSides, Tick], Settled]


def compute_evidence(
    box: np.ndarray,
    corners: np.ndarray,
    rows: int,
    cols: int,
    features: Sequence[PieceFeatures],
    settle: Settle,
    progress: Progress = unwatched,
    built: Sequence[Built] = (),
) -> Evidence:
    """Compare the sightings of all the photos, in order, with the box, each other and the gaps in what is built."""
    everything, flat_box = concatenated(features), FlatBox(box, np.asarray(corners, float), rows, cols)
    gaps = not_built(built, (rows, cols))
    matcher, grid = match(flat_box, everything, photo_numbers(features), stretch(progress, 0, 0.75), gaps)
    notes = check_grid_fit(flat_box, matcher, grid, stretch(progress, 0.75, 0.8))
    oblong = usual_oblong(everything, flat_box.cell_oblong, matcher.anchors)
    built_sides = read_built_sides(built, (rows, cols), oblong, 4 * len(everything))
    # The pieces that seams settle teach more of the colours and the cut, which settles more.
    for number in range(LEARNING_ROUNDS):
        part = stretch(progress, 0.8 + 0.2 * number / LEARNING_ROUNDS, 0.8 + 0.2 * (number + 1) / LEARNING_ROUNDS)
        seams, odds = fit_seams(everything, matcher.anchors, built_sides), matcher.odds()
        settled = settle(odds, seams, built_sides, partial(part, "Fitting the outlines"))
        pieces = np.flatnonzero(settled.placements >= 0)
        if number + 1 == LEARNING_ROUNDS or len(pieces) < 1.05 * len(matcher.anchors) + 3:
            break
        cells, turns = np.divmod(settled.placements[pieces], 4)
        matcher.learn_from(Anchors(pieces, cells, turns, matcher.centres[cells]))
    calibration = Calibration(
        matcher.lid, matcher.anchors, *map(np.array, (flat_box.cell_oblong, grid.slip, matcher.reach))
    )
    corners, tilts, misfits = flat_box.on_photo(grid(flat_box.grid))[0], everything.tilts, everything.misfits
    return Evidence(
        odds, likeliest(odds), tilts, misfits, seams, built_sides, settled, corners, np.array(notes, str), calibration
    )
