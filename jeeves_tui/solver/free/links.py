"""Which laid pieces touch, how well each pair fits, and which pairs close a loop."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from jeeves_tui import science
from jeeves_tui.matching.free.contacts import BESIDE, CONTACT, FAR, SLIVER, TOUCHING, across, by_gaps, facing
from jeeves_tui.matching.free.cutouts import RING
from jeeves_tui.matching.free.evidence import FreeEvidence
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.rows import Rows

Said = Mapping[int, Mapping[int, bool]]  # for each piece, whether the user found that some others fit it

SAID = 30.0  # log odds of the user's word
TOUCHES = 0.04  # share of an outline
GOOD = 1.5  # log odds of a contact that counts towards a loop


@dataclass(frozen=True)
class Links(Rows):
    """Each pair of poses that touch, once."""

    ends: np.ndarray  # (n, 2) rows of the poses
    odds: np.ndarray  # log odds by their contact
    middles: np.ndarray  # complex places of the stretch that they share

    @classmethod
    def of(cls, poses: Poses, evidence: FreeEvidence, said: Said) -> "Links":
        cutouts, rings = evidence.cutouts, poses.laid(evidence.cutouts.rings)
        mine, theirs, _, apart = facing(rings, SLIVER)
        mine, theirs, apart = (one[mine < theirs] for one in (mine, theirs, apart))
        pairs, rows = np.unique(mine // RING * len(poses) + theirs // RING, return_inverse=True)
        gaps, beyond = np.full((len(pairs), RING), FAR, np.float32), np.zeros((len(pairs), RING), int)
        gaps[rows, mine % RING], beyond[rows, mine % RING] = apart, poses.pieces[theirs // RING] * RING + theirs % RING
        ends, near = np.c_[np.divmod(pairs, max(len(poses), 1))], np.abs(gaps) < 2 * BESIDE
        kept = (gaps < SLIVER).sum(1) * cutouts.steps[poses.pieces[ends[:, 0]]] > CONTACT
        ends, gaps, beyond, near = (one[kept & near.any(1)] for one in (ends, gaps, beyond, near))
        pieces = poses.pieces[ends]
        odds = by_gaps(gaps, cutouts, pieces[:, 0], evidence.plays[pieces].max(1))
        odds += across(gaps, beyond, cutouts, pieces[:, 0], evidence.palette)
        odds += [{True: SAID, False: -2 * SAID, None: 0}[said.get(a, {}).get(b)] for a, b in pieces.tolist()]
        return cls(ends, odds, (rings[ends[:, 0]] * near).sum(1) / near.sum(1))

    def totals(self, count: int) -> np.ndarray:
        """Each pose's log odds against all its neighbours."""
        sums, counts = (np.bincount(self.ends.ravel(), one, count) for one in (self.odds.repeat(2), None))
        return sums - TOUCHING * np.maximum(counts - 1, 0)  # which a pose pays only once

    def in_loops(self, count: int) -> np.ndarray:
        """Whether each is one of a triangle or a square of good contacts."""
        if not len(self):
            return np.zeros(0, bool)
        good = self[self.odds > GOOD]._graph(count)
        one, other = self.ends.T
        degrees, twos = good.sum(1), good @ good
        # Walks of three steps, less those that go to and fro.
        squares = (twos @ good)[one, other] - (degrees[one] + degrees[other] - 1)
        return (twos[one, other] + squares > 0) & (self.odds > GOOD)

    def components(self, count: int) -> np.ndarray:
        return science.sparse.csgraph.connected_components(self._graph(count))[1]

    def _graph(self, count: int) -> Any:
        one_way = science.sparse.csr_array((np.ones(len(self)), tuple(self.ends.T)), (count, count))
        return one_way + one_way.T


def as_said(said: Said, laid: Mapping[int, object], pieces: np.ndarray, shared: np.ndarray) -> np.ndarray:
    """Log odds of some poses, from the laid piece that each point touches, or -1."""
    odds = np.zeros(len(pieces))
    for piece in said.keys() & set(pieces.tolist()):
        own = np.flatnonzero(pieces == piece)
        for other in said[piece].keys() & laid.keys():
            touches = (shared[own] == other).mean(1) > TOUCHES
            odds[own] += SAID * (2 * touches - 1 if said[piece][other] else -2 * touches)
    return odds
