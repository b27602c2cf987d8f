"""From the photos' cutouts to what they settle before any move. Matching and growing take turns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from jeeves_tui.matching.free.cutouts import Cutouts
from jeeves_tui.matching.free.evidence import FreeEvidence, Matches, compare
from jeeves_tui.matching.free.picture import Art
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.free.tones import Tones
from jeeves_tui.matching.rows import concatenated
from jeeves_tui.progress import Progress, stretch, unwatched
from jeeves_tui.solver.free.growth import Candidates, Growth

FITTING = "Fitting the pieces together"
ROUNDS = 3  # of growing, taking up what fits badly, and learning the colours again


@dataclass(frozen=True)
class Study:
    evidence: FreeEvidence
    settled: Candidates
    doubts: Candidates


def study(art: Art, cutouts: Cutouts, photos: np.ndarray, progress: Progress = unwatched) -> Study:
    return grown(compare(art, cutouts, photos, stretch(progress, 0, 0.6)), stretch(progress, 0.6, 1))


def grown(evidence: FreeEvidence, progress: Progress) -> Study:
    doubts, tick = Candidates.of(evidence.poses, evidence), partial(progress, FITTING)
    growth = Growth(evidence, doubts[:0], doubts)
    growth.grow(tick)
    for _ in range(ROUNDS - 1):
        growth.lift(growth.misfits())
        tones = Tones.learn(evidence.picture, evidence.cutouts, evidence.photos, growth.settled.poses)
        growth.evidence = evidence = replace(evidence, tones=tones)
        growth.doubts = replace(growth.doubts, picture=evidence.by_picture(growth.doubts.poses))
        growth.seek(growth.loose, Poses.none(), partial(stretch(progress, 1, 1), FITTING))
        growth.grow(tick)
    return Study(evidence, growth.settled, growth.doubts)


def with_close_ups(study: Study, new: Sequence[Matches], photos: np.ndarray, again: Poses, progress: Progress) -> Study:
    """With `new` pieces from these photos, numbered on from its own, and poses of any that were seen `again`."""
    old, first = study.evidence, len(study.evidence.photos)
    cutouts, photos = concatenated([old.cutouts, *(one.cutouts for one in new)]), np.r_[old.photos, photos]
    more, scaled = concatenated([again, *(one.poses for one in new)]), np.r_[old.scaled, *(one.scaled for one in new)]
    tones = Tones.learn(old.picture, cutouts, photos, study.settled.poses)
    poses = (old.poses + more)[(old.poses + more).distinct(np.r_[old.poses.fits, more.fits])]
    evidence = FreeEvidence(old.picture, photos, cutouts, scaled, poses, tones)
    growth, tick = Growth(evidence, study.settled, study.doubts), partial(progress, FITTING)
    growth.seek(np.arange(first, len(cutouts)), more[np.isin(more.pieces, growth.loose)], tick)
    growth.grow(tick)
    return Study(evidence, growth.settled, growth.doubts)
