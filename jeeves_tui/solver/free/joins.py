"""The pairs of pieces that may fit each other, how they would lie, and the chance of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from jeeves_tui.hint import HOPELESS
from jeeves_tui.matching.free.cutouts import RING
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.in_place import chance_of
from jeeves_tui.matching.rows import Rows, concatenated
from jeeves_tui.solver.free.growth import Growth
from jeeves_tui.solver.free.links import Said

MOST_SURE = 0.999
UNCHECKED = 0.85  # the most chance of a join that neither print nor a loop of good contacts bears out
WEAK, WEAKNESS = 9.0, 2.0  # a piece's log odds by all its contacts, about which a wrong one can reach, and their spread


@dataclass(frozen=True)
class Joins(Rows):
    """Each pair once, with both pieces posed in one frame."""

    ones: Poses
    others: Poses
    middles: np.ndarray  # places of the stretch that they share
    chances: np.ndarray
    settled: np.ndarray  # whether both are

    @classmethod
    def none(cls) -> "Joins":
        return cls(Poses.none(), Poses.none(), np.zeros(0, complex), np.zeros(0), np.zeros(0, bool))

    @classmethod
    def of(cls, growth: Growth) -> "Joins":
        """Those between its settled pieces, and then those of the poses in doubt."""
        settled, links, elsewhere = growth.settled, growth.links(), growth.elsewhere()
        printed = (settled.picture > elsewhere[settled.poses.pieces])[links.ends].all(1)
        totals = (links.totals(len(settled)) + settled.picture.clip(0))[links.ends].min(1)
        checked = links.in_loops(len(settled))
        most = np.minimum(np.where(checked, MOST_SURE, UNCHECKED), (1 + chance_of((totals - WEAK) / WEAKNESS)) / 2)
        chances = np.minimum(settled.chances[links.ends].min(1), np.where(printed, MOST_SURE, most))
        ones, others = (settled.poses[end] for end in links.ends.T)
        return cls(ones, others, links.middles, chances, np.ones(len(links), bool)) + cls.leads(growth)

    @classmethod
    def leads(cls, growth: Growth) -> "Joins":
        """Between each likely pose in doubt and the settled piece that it touches most."""
        settled, doubts = growth.settled, growth.doubts
        rows = np.full(len(growth.sought) + 1, -1)
        rows[settled.poses.pieces] = np.arange(len(settled))
        mates = doubts.meets // RING
        doubts = doubts[(doubts.chances > HOPELESS) & (rows[mates] >= 0) & (mates != doubts.poses.pieces)]
        mates = settled[rows[doubts.meets // RING]]
        middles = mates.poses.places + mates.poses.spins * growth.evidence.cutouts.rings.take(doubts.meets)
        chances = np.minimum(doubts.chances * mates.chances, UNCHECKED)
        return cls(doubts.poses, mates.poses, middles, chances, np.zeros(len(doubts), bool))

    def without(self, pieces: np.ndarray) -> "Joins":
        return self[~np.isin(self.ones.pieces, pieces) & ~np.isin(self.others.pieces, pieces)]


class Neighbours:
    """Some joins, by piece."""

    def __init__(self, joins: Sequence[Joins], rings: np.ndarray) -> None:
        one_way = concatenated([Joins.none(), *joins])
        both = one_way + replace(one_way, ones=one_way.others, others=one_way.ones)
        self.joins, self.rings = both[np.argsort(-both.chances, kind="stable")], rings

    @cached_property
    def rows(self) -> dict[int, dict[int, int]]:
        """For each piece and each neighbour, likeliest first, the row of their join."""
        rows: dict[int, dict[int, int]] = {}
        for row, (one, other) in enumerate(
            zip(*(end.pieces.tolist() for end in (self.joins.ones, self.joins.others)), strict=True)
        ):
            rows.setdefault(one, {}).setdefault(other, row)
        return rows

    def news_in(self, said: Said) -> Said:
        """All that the user has said of each piece of which these joins did not say the same."""

        def agrees(piece: int, other: int, fits: bool) -> bool:
            row = self.rows.get(piece, {}).get(other)
            return fits == (row is not None and bool(self.joins.settled[row])) and (fits or row is None)

        return {piece: own for piece, own in said.items() if not all(agrees(piece, *one) for one in own.items())}

    def together(self, pieces: Sequence[int], spin: complex = 1) -> Poses:
        """The first piece at this spin, and those of the others that joins lead to from it."""
        laid, ones, others = {pieces[0]: (0j, spin)}, self.joins.ones, self.joins.others
        for piece in (found := [pieces[0]]):
            for other, row in self.rows.get(piece, {}).items():
                if other in pieces and other not in laid:
                    place, turn = laid[piece][0], laid[piece][1] / ones.spins[row]
                    laid[other] = place + turn * (others.places[row] - ones.places[row]), turn * others.spins[row]
                    found.append(other)
        return Poses.at(np.array(found), *np.array(list(laid.values())).T)
