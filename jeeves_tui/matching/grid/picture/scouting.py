"""Find the grid with a few detailed pieces, then match them all on it, and refit it until it comes to rest."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from jeeves_tui.matching.alignment import SLIDE
from jeeves_tui.matching.board import upright
from jeeves_tui.matching.faces import MIDDLE
from jeeves_tui.matching.grid.evidence import Box
from jeeves_tui.matching.grid.features import PieceFeatures
from jeeves_tui.matching.grid.picture.flat_box import FlatBox
from jeeves_tui.matching.grid.picture.frame import flatness, upright_flatness
from jeeves_tui.matching.grid.picture.matcher import RECOGNISED, Matcher
from jeeves_tui.matching.grid.picture.refit import FEWEST, FLAT_FROM, LEAST_SLIP, Grid, Grids, Refit, as_given, refit
from jeeves_tui.matching.grid.picture.sweep import EVERYWHERE, STEPS
from jeeves_tui.matching.grid.sides.loops import believable_pairs, connected
from jeeves_tui.matching.grid.sides.seams import Sides, fit_seams, meetings
from jeeves_tui.matching.rows import concatenated, photo_numbers
from jeeves_tui.parallel import Tick
from jeeves_tui.progress import Progress, stretch

DOING = "Lining up the grid"
SCOUTS = 60  # pieces sought over the whole lid, to find the grid
PLENTY = 4 * SCOUTS  # pieces: then there is print to spare, and the seams make up for a coarse sweep
EDGE_FAVOURED = 0.3  # share by which an edge piece's detail counts for more, as it also numbers the lines
LIKE_SCOUT, LIKE_TONE = 0.12, 25  # share that a piece loses for each scout of its colour, give or take so many levels
SCOUTING = [12, 12, 12]  # places in each round, where there are plenty of pieces and so the scouts are all clear ones
CLOSER_LOOKS = 12_000  # places in all that get the sharp look, about half a second's work
LOOKS_EACH = 18, 240  # the least and most of those for one piece
SLIPS = 2.2  # times the grid's slip that the sweep reaches, which covers nearly all the pieces
REACHES = 2, 5  # pixels of the sweep: the least, and the most where there are plenty of pieces
TRUSTED = 0.995  # chance of the grid from which no more is done to check it
RESTLESS = 0.7  # cells that a last refit still moves the grid, from which it may be a whole cell off
SMALL_PATCH = 0.2  # of the largest patch of anchors, under which one may have slid as a whole
FURTHEST_JOINED = 8  # joins from an anchor to the border: more than any lid trims
PASSES = (0.25, 0.85), (0.85, 0.95), (0.95, 1)  # over all the pieces, each with its share of the progress


class Edges(NamedTuple):
    """Edge pieces: their places on the lid, and the chances that their top, right, bottom and left are flat."""

    places: np.ndarray
    flats: np.ndarray


def scouts(features: PieceFeatures, count: int) -> np.ndarray:
    """The pieces with the most detail, border pieces favoured, and spread over the colours."""
    detail = features.details() * (1 + EDGE_FAVOURED * flatness(features).max(1))
    tones, chosen = features.faces.patches[MIDDLE][..., :3].mean((1, 2)), []
    for _ in range(min(count, len(features))):
        chosen.append(int(detail.argmax()))
        detail *= 1 - LIKE_SCOUT * np.exp(-((tones - tones[chosen[-1]]) ** 2).sum(1) / LIKE_TONE**2)
        detail[chosen] = -1
    return np.sort(chosen)


def rounds_for(pieces: int) -> list[int]:
    each = int(np.clip(CLOSER_LOOKS // pieces, *LOOKS_EACH))
    return [each // 3, each // 3, each - 2 * (each // 3)]


def _edges_by_joins(matcher: Matcher, grid: Refit, tick: Tick) -> Edges:
    """Those that joins lead to from the anchors, even off a trimmed lid.

    The walk starts from large patches of anchors that join: pieces that the lid lacks land anywhere, even by the few.
    """
    anchors, flats, met = matcher.anchors, flatness(matcher.features), meetings(matcher.anchors, grid.cols)
    seams, mates = fit_seams(Sides(matcher.features, matcher.photos), met, tick), np.full(flats.size, -1)
    joins = believable_pairs(seams.mates, seams.ratios, len(flats))
    mates[joins] = joins[:, ::-1]
    patches, borne_out = connected(met[mates[met[:, 0]] == met[:, 1]] // 4), np.zeros(len(flats), bool)
    for patch in patches:
        borne_out[patch] = len(patch) >= max(FEWEST, SMALL_PATCH * max(map(len, patches)))
    start = (borne_out & (flats.max(1) < FLAT_FROM))[anchors.pieces]
    places, turns, last = np.zeros(len(flats), complex), np.full(len(flats), -1), anchors.pieces[start]
    places[last], turns[last] = anchors.places[start], anchors.turns[start]
    for _ in range(FURTHEST_JOINED):
        sides = (4 * last[:, None] + np.arange(4)).ravel()
        sides = sides[(mates[sides] >= 0) & (turns[mates[sides] // 4] < 0)]
        directions, last = (sides + turns[sides // 4]) % 4, mates[sides] // 4
        places[last], turns[last] = places[sides // 4] - 1j * 1j**directions, (directions + 2 - mates[sides]) % 4
        last = np.unique(last)
    edge = np.flatnonzero((turns >= 0) & (flats.max(1) >= FLAT_FROM))
    return Edges(grid(places[edge]), upright(flats[edge], turns[edge]))


def _landmarks(matcher: Matcher, grid: Refit, edges: Edges | None) -> tuple[np.ndarray, np.ndarray]:
    """The places and flat sides that the next refit goes by."""
    places, flats = grid(matcher.anchors.places), upright_flatness(matcher.features, matcher.anchors)
    inner = flats.max(1) < FLAT_FROM
    if edges and len(edges.places) >= FEWEST:  # the grid in use has drawn the anchors of the edge to its own border
        return np.append(places[inner], edges.places), np.vstack([flats[inner], edges.flats])
    # A faint edge piece that the lid trims matches the next cell better than its own.
    faint = ~inner & (matcher.best_fits[matcher.anchors.pieces] < RECOGNISED)
    flats[faint] = np.minimum(flats[faint], 0.5)
    return places, flats


def _matcher(box: FlatBox, grid: Refit, features: PieceFeatures, photos: np.ndarray) -> Matcher:
    return Matcher(box.lid(grid), features, photos, box.cell_oblong, grid.slip)


def _scouted(
    box: FlatBox, features: PieceFeatures, photos: np.ndarray, tick: Tick, gaps: np.ndarray | None, grids: Grids | None
) -> tuple[Matcher, Refit]:
    """The scouts, sought over the whole lid, and the grid that they show."""
    some, grid, plenty = scouts(features, SCOUTS), as_given(box.rows, box.cols), len(features) >= PLENTY
    matcher = _matcher(box, grid, features[some], photos[some])
    matcher.run(EVERYWHERE, SCOUTING if plenty else rounds_for(len(some)), tick, coarse=plenty)
    return matcher, refit(*_landmarks(matcher, grid, None), box.rows, box.cols, gaps, grids)


def scouted_grid(box: Box, grid: Grid, features: Sequence[PieceFeatures], progress: Progress) -> Grid | None:
    """Another than this guess, if the scouts of these photos favour one."""
    flat_box, tick = FlatBox(box.photo, box.corners, *grid), partial(progress, DOING)
    return _scouted(flat_box, concatenated(features), photo_numbers(features), tick, None, box.grids)[1].likeliest


def match(
    box: FlatBox,
    features: PieceFeatures,
    photos: np.ndarray,
    progress: Progress,
    gaps: np.ndarray | None = None,
    grids: Grids | None = None,
) -> tuple[Matcher, Refit]:
    """All the sightings, each with its photo's number, matched on the grid that is returned with them.

    `gaps` marks the cells that no photo shows built.
    """
    grid, plenty, rounds = as_given(box.rows, box.cols), len(features) >= PLENTY, rounds_for(len(features))
    if features.are_tiles:
        grid = replace(grid, slip=LEAST_SLIP)
        return _matcher(box, grid, features, photos).run(1, rounds, partial(progress, "Matching the tiles")), grid

    tick, edges = partial(stretch(progress, 0, PASSES[0][0]), DOING), None
    matcher, better = _scouted(box, features, photos, tick, gaps, grids)
    if not better.bends.any() and len(features) <= SCOUTS:
        return matcher, better

    for start, end in PASSES:
        grid, tick = better, partial(stretch(progress, start, end), "Matching the pieces")
        reach = int(np.clip(np.ceil(SLIPS * grid.slip * STEPS), REACHES[0], REACHES[1] if plenty else EVERYWHERE))
        matcher = _matcher(box, grid, features, photos).run(reach, rounds, tick, coarse=plenty)
        better = refit(*_landmarks(matcher, grid, edges), box.rows, box.cols, gaps, grids)
        if better.trust < TRUSTED and better.bends.any() and edges is None:
            edges = _edges_by_joins(matcher, grid, partial(stretch(progress, end, end), "Following the joins"))
            better = refit(*_landmarks(matcher, grid, edges), box.rows, box.cols, gaps, grids)
        moved = np.percentile(np.abs(better(matcher.centres) - grid(matcher.centres)), 95)
        if not better.bends.any() or moved < reach / STEPS + SLIDE or better.likeliest:
            break
    return matcher, replace(grid, trust=better.trust / (1 if moved < RESTLESS else 2), likeliest=better.likeliest)
