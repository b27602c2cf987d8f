"""Join the pieces that no picture places into clusters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isqrt

import numpy as np

from jeeves_tui.matching.free.evidence import FreeEvidence
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.rows import concatenated
from jeeves_tui.parallel import Tick
from jeeves_tui.solver.free.candidates import Candidates
from jeeves_tui.solver.free.growth import TEACHES, Growth
from jeeves_tui.solver.free.joins import Joins, Neighbours
from jeeves_tui.solver.free.landing import land
from jeeves_tui.solver.free.links import Said

SEEDS, SPACING = 24, 6  # pieces that are tried at a time as the start of a cluster, and the widths between them
FAILURES = 10  # seeds in a row that come to nothing, after which the rest are left; fewer if few are
MOST_BATCHES = 8  # of seeds, to bound the time where most neighbours are not photographed
PATIENCE = 3  # idle rounds of growth
HOSTS = 2  # of the largest clusters, on which a new one may land


@dataclass(frozen=True)
class Clusters:
    """Each lies in a frame of its own. The evidence has the outlines as the largest of them mended them."""

    evidence: FreeEvidence
    members: Candidates
    numbers: np.ndarray  # of each member's cluster
    joins: Joins  # within them, and of the loose pieces

    @classmethod
    def none(cls, evidence: FreeEvidence) -> "Clusters":
        return cls(evidence, Candidates.of(Poses.none()), np.zeros(0, int), Joins.none())

    def each(self) -> list[Candidates]:
        """Largest first."""
        return sorted((self.members[self.numbers == one] for one in np.unique(self.numbers)), key=len, reverse=True)

    def neighbours(self, *more: Joins) -> Neighbours:
        return Neighbours([self.joins, *more], self.evidence.cutouts.rings)

    def without(self, pieces: np.ndarray) -> "Clusters":
        kept = ~np.isin(self.members.poses.pieces, pieces)
        return Clusters(self.evidence, self.members[kept], self.numbers[kept], self.joins.without(pieces))


class Clustering:
    """Works on the `loose` pieces, and lands what it can on the growth of a `picture`."""

    def __init__(
        self, before: Clusters, loose: np.ndarray, said: Said, tick: Tick, picture: Growth | None = None
    ) -> None:
        self._before, self._evidence, self._said, self._picture = before, before.evidence, said, picture
        self._pieces, self._growths, self._leads, self._watch = loose, list[Growth](), list[Joins](), tick

    @property
    def loose(self) -> np.ndarray:
        laid = [one.settled for one in (self._picture, *self._growths) if one]
        return np.setdiff1d(self._pieces, concatenated([self._before.members, *laid]).poses.pieces)

    def result(self) -> Clusters:
        growths, before = [one for one in self._growths if len(one.settled) > 1], self._before
        first = before.numbers.max(initial=-1) + 1
        numbers = np.arange(first, first + len(growths)).repeat([len(one.settled) for one in growths])
        members = concatenated([before.members, *(one.settled for one in growths)])
        loose, joins = self.loose, [before.joins]
        for growth in growths:
            growth.sought = np.isin(np.arange(len(growth.sought)), loose)
            growth.look_round(self._tick)
            joins.append(Joins.of(growth))
        leads = [one.without(np.setdiff1d(self._pieces, loose)) for one in self._leads]
        evidence = growths[0].evidence if growths and not self._picture else self._evidence
        return Clusters(evidence, members, np.r_[before.numbers, numbers], concatenated([*joins, *leads]))

    def start(self, seeds: np.ndarray) -> "Clustering":
        """Grow clusters from the most promising of these pieces, for as long as that comes to anything."""
        seeds, failures = seeds[np.argsort(seeds % SPACING, kind="stable")], 0  # from all over the photos
        for _ in range(MOST_BATCHES):
            seeds = seeds[np.isin(seeds, loose := self.loose)]
            most = min(FAILURES, 2 + 2 * FAILURES * len(loose) // len(self._evidence.photos))
            if failures >= most or not len(seeds) or len(loose) < 2:
                break
            self._leads.append(leads := Joins.leads(self._apart(seeds[:SEEDS], loose)))
            likely, seeds = leads.others.pieces[np.argsort(-leads.chances, kind="stable")], seeds[SEEDS:]
            for seed in dict.fromkeys(likely.tolist()):
                if failures < most and seed in (loose := self.loose):
                    growth = self._apart(np.array([seed]), loose[loose != seed])
                    growth.spread(self._tick, PATIENCE)
                    failures = 0 if self._keep(growth) and len(growth.settled) > 2 else failures + 1
        return self._land_again()

    def _land_again(self) -> "Clustering":
        """The later clusters may have given the earlier ones something to land on."""
        self._growths.sort(key=lambda one: -len(one.settled))
        for growth in self._growths[1 : 1 + 2 * HOSTS]:
            if self._land(growth, self._growths[:1]):
                self._growths.remove(growth)
        return self

    def take_over(self) -> "Clustering":
        """The largest cluster starts its trials afresh, and may take pieces from the others."""
        if self._growths and len(self._growths[0].settled) < len(self._pieces):
            self._evidence = self._growths[0].evidence
            largest = self._growth(self._growths[0].settled, self._pieces)
            largest.relax()
            largest.seek(largest.loose, Poses.none(), self._tick)
            largest.spread(self._tick, PATIENCE)
            if len(largest.settled) > len(self._growths[0].settled):
                self._growths[0] = largest
                for other in self._growths[1:]:
                    other.sought[largest.settled.poses.pieces] = False
                    other.lift(largest.settled.poses.pieces)
                    other.check()
                self._growths = [one for one in self._growths if len(one.settled) > 1]
        return self._land_again()

    def again(self, pieces: np.ndarray) -> "Clustering":
        """Seek these pieces afresh: in their own clusters, in the largest, and then with each other."""
        each = self._before.each()
        touched = [one for rank, one in enumerate(each) if rank < HOSTS or np.isin(one.poses.pieces, pieces).any()]
        self._before = self._before.without(np.concatenate([pieces, *(one.poses.pieces for one in touched)]))
        waiting = [one[~np.isin(one.poses.pieces, pieces)] for one in touched]
        for number, members in enumerate(waiting):
            later = concatenated([members[:0], *waiting[number + 1 :]]).poses.pieces
            if len(members := members[np.isin(members.poses.pieces, self.loose)]):
                growth = self._growth(members, np.setdiff1d(self.loose, later))
                growth.seek(growth.loose, Poses.none(), self._tick)
                growth.grow(self._tick)
                self._keep(growth)
        return self.start(pieces)

    def _tick(self, done: float) -> None:
        laid = sum(len(one.settled) for one in self._growths)
        self._watch(min(max(laid / max(len(self._pieces), 1), done), 1))

    def _growth(self, members: Candidates, sought: np.ndarray) -> Growth:
        growth = Growth(self._evidence, members, members[:0])
        growth.sought, growth.said = np.isin(np.arange(len(growth.sought)), sought), self._said
        return growth

    def _apart(self, pieces: np.ndarray, loose: np.ndarray) -> Growth:
        """Some pieces laid far apart, with the poses of the loose ones round each."""
        rows, cols = np.divmod(np.arange(len(pieces)), isqrt(len(pieces) - 1) + 1)
        seeds = Candidates.of(Poses.at(pieces, SPACING * (cols + 1j * rows), np.ones(len(pieces), complex)))
        growth = self._growth(replace(seeds, chances=np.ones(len(seeds))), loose)
        growth.seek(loose, Poses.none(), self._tick)
        return growth

    def _keep(self, new: Growth) -> bool:
        """Land it, or else add it, if it is a cluster at all."""
        if len(new.settled) < 2:
            return False
        hosts = sorted(self._growths, key=lambda one: -len(one.settled))[:HOSTS]
        if len(new.settled) > max([TEACHES, *(len(one.settled) for one in hosts)]) and not self._picture:
            self._evidence = new.evidence
        if not self._land(new, [self._picture, *hosts] if self._picture else hosts):
            self._growths.append(new)
        return True

    def _land(self, cluster: Growth, hosts: Sequence[Growth]) -> bool:
        for host in hosts:
            own = concatenated([host.settled, cluster.settled]).poses.pieces
            host.sought, before = np.isin(np.arange(len(host.sought)), np.r_[self.loose, own]), len(host.settled)
            if land(host, cluster.settled.poses, self._tick):
                host.spread(self._tick, 1)
                if len(host.settled) > before:
                    return True
                host.lift(cluster.settled.poses.pieces)
        return False


def cluster_all(evidence: FreeEvidence, loose: np.ndarray, tick: Tick, picture: Growth | None = None) -> Clusters:
    clustering = Clustering(Clusters.none(evidence), loose, {}, tick, picture).start(loose)
    return (clustering if picture else clustering.take_over()).result()
