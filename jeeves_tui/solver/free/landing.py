"""Lay a whole cluster on the picture, or against another, from the poses that its pieces have there."""

from dataclasses import replace

import numpy as np

from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.parallel import Tick
from jeeves_tui.solver.free.candidates import Candidates
from jeeves_tui.solver.free.growth import ON_THE_SPOT, Growth

LEADS = 24  # poses of a cluster's pieces, at which the whole is tried
ONE_WRONG = -8.0  # log odds that a piece which does not fit there is no part of the cluster
BURIED = 0.25  # share of the cluster on laid pieces, from which a place is not looked at
LANDS = 0.95  # chance from which it is laid


def land(growth: Growth, cluster: Poses, tick: Tick) -> bool:
    growth.seek(cluster.pieces, Poses.none(), tick)
    evidence, room = growth.evidence, growth.room
    doubts = growth.doubts[np.isin(growth.doubts.poses.pieces, cluster.pieces)]
    leads = doubts.poses[np.argsort(-doubts.odds, kind="stable")[:LEADS]]
    # The cluster is fitted as one large piece.
    own = cluster[np.argmax(leads.pieces[:, None] == cluster.pieces, 1)]
    spins, outline = leads.spins / own.spins, cluster.laid(evidence.cutouts.rings).reshape(1, -1)
    ways = Poses.at(np.zeros(len(leads), int), leads.places - spins * own.places, spins)
    ways = ways[room.overlaps(ways.laid(cluster.laid(evidence.cutouts.samples).reshape(1, -1)[:, ::6])) < BURIED]
    for _ in range(2):
        ways = room.fitted(ways, outline, np.ones(1, bool))
    wholes, odds = list[Candidates](), list[float]()
    for place, spin in zip(ways.places, ways.spins, strict=True):
        whole = Poses.at(cluster.pieces, place + spin * cluster.places, spin * cluster.spins)
        if all(np.abs(whole.places - other.poses.places).mean() > 2 * ON_THE_SPOT for other in wholes):
            tick(0)
            contact = Candidates.of(whole).fitted(room, evidence, growth.said).contact
            whole, homes = evidence.with_print(whole)
            wholes.append(replace(growth.printed(whole), homes=homes))
            # Neighbours share their errors of colour, so the picture says less than their sum.
            odds.append(wholes[-1].picture.sum() / np.sqrt(len(cluster)) + np.maximum(contact, ONE_WRONG).sum())
    elsewhere = growth.elsewhere()[cluster.pieces].mean()
    if not odds or (chance := np.exp(max(odds) - np.logaddexp.reduce([*odds, elsewhere]))) < LANDS:
        return False
    growth.lay(replace(wholes[int(np.argmax(odds))], chances=np.full(len(cluster), chance)))
    growth.relax()
    return True
