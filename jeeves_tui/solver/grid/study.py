"""From the photos' features to their evidence. Matching and solving take turns, since each teaches the other."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from jeeves_tui.matching.board import Anchors, Settled
from jeeves_tui.matching.grid.comparison import Comparison, without_strays
from jeeves_tui.matching.grid.evidence import Box, Evidence
from jeeves_tui.matching.grid.features import PieceFeatures
from jeeves_tui.matching.grid.odds import likeliest
from jeeves_tui.matching.grid.picture.grid_check import SET_ASIDE, UNSETTLED
from jeeves_tui.matching.grid.picture.refit import FEWEST, Grids
from jeeves_tui.matching.grid.sides.framing import reach_all_borders
from jeeves_tui.matching.grid.sides.loops import connected
from jeeves_tui.parallel import Tick, release_memory
from jeeves_tui.progress import Progress, stretch, unwatched
from jeeves_tui.solver.grid.cell_odds import CellOdds
from jeeves_tui.solver.grid.clusters import Clusters
from jeeves_tui.solver.grid.growth import Growth, only_joined
from jeeves_tui.solver.grid.leads import Leads
from jeeves_tui.vision.built import Built

ROUNDS = 4  # times at most that the pieces are settled and the seams learnt again
SOLVED = 0.99  # share of the pieces that are settled, from which there is no more to learn
TEACHING = 0.3  # chance from which a join teaches: the surest alone would flatter a good fit, and damn a fair one
FRAMED = 0.999  # chance of a grid whose four borders the joined pieces reach
FIRST_RINGS = 2  # of growth before the first clusters: one settles the print, and one the pieces among it
NO_ROOM = 0.001  # chance of a cluster's best place, under which it has none
TELLING_CLUSTER = 20  # pieces, from which their joins are better evidence than a photo of the gaps


class _Settling(NamedTuple):
    """What the photos alone settle, before any move."""

    leads: Leads
    settled: Settled  # by piece
    clusters: Clusters | None  # of the other pieces
    gaps_misread: bool = False  # many joined pieces have their place in the picture, and do not fit the gaps there

    @property
    def joined(self) -> np.ndarray:
        """(n, 2) sides of the other pieces that may well meet, each side with its likeliest mate."""
        if not self.clusters:
            return np.zeros((0, 2), int)
        joins = self.clusters.made + self.clusters.open
        sides = joins.sides[np.argsort(-joins.chances, kind="stable")[: np.count_nonzero(joins.chances > TEACHING)]]
        likeliest = np.zeros(sides.shape, bool)
        likeliest.flat[np.unique(sides, return_index=True)[1]] = True
        return self.leads.sides[sides[likeliest.all(1)]]

    def by_sighting(self, count: int) -> Settled:
        """Only the leads are settled."""
        pieces = np.full(count, -1)
        pieces[self.leads.sightings] = np.arange(len(self.settled))
        return (self.settled + Settled.none(1))[pieces]


def compute_evidence(
    box: Box | None,
    grid: tuple[int, int],
    features: Sequence[PieceFeatures],
    progress: Progress = unwatched,
    built: Sequence[Built] = (),
    grid_known: bool = True,
    repeats: Callable[[], Sequence[tuple[int, int]]] = tuple,
) -> Evidence:
    """`repeats` gives the pairs of sightings that are one piece. They are only wanted once all have been matched."""
    start = 0.75 if box else 0
    release_memory()
    comparison, rounds = Comparison(box, grid, features, built, stretch(progress, 0, start)), ROUNDS
    pieces = _pieces(len(comparison.photos), repeats())
    release_memory()
    for number in count():
        part = stretch(stretch(progress, start, 1), number / (number + 2), (number + 1) / (number + 3))
        evidence = comparison.evidence(grid_known)
        settling = _settle(evidence, pieces, partial(part, "Fitting the pieces together"))
        if settling.gaps_misread:
            comparison, rounds = Comparison(box, grid, features, (), stretch(part, 1, 1)), ROUNDS
            continue
        settled, rounds = settling.by_sighting(len(evidence.odds)), rounds - 1
        laid = Anchors.at(settled.placements, grid[1])
        anchors, tick = without_strays(evidence, laid), partial(stretch(part, 1, 1), "Comparing the outlines")
        if (
            not rounds
            or len(laid) >= SOLVED * len(pieces)
            or not comparison.learn(anchors, settling.joined, settling.leads.sightings, tick)
        ):
            break
    if box and evidence.calibration.trust < FRAMED and set(comparison.doubts) <= {UNSETTLED, SET_ASIDE}:
        tick = partial(stretch(progress, 1, 1), "Counting the rows")
        evidence = _counted_by_joins(evidence, pieces, box.grids, anchors, comparison.calibration.anchors, tick)
    return replace(evidence, settled=settled, likeliest=likeliest(evidence.odds))


def _pieces(sightings: int, repeats: Sequence[tuple[int, int]]) -> list[list[int]]:
    """Each as its sightings."""
    again = connected(np.array(repeats, int).reshape(-1, 2))
    once = np.setdiff1d(np.arange(sightings), repeats)[:, None]
    return sorted([*once.tolist(), *(one.tolist() for one in again)])


def _settle(evidence: Evidence, pieces: list[list[int]], tick: Tick) -> _Settling:
    leads, built, settled = Leads(evidence, pieces), evidence.built_sides, Settled.none(len(pieces))
    seams, own = leads.seams, leads.sightings if len(pieces) < len(evidence.odds) else slice(None)  # to spare a copy
    if not evidence.grid_known:
        doubts = only_joined(seams, len(settled), evidence.grid, np.zeros((0, 2), int), tick)
        return _Settling(leads, settled, doubts.clusters)
    odds = CellOdds(evidence.odds[own], evidence.frames[own], evidence.vague[own], evidence.grid)
    # Print first and clusters next, since growth is slow over much sky and can slide where a cluster does not.
    # The built sides wait, as a part that is not joined to the frame may lie a cell from where it belongs.
    unbuilt = Growth(odds, seams, np.ones_like(built.open), settled, np.full_like(built.sides, -1), leads.joined)
    if evidence.has_picture:
        unbuilt.grow(tick, rings=FIRST_RINGS)
    growth = Growth(
        odds, seams, built.open, settled, leads.built_sides, leads.joined, any_way_up=not evidence.has_picture
    )
    clusters, unlanded = growth.land(tick)
    for landing in () if built.open.all() else unlanded:
        if landing.best < NO_ROOM and len(landing.pieces) >= TELLING_CLUSTER and unbuilt.has_place(clusters, landing):
            return _Settling(leads, settled, None, gaps_misread=True)
    return _Settling(leads, settled, growth.solve(tick).clusters)


def _counted_by_joins(
    evidence: Evidence, pieces: list[list[int]], grids: Grids | None, laid: Anchors, by_print: Anchors, tick: Tick
) -> Evidence:
    """With what the joins say of a grid that the print leaves in doubt. `grids` are as in Box."""
    (rows, cols), calibration = evidence.grid, evidence.calibration
    if reach_all_borders(laid, by_print if evidence.has_picture else None, evidence.seams, evidence.grid):
        notes = evidence.notes[evidence.notes != UNSETTLED]
        return replace(evidence, notes=notes, calibration=replace(calibration, trust=np.array(FRAMED)))
    if grids and len(by_print) < FEWEST and len(pieces) > rows * cols / 2:
        clusters = _settle(replace(evidence, grid_known=np.array(False)), pieces, tick).clusters
        span = clusters.span if clusters else None
        if span and (counted := span if rows <= cols else span[::-1]) in grids and counted != (rows, cols):
            return replace(evidence, calibration=replace(calibration, better_grid=np.array(counted)))
    return evidence
