"""Add a few pieces to the evidence, without matching all the others again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from jeeves_tui.hint import SURE
from jeeves_tui.matching.board import Anchors, Settled
from jeeves_tui.matching.grid.evidence import Evidence
from jeeves_tui.matching.grid.features import PieceFeatures
from jeeves_tui.matching.grid.odds import STEP, likeliest
from jeeves_tui.matching.grid.picture.frame import FrameMatcher
from jeeves_tui.matching.grid.picture.grid_check import strange_photos
from jeeves_tui.matching.grid.picture.matcher import Matcher
from jeeves_tui.matching.grid.picture.scouting import SCOUTS, rounds_for
from jeeves_tui.matching.grid.picture.wrong_side import in_mirrored_photos, wrong_side_notes
from jeeves_tui.matching.grid.sides.seams import Sides, with_newcomers
from jeeves_tui.matching.reidentify.repeats import mirror_images
from jeeves_tui.matching.rows import concatenated, photo_numbers
from jeeves_tui.progress import Progress

HANDFUL = 12  # pieces at most in a close-up; more have enough to teach of their photo's colours to match all again
TEACHERS = 800  # anchors: a close-up has a colour cast of its own, so more would teach little and take long
GROWTH = 0.25  # of the sightings matched together: with more than this in close-ups, all are matched again


@dataclass(frozen=True)
class CloseUp:
    """The fields are as in Evidence."""

    odds: np.ndarray
    frames: np.ndarray
    colours: np.ndarray
    vague: np.ndarray
    notes: np.ndarray
    mirrored: np.ndarray

    @classmethod
    def of(cls, matcher: Matcher | FrameMatcher, first: int, notes: list[str], mirrored: np.ndarray) -> "CloseUp":
        frames = matcher.by_frame.table[first:]
        return cls(matcher.odds(), frames, matcher.seam_colours(), matcher.vague(), np.array(notes, str), mirrored)


def matched_together(counts: Sequence[int]) -> int:
    """How many of the photos, which have so many pieces each, come before the close-ups.

    It follows from the photos alone, so that a session has the same hints whatever its cache holds.
    """
    photos = together = since = 0
    for number, count in enumerate(counts, 1):
        since += count
        if count > HANDFUL or together < SCOUTS or since > GROWTH * together:
            photos, together, since = number, together + since, 0
    return photos


def _as_matched(features: Sequence[PieceFeatures], *wrong_sides: np.ndarray) -> list[PieceFeatures]:
    ends = np.cumsum([len(one) for one in features])[:-1]
    return list(map(PieceFeatures.turned_over, features, *(np.split(mask, ends) for mask in wrong_sides)))


def _teachers(earlier: Sequence[PieceFeatures], anchors: Anchors) -> tuple[Sequence[PieceFeatures], Anchors]:
    """Every so many photos, and their anchors numbered afresh."""
    stride = max(len(anchors) // TEACHERS, 1)
    chosen = photo_numbers(earlier) % stride == 0
    kept = chosen[anchors.pieces]
    if kept.sum() < TEACHERS // 2:  # the anchors crowd into the other photos
        return earlier, anchors
    pieces = chosen.cumsum()[anchors.pieces[kept]] - 1
    return earlier[::stride], Anchors(pieces, anchors.cells[kept], anchors.turns[kept], anchors.places[kept])


def match_close_up(
    evidence: Evidence, earlier: Sequence[PieceFeatures], new: PieceFeatures, photo: int, progress: Progress
) -> CloseUp:
    """Match one photo's pieces to the lid, with what the `earlier` photos taught."""
    calibration = evidence.calibration
    earlier = _as_matched(earlier, evidence.mirrored, evidence.face_down)
    teachers, anchors = _teachers(earlier, calibration.anchors)
    photos, oblong = np.append(photo_numbers(teachers), [photo] * len(new)), float(calibration.cell_oblong)
    first, as_seen = len(photos) - len(new), np.zeros(len(new), bool)
    again = mirror_images([*earlier, new], len(earlier))[-len(new) :]
    everything = concatenated([*teachers, new.turned_over(again)])
    if not evidence.has_picture:
        by_frame = FrameMatcher(everything, evidence.grid, oblong, anchors, first)
        notes = wrong_side_notes(photos[first:], again, as_seen)
        return CloseUp.of(by_frame, first, notes, again)
    tick = partial(progress, "Matching the pieces")

    def matched(features: PieceFeatures) -> Matcher:
        matcher = Matcher(calibration.lid, features, photos, oblong, float(calibration.slip), first, anchors)
        return matcher.run(int(calibration.reach), rounds_for(len(new)), tick)

    matcher = matched(everything)
    mirrored = in_mirrored_photos(matcher, lambda _: tick(1))
    if mirrored.any():
        matcher = matched(everything.turned_over(mirrored))
    again ^= mirrored[first:]
    notes = wrong_side_notes(photos[first:], again, as_seen) + strange_photos(matcher)
    return CloseUp.of(matcher, first, notes, again)


def with_close_ups(evidence: Evidence, features: Sequence[PieceFeatures], close_ups: Sequence[CloseUp]) -> Evidence:
    """`features` are of all the photos. The new sightings are left in doubt, and so is whatever is in their way."""
    odds = np.concatenate([one.odds for one in close_ups])
    mirrored = np.concatenate([evidence.mirrored, *(one.mirrored for one in close_ups)])
    everything = concatenated(features).turned_over(mirrored, np.pad(evidence.face_down, (0, len(odds))))
    chances = np.exp(STEP * odds.astype(np.float32)).sum(2)
    claimed = (chances > SURE * chances.sum(1, keepdims=True)).nonzero()[1]
    settled = evidence.settled + Settled.none(len(odds))
    settled.placements[np.isin(settled.placements // 4, claimed)] = -1
    built_sides = replace(
        evidence.built_sides, sides=evidence.built_sides.sides + 4 * len(odds) * (evidence.built_sides.sides >= 0)
    )
    unplaced = np.append(evidence.calibration.unplaced, np.full(len(odds), not evidence.has_picture))
    sides = Sides(everything, photo_numbers(features), built_sides, unplaced)
    return replace(
        evidence,
        photos=sides.photos,
        odds=np.concatenate([evidence.odds, odds]),
        frames=np.concatenate([evidence.frames, *(one.frames for one in close_ups)]),
        likeliest=np.concatenate([evidence.likeliest, likeliest(odds)]),
        colours=np.concatenate([evidence.colours, *(one.colours for one in close_ups)]),
        vague=np.concatenate([evidence.vague, *(one.vague for one in close_ups)]),
        tilts=everything.faces.tilts,
        misfits=everything.sides.misfits,
        inner=everything.sides.inner,
        joined=sides.joined,
        seams=with_newcomers(evidence.seams, sides),
        built_sides=built_sides,
        settled=settled,
        mirrored=mirrored,
        face_down=everything.faces.face_down,
        misled=np.append(evidence.misled, np.full(len(odds), evidence.calibration.misled)),
        notes=np.concatenate([evidence.notes, *(one.notes for one in close_ups)]),
    )
