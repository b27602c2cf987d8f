"""Join loose pieces to each other by their seams, into clusters that need no place on the board.

Every listed pair of free sides proposes to merge two clusters in one pose. A merge's weight is the product of all the
seams that it would make, and of the loops that it would start at its two ends. Its chance is its share of the weight
of all that compete for its sides, where "the mate was not photographed" always competes. The surest are made first.
"""

from dataclasses import dataclass

import numpy as np

from jeeves_tui.hint import SURE
from jeeves_tui.matching.grid.sides.loops import closed_loops
from jeeves_tui.matching.grid.sides.seams import MISJUDGED
from jeeves_tui.parallel import Tick
from jeeves_tui.solver.grid.seam_ratios import DENIED, WRONG_KIND, SeamRatios

LEVELS = (0.995, 0.97, 0.9, 0.7, 0.5)  # chances from which merges are made, each only when none is left at the last
TRIED = 10  # mates of each side that propose merges
OFF_FRAME = 0.003  # likelihood ratio of a merge that breaks the border or outgrows the grid: it takes a misread side
LEAST_ABSENT = 0.01  # share of the sides whose mate is lost, misread or unphotographed
UNCOUNTED = 0.1  # the same share that is allowed for even with a piece for every cell: some may be strays or repeats
# Dies repeat, whole blocks at a time. So past these odds against chance, more seams count for only this share of their
# log ratio: they no longer tell a cluster's true place from its twin's.
PROOF, BEYOND_PROOF = 300, 0.25
NO_LOOP = 0.1  # chance that a true loop is not among the listed ones, though all four pieces are there

STEPS = np.array([-1j, 1, 1j, -1])  # to the next cell in each direction, as column + row * 1j
QUARTERS = np.array([1, 1j, -1, -1j])  # multiplying by these turns a place clockwise
_OTHER_THREE = (np.arange(4)[:, None] + np.arange(1, 4)) % 4
_SPAN = 1 << 14  # more places than any cluster has along a side


@dataclass(frozen=True)
class Joins:
    """Pairs of sides that may meet."""

    sides: np.ndarray  # (n, 2)
    chances: np.ndarray

    @classmethod
    def none(cls) -> "Joins":
        return cls(np.zeros((0, 2), int), np.zeros(0))

    def __add__(self, more: "Joins") -> "Joins":
        return Joins(np.vstack([self.sides, more.sides]), np.append(self.chances, more.chances))


@dataclass(frozen=True)
class Clusters:
    """By piece. A piece that joins nothing is a cluster of one."""

    labels: np.ndarray  # the same for the pieces of a cluster
    places: np.ndarray  # complex, in cells
    turns: np.ndarray
    chances: np.ndarray  # that it lies rightly to the body of its cluster
    made: Joins  # within the clusters
    open: Joins  # between them: those that were not likely enough, or that clashed
    span: tuple[int, int] | None  # the rows and columns, if one cluster shows them

    def members(self) -> list[np.ndarray]:
        """Of the clusters of two or more, largest first."""
        order = np.argsort(self.labels, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(self.labels[order])) + 1)
        return sorted((group for group in groups if len(group) > 1), key=len, reverse=True)


@dataclass(frozen=True)
class _Merges:
    """Each lays the cluster `smaller` on `larger`: turned, then shifted. Their seams are listed together."""

    larger: np.ndarray
    smaller: np.ndarray
    turns: np.ndarray
    shifts: np.ndarray
    seams: np.ndarray  # (n, 3): the merge, and the two sides
    weights: np.ndarray  # logs


def _keys(labels: np.ndarray, places: np.ndarray) -> np.ndarray:
    return (labels * _SPAN + places.imag.astype(int) + _SPAN // 2) * _SPAN + places.real.astype(int) + _SPAN // 2


def _find(keys: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The value at each wanted key, or -1. The keys are sorted."""
    if not len(keys):
        return np.full(wanted.shape, -1)
    at = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[at] == wanted, values[at], -1)


def _shares(logs: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each weight's share of its group. Even a join that the user has made may be mistaken, so none may be it."""
    names, groups = np.unique(groups, return_inverse=True)
    top = np.zeros(len(names))
    np.maximum.at(top, groups, logs)
    weights = np.exp(logs - top[groups])
    return weights / (np.bincount(groups, weights, len(names)) + np.exp(-top))[groups]


class _Assembly:
    def __init__(
        self,
        seams: SeamRatios,
        loose: np.ndarray,
        facing: np.ndarray,
        grid: tuple[int, int] | None,
        photographed: float = 0,
    ) -> None:
        count = len(loose)
        self.seams, self.grid, self.loose = seams, grid, loose
        self.labels, self.places, self.turns = np.arange(count), np.zeros(count, complex), np.zeros(count, int)
        self.chances, self.made = np.ones(count), Joins.none()
        self.flat = seams.kinds[: 4 * count] == 0
        self.mates = np.full(4 * count, -1)

        sides = np.flatnonzero(loose.repeat(4) & ~self.flat)
        rows, mates, ratios = seams.listed(sides)
        # A mate among the pieces on the board is one more way to have none here.
        self.elsewhere = np.bincount(sides[rows], ratios * np.isin(mates, facing), 4 * count)
        kept = np.isin(mates, sides) & (ratios > 0)
        order = np.lexsort((-ratios[kept], rows[kept]))
        mine, theirs, ratios = sides[rows[kept][order]], mates[kept][order], ratios[kept][order]
        ranks = np.arange(len(mine)) - np.searchsorted(mine, mine)
        self.absent = self._absent(np.bincount(mine, ratios, 4 * count)[sides] / max(len(sides) / 2, 1))
        # Poorly traced sides look as if they had no mates, and the count knows better.
        self.absent = min(self.absent, max(1 - photographed, UNCOUNTED))
        self.unseen = self.absent / (1 - self.absent) * len(sides) / 2
        self.pairs = np.unique(np.sort(np.c_[mine, theirs][ranks < TRIED], 1), axis=0)
        best, scores = np.zeros((4 * count, TRIED), int), np.zeros((4 * count, TRIED))
        at = mine[ranks < TRIED], ranks[ranks < TRIED]
        best[at], scores[at] = theirs[ranks < TRIED], ratios[ranks < TRIED]
        self.loops = closed_loops(best, scores)
        self.loop_ratios = seams.of_pairs(self.loops[..., 0].ravel(), self.loops[..., 1].ravel()).reshape(-1, 4)

    @staticmethod
    def _absent(means: np.ndarray) -> float:
        """The share of sides with no mate here, as the mixture that best explains each one's mean ratio."""
        share = 0.5
        for _ in range(30):
            share = float((np.sum(share / (share + (1 - share) * (means + MISJUDGED))) + 2) / (len(means) + 4))
        return max(share, LEAST_ABSENT)

    def merge_all(self, confirmed: np.ndarray, tick: Tick, guessing: bool = True) -> Joins:
        """Returns the joins that are left open. Unless `guessing`, only the confirmed ones are made."""
        count = len(self.labels)
        said = np.sort(confirmed, 1) @ (count, 1)
        while True:
            tick(1 - len(np.unique(self.labels[self.loose])) / max(self.loose.sum(), 1))
            merges = self.propose()
            chances, joining = self.chances_of(merges), np.zeros(len(merges.larger), bool)
            joining[merges.seams[np.isin(np.sort(merges.seams[:, 1:] // 4, 1) @ (count, 1), said), 0]] = True
            # Two clusters that are joined must meet, and the only doubt is in which pose.
            pairs = np.sort(np.c_[merges.larger, merges.smaller], 1) @ (count, 1)
            chances[np.isin(pairs, np.sort(self.labels[confirmed], 1) @ (count, 1))] = 0
            chances[joining] = _shares(merges.weights[joining], pairs[joining])
            offered = np.where(joining, chances * (chances > SURE), chances * guessing)
            offered *= joining if (chances[joining] > LEVELS[0]).any() else 1
            level = next((level for level in LEVELS if (offered > level).any()), None)
            if level is None:
                return Joins(merges.seams[:, 1:], chances[merges.seams[:, 0]])
            chosen = np.flatnonzero(offered > level)
            self.make(merges, chances, chosen[np.argsort(-merges.weights[chosen], kind="stable")])

    def clusters(self, left: Joins) -> Clusters:
        return Clusters(self.labels, self.places, self.turns, self.chances, self.made, left, self.span())

    def _directions(self, sides: np.ndarray) -> np.ndarray:
        return (sides + self.turns[sides // 4]) % 4

    def propose(self) -> _Merges:
        self.pairs = self.pairs[
            (self.mates[self.pairs] < 0).all(1) & (np.diff(self.labels[self.pairs // 4])[:, 0] != 0)
        ]
        sizes, labels = np.bincount(self.labels), self.labels[self.pairs // 4]
        ranks = sizes[labels] * len(self.labels) - labels
        fixed, moved = np.where((ranks[:, 0] > ranks[:, 1])[:, None], self.pairs, self.pairs[:, ::-1]).T
        turns = (self._directions(fixed) + 2 - self._directions(moved)) % 4
        shifts = self.places[fixed // 4] + STEPS[self._directions(fixed)] - self.places[moved // 4] * QUARTERS[turns]
        larger, smaller = self.labels[fixed // 4], self.labels[moved // 4]
        firsts = np.unique(_keys((larger * len(self.labels) + smaller) * 4 + turns, shifts), return_index=True)[1]
        return self._judge(larger[firsts], smaller[firsts], turns[firsts], shifts[firsts])

    def _judge(self, larger: np.ndarray, smaller: np.ndarray, turns: np.ndarray, shifts: np.ndarray) -> _Merges:
        keys = _keys(self.labels, self.places)
        holders = np.argsort(keys)
        keys = keys[holders]
        # Only the pieces with a free side can touch another cluster, or be the first to overlap it.
        rim = holders[self.mates.reshape(-1, 4)[holders].min(1) < 0]
        starts, ends = (np.searchsorted(self.labels[rim], smaller, end) for end in ("left", "right"))
        merge = np.repeat(np.arange(len(larger)), ends - starts)
        pieces = rim[np.arange(len(merge)) + np.repeat(ends - np.cumsum(ends - starts), ends - starts)]
        places = self.places[pieces] * QUARTERS[turns[merge]] + shifts[merge]
        overlapping = np.bincount(merge, _find(keys, holders, _keys(larger[merge], places)) >= 0, len(larger)) > 0
        merge, pieces, places = (one[~overlapping[merge]] for one in (merge, pieces, places))
        neighbours = _find(keys, holders, _keys(larger[merge, None], places[:, None] + STEPS))
        row, direction = np.nonzero(neighbours >= 0)
        merge, pieces, others = merge[row], pieces[row], neighbours[row, direction]
        mine = 4 * pieces + (direction - self.turns[pieces] - turns[merge]) % 4
        theirs = 4 * others + (direction + 2 - self.turns[others]) % 4
        ratios = np.maximum(self.seams.of_pairs(mine, theirs), DENIED)
        ratios[self.flat[mine] & self.flat[theirs]] = WRONG_KIND
        # The ratios are among sides of fitting kinds, so each seam after the first has that to its credit too.
        logs = np.log(2 * ratios) + self._loop_logs(merge, mine, theirs)
        weights = np.bincount(merge, logs, len(larger)) - np.log(2) + self._frame_logs(larger, smaller, turns, shifts)
        return _Merges(
            larger, smaller, turns, shifts, np.c_[merge, mine, theirs], np.where(overlapping, -np.inf, weights)
        )

    def pool(self) -> float:
        """How many sides of one kind a free side could meet, were nothing known of their shapes."""
        return (self.loose.repeat(4) & ~self.flat & (self.mates < 0)).sum() / 2 + self.unseen + 1

    def _loop_logs(self, merge: np.ndarray, mine: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        """For each seam, the log ratio of the loops that it starts where its merge makes no other seam."""
        count, pool, loops = len(self.mates), self.pool(), self.loops
        joined = self.mates[loops[..., 0]] == loops[..., 1]
        alive = (joined | (self.mates[loops] < 0).all(2)).all(1) & ~joined.all(1)
        self.loops, self.loop_ratios, joined = loops[alive], self.loop_ratios[alive], joined[alive]
        # Of the other three seams, two would be made anyway if they are good, and only the poorest closes the loop.
        others = np.sort(np.where(joined, np.inf, self.loop_ratios)[:, _OTHER_THREE], 2)
        closing = 2 * np.where(np.isinf(others[..., 0]), 0, others[..., 0]) / (1 + pool / others[..., 1:]).prod(2)
        # A loop runs on from the second side of each pair to the next side of its piece.
        pairs, inverse = np.unique(self.loops[..., 0] * count + self.loops[..., 1], return_inverse=True)
        support = np.bincount(inverse.ravel(), closing.ravel(), len(pairs))
        none = 1 - (1 - self.absent) ** 2 * (1 - NO_LOOP)
        logs = np.zeros(len(merge))
        made = np.sort(np.append(merge * count + mine, merge * count + theirs))
        for one, other in (mine, theirs), (theirs, mine):
            after, before = other - other % 4 + (other + 1) % 4, one - one % 4 + (one - 1) % 4
            making = [_find(made, made, merge * count + side) >= 0 for side in (after, before)]
            closes = [(self.mates[side] >= 0) | now for side, now in zip((after, before), making, strict=True)]
            ratio = none + np.append(support, 0)[_find(pairs, np.arange(len(pairs)), one * count + other)]
            shut = (closes[0] & closes[1]) | (self.flat[after] & self.flat[before])
            # Where the merge turns a corner, its two seams would start the same loop, and count it twice.
            shared = making[0] | making[1]
            logs += np.where(shut | shared, 0, np.log(ratio))
        return logs

    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """(labels, directions): how far each cluster reaches, and whether its outermost sides there are mostly flat."""
        count, directions = len(self.labels), np.arange(4)
        reach = (self.places[:, None] * STEPS.conj()).real
        furthest = np.full((count, 4), -np.inf)
        np.maximum.at(furthest, self.labels, reach)
        outermost = reach == furthest[self.labels]
        flat = np.take_along_axis(self.flat.reshape(-1, 4), (directions - self.turns[:, None]) % 4, 1)
        votes = np.zeros((count, 4))
        np.add.at(votes, self.labels, outermost * (2 * flat - 1))
        return furthest, votes > 0

    def span(self) -> tuple[int, int] | None:
        """The grid, if the largest cluster runs from border to border both ways."""
        (furthest, bordered), largest = self.bounds(), np.bincount(self.labels).argmax()
        short, long = sorted((furthest[largest, :2] + furthest[largest, 2:] + 1).astype(int).tolist())
        return (short, long) if bordered[largest].all() else None

    def _frame_logs(self, larger: np.ndarray, smaller: np.ndarray, turns: np.ndarray, shifts: np.ndarray) -> np.ndarray:
        """Flat sides lie in one line with nothing beyond it, and the whole must fit the grid."""
        furthest, bordered = self.bounds()
        turned = smaller[:, None], (np.arange(4) - turns[:, None]) % 4
        mine, theirs = furthest[turned] + (shifts[:, None] * STEPS.conj()).real, furthest[larger]
        my_border, their_border = bordered[turned], bordered[larger]
        broken = my_border & (theirs >= mine + their_border) | their_border & (mine >= theirs + my_border)
        faults = broken.any(1)
        if self.grid:
            ends, border = np.maximum(mine, theirs), my_border | their_border
            spans, closed = ends[:, :2] + ends[:, 2:] + 1, border[:, :2] & border[:, 2:]
            fits = [np.where(closed, spans == size, spans <= size).all(1) for size in (self.grid, self.grid[::-1])]
            before = theirs[:, :2] + theirs[:, 2:] + 1
            faults |= ~(fits[0] | fits[1]) & (spans > before).any(1)
        return faults * np.log(OFF_FRAME)

    def chances_of(self, merges: _Merges) -> np.ndarray:
        """Merges compete for each side, and two clusters can meet in only one pose."""
        pairs = np.unique(merges.larger * len(self.labels) + merges.smaller, return_inverse=True)[1]
        merge = np.append(merges.seams[:, 0].repeat(2), np.arange(len(pairs)))
        prizes = np.append(merges.seams[:, 1:].ravel(), len(self.mates) + pairs)
        none = np.append(self.unseen + self.elsewhere + MISJUDGED * self.pool(), np.ones(len(pairs)))
        plain = np.log(PROOF * self.pool())
        weights = np.minimum(merges.weights, plain + BEYOND_PROOF * (merges.weights - plain))[merge]
        top = np.log(none)
        np.maximum.at(top, prizes, weights)
        shares = np.exp(weights - top[prizes])
        totals = np.bincount(prizes, shares, len(top)) + none * np.exp(-top)
        chances = np.ones(len(pairs))
        np.minimum.at(chances, merge, shares / totals[prizes])
        return chances

    def make(self, merges: _Merges, chances: np.ndarray, chosen: np.ndarray) -> None:
        """In order, those that neither move a cluster that has just grown nor touch each other."""
        members = {int(label): np.flatnonzero(self.labels == label) for label in np.unique(merges.smaller[chosen])}
        grown, gone, claimed, made = set[int](), set[int](), set[tuple[int, complex]](), []
        for merge in chosen.tolist():
            larger, smaller, turn = int(merges.larger[merge]), int(merges.smaller[merge]), int(merges.turns[merge])
            if larger in gone or smaller in gone or smaller in grown:
                continue
            pieces = members[smaller]
            places = self.places[pieces] * QUARTERS[turn] + merges.shifts[merge]
            if any((larger, place) in claimed for place in places.tolist()):
                continue
            claimed.update((larger, place) for place in (places[:, None] + np.append(STEPS, 0)).ravel().tolist())
            self.labels[pieces], self.places[pieces], self.turns[pieces] = (
                larger,
                places,
                (self.turns[pieces] + turn) % 4,
            )
            self.chances[pieces] *= chances[merge]
            grown.add(larger)
            gone.add(smaller)
            made.append(merge)
        seams = merges.seams[np.isin(merges.seams[:, 0], made)]
        self.mates[seams[:, 1]], self.mates[seams[:, 2]] = seams[:, 2], seams[:, 1]
        self.made += Joins(seams[:, 1:], chances[seams[:, 0]])


def assemble(
    seams: SeamRatios,
    loose: np.ndarray,
    facing: np.ndarray,
    grid: tuple[int, int] | None,
    confirmed: np.ndarray,
    tick: Tick,
    photographed: float = 0,
) -> Clusters:
    """`loose` marks the pieces to join. The others and the built part show the sides in `facing` to the open cells.

    `confirmed` are (n, 2) pieces that are known to be joined. The grid is None while it is not known.
    At least the share `photographed` of the missing pieces are among the loose ones.
    """
    assembly = _Assembly(seams, loose, facing, grid, photographed)
    return assembly.clusters(assembly.merge_all(confirmed, tick))


def blocks(seams: SeamRatios, confirmed: np.ndarray, tick: Tick) -> Clusters:
    """The clusters that these (n, 2) joined pieces make, with no guess added."""
    loose = np.isin(np.arange(confirmed.max() + 1), confirmed)
    assembly = _Assembly(seams, loose, np.zeros(0, int), None)
    return assembly.clusters(assembly.merge_all(confirmed, tick, guessing=False))
