"""Which pieces are in their place, judged by how each agrees with the pieces around it.

A piece is rightly placed or not, and neighbours that agree are probably both or neither. That is an Ising model.
"""

import numpy as np

from jeeves_tui.matching.grid.sides.loops import connected

PASSES = 30  # of belief propagation: enough to cross a puzzle from cluster to cluster
CALM = 0.01  # largest change of any log odds in a pass, at which passing stops
HELD = 6.0  # log ratio of a seam from which its two pieces are right or wrong together
LEAST_HELD = 4.0  # and the same among a few pieces, where fewer strangers fit by luck
CERTAIN = 30.0  # log odds
CLASH = -3.9  # log ratio of a seam from which its sides are not even a tab and a blank
MISTRACED, MISREAD = 0.15, 0.03  # chances that the tracing alone makes a piece's seams poor, and makes them clash
MISLED = 0.0005  # chance that clear print shows a wrong place, until this puzzle's seams tell better


def beliefs(own: np.ndarray, pairs: np.ndarray, agreement: np.ndarray, start: np.ndarray | None = None) -> np.ndarray:
    """Each one's log odds, from its `own` and the log ratio of each of (n, 2) `pairs` being alike.

    Loops hold on to what they first believe, which is their own odds unless there is a better `start`.
    """
    senders, receivers, links = pairs.T.ravel(), pairs[:, ::-1].T.ravel(), np.tile(agreement, 2)
    messages, totals = np.zeros(len(links)), own if start is None else start
    for _ in range(PASSES):
        apart = totals[senders] - np.roll(messages, len(pairs))
        change = np.logaddexp(apart + links, 0) - np.logaddexp(apart, links) - messages
        messages += change / 2  # half of the old message is kept, without which beliefs swing
        totals = own + np.bincount(receivers, messages, len(own))
        if np.abs(change).max(initial=0) < CALM:
            break
    return totals


def chance_of(log_odds: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(log_odds / 2)) / 2


class Clustered:
    """Pieces in cells, as the clusters that good seams hold together, and the seams between those."""

    def __init__(self, count: int, pairs: np.ndarray, seams: np.ndarray) -> None:
        """`seams` are the log ratios of (n, 2) `pairs` of pieces."""
        labels = np.arange(count)
        for cluster in connected(pairs[seams > np.clip(np.log(2 * count + 1), LEAST_HELD, HELD)]):
            labels[cluster] = cluster[0]
        _, self.labels, self.sizes = np.unique(labels, return_inverse=True, return_counts=True)
        ends = np.sort(self.labels[pairs], 1)
        ends, seams = (one[ends[:, 0] != ends[:, 1]] for one in (ends, seams))
        # One badly traced piece spoils all its seams, and that is still only one mishap.
        smaller = ends[np.arange(len(ends)), self.sizes[ends].argmin(1)]
        for poor, chance in ((seams < 0) & (seams > CLASH), MISTRACED), (seams <= CLASH, MISREAD):
            against, most = np.bincount(smaller, seams * poor, len(self.sizes)), np.log(chance) * self.sizes
            seams = seams * np.where(poor, (most / np.minimum(against, most))[smaller], 1)
        self.pairs, which = np.unique(ends, axis=0, return_inverse=True)
        self.seams = np.bincount(which.ravel(), seams, len(self.pairs))

    @property
    def have_neighbours(self) -> np.ndarray:
        return (self.sizes[self.labels] > 1) | np.isin(self.labels, self.pairs)

    def prior(self, misled: np.ndarray) -> np.ndarray:
        """Each cluster's log odds of being in its place. A lid misleads about several neighbours at once."""
        return np.bincount(self.labels, np.log((1 - misled) / misled)) / np.sqrt(self.sizes)

    def chances(self, own: np.ndarray) -> np.ndarray:
        """For each piece, from each cluster's own log odds."""
        return chance_of(beliefs(own, self.pairs, self.seams))[self.labels]
