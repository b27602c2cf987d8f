"""Find the grid with a few detailed pieces, then match them all on it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from jeeves_tui.matching.features import PieceFeatures
from jeeves_tui.matching.picture.alignment import SLIDE
from jeeves_tui.matching.picture.frame import flatness, upright_flatness
from jeeves_tui.matching.picture.lid import FlatBox
from jeeves_tui.matching.picture.matcher import Matcher
from jeeves_tui.matching.picture.refit import Refit, as_given, refit
from jeeves_tui.matching.picture.sweep import EVERYWHERE, STEPS
from jeeves_tui.progress import Progress, stretch

SCOUTS = 60  # pieces sought over the whole lid, to find the grid
CLOSER_LOOKS = 12_000  # places in all that get the sharp look, about half a second's work


def details(features: PieceFeatures) -> np.ndarray:
    """How much print each piece has that varies both ways, and so fixes a place."""
    body = features.patches[:, 14:-14:2, 14:-14:2].astype(np.float32)
    clean = (body[:, 1:, 1:, 3] > 200) & (body[:, :-1, 1:, 3] > 200) & (body[:, 1:, :-1, 3] > 200)
    green = body[..., 1]
    slopes = np.minimum(np.abs(np.diff(green, axis=1))[:, :, 1:], np.abs(np.diff(green, axis=2))[:, 1:])
    return np.sqrt(slopes * clean).mean((1, 2)) * (features.misfits < 15)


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


def _refitted(matcher: Matcher, grid: Refit, gaps: np.ndarray | None) -> Refit:
    anchors = matcher.anchors
    flats = upright_flatness(matcher.features, anchors)
    return refit(grid(anchors.places), flats, grid.rows, grid.cols, gaps)


def match(
    box: FlatBox, features: PieceFeatures, photos: np.ndarray, progress: Progress, gaps: np.ndarray | None = None
) -> tuple[Matcher, Refit]:
    """All the sightings, each with its photo's number, matched on the grid that is returned with them.

    `gaps` marks the cells that no photo shows built.
    """
    plenty = len(features) >= 4 * SCOUTS  # then there is print to spare, and the seams make up for a hasty look

    def run(which: np.ndarray, grid: Refit, reach: int, tick: Callable[[float], None]) -> Matcher:
        matcher = Matcher(box.lid(grid), features[which], photos[which], box.cell_oblong, grid.slip)
        return matcher.run(reach, rounds_for(len(which)), tick, hasty=plenty and not features.are_tiles)

    def reach_for(grid: Refit) -> int:
        return int(np.clip(np.ceil(2.2 * grid.slip * STEPS), 2, 5 if plenty else EVERYWHERE))

    everyone, grid = np.arange(len(features)), as_given(box.rows, box.cols)
    if features.are_tiles:
        grid = Refit(box.rows, box.cols, grid.bends, 0.03, 1)
        return run(everyone, grid, 1, partial(progress, "Matching the tiles")), grid
    matcher = run(scouts(features, SCOUTS), grid, EVERYWHERE, partial(stretch(progress, 0, 0.25), "Lining up the grid"))
    better = _refitted(matcher, grid, gaps)
    if not better.bends.any() and len(features) <= SCOUTS:
        return matcher, grid
    for start, end in ((0.25, 0.85), (0.85, 1)):
        grid = better
        matcher = run(everyone, grid, reach_for(grid), partial(stretch(progress, start, end), "Matching the pieces"))
        better = _refitted(matcher, grid, gaps)
        moved = np.abs(better(matcher.centres) - grid(matcher.centres))
        if not better.bends.any() or np.percentile(moved, 95) < reach_for(grid) / STEPS + SLIDE:
            break
    return matcher, grid
