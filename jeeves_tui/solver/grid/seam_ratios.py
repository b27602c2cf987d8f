"""Look up the likelihood ratio of two sides: how much likelier they are as neighbours than as strangers.

Only the best pairs are listed, as the ratio of nearly all the others is small.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from jeeves_tui.matching.grid.sides.seams import Seams

WRONG_KIND = 0.01  # ratio of a tab against a tab, or a blank against a blank: it takes a misread side
DENIED = 1e-6  # ratio of two pieces that the user has tried in vain
CONFIRMED = 1e6  # ratio of two sides that the user has joined: four of them still fit single precision
LEAST_LISTED = 0.1  # ratio beyond an unlisted pair's: less would sway no choice


@dataclass(frozen=True)
class SeamRatios:
    """Seams between the sides of pieces. Each listed pair is there both ways round, in order of side and mate."""

    kinds: np.ndarray
    others: np.ndarray  # the ratio of two unlisted sides of fitting kinds is the product of theirs
    starts: np.ndarray  # of each side's pairs, and lastly the end
    mates: np.ndarray
    beyond: np.ndarray  # each pair's ratio beyond the unlisted

    @classmethod
    def among(cls, seams: Seams, sides: np.ndarray) -> "SeamRatios":
        """For some of the sides, numbered afresh."""
        renumbered, count = np.full(len(seams.kinds), -1), len(sides)
        renumbered[sides] = np.arange(count)
        mates, others = renumbered[seams.mates[sides]], np.sqrt(seams.others[sides])
        beyond = seams.ratios[sides] - others[:, None] * others[mates]
        listed = (mates >= 0) & (beyond > LEAST_LISTED)
        mine, theirs = listed.nonzero()[0], mates[listed]
        pairs = np.append(mine * count + theirs, theirs * count + mine)
        order = np.argsort(pairs)
        firsts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
        pairs, best = pairs[order[firsts]], np.maximum.reduceat(np.tile(beyond[listed], 2)[order], firsts)
        return cls(
            seams.kinds[sides], others, np.searchsorted(pairs, np.arange(count + 1) * count), pairs % count, best
        )

    def listed(self, sides: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each listed pair with one of these sides: which of them, its mate, and their ratio beyond the unlisted."""
        starts = self.starts[sides]
        counts = self.starts[sides + 1] - starts
        at = np.arange(counts.sum()) + np.repeat(starts - counts.cumsum() + counts, counts)
        return np.repeat(np.arange(len(sides)), counts), self.mates[at], self.beyond[at]

    def of_pairs(self, sides: np.ndarray, others: np.ndarray) -> np.ndarray:
        ratios, (rows, mates, beyond) = self._unlisted(sides, others), self.listed(sides)
        wanted = np.flatnonzero(mates == others[rows])
        ratios[rows[wanted]] += beyond[wanted]
        return ratios

    def of_all(self, sides: np.ndarray, others: np.ndarray) -> np.ndarray:
        """(sides, others) ratios."""
        ratios, columns = self._unlisted(sides[:, None], others), np.full(len(self.kinds), -1)
        columns[others] = np.arange(len(others))
        rows, mates, beyond = self.listed(sides)
        wanted = np.flatnonzero(columns[mates] >= 0)
        ratios[rows[wanted], columns[mates[wanted]]] += beyond[wanted]
        return ratios

    def _unlisted(self, sides: np.ndarray, others: np.ndarray) -> np.ndarray:
        fitting = self.kinds[sides] == -self.kinds[others]
        return fitting * self.others[sides] * self.others[others] + np.float32(WRONG_KIND)

    def with_joins(self, joins: Mapping[tuple[int, int], np.ndarray | None]) -> "SeamRatios":
        """Given the pairs of pieces that the user has tried: the 16 chances of their sides if they fit, else None."""
        if not joins:
            return self
        count, pieces = len(self.kinds), np.array(list(joins))
        mine, theirs = 4 * pieces[:, :1] + np.arange(16) // 4, 4 * pieces[:, 1:] + np.arange(16) % 4
        chances = np.array([np.zeros(16) if one is None else one for one in joins.values()])
        # A side is known to have this mate, among all the sides of its kind, only as far as no other side may have.
        doubt = 1 - chances.max(1, keepdims=True) / np.maximum(chances.sum(1, keepdims=True), 1)
        ratios = np.maximum(chances / np.maximum(doubt / (count / 2), 1 / CONFIRMED), DENIED)
        said = np.tile((ratios - self._unlisted(mine, theirs)).ravel(), 2)
        listed = np.repeat(np.arange(count), np.diff(self.starts)) * count + self.mates
        keys = np.concatenate([(mine * count + theirs).ravel(), (theirs * count + mine).ravel(), listed])
        pairs, firsts = np.unique(keys, return_index=True)
        beyond = np.append(said, self.beyond)[firsts].astype(np.float32)
        return replace(
            self, starts=np.searchsorted(pairs, np.arange(count + 1) * count), mates=pairs % count, beyond=beyond
        )
