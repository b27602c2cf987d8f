"""Share out each piece's chance among its poses, while poses that overlap compete."""

import numpy as np

from jeeves_tui import science
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.vision.outline import as_points

CLASH = 0.3  # of two pieces' sizes added: with their middles nearer than this, they overlap however they are turned
NEGLIGIBLE = -7.0  # log odds against all of a piece's other ways, under which a pose is no rival
PASSES = 16  # of belief propagation
MOST_ODDS = 30.0  # log odds, to keep the sums finite


def chances(poses: Poses, odds: np.ndarray, elsewhere: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Of each pose, from its log odds, and each piece's log odds of lying in none of its poses."""
    weights, pieces = np.exp(np.minimum(odds - elsewhere[poses.pieces], MOST_ODDS)), poses.pieces
    totals = 1 + np.bincount(pieces, weights, len(sizes))
    rivals = np.flatnonzero(weights > np.exp(NEGLIGIBLE) * np.sqrt(totals[pieces]))
    pairs = rivals[
        science.spatial.KDTree(as_points(poses.places[rivals])).query_pairs(2.5 * CLASH, output_type="ndarray")
    ]
    near = np.abs(np.diff(poses.places[pairs])[:, 0]) < CLASH * sizes[pieces[pairs]].sum(1)
    pairs = pairs[near & (pieces[pairs[:, 0]] != pieces[pairs[:, 1]])]
    crowding, left = np.ones(len(poses)), weights
    for _ in range(PASSES):
        claims = weights / np.maximum(1 + np.bincount(pieces, left, len(sizes))[pieces] - left, 1)
        crowding = np.sqrt(crowding * (1 + np.bincount(pairs.ravel(), claims[pairs[:, ::-1]].ravel(), len(poses))))
        left = weights / crowding
    return _with_swaps(poses, weights, pairs, left / (1 + np.bincount(pieces, left, len(sizes))[pieces]), len(sizes))


def _with_swaps(poses: Poses, weights: np.ndarray, clashes: np.ndarray, shares: np.ndarray, count: int) -> np.ndarray:
    """Belief propagation makes up its mind between two look-alikes on the least lead, so weigh their swap exactly."""
    pieces, order, firsts = poses.pieces, np.argsort(shares, kind="stable"), np.zeros(count, int)
    firsts[pieces[order]] = order
    at_home = np.abs(poses.places - poses.places[firsts[pieces]]) < CLASH  # a star lies there at several turns
    own, held = (np.bincount(pieces, one * at_home, count) for one in (weights, shares))
    away, taken = np.vstack([clashes, clashes[:, ::-1]]).T
    away, taken = (one[~at_home[away] & (firsts[pieces[taken]] == taken)] for one in (away, taken))
    if not len(away):
        return shares
    movers, hosts, ratios = pieces[away], pieces[taken], weights[away] / own[pieces[away]]
    swaps = ratios * science.sparse.csr_array((ratios, (movers, hosts)), (count, count))[hosts, movers] * held[hosts]
    all_swaps = np.bincount(movers, swaps, count)
    lost = np.maximum(held - 1 / (1 + all_swaps), 0)
    gained = np.bincount(away, lost[movers] * swaps / (all_swaps[movers] + 1e-300), len(poses))
    return shares * (1 - at_home * (lost / (held + 1e-300))[pieces]) + gained
