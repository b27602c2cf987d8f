"""Settle the clear pieces and grow from them, a ring of cells at a time; join the rest, and land those clusters.

While growing, seams count only near what is settled. Left to count everywhere, they join sky pieces into a perfect
patch that is sure of itself in the wrong place. A cluster keeps the two questions apart: what joins, and where it lies.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from jeeves_tui.matching.board import Settled, beside, borders
from jeeves_tui.matching.grid.odds import over_turns
from jeeves_tui.parallel import Tick
from jeeves_tui.solver.grid.cell_odds import CellOdds
from jeeves_tui.solver.grid.clusters import Clusters, assemble, blocks
from jeeves_tui.solver.grid.landing import Landing, land
from jeeves_tui.solver.grid.propagation import Candidates, pass_beliefs
from jeeves_tui.solver.grid.seam_ratios import SeamRatios
from jeeves_tui.solver.grid.sliding import slid_clusters
from jeeves_tui.vision.pieces.shape import FLAT

LEVELS = (0.995, 0.97, 0.9)  # chances from which a piece is settled
BAND = 2  # cells from a settled piece within which seams count
SHORTLISTS = 30_000  # candidates in all, to bound the time of a round
FAINT, FAINT_OUTSIDE = 3e-4, 0.009  # chances under which a placement is left off the shortlist, in the band and beyond
PASSES, SHARINGS = 14, 15  # of belief propagation and of Sinkhorn scaling, by when either has about come to rest
HEADWAY = 0.02  # share of the pieces in doubt that a level must settle, or the next is tried
CERTAIN = 1e12  # odds past which single precision would overflow
LANDED = 0.99  # chance from which a cluster is settled, since all that grows from it takes its place for granted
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


def _fours(odds: np.ndarray) -> np.ndarray:
    """A view with the four turns as one item, which NumPy moves several times as fast."""
    return odds.view("V16")[..., 0]


def _share_out(by_cell: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Factors for the pieces and the cells that leave none with chances over 1 in all (Sinkhorn scaling)."""
    room = np.ones(by_cell.shape[1], np.float32)
    for _ in range(SHARINGS):
        room = 1 / (1 + (1 / (1 + by_cell @ room)) @ by_cell)
    return 1 / (1 + by_cell @ room), room


def _photographed(seams: SeamRatios, loose: np.ndarray, grid: tuple[int, int], cells: np.ndarray) -> float:
    """The share of these cells whose pieces are among the loose. Flat sides count too, as the grid may be wrong."""
    flats = np.count_nonzero(seams.kinds[: 4 * len(loose)].reshape(-1, 4)[loose] == FLAT)
    return float(min(loose.sum() / max(len(cells), 1), (flats + 1) / (borders(*grid)[cells].sum() + 1)))


class Growth:
    def __init__(
        self,
        odds: CellOdds,
        seams: SeamRatios,
        open_cells: np.ndarray,
        settled: Settled,
        built_sides: np.ndarray,
        confirmed: np.ndarray,
        any_way_up: bool = False,
        clamped: np.ndarray | None = None,
    ) -> None:
        """`open_cells` is a (rows, cols) mask, and `built_sides` as BuiltSides.sides. `settled` is changed in place.

        `confirmed` are the (n, 2) pieces that are joined on the table, as a photo shows or the user says. With no
        picture the board may lie `any_way_up`. The pieces in the mask `clamped` are never taken up again.
        """
        self.confirmed, self.any_way_up = confirmed, any_way_up
        self.clamped = np.zeros(len(settled), bool) if clamped is None else clamped
        self.odds, self.seams, self.settled, self.built_sides = odds, seams, settled, built_sides
        self.grid, self.open = odds.grid, open_cells.ravel()
        self.beside = beside(*self.grid)
        # Pieces that only support each other, as they would anywhere. Their place is left to `land`.
        self.unanchored = np.zeros(len(settled.placements), bool)
        self.lands_whole = self.unanchored.copy()  # clusters that slid as they grew, and so may not grow again
        self.active = settled.placements < 0  # the pieces that were ever in doubt, or would be if not clamped
        self._assembled: tuple[np.ndarray, Clusters] | None = None  # the last clusters, and the placements beside them

    def solve(self, tick: Tick) -> Doubts:
        """Grow and land in turn, until neither settles more."""
        while True:
            doubts = self.grow(tick)
            if self._take_up_slid():
                continue
            before = self.settled.placements.copy()
            if len(doubts.pieces) < 2:
                return doubts
            clusters, landings = self.land(tick)
            if np.array_equal(before, self.settled.placements):
                return self._with_clusters(doubts, clusters, landings)
            # Growth may take a landed piece up again, and it must not then be landed and taken up for ever.
            self.clamped = self.clamped | (before != self.settled.placements)

    def land(self, tick: Tick) -> tuple[Clusters, list[Landing]]:
        """Join the pieces in doubt, and settle the clusters whose place is clear. Returns the others' landings."""
        placements = self.settled.placements
        untouched = bool((placements < 0).all() and self.open.all()) and not self.odds.pinned
        cells = self._free_cells()
        facing, share = self._shown(cells)[2], _photographed(self.seams, placements < 0, self.grid, cells)
        if self._assembled is None or not np.array_equal(self._assembled[0], placements):
            clusters = assemble(self.seams, placements < 0, facing, self.grid, self.confirmed, tick, share)
            self._assembled = placements.copy(), clusters
        clusters = self._assembled[1]
        return clusters, self._land_each(clusters, self.any_way_up and untouched, tick)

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
            sure = allowed & (chances > LEVELS[-1])
            placements[pieces[sure]] = laid[sure]
            self.settled.chances[pieces[sure]], self.settled.grown[pieces[sure]] = chances[sure], True
        return landings

    def _take_up_slid(self) -> bool:
        """Take up the clusters that may have slid as they grew, to be landed whole. True if there are any."""
        placements, seams = self.settled.placements, np.log(self.seam_ratios())
        pieces, directions = np.nonzero(seams)
        others = self._holders()[self.beside[directions, placements[pieces] // 4]]
        pairs, seams = np.c_[pieces, others], seams[pieces, directions]
        slid = slid_clusters(self.settled, self.odds, pairs, seams, self.clamped | self.lands_whole)
        placements[slid], self.lands_whole[slid], self.active[slid] = -1, True, True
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

    def grow(self, tick: Tick, rings: float = np.inf) -> Doubts:
        """Outwards from what is settled or built, and from the gaps whose sides the user has noted."""
        start, kept = max((self.settled.placements < 0).sum(), 1), self.clamped.copy()
        if len(joined := self._joined_in_doubt()):
            self._land_each(blocks(self.seams, joined, lambda _: tick(0)), False, lambda _: tick(0))
        while True:
            tick(1 - min((self.settled.placements < 0).sum() / start, 1))
            known = self._holders()[:-1] >= 0
            known[list(self.odds.gaps)] = known[self.beside[self.built_sides >= 0]] = True
            band = cv2.dilate(known.reshape(self.grid).astype(np.uint8), _CROSS, iterations=BAND)
            doubts, alone = self._believe(band.ravel() > 0)
            best = doubts.chances.max((1, 2), initial=0)
            # A block lands whole or not at all. One piece that is sure of itself would drag the others along unheard.
            best[np.isin(doubts.pieces, self._joined_in_doubt()) | self.lands_whole[doubts.pieces]] = 0
            # Settling goes by levels, the lower only when too few are left at the higher to make headway.
            sure = next((sure for sure in LEVELS if (best > sure).sum() > HEADWAY * len(best)), LEVELS[-1])
            if (best > sure).any():
                self._settle(doubts, np.flatnonzero(best > sure), bool(known.any()))
                self._take_up_unanchored(doubts, alone)
            # Each piece is taken up once at most, so growth ends.
            misfitting = self.seam_ratios().prod(1) < MISFITTING
            self.active |= misfitting
            loose = misfitting & ~kept
            self.settled.placements[loose] = -1
            kept |= loose
            rings -= 1
            if not rings or not ((best > sure).any() or loose.any()):
                return doubts
            del doubts, alone  # hundreds of megabytes, in a large puzzle's first ring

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
        ratios[mine, directions] = self.seams.of_pairs(sides, theirs)
        return ratios

    def _settle(self, doubts: Doubts, which: np.ndarray, grown: bool) -> None:
        cells, turns = np.divmod(doubts.chances.reshape(len(doubts.pieces), -1).argmax(1)[which], 4)
        first = np.unique(cells, return_index=True)[1]
        pieces = doubts.pieces[which[first]]
        self.settled.placements[pieces] = 4 * doubts.cells[cells[first]] + turns[first]
        self.settled.chances[pieces], self.settled.grown[pieces] = doubts.chances[which, cells, turns][first], grown

    def _take_up_unanchored(self, doubts: Doubts, alone: np.ndarray) -> None:
        """Of the pieces just settled, keep those that are sure `alone`, or that seams hold to one that is kept."""
        placements = self.settled.placements
        rows = np.flatnonzero((placements[doubts.pieces] >= 0) & ~self.unanchored[doubts.pieces])
        rows = rows[alone[rows, np.searchsorted(doubts.cells, placements[doubts.pieces[rows]] // 4)] < LEVELS[-1]]
        pieces = doubts.pieces[rows]
        seams, next_cells = self.seam_ratios()[pieces], self.beside[:, placements[pieces] // 4].T
        while True:
            hold = seams.prod(1, where=~np.isin(next_cells, placements[pieces] // 4))
            if (weak := hold < HOLDING * len(doubts.pieces)).all():
                break
            pieces, seams, next_cells = pieces[weak], seams[weak], next_cells[weak]
        placements[pieces], self.unanchored[pieces] = -1, True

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
        excess = odds.max((1, 2)) / np.float32(CERTAIN)
        odds[excess > 1] /= excess[excess > 1, None, None]

        by_cell = over_turns(odds)
        claim, room = _share_out(by_cell)
        shares = np.multiply(np.multiply(by_cell, room, out=by_cell), claim[:, None], out=by_cell)
        least = np.where(band[cells], FAINT, FAINT_OUTSIDE).astype(np.float32)
        piece, cell = np.divmod(np.flatnonzero(shares > least), len(cells))
        rough = odds[piece, cell] * (claim[piece] * room[cell])[:, None]
        cut = np.partition(rough.ravel(), -SHORTLISTS)[-SHORTLISTS] if rough.size > SHORTLISTS else 0
        listed, turn = np.nonzero(rough > max(cut, FAINT / 4))
        piece, cell = piece[listed], cell[listed]
        listed_odds = odds[piece, cell, turn].astype(float)

        # What is off the shortlist still draws on its piece and its cell, but says nothing to the neighbours.
        odds[piece, cell, turn] = 0
        by_placement = odds.reshape(len(pieces), -1)
        elsewhere, others = 1 + by_placement @ room.repeat(4), 1 + over_turns((claim @ by_placement).reshape(-1, 4))
        listed_odds /= elsewhere[piece] * others[cell]
        # The pieces of a block would echo each other until they were sure of any place.
        linked = ~(self.unanchored | self.lands_whole)[pieces] & ~np.isin(pieces, self._joined_in_doubt())
        candidates = Candidates(pieces[piece], cells[cell], turn, listed_odds, linked[piece])
        near = np.where(band & np.append(band, False)[self.beside], self.beside, len(band))
        chances = pass_beliefs(candidates, self.seams, near, PASSES)
        piece_left = np.maximum(1 - np.bincount(piece, chances, len(pieces)), 1e-9) / elsewhere
        odds *= piece_left.astype(np.float32)[:, None, None]
        odds *= room.repeat(4).reshape(-1, 4)
        odds[piece, cell, turn] = chances
        return Doubts(pieces, cells, odds), shares


def only_joined(seams: SeamRatios, pieces: int, guess: tuple[int, int], confirmed: np.ndarray, tick: Tick) -> Doubts:
    """While the grid is not known, pieces can join each other but have no cells. The `guess` has about as many."""
    loose = np.ones(pieces, bool)
    share = _photographed(seams, loose, guess, np.arange(guess[0] * guess[1]))
    clusters = assemble(seams, loose, np.zeros(0, int), None, confirmed, tick, share)
    return Doubts(np.arange(pieces), np.zeros(0, int), np.zeros((pieces, 0, 4), np.float32), clusters)
