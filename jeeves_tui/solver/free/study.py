"""From the photos' cutouts to what they settle before any move. Matching and growing take turns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from jeeves_tui.matching.free.cutouts import Cutouts
from jeeves_tui.matching.free.evidence import FreeEvidence, first_plays
from jeeves_tui.matching.free.picture import Art
from jeeves_tui.matching.free.pictured import Matches, PictureEvidence, compare
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.free.tones import Tones
from jeeves_tui.matching.rows import concatenated
from jeeves_tui.progress import Progress, stretch, unwatched
from jeeves_tui.solver.free.candidates import Candidates
from jeeves_tui.solver.free.clusters import Clusters, cluster_all
from jeeves_tui.solver.free.growth import Growth

FITTING = "Fitting the pieces together"
ODD_ONES = 0.04  # share of the pieces: so few that are left over are poorly traced, and no part of the puzzle apart
PATIENCE = 2  # idle rounds of growth


@dataclass(frozen=True)
class Study:
    evidence: PictureEvidence
    settled: Candidates
    doubts: Candidates
    clusters: Clusters  # of the pieces in doubt


def study(art: Art, cutouts: Cutouts, photos: np.ndarray, progress: Progress = unwatched) -> Study:
    evidence = compare(art, cutouts, photos, stretch(progress, 0, 0.6))
    if evidence.is_of_another_puzzle:
        none = Candidates.of(Poses.none())
        return Study(evidence, none, none, Clusters.none(without_picture(evidence)))
    return grown(evidence, stretch(progress, 0.6, 1))


def without_picture(evidence: PictureEvidence, laid: int = 0) -> FreeEvidence:
    return FreeEvidence(
        evidence.photos, evidence.cutouts, evidence.scaled, np.array(evidence.count - laid), evidence.plays
    )


def grown(evidence: PictureEvidence, progress: Progress) -> Study:
    doubts, tick = Candidates.of(evidence.poses, evidence.by_picture(evidence.poses)), partial(progress, FITTING)
    growth, late = Growth(evidence, doubts[:0], doubts), partial(stretch(progress, 1, 1), FITTING)
    growth.settle_known(tick)
    growth.relax()
    growth.check()
    growth.spread(tick, 0)
    if len(growth.loose):  # the settled pieces now tell the colours better than the anchors did
        evidence = growth.evidence
        tones = Tones.learn(evidence.picture, evidence.cutouts, evidence.photos, growth.settled.poses)
        growth.evidence = evidence = replace(evidence, tones=tones)
        growth.doubts = replace(growth.doubts, picture=evidence.by_picture(growth.doubts.poses))
        growth.seek(growth.loose, Poses.none(), late)
        growth.spread(tick, PATIENCE)
    growth.second_thoughts(late)
    loose = growth.loose if len(growth.loose) > ODD_ONES * len(growth.sought) else growth.loose[:0]
    clusters = cluster_all(without_picture(growth.evidence, len(growth.settled)), loose, late, growth)
    growth.sought[:] = True
    growth.seek(
        np.zeros(0, int), growth.evidence.by_print(np.setdiff1d(growth.loose, growth.doubts.poses.pieces)), late
    )
    return Study(growth.evidence, growth.settled, growth.doubts, clusters)


def with_close_ups(study: Study, new: Sequence[Matches], photos: np.ndarray, again: Poses, progress: Progress) -> Study:
    """With `new` pieces from these photos, numbered on from its own, and poses of any that were seen `again`."""
    old, first = study.evidence, len(study.evidence.photos)
    cutouts, photos = concatenated([old.cutouts, *(one.cutouts for one in new)]), np.r_[old.photos, photos]
    more, scaled = concatenated([again, *(one.poses for one in new)]), np.r_[old.scaled, *(one.scaled for one in new)]
    tones, plays = Tones.learn(old.picture, cutouts, photos, study.settled.poses), first_plays(scaled[first:])
    poses = (old.poses + more)[(old.poses + more).distinct(np.r_[old.poses.fits, more.fits])]
    evidence = PictureEvidence(photos, cutouts, scaled, old.count, np.r_[old.plays, plays], old.picture, poses, tones)
    growth, tick = Growth(evidence, study.settled, study.doubts), partial(progress, FITTING)
    growth.seek(np.arange(first, len(cutouts)), more[np.isin(more.pieces, growth.loose)], tick)
    growth.grow(tick)
    clusters = replace(study.clusters, evidence=without_picture(evidence, len(growth.settled)))
    return Study(evidence, growth.settled, growth.doubts, clusters.without(growth.settled.poses.pieces))
