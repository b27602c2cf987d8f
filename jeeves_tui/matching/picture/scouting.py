"""Find the grid with a few detailed pieces, then match them all on it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from jeeves_tui.matching.board import upright
from jeeves_tui.matching.features import PieceFeatures, details
from jeeves_tui.matching.picture.alignment import SLIDE
from jeeves_tui.matching.picture.frame import flatness, upright_flatness
from jeeves_tui.matching.picture.lid import FlatBox
from jeeves_tui.matching.picture.matcher import RECOGNISED, Matcher
from jeeves_tui.matching.picture.refit import FEWEST, Grids, Refit, as_given, refit
from jeeves_tui.matching.picture.sweep import EVERYWHERE, STEPS
from jeeves_tui.matching.sides.loops import connected
from jeeves_tui.matching.sides.seams import meetings
from jeeves_tui.progress import Progress, stretch

SCOUTS = 60  # pieces sought over the whole lid, to find the grid
SCOUTING = [12, 12, 12]  # places in each round, where there are plenty of pieces and so the scouts are all clear ones
TRUSTED = 0.995  # chance of the grid from which no more is done to check it
FLAT = 0.6  # chance from which a side counts as flat
SMALL_PATCH = 0.2  # of the largest patch of anchors, under which one may have slid as a whole
FURTHEST_JOINED = 8  # joins from an anchor to the border: more than any lid trims
CLOSER_LOOKS = 12_000  # places in all that get the sharp look, about half a second's work


def scouts(features: PieceFeatures, count: int) -> np.ndarray:
    """The pieces with the most detail, border pieces favoured, and spread over the colours."""
    detail = details(features) * (1 + 0.3 * flatness(features).max(1))
    tones, chosen = features.patches[:, 14:-14:2, 14:-14:2, :3].mean((1, 2)), []
    for _ in range(min(count, len(features))):
        chosen.append(int(detail.argmax()))
        detail *= 1 - 0.12 * np.exp(-((tones - tones[chosen[-1]]) ** 2).sum(1) / 25**2)
        detail[chosen] = -1
    return np.sort(chosen)


def rounds_for(pieces: int) -> list[int]:
    each = int(np.clip(CLOSER_LOOKS // pieces, 18, 240))
    return [each // 3, each // 3, each - 2 * (each // 3)]


def _on_border(matcher: Matcher, grid: Refit, joins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places and flat sides of the edge pieces that joins lead to from the anchors, even off a trimmed lid.

    The walk starts from large patches of anchors that join: pieces that the lid lacks land anywhere, even by the few.
    """
    anchors, flats, mates = matcher.anchors, flatness(matcher.features), np.full(4 * len(matcher.features), -1)
    mates[joins] = joins[:, ::-1]
    met = meetings(anchors, grid.cols)
    joined = met[mates[met[:, 0]] == met[:, 1]] // 4
    borne_out = np.zeros(len(flats), bool)
    patches = connected(joined)
    for patch in patches:
        borne_out[patch] = len(patch) >= max(FEWEST, SMALL_PATCH * max(map(len, patches)))
    start = (borne_out & (flats.max(1) < FLAT))[anchors.pieces]
    places, turns, last = np.zeros(len(flats), complex), np.full(len(flats), -1), anchors.pieces[start]
    places[last], turns[last] = anchors.places[start], anchors.turns[start]
    for _ in range(FURTHEST_JOINED):
        sides = (4 * last[:, None] + np.arange(4)).ravel()
        sides = sides[(mates[sides] >= 0) & (turns[mates[sides] // 4] < 0)]
        directions, last = (sides + turns[sides // 4]) % 4, mates[sides] // 4
        places[last], turns[last] = places[sides // 4] - 1j * 1j**directions, (directions + 2 - mates[sides]) % 4
        last = np.unique(last)
    edge = np.flatnonzero((turns >= 0) & (flats.max(1) >= FLAT))
    return grid(places[edge]), upright(flats[edge], turns[edge])


def match(
    box: FlatBox,
    features: PieceFeatures,
    photos: np.ndarray,
    progress: Progress,
    gaps: np.ndarray | None = None,
    grids: Grids | None = None,
    find_joins: Callable[[Matcher], np.ndarray] | None = None,
) -> tuple[Matcher, Refit]:
    """All the sightings, each with its photo's number, matched on the grid that is returned with them.

    `gaps` marks the cells that no photo shows built. `find_joins` gives the (n, 2) sides that meet; it is slow, and
    is asked only if the picture leaves the grid in doubt.
    """
    border = np.zeros(0, complex), np.zeros((0, 4))

    def refitted(matcher: Matcher, grid: Refit) -> Refit:
        places, flats = grid(matcher.anchors.places), upright_flatness(matcher.features, matcher.anchors)
        inner = flats.max(1) < FLAT
        if len(border[0]) >= FEWEST:  # they replace the edge anchors, which the grid in use has drawn to its border
            places, flats = np.append(places[inner], border[0]), np.vstack([flats[inner], border[1]])
        else:  # a faint edge piece that the lid trims matches the next cell better than its own
            faint = ~inner & (matcher.best_fits[matcher.anchors.pieces] < RECOGNISED)
            flats[faint] = np.minimum(flats[faint], 0.5)
        return refit(places, flats, grid.rows, grid.cols, gaps, grids)

    plenty = len(features) >= 4 * SCOUTS  # then there is print to spare, and the seams make up for a hasty look

    def run(which: np.ndarray, grid: Refit, reach: int, tick: Callable[[float], None]) -> Matcher:
        matcher = Matcher(box.lid(grid), features[which], photos[which], box.cell_oblong, grid.slip)
        return matcher.run(
            reach,
            SCOUTING if plenty and len(which) == SCOUTS else rounds_for(len(which)),
            tick,
            hasty=plenty and not features.are_tiles,
        )

    def reach_for(grid: Refit) -> int:
        return int(np.clip(np.ceil(2.2 * grid.slip * STEPS), 2, 5 if plenty else EVERYWHERE))

    everyone, grid = np.arange(len(features)), as_given(box.rows, box.cols)
    if features.are_tiles:
        grid = Refit(box.rows, box.cols, grid.bends, 0.03, 1)
        return run(everyone, grid, 1, partial(progress, "Matching the tiles")), grid
    matcher = run(scouts(features, SCOUTS), grid, EVERYWHERE, partial(stretch(progress, 0, 0.25), "Lining up the grid"))
    better = refitted(matcher, grid)
    if not better.bends.any() and len(features) <= SCOUTS:
        return matcher, better
    for start, end in ((0.25, 0.85), (0.85, 0.95), (0.95, 1)):
        grid = better
        matcher = run(everyone, grid, reach_for(grid), partial(stretch(progress, start, end), "Matching the pieces"))
        better = refitted(matcher, grid)
        if better.trust < TRUSTED and better.bends.any() and find_joins:
            border, find_joins = _on_border(matcher, grid, find_joins(matcher)), None
            better = refitted(matcher, grid)
        moved = np.percentile(np.abs(better(matcher.centres) - grid(matcher.centres)), 95)
        if not better.bends.any() or moved < reach_for(grid) / STEPS + SLIDE or better.likeliest:
            break
    # A grid that has not come to rest may be a whole cell off.
    return matcher, replace(grid, trust=better.trust / (1 if moved < 0.7 else 2), likeliest=better.likeliest)
