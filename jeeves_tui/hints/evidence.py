"""Everything that the photos say about where each sighting belongs. Slow to find, and the same after every move."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import partial

import numpy as np

from jeeves_tui.hints.anchors import Anchors, upright
from jeeves_tui.hints.beliefs import Fits
from jeeves_tui.hints.flat_box import FlatBox
from jeeves_tui.hints.frame import flatness
from jeeves_tui.hints.growth import Growth, Settled
from jeeves_tui.hints.looks import Looks, joined
from jeeves_tui.hints.matching import Matching
from jeeves_tui.hints.odds import against_stray, packed
from jeeves_tui.hints.refit import Refit, as_given, refit
from jeeves_tui.hints.seams import Seams, fit_seams
from jeeves_tui.hints.sweep import EVERYWHERE, STEPS
from jeeves_tui.progress import Progress, stretch, unwatched

EDITION = 2  # raised whenever Looks or Evidence would come out differently, so that caches are rebuilt
LESSONS = 3
SCOUTS = 60  # pieces sought over the whole lid, to find the grid
CLOSER_LOOKS = 12_000  # places in all that get the sharp look, about a second's work


@dataclass(frozen=True)
class Evidence:
    odds: np.ndarray  # (sightings, rows, cols, turns) packed log odds against a cell and turn taken at random
    tilts: np.ndarray  # as in Looks
    misfits: np.ndarray
    kinds: np.ndarray  # these four as in Seams
    mates: np.ndarray
    worths: np.ndarray
    others: np.ndarray
    ways: np.ndarray  # these three as in Settled, before any move
    chances: np.ndarray
    grown: np.ndarray
    corners: np.ndarray  # of the whole puzzle on the box photo, after the refit
    notes: np.ndarray


def _scouts(looks: Looks) -> np.ndarray:
    """The pieces with the most detail, border pieces favoured, and only one of each colour before a second."""
    body = looks.patches[:, 14:-14:2, 14:-14:2].astype(np.float32)
    clean = (body[:, 1:, 1:, 3] > 200) & (body[:, :-1, 1:, 3] > 200) & (body[:, 1:, :-1, 3] > 200)
    green = body[..., 1]
    slopes = np.minimum(np.abs(np.diff(green, axis=1))[:, :, 1:], np.abs(np.diff(green, axis=2))[:, 1:])
    detail = np.sqrt(slopes * clean).mean((1, 2)) * (1 + 0.3 * flatness(looks).max(1)) * (looks.misfits < 15)
    tones, chosen = body[..., :3].mean((1, 2)), []
    for _ in range(min(SCOUTS, len(looks))):
        chosen.append(int(detail.argmax()))
        detail *= 1 - 0.12 * np.exp(-((tones - tones[chosen[-1]]) ** 2).sum(1) / 25**2)
        detail[chosen] = -1
    return np.sort(chosen)


def _rounds(pieces: int) -> list[int]:
    each = int(np.clip(CLOSER_LOOKS // pieces, 18, 240))
    return [each // 3, each // 3, each - 2 * (each // 3)]


def _refitted(matching: Matching, grid: Refit) -> Refit:
    anchors = matching.anchors
    flats = upright(flatness(matching.looks)[anchors.pieces], anchors.turns)
    return refit(grid(anchors.places), flats, grid.rows, grid.cols)


def match(box: FlatBox, looks: Looks, photos: np.ndarray, progress: Progress) -> tuple[Matching, Refit]:
    def run(which: np.ndarray, grid: Refit, reach: int, doing: str, start: float, end: float) -> Matching:
        some = Looks(*(getattr(looks, field.name)[which] for field in fields(Looks)))
        matching = Matching(box.lid(grid), some, photos[which], box.cell_oblong, grid.slip)
        return matching.run(reach, _rounds(len(some)), lambda done: stretch(progress, start, end)(doing, done))

    def reach_for(grid: Refit) -> int:
        return int(np.clip(np.ceil(2.2 * grid.slip * STEPS), 2, EVERYWHERE if len(looks) < 4 * SCOUTS else 5))

    everyone, grid = np.arange(len(looks)), as_given(box.rows, box.cols)
    if np.isnan(looks.bulges).all():
        grid = Refit(box.rows, box.cols, grid.bends, 0.03, 1)
        return run(everyone, grid, 1, "Matching the tiles", 0, 1), grid
    matching = run(_scouts(looks), grid, EVERYWHERE, "Lining up the grid", 0, 0.25)
    better = _refitted(matching, grid)
    if not better.bends.any() and len(looks) <= SCOUTS:
        return matching, grid
    for start, end in ((0.25, 0.85), (0.85, 1)):
        grid = better
        matching = run(everyone, grid, reach_for(grid), "Matching the pieces", start, end)
        better = _refitted(matching, grid)
        moved = np.abs(better(matching.centres) - grid(matching.centres))
        if not better.bends.any() or np.percentile(moved, 97) < reach_for(grid) / STEPS:
            break
    return matching, grid


def _settle(matching: Matching, seams: Seams, tick: Callable[[float], None]) -> tuple[np.ndarray, Settled]:
    count, grid = len(matching.looks), (matching.lid.rows, matching.lid.cols)
    odds = np.array([packed(matching.odds(piece)) for piece in range(count)])
    fits = Fits.among(seams.kinds, seams.mates, seams.worths, seams.others, np.arange(count))
    growth = Growth(partial(against_stray, odds), fits, np.ones(grid, bool), Settled.none(count))
    growth.grow(np.zeros(count, bool), np.zeros(odds.shape[1], bool), tick)
    return odds.reshape(count, *grid, 4), growth.settled


def weigh(
    box: np.ndarray, corners: np.ndarray, rows: int, cols: int, looks: Sequence[Looks], progress: Progress = unwatched
) -> Evidence:
    """Compare the sightings of all the photos, in order, with the box and with each other."""
    photos = np.repeat(np.arange(len(looks)), [len(one) for one in looks])
    everything, flat_box = joined(looks), FlatBox(box, np.asarray(corners, float), rows, cols)
    matching, grid = match(flat_box, everything, photos, stretch(progress, 0, 0.8))
    # The pieces that seams settle teach more of the colours and the cut, which settles more.
    for lesson in range(LESSONS):
        part = stretch(progress, 0.8 + 0.2 * lesson / LESSONS, 0.8 + 0.2 * (lesson + 1) / LESSONS)
        seams = fit_seams(everything, matching.anchors, cols)
        odds, settled = _settle(matching, seams, partial(part, "Fitting the outlines"))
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
        settled.ways,
        settled.chances,
        settled.grown,
        flat_box.on_photo(grid(flat_box.grid))[0],
        np.array([], str),
    )
