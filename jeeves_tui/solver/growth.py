"""Settle the clear pieces and grow from them, a ring of cells at a time; join the rest, and land those clusters.

While growing, seams count only near what is settled. Left to count everywhere, they join sky pieces into a perfect
patch that is sure of itself in the wrong place. A cluster keeps the two questions apart: what joins, and where it lies.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from jeeves_tui.matching.board import Settled, beside
from jeeves_tui.matching.evidence import Evidence, GapsMisreadError
from jeeves_tui.parallel import Tick
from jeeves_tui.solver.cell_odds import CellOdds
from jeeves_tui.solver.clusters import Clusters, assemble, blocks
from jeeves_tui.solver.landing import Landing, land
from jeeves_tui.solver.propagation import Candidates, pass_beliefs
from jeeves_tui.solver.seam_ratios import SeamRatios
from jeeves_tui.solver.sliding import POOR, slid_clusters

SURE = (0.995, 0.97, 0.9)  # chances from which a piece is settled
BAND = 2  # cells from a settled piece within which seams count
SHORTLISTS = 30_000  # candidates in all, to bound the time of a round
FAINT = 3e-4  # chance under which a placement is left off the shortlist
PASSES = 14
FIRST_ROUNDS = 2  # of growth before the first clusters: one settles the print, and one the pieces among it
LANDED = 0.99  # chance from which a cluster is settled, since all that grows from it takes its place for granted
NO_ROOM = 0.001  # chance of a cluster's best place, under which it has none
TELLING_CLUSTER = 20  # pieces, from which their joins are better evidence than a photo of the gaps
TEACHING = 0.5  # chance from which a join teaches: the surest alone would flatter a good fit
MISFITTING = 0.01  # the same of a settled piece's seams together, under which it is taken up again
HOLDING = 10.0  # and from which they hold it, for each piece in doubt: among many, some stranger always fits well

_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


@dataclass(frozen=True)
class Doubts:
    """The pieces left in doubt and the cells left to them."""

    pieces: np.ndarray
    cells: np.ndarray
    chances: np.ndarray  # (pieces, cells, turns)
    clusters: Clusters | None = None


def _by_cell(odds: np.ndarray) -> np.ndarray:
    return (odds.reshape(-1, 4) @ np.ones(4, np.float32)).reshape(odds.shape[:2])


def _fours(odds: np.ndarray) -> np.ndarray:
    """A view with the four turns as one item, which NumPy moves several times as fast."""
    return odds.view("V16")[..., 0]


def _share_out(by_cell: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Factors for the pieces and the cells that leave none with chances over 1 in all (Sinkhorn scaling)."""
    room = np.ones(by_cell.shape[1], np.float32)
    for _ in range(15):
        room = 1 / (1 + (1 / (1 + by_cell @ room)) @ by_cell)
    return 1 / (1 + by_cell @ room), room


class Growth:
    def __init__(
        self,
        odds: CellOdds,
        seams: SeamRatios,
        open_cells: np.ndarray,
        settled: Settled,
        built_sides: np.ndarray,
        confirmed: np.ndarray,
        levels: tuple[float, ...] = SURE,
    ) -> None:
        """`open_cells` is a (rows, cols) mask, and `built_sides` as BuiltSides.sides. `settled` is changed in place.

        `confirmed` are the (n, 2) pieces that are joined on the table, as a photo shows or the user says. `levels` are
        the falling chances from which a piece is settled.
        """
        self.confirmed, self.levels = confirmed, levels
        self.odds, self.seams, self.settled, self.built_sides = odds, seams, settled, built_sides
        self.grid, self.open = odds.grid, open_cells.ravel()
        self.beside = beside(*self.grid)
        # By side: the side that it last met, and their likelihood ratio.
        self.seen_seams = np.full(len(seams.kinds), -1), np.zeros(len(seams.kinds))
        # Pieces that only vouched for each other, as they would anywhere. Their place is left to `land`.
        self.adrift = np.zeros(len(settled.placements), bool)
        self.lands_whole = self.adrift.copy()  # clusters that slid as they grew, and so may not grow again
        self.concerned = settled.placements < 0  # the pieces that were ever in doubt, or would be if not vouched for

    def solve(self, vouched: np.ndarray, footholds: list[int], any_way_up: bool, tick: Tick) -> Doubts:
        """Grow and land in turn, until neither settles more. The arguments are as for `grow` and `land`."""
        while True:
            doubts = self.grow(vouched, footholds, tick)
            if self._take_up_slid(vouched):
                continue
            before = self.settled.placements.copy()
            if len(doubts.pieces) < 2:
                return doubts
            clusters, landings = self.land(any_way_up, tick)
            if np.array_equal(before, self.settled.placements):
                return self._with_clusters(doubts, clusters, landings)
            # Growth may take a landed piece up again, and it must not then be landed and taken up for ever.
            vouched = vouched | (before != self.settled.placements)

    def land(self, any_way_up: bool, tick: Tick) -> tuple[Clusters, list[Landing]]:
        """Join the pieces in doubt, and settle the clusters whose place is clear. Returns the others' landings.

        With no picture the board may lie `any_way_up`.
        """
        placements = self.settled.placements
        untouched = bool((placements < 0).all() and self.open.all()) and not self.odds.pinned
        facing = self._shown(self._free_cells())[2]
        clusters = assemble(self.seams, placements < 0, facing, self.grid, self.confirmed, tick)
        return clusters, self._land_each(clusters, any_way_up and untouched, tick)

    def _land_each(self, clusters: Clusters, any_way_up: bool, tick: Tick) -> list[Landing]:
        placements, landings = self.settled.placements, []
        for number, pieces in enumerate(clusters.members()):
            tick(1)
            landing = land(clusters, pieces, self._ratios, self.grid, any_way_up and number == 0)
            if landing.best < LANDED:
                landings.append(landing)
                continue
            laid, chances = landing.placements(), landing.best * clusters.chances[pieces]
            allowed = np.isin(laid // 4, self._free_cells()) & ~self.odds.rules_out(pieces, laid)
            sure = allowed & (chances > self.levels[-1])
            placements[pieces[sure]] = laid[sure]
            self.settled.chances[pieces[sure]], self.settled.grown[pieces[sure]] = chances[sure], True
        return landings

    def _take_up_slid(self, vouched: np.ndarray) -> bool:
        """Take up the clusters that may have slid as they grew, to be landed whole. True if there are any."""
        placements, seams = self.settled.placements, np.log(self.seam_ratios())
        pieces, directions = np.nonzero(seams)
        others = self._holders()[self.beside[directions, placements[pieces] // 4]]
        pairs, seams = np.c_[pieces, others], seams[pieces, directions]
        slid = slid_clusters(self.settled, self.odds, pairs, seams, vouched | self.lands_whole)
        placements[slid], self.lands_whole[slid], self.concerned[slid] = -1, True, True
        return bool(slid.any())

    def _joined_in_doubt(self) -> np.ndarray:
        return self.confirmed[(self.settled.placements[self.confirmed] < 0).all(1)]

    def has_place(self, clusters: Clusters, landing: Landing) -> bool:
        """Whether this cluster, which has landed on some other board, more likely than not has a place on this one."""
        return land(clusters, landing.pieces, self._ratios, self.grid, False).best > 0.5

    def _ratios(self, pieces: np.ndarray, belief: float) -> tuple[np.ndarray, np.ndarray]:
        cells, ratios = self._free_cells(), np.zeros((len(pieces), len(self.open), 4), np.float32)
        if not len(cells):
            return ratios, ratios[..., 0]
        odds, colour = self.odds.tempered(pieces, cells, belief)
        ratios[:, cells] = self._with_seams(odds, pieces, cells)
        return ratios, colour

    def _with_clusters(self, doubts: Doubts, clusters: Clusters, landings: list[Landing]) -> Doubts:
        """A piece that belongs to a cluster lies where the cluster does."""
        for landing in landings:
            for member, piece in enumerate(landing.pieces.tolist()):
                own, row = landing.spread(member)[doubts.cells], np.searchsorted(doubts.pieces, piece)
                own *= clusters.chances[piece] * ~self.odds.rules_out(np.array(piece), 4 * doubts.cells)[:, None]
                doubts.chances[row] = own + (1 - own.sum()) * doubts.chances[row]
        return replace(doubts, clusters=clusters)

    def grow(self, vouched: np.ndarray, footholds: list[int], tick: Tick, rounds: float = np.inf) -> Doubts:
        """`vouched` pieces are never taken up again. Seams also count around the cells in `footholds`."""
        start, kept = max((self.settled.placements < 0).sum(), 1), vouched.copy()
        if len(joined := self._joined_in_doubt()):
            self._land_each(blocks(self.seams, joined, lambda _: tick(0)), False, lambda _: tick(0))
        while True:
            tick(1 - min((self.settled.placements < 0).sum() / start, 1))
            known = self._holders()[:-1] >= 0
            known[footholds] = known[self.beside[self.built_sides >= 0]] = True
            band = cv2.dilate(known.reshape(self.grid).astype(np.uint8), _CROSS, iterations=BAND)
            doubts, alone = self._believe(band.ravel() > 0)
            best = doubts.chances.max((1, 2), initial=0)
            # A block lands whole or not at all. One piece that is sure of itself would drag the others along unheard.
            best[np.isin(doubts.pieces, self._joined_in_doubt()) | self.lands_whole[doubts.pieces]] = 0
            # Settling goes by levels, the lower only when too few are left at the higher to make headway.
            sure = next((sure for sure in self.levels if (best > sure).sum() > len(best) // 50), self.levels[-1])
            if (best > sure).any():
                self._settle(doubts, np.flatnonzero(best > sure), bool(known.any()))
                self._take_up_adrift(doubts, alone)
            # Each piece is taken up once at most, so growth ends.
            misfitting = self.seam_ratios().prod(1) < MISFITTING
            self.concerned |= misfitting
            loose = misfitting & ~kept
            self.settled.placements[loose] = -1
            kept |= loose
            rounds -= 1
            if not rounds or not ((best > sure).any() or loose.any()):
                return doubts

    def reconsider(self) -> None:
        """Take up the pieces along every poor seam: a strip that slid by a cell fits itself, but not its neighbours."""
        self.settled.placements[self.seam_ratios().min(1) < POOR] = -1

    def _holders(self) -> np.ndarray:
        """The piece settled in each cell or -1, and a last -1 for beyond the border."""
        holders, pieces = np.full(len(self.open) + 1, -1), np.flatnonzero(self.settled.placements >= 0)
        holders[self.settled.placements[pieces] // 4] = pieces
        return holders

    def _free_cells(self) -> np.ndarray:
        return np.flatnonzero(self.open & (self._holders()[:-1] < 0))

    def _shown(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each settled or built neighbour of the cells: its direction, of which cell, and the side it shows."""
        neighbours = self._holders()[self.beside[:, cells]]
        facing = 4 * neighbours + ((np.arange(2, 6)[:, None] - self.settled.placements[neighbours]) & 3)
        sides = np.where(neighbours >= 0, facing, self.built_sides[:, cells])
        directions, which = np.nonzero(sides >= 0)
        return directions, which, sides[directions, which]

    def seam_ratios(self) -> np.ndarray:
        """(pieces, directions) likelihood ratio of each settled piece's seams; 1 where it has no neighbour."""
        ratios, pieces = np.ones((len(self.settled.placements), 4)), np.flatnonzero(self.settled.placements >= 0)
        directions, which, theirs = self._shown(self.settled.placements[pieces] // 4)
        mine = pieces[which]
        sides = 4 * mine + ((directions - self.settled.placements[mine]) & 3)
        # Few seams are new in each round.
        met, their_ratios = self.seen_seams
        new = met[sides] != theirs
        met[sides[new]], their_ratios[sides[new]] = theirs[new], self.seams.of_pairs(sides[new], theirs[new])
        ratios[mine, directions] = their_ratios[sides]
        return ratios

    def _settle(self, doubts: Doubts, which: np.ndarray, grown: bool) -> None:
        chances = doubts.chances[which].reshape(len(which), -1)
        cells, turns = np.divmod(chances.argmax(1), 4)
        first = np.unique(cells, return_index=True)[1]
        pieces = doubts.pieces[which[first]]
        self.settled.placements[pieces] = 4 * doubts.cells[cells[first]] + turns[first]
        self.settled.chances[pieces], self.settled.grown[pieces] = chances.max(1)[first], grown

    def _take_up_adrift(self, doubts: Doubts, alone: np.ndarray) -> None:
        """Of the pieces just settled, keep those that are sure `alone`, or that seams hold to one that is kept."""
        placements = self.settled.placements
        rows = np.flatnonzero((placements[doubts.pieces] >= 0) & ~self.adrift[doubts.pieces])
        rows = rows[alone[rows, np.searchsorted(doubts.cells, placements[doubts.pieces[rows]] // 4)] < SURE[-1]]
        pieces = doubts.pieces[rows]
        seams, next_cells = self.seam_ratios()[pieces], self.beside[:, placements[pieces] // 4].T
        while True:
            hold = seams.prod(1, where=~np.isin(next_cells, placements[pieces] // 4))
            if (weak := hold < HOLDING * len(doubts.pieces)).all():
                break
            pieces, seams, next_cells = pieces[weak], seams[weak], next_cells[weak]
        placements[pieces], self.adrift[pieces] = -1, True

    def _with_seams(self, odds: np.ndarray, pieces: np.ndarray, cells: np.ndarray) -> np.ndarray:
        """Multiplies the odds, in place, by the seams with whatever is settled or built beside each cell."""
        directions, which, theirs = self._shown(cells)
        for direction in range(4):
            facing, near = (
                (4 * pieces[:, None] + (direction - np.arange(4)) % 4).ravel(),
                which[directions == direction],
            )
            ratios = self.seams.of_all(theirs[directions == direction], facing).reshape(len(near), len(pieces), 4)
            ratios = np.ascontiguousarray(_fours(ratios).T).view(np.float32)
            ratios *= _fours(odds).take(near, 1).view(np.float32)
            _fours(odds)[:, near] = ratios.view("V16")
        return odds

    def _believe(self, band: np.ndarray) -> tuple[Doubts, np.ndarray]:
        """The chances of the pieces in doubt, given the settled ones, with seams counting within the band.

        With them come the (pieces, cells) chances that they would have without their seams with each other.
        """
        pieces, cells = np.flatnonzero(self.settled.placements < 0), self._free_cells()
        odds = self.odds.of(pieces, cells)
        if not odds.size:
            return Doubts(pieces, cells, odds), odds[..., 0]
        self._with_seams(odds, pieces, cells)
        # Past this a piece is certain, and single precision would overflow.
        excess = odds.max((1, 2)) / np.float32(1e12)
        odds[excess > 1] /= excess[excess > 1, None, None]

        by_cell = _by_cell(odds)
        claim, room = _share_out(by_cell)
        shares = np.multiply(np.multiply(by_cell, room, out=by_cell), claim[:, None], out=by_cell)
        least = np.where(band[cells], FAINT, 30 * FAINT).astype(np.float32)
        piece, cell = np.divmod(np.flatnonzero(shares > least), len(cells))
        rough = odds[piece, cell] * (claim[piece] * room[cell])[:, None]
        cut = np.partition(rough.ravel(), -SHORTLISTS)[-SHORTLISTS] if rough.size > SHORTLISTS else 0
        listed, turn = np.nonzero(rough > max(cut, FAINT / 4))
        piece, cell = piece[listed], cell[listed]
        listed_odds = odds[piece, cell, turn].astype(float)

        # What is off the shortlist still draws on its piece and its cell, but says nothing to the neighbours.
        odds[piece, cell, turn] = 0
        by_cell = _by_cell(odds)
        elsewhere, others = 1 + by_cell @ room, 1 + claim @ by_cell
        listed_odds /= elsewhere[piece] * others[cell]
        # The pieces of a block would echo each other until they were sure of any place.
        linked = ~(self.adrift | self.lands_whole)[pieces] & ~np.isin(pieces, self._joined_in_doubt())
        candidates = Candidates(pieces[piece], cells[cell], turn, listed_odds, linked[piece])
        near = np.where(band & np.append(band, False)[self.beside], self.beside, len(band))
        chances = pass_beliefs(candidates, self.seams, near, PASSES)
        piece_left = np.maximum(1 - np.bincount(piece, chances, len(pieces)), 1e-9) / elsewhere
        odds *= piece_left.astype(np.float32)[:, None, None]
        odds *= room.repeat(4).reshape(-1, 4)
        odds[piece, cell, turn] = chances
        return Doubts(pieces, cells, odds), shares


def only_joined(seams: SeamRatios, pieces: int, confirmed: np.ndarray, tick: Tick) -> Doubts:
    """While the grid is not known, pieces can join each other but have no cells."""
    clusters = assemble(seams, np.ones(pieces, bool), np.zeros(0, int), None, confirmed, tick)
    return Doubts(np.arange(pieces), np.zeros(0, int), np.zeros((pieces, 0, 4), np.float32), clusters)


def settle(evidence: Evidence, tick: Tick) -> tuple[Settled, np.ndarray, tuple[int, int] | None]:
    """What the photos alone settle, before any move, the other sides that they probably join, and their span."""
    seams, built, count = evidence.seams, evidence.built_sides, len(evidence.odds)
    ratios = SeamRatios.among(seams.kinds, seams.mates, seams.ratios, seams.others, np.arange(len(seams.kinds)))
    odds, nobody, unjoined = (
        CellOdds(evidence.odds, evidence.frames, evidence.vague, evidence.grid),
        np.zeros(count, bool),
        np.zeros((0, 2), int),
    )
    growth = Growth(odds, ratios, built.open, Settled.none(count), built.sides, evidence.joined)
    if evidence.grid_known:
        # Print first and clusters next, since growth is slow over much sky and can slide where a cluster does not.
        # The built sides wait, as a part that is not joined to the frame may lie a cell from where it belongs.
        unbuilt = Growth(
            odds, ratios, np.ones_like(built.open), growth.settled, np.full_like(built.sides, -1), evidence.joined
        )
        if evidence.has_picture:
            unbuilt.grow(nobody, [], tick, rounds=FIRST_ROUNDS)
        growth.seen_seams = unbuilt.seen_seams
        first, unlanded = growth.land(not evidence.has_picture, tick)
        for landing in () if built.open.all() else unlanded:
            if landing.best < NO_ROOM and len(landing.pieces) >= TELLING_CLUSTER and unbuilt.has_place(first, landing):
                raise GapsMisreadError
        growth.grow(nobody, [], tick)
        growth.reconsider()
        clusters = growth.solve(nobody, [], not evidence.has_picture, tick).clusters
    else:
        clusters = only_joined(ratios, count, unjoined, tick).clusters
    if clusters is None:
        return growth.settled, unjoined, None
    return growth.settled, clusters.made.sides[clusters.made.chances > TEACHING], clusters.span
