"""Everything that the photos say about where each sighting belongs. Slow to find, and the same after every move."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from jeeves_tui.hint import SURE
from jeeves_tui.matching.board import Anchors, Settled
from jeeves_tui.matching.features import PieceFeatures, concatenated, flipped, photo_numbers
from jeeves_tui.matching.in_place import MISLED
from jeeves_tui.matching.odds import likeliest
from jeeves_tui.matching.picture.frame import FrameMatcher, by_picture, usual_oblong
from jeeves_tui.matching.picture.grid_check import UNSETTLED, check_grid_fit
from jeeves_tui.matching.picture.lid import FlatBox, Lid
from jeeves_tui.matching.picture.matcher import Matcher
from jeeves_tui.matching.picture.misled import share_misled
from jeeves_tui.matching.picture.printed_backs import printed_backs
from jeeves_tui.matching.picture.refit import FEWEST, Grids, prior_chance
from jeeves_tui.matching.picture.scouting import match
from jeeves_tui.matching.picture.wrong_side import face_down_pieces, in_mirrored_photos, turned_over, wrong_side_notes
from jeeves_tui.matching.reidentify.repeats import mirror_images
from jeeves_tui.matching.sides.built_sides import BuiltSides, not_built, read_built_sides
from jeeves_tui.matching.sides.framing import reach_all_borders
from jeeves_tui.matching.sides.loops import believable_pairs
from jeeves_tui.matching.sides.seams import Seams, Sides, fit_seams, known_meetings, meetings
from jeeves_tui.matching.strays import not_strays
from jeeves_tui.parallel import Tick
from jeeves_tui.progress import Progress, stretch, unwatched
from jeeves_tui.vision.built import Built

EDITION = 23  # raised whenever PieceFeatures or Evidence would come out differently, so that caches are rebuilt
ABOUT_ALL = 0.97  # plain pieces for each cell
SOLVED = 0.99  # share of the pieces that are settled, from which there is no more to learn
FRAMED = 0.999  # chance of a grid whose four borders the joined pieces reach
OFTEN_MISLED = 0.01  # share of clear print that shows a wrong place, from which printed backs are looked for
LEARNING_ROUNDS = 4  # times at most that the seams are learnt and the pieces settled


@dataclass(frozen=True)
class Box:
    """The photo of the box, and where its art lies."""

    photo: np.ndarray
    corners: np.ndarray
    grids: Grids | None = None  # those that the count on the lid may stand for, where the grid is only a guess


@dataclass(frozen=True)
class Calibration:
    """What it takes to match more sightings in the same way. The numbers are arrays too, for the cache."""

    lid: Lid  # empty where there is no picture
    anchors: Anchors
    cell_oblong: np.ndarray
    slip: np.ndarray
    reach: np.ndarray
    trust: np.ndarray  # as in Refit: every chance is conditional on the grid, and so is multiplied by this
    misled: np.ndarray  # the chance that a piece's print shows a wrong place, before its own seams are known
    better_grid: np.ndarray  # the rows and columns that the pieces favour; empty if those given
    better_corners: np.ndarray  # of the picture that the pieces match, on a lid with several; empty if those given


@dataclass(frozen=True)
class Evidence:
    odds: np.ndarray  # (sightings, cells, turns) packed log odds against a cell and turn taken at random
    frames: np.ndarray  # the part of them that is not the picture's, as FrameOdds.table
    likeliest: np.ndarray  # (sightings, some) cells
    colours: np.ndarray  # as from Matcher.seam_colours
    vague: np.ndarray  # as from Matcher.vague
    tilts: np.ndarray  # these three as in PieceFeatures
    misfits: np.ndarray
    inner: np.ndarray
    joined: np.ndarray  # as in Sides
    seams: Seams
    built_sides: BuiltSides
    settled: Settled  # before any move
    corners: np.ndarray  # of the whole puzzle on the box photo, after the refit; empty with no box
    notes: np.ndarray
    mirrored: np.ndarray  # (sightings,) whether the photo of each is a mirror image
    face_down: np.ndarray
    misled: np.ndarray  # (sightings,) as in Calibration
    calibration: Calibration
    grid_known: np.ndarray  # if not, pieces join each other and have no cells

    @property
    def grid(self) -> tuple[int, int]:
        rows, cols = self.built_sides.open.shape
        return rows, cols

    @property
    def has_picture(self) -> bool:
        return bool(self.calibration.lid.art.size)


class GapsMisreadError(Exception):
    """From a Settle: many joined pieces have their place in the picture, and do not fit the gaps there."""


# Settles the pieces that it can, and gives the (n, 2) other sides that probably meet. The solver has one. While the
# grid is not known it gives the shorter and longer side too, if joined pieces run from border to border both ways.
Settle = Callable[[Evidence, Tick], tuple[Settled, np.ndarray, tuple[int, int] | None]]


def _joins_by_cut(matcher: Matcher, tick: Tick) -> np.ndarray:
    """(n, 2) sides that meet, without regard to their cells."""
    features, grid = matcher.features, matcher.lid.grid
    sides = Sides(features, matcher.photos, read_built_sides([], grid, 0, 4 * len(features)))
    seams = fit_seams(sides, meetings(matcher.anchors, grid[1]), tick)
    return believable_pairs(seams.mates, seams.ratios, len(features))


def _match_picture(
    box: Box | None,
    grid: tuple[int, int],
    features: PieceFeatures,
    photos: np.ndarray,
    mirrored: np.ndarray,
    gaps: np.ndarray,
    progress: Progress,
) -> tuple[Matcher | FrameMatcher, Calibration, np.ndarray, list[str], np.ndarray]:
    """The matcher, its calibration, the puzzle's corners on the box photo, any doubts, and the mirrored sightings.

    Those that are already `mirrored` show earlier photos' pieces the other way round.
    """
    flat_box = FlatBox(box.photo, np.asarray(box.corners, float), *grid) if box else None
    # A blank lid may still have a small motif, until about all the pieces are here and none shows it.
    all_plain = (features.plain & ~features.tiles).sum() >= ABOUT_ALL * grid[0] * grid[1]
    if box is None or flat_box is None or (all_plain and flat_box.is_blank):
        oblong, nothing = flat_box.cell_oblong if flat_box else 0.0, np.zeros((0, 0))
        trust = prior_chance(grid, box.grids) if box and box.grids else 1.0
        calibration = Calibration(
            Lid(nothing, nothing), Anchors.none(), *map(np.array, (oblong, 0, 0, trust, MISLED, (), ()))
        )
        return (
            FrameMatcher(flipped(features, mirrored), grid, oblong, Anchors.none()),
            calibration,
            box.corners if box else nothing,
            [],
            mirrored,
        )
    tick = partial(stretch(progress, 0.8, 0.8), "Checking the pieces")
    matched = partial(match, flat_box, gaps=gaps, grids=box.grids, find_joins=partial(_joins_by_cut, tick=tick))
    matcher, refit = matched(flipped(features, mirrored), photos, stretch(progress, 0, 0.8))
    if (against_lid := in_mirrored_photos(matcher, tick)).any():
        mirrored = mirrored ^ against_lid
        matcher, refit = matched(flipped(features, mirrored), photos, stretch(progress, 0.8, 0.87))
    tick = partial(stretch(progress, 0.87, 0.87), "Checking the pieces")
    if (face_down := face_down_pieces(matcher, tick)).any():
        matcher, refit = matched(turned_over(features, mirrored, face_down), photos, stretch(progress, 0.87, 0.94))
    refit, notes = check_grid_fit(flat_box, matcher, refit, bool(box.grids), stretch(progress, 0.94, 1))
    better = refit.likeliest or (), () if refit.picture is None else refit.picture
    numbers = map(np.array, (flat_box.cell_oblong, refit.slip, matcher.reach, refit.trust, MISLED, *better))
    return (
        matcher,
        Calibration(matcher.lid, matcher.anchors, *numbers),
        flat_box.on_photo(refit(flat_box.grid))[0],
        notes,
        mirrored,
    )


def _without_strays(evidence: Evidence, anchors: Anchors) -> Anchors:
    """A stray that fits would teach the colours of its own picture."""
    if not evidence.has_picture or not len(anchors):
        return anchors
    by_lid = by_picture(evidence.odds, evidence.frames, anchors, evidence.grid)
    sides = meetings(replace(anchors, pieces=np.arange(len(anchors))), evidence.grid[1])
    return anchors[not_strays(by_lid, evidence.colours[anchors.pieces], sides, np.zeros(len(anchors), bool)) > SURE]


def _counted_by_joins(
    evidence: Evidence, grids: Grids | None, laid: Anchors, by_print: Anchors, settle: Settle, tick: Tick
) -> Evidence:
    """With what the joins say of a grid that the print leaves in doubt. `grids` are as in Box."""
    (rows, cols), calibration = evidence.grid, evidence.calibration
    if reach_all_borders(laid, by_print, evidence.seams, evidence.grid):
        notes = evidence.notes[evidence.notes != UNSETTLED]
        return replace(evidence, notes=notes, calibration=replace(calibration, trust=np.array(FRAMED)))
    if grids and len(by_print) < FEWEST and len(evidence.odds) > rows * cols / 2:
        span = settle(replace(evidence, grid_known=np.array(False)), tick)[2]
        if span and (counted := span if rows <= cols else span[::-1]) in grids and counted != (rows, cols):
            return replace(evidence, calibration=replace(calibration, better_grid=np.array(counted)))
    return evidence


def compute_evidence(
    box: Box | None,
    grid: tuple[int, int],
    features: Sequence[PieceFeatures],
    settle: Settle,
    progress: Progress = unwatched,
    built: Sequence[Built] = (),
    grid_known: bool = True,
) -> Evidence:
    """Compare the sightings of all the photos, in order, with the box, each other and the gaps in what is built."""
    everything, photos, start = concatenated(features), photo_numbers(features), 0.75 if box else 0
    matcher, calibration, corners, doubts, mirrored = _match_picture(
        box, grid, everything, photos, mirror_images(features), not_built(built, grid), stretch(progress, 0, start)
    )
    oblong = usual_oblong(matcher.features, float(calibration.cell_oblong), matcher.anchors)
    built_sides = read_built_sides(built, grid, oblong, 4 * len(photos))
    tick = partial(stretch(progress, start, start), "Comparing the outlines")
    sides, known = Sides(matcher.features, photos, built_sides), known_meetings(matcher.anchors, built_sides)
    seams, misled = fit_seams(sides, known, tick), np.full(len(photos), MISLED)
    if isinstance(matcher, Matcher) and not everything.are_tiles:
        misled[:] = share = share_misled(matcher.clear_prints, seams, grid)
        calibration = replace(calibration, misled=np.array(share))
        if share > OFTEN_MISLED and ((backs := printed_backs(matcher, seams, tick)) > 0.5).any():
            matcher.turn_over(backs > 0.5)
            sides, known = Sides(matcher.features, photos, built_sides), known_meetings(matcher.anchors, built_sides)
            seams, misled = fit_seams(sides, known, tick), np.maximum(np.minimum(backs, 1 - backs), MISLED)
    everything = matcher.features
    notes = wrong_side_notes(photos, mirrored, everything.face_down) + doubts
    # What the seams settle or join teaches more of the colours, the cut and the cameras, which settles more.
    for number in range(LEARNING_ROUNDS):
        part = stretch(stretch(progress, start, 1), number / LEARNING_ROUNDS, (number + 1) / LEARNING_ROUNDS)
        evidence = Evidence(
            seams=seams,
            odds=matcher.odds(),
            frames=matcher.by_frame.table,
            likeliest=np.zeros(0),
            colours=matcher.seam_colours(),
            vague=matcher.vague(),
            tilts=everything.tilts,
            misfits=everything.misfits,
            inner=everything.inner,
            joined=sides.joined,
            built_sides=built_sides,
            settled=Settled.none(len(everything)),
            corners=np.asarray(corners, float),
            notes=np.array(notes, str),
            mirrored=mirrored,
            face_down=everything.face_down,
            misled=misled,
            calibration=replace(calibration, anchors=matcher.anchors),
            grid_known=np.array(grid_known),
        )
        try:
            settled, joined, _ = settle(evidence, partial(part, "Fitting the pieces together"))
        except GapsMisreadError:
            return compute_evidence(box, grid, features, settle, stretch(progress, 0.9, 1), (), grid_known)
        laid = Anchors.at(settled.placements, grid[1])
        anchors = _without_strays(evidence, laid)
        taught, known = len(known), np.vstack([known_meetings(anchors, built_sides), joined])
        nothing_new = len(anchors) < 1.05 * len(matcher.anchors) + 3 and len(known) < 1.1 * taught + 6
        if number + 1 == LEARNING_ROUNDS or nothing_new or len(laid) >= SOLVED * len(everything):
            break
        matcher.learn_from(anchors)
        seams = fit_seams(sides, known, partial(stretch(part, 1, 1), "Comparing the outlines"))
    if box and calibration.trust < FRAMED and set(doubts) <= {UNSETTLED}:
        tick = partial(stretch(progress, 1, 1), "Counting the rows")
        evidence = _counted_by_joins(evidence, box.grids, anchors, calibration.anchors, settle, tick)
    return replace(evidence, settled=settled, likeliest=likeliest(evidence.odds))
