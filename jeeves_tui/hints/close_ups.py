"""Add a few pieces to the evidence, without weighing all the others again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from jeeves_tui.hints.anchors import Anchors
from jeeves_tui.hints.evidence import Evidence
from jeeves_tui.hints.growth import Settled
from jeeves_tui.hints.looks import Looks, joined, photo_numbers
from jeeves_tui.hints.matching import CLEAR, Matching
from jeeves_tui.hints.misgivings import strange_photos
from jeeves_tui.hints.odds import STEP, likeliest
from jeeves_tui.hints.scouting import SCOUTS, rounds_for
from jeeves_tui.hints.seams import with_newcomers
from jeeves_tui.progress import Progress

HANDFUL = 12  # pieces at most in a close-up; more have enough to teach of their photo's colours to weigh all again
TEACHERS = 800  # anchors: a close-up has a colour cast of its own, so more would teach little and take long
GROWTH = 0.25  # of the sightings weighed together: with more than this in close-ups, all are weighed again


@dataclass(frozen=True)
class CloseUp:
    """The fields are as in Evidence."""

    odds: np.ndarray
    notes: np.ndarray


def weighed_together(counts: Sequence[int]) -> int:
    """How many of the photos, which have so many pieces each, come before the close-ups.

    It follows from the photos alone, so that a session has the same hints whatever its cache holds.
    """
    photos = together = since = 0
    for number, count in enumerate(counts, 1):
        since += count
        if count > HANDFUL or together < SCOUTS or since > GROWTH * together:
            photos, together, since = number, together + since, 0
    return photos


def _teachers(weighed: Sequence[Looks], anchors: Anchors) -> tuple[Sequence[Looks], Anchors]:
    """Every so many photos, and their anchors numbered afresh."""
    stride = max(len(anchors) // TEACHERS, 1)
    chosen = photo_numbers(weighed) % stride == 0
    kept = chosen[anchors.pieces]
    if kept.sum() < TEACHERS // 2:  # the anchors crowd into the other photos
        return weighed, anchors
    pieces = chosen.cumsum()[anchors.pieces[kept]] - 1
    return weighed[::stride], Anchors(pieces, anchors.cells[kept], anchors.turns[kept], anchors.places[kept])


def match_close_up(evidence: Evidence, weighed: Sequence[Looks], new: Looks, photo: int, progress: Progress) -> CloseUp:
    """Match one photo's pieces to the lid, with what the `weighed` photos taught."""
    lessons = evidence.lessons
    teachers, anchors = _teachers(weighed, lessons.anchors)
    photos, oblong = np.append(photo_numbers(teachers), [photo] * len(new)), float(lessons.cell_oblong)
    first = len(photos) - len(new)
    matching = Matching(lessons.lid, joined([*teachers, new]), photos, oblong, float(lessons.slip), first, anchors)
    matching.run(int(lessons.reach), rounds_for(len(new)), partial(progress, "Matching the pieces"))
    return CloseUp(matching.odds(), np.array(strange_photos(matching), str))


def with_close_ups(evidence: Evidence, looks: Sequence[Looks], close_ups: Sequence[CloseUp]) -> Evidence:
    """`looks` are of all the photos. The new sightings are left in doubt, and so is whatever is in their way."""
    everything, odds = joined(looks), np.concatenate([one.odds for one in close_ups])
    chances = np.exp(STEP * odds.astype(np.float32)).sum(2)
    claimed = (chances > CLEAR * chances.sum(1, keepdims=True)).nonzero()[1]
    settled = evidence.settled + Settled.none(len(odds))
    settled.ways[np.isin(settled.ways // 4, claimed)] = -1
    rims = replace(evidence.rims, sides=evidence.rims.sides + 4 * len(odds) * (evidence.rims.sides >= 0))
    return replace(
        evidence,
        odds=np.concatenate([evidence.odds, odds]),
        likeliest=np.concatenate([evidence.likeliest, likeliest(odds)]),
        tilts=everything.tilts,
        misfits=everything.misfits,
        seams=with_newcomers(evidence.seams, everything, rims),
        rims=rims,
        settled=settled,
        notes=np.concatenate([evidence.notes, *(one.notes for one in close_ups)]),
    )
