"""Pass beliefs between neighbouring cells, so that a piece takes one cell, a cell one piece, and seams agree.

This is loopy belief propagation. Each cell holds one of its candidates or a piece that was never photographed.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from jeeves_tui import science

if TYPE_CHECKING:
    from scipy.sparse import csr_array

WRONG_KIND = 0.01  # worth of a tab against a tab, or a blank against a blank: it takes a misread side
CALM = 0.003  # largest change of any chance in a pass, at which passing stops
TINY = 1e-12


@dataclass(frozen=True)
class Candidates:
    """Ways to lay a piece, sorted by piece, cell and turn."""

    pieces: np.ndarray
    cells: np.ndarray
    turns: np.ndarray
    odds: np.ndarray  # against the piece being a stray

    def __len__(self) -> int:
        return len(self.pieces)

    def facing(self, way: int) -> np.ndarray:
        """The side, as 4 * piece + side, that each candidate shows to the top, right, bottom or left."""
        return 4 * self.pieces + (way - self.turns) % 4


@dataclass(frozen=True)
class Fits:
    """Seams between the sides of pieces."""

    kinds: np.ndarray
    others: np.ndarray  # the worth of two unlisted sides of fitting kinds is the product of theirs
    mates: "csr_array"  # what listed pairs are worth beyond that

    @classmethod
    def among(
        cls, kinds: np.ndarray, mates: np.ndarray, worths: np.ndarray, others: np.ndarray, sides: np.ndarray
    ) -> "Fits":
        """From the fields of Seams, for some of its sides, numbered afresh."""
        renumbered = np.full(len(kinds), -1)
        renumbered[sides] = np.arange(len(sides))
        mates, others = renumbered[mates[sides]], np.sqrt(others[sides])
        beyond = worths[sides] - others[:, None] * others[mates]
        listed = (mates >= 0) & (beyond > 0.1)
        pairs = science.sparse.csr_array(
            (beyond[listed], (listed.nonzero()[0], mates[listed])), shape=(len(sides),) * 2
        )
        return cls(kinds[sides], others, pairs.maximum(pairs.T).tocsr())

    def _unlisted(self, sides: np.ndarray, others: np.ndarray) -> np.ndarray:
        fitting = self.kinds[sides] == -self.kinds[others]
        return fitting * self.others[sides] * self.others[others] + np.float32(WRONG_KIND)

    def listed(self, sides: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each listed pair with one of these sides: which of them, its mate, and their worth beyond the unlisted.

        Indexing the sparse array gives the same, with checks that would take most of a move's time.
        """
        starts = self.mates.indptr[sides]
        counts = self.mates.indptr[sides + 1] - starts
        at = np.arange(counts.sum()) + np.repeat(starts - counts.cumsum() + counts, counts)
        return np.repeat(np.arange(len(sides)), counts), self.mates.indices[at], self.mates.data[at]

    def of_pairs(self, sides: np.ndarray, others: np.ndarray) -> np.ndarray:
        return self._unlisted(sides, others) + (self.mates[sides, others] if len(sides) else 0)

    def of_all(self, sides: np.ndarray, others: np.ndarray) -> np.ndarray:
        """(sides, others) worths."""
        worths, columns = self._unlisted(sides[:, None], others), np.full(len(self.kinds), -1)
        columns[others] = np.arange(len(others))
        rows, mates, beyond = self.listed(sides)
        wanted = np.flatnonzero(columns[mates] >= 0)
        worths[rows[wanted], columns[mates[wanted]]] += beyond[wanted]
        return worths


def beside(rows: int, cols: int) -> np.ndarray:
    """(4, cells): the cell above, right of, below and left of each; rows * cols where there is none."""
    numbers = np.pad(np.arange(rows * cols).reshape(rows, cols), 1, constant_values=rows * cols)
    return np.array([numbers[:-2, 1:-1], numbers[1:-1, 2:], numbers[2:, 1:-1], numbers[1:-1, :-2]]).reshape(4, -1)


def _links(
    candidates: Candidates, fits: Fits, way: int, next_cells: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of a candidate and one in the next cell that shows it a listed mate, and what that is worth."""
    # Sides and cells are numbered afresh, so that the table of both is only as large as the doubt.
    sides, cells = np.zeros(len(fits.kinds), int), np.zeros(len(next_cells) + 1, int)
    sides[candidates.facing(way + 2)] = cells[candidates.cells] = 1
    sides, cells = sides.cumsum() * sides, cells.cumsum() * cells
    table = np.zeros((sides.max() + 1, cells.max() + 1), np.int32)
    table[sides[candidates.facing(way + 2)], cells[candidates.cells]] = np.arange(1, len(candidates) + 1)
    beyond = cells[next_cells[candidates.cells]]
    asking = np.flatnonzero(beyond)
    rows, mates, worths = fits.listed(candidates.facing(way)[asking])
    theirs = table[sides[mates], beyond[asking][rows]]
    found = np.flatnonzero(theirs)
    return asking[rows[found]], theirs[found] - np.intp(1), worths[found]


def _rivals(groups: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """One, plus the weight of the others in each one's group."""
    totals = np.bincount(groups, weights)[groups]
    # Subtracting a weight that dwarfs the rest would leave rounding error, so such a one's rivals are summed apart.
    leads, lesser = np.flatnonzero(weights > 0.75 * totals), weights.copy()
    lesser[leads] = 0
    totals -= weights
    totals[leads] = np.bincount(groups, lesser)[groups[leads]]
    return 1 + totals


def pass_beliefs(candidates: Candidates, fits: Fits, near: np.ndarray, passes: int) -> np.ndarray:
    """The chance of each candidate. `near` is as from `beside`, less the seams that are not to count."""
    if not len(candidates):
        return np.zeros(0)
    cell_count = near.shape[1]
    right, down = _links(candidates, fits, 1, near[1]), _links(candidates, fits, 2, near[2])
    links = [(down[1], down[0], down[2]), right, down, (right[1], right[0], right[2])]
    pieces, cells = candidates.pieces, candidates.cells
    kinds = [fits.kinds[candidates.facing(way)].astype(int) for way in range(4)]
    others = [fits.others[candidates.facing(way)] for way in range(4)]
    next_cells = [near[way][cells] for way in range(4)]
    offered = [3 * cells + 1 + kinds[way] for way in range(4)]
    fitting = [3 * next_cells[way] + 1 - kinds[way] for way in range(4)]

    heard = np.ones((4, len(candidates)))
    room, chances = np.ones(len(candidates)), np.zeros(len(candidates))
    for _ in range(passes):
        backed = candidates.odds * heard.prod(0)
        for _ in range(2):
            claims = backed / _rivals(pieces, backed * room)
            room = 1 / _rivals(cells, claims)
        weights = backed * room
        before, chances = chances, weights / (1 + np.bincount(pieces, weights))[pieces]
        if np.abs(chances - before).max() < CALM:
            break
        for way in range(4):
            back = (way + 2) % 4
            shares = claims / heard[back]
            unseen = 1 / (1 + np.bincount(cells, shares, cell_count + 1))
            shares *= unseen[cells]
            by_kind = np.bincount(offered[back], shares * others[back], 3 * cell_count + 3)
            message = (unseen + WRONG_KIND * (1 - unseen))[next_cells[way]]
            mine, theirs, worths = links[way]
            message += by_kind[fitting[way]] * others[way] + np.bincount(mine, worths * shares[theirs], len(cells))
            # Half of the old message is kept, without which beliefs swing.
            fresh = np.sqrt(heard[way] * np.maximum(message, TINY))
            claims *= fresh / heard[way]
            heard[way] = fresh
    return chances
