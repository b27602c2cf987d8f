"""Settle the clear pieces, then grow inward from them, a ring of cells at a time.

Seams count only near what is settled. Left to count everywhere, they join sky pieces into a perfect patch that is
sure of itself in the wrong place.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from jeeves_tui.matching.board import Settled, beside
from jeeves_tui.matching.odds import against_stray
from jeeves_tui.matching.sides.built_sides import BuiltSides
from jeeves_tui.matching.sides.seams import Seams
from jeeves_tui.parallel import Tick
from jeeves_tui.solver.propagation import Candidates, pass_beliefs
from jeeves_tui.solver.seam_ratios import SeamRatios

SURE = (0.995, 0.97, 0.9)  # chances from which a piece is settled
BAND = 2  # cells from a settled piece within which seams count
SHORTLISTS = 30_000  # candidates in all, to bound the time of a round
FAINT = 3e-4  # chance under which a placement is left off the shortlist
PASSES = 14
UNANCHORED = 0.6  # how far seams are believed when they lead to nothing settled
POOR = 0.2  # likelihood ratio of one seam, under which it deserves a second thought
MISFITTING = 0.01  # the same of a settled piece's seams together, under which it is taken up again

_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))

# Odds against being a stray, (pieces, cells, turns), for some pieces and cells.
Odds = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Doubts:
    """The pieces left in doubt and the cells left to them."""

    pieces: np.ndarray
    cells: np.ndarray
    chances: np.ndarray  # (pieces, cells, turns)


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
        self, odds: Odds, seams: SeamRatios, open_cells: np.ndarray, settled: Settled, built_sides: np.ndarray
    ) -> None:
        """`open_cells` is a (rows, cols) mask, and `built_sides` as BuiltSides.sides. `settled` is changed in place."""
        self.odds, self.seams, self.settled, self.built_sides = odds, seams, settled, built_sides
        self.grid, self.open = open_cells.shape, open_cells.ravel()
        self.beside = beside(*self.grid)
        # By side: the side that it last met, and their likelihood ratio.
        self.seen_seams = np.full(len(seams.kinds), -1), np.zeros(len(seams.kinds))
        self.concerned = settled.placements < 0  # the pieces that were ever in doubt, or would be if not vouched for

    def grow(self, vouched: np.ndarray, footholds: list[int], tick: Tick) -> Doubts:
        """`vouched` pieces are never taken up again. Seams also count around the cells in `footholds`."""
        start, kept = max((self.settled.placements < 0).sum(), 1), vouched.copy()
        while True:
            tick(1 - min((self.settled.placements < 0).sum() / start, 1))
            known = self._holders()[:-1] >= 0
            known[footholds] = known[self.beside[self.built_sides >= 0]] = True
            band = cv2.dilate(known.reshape(self.grid).astype(np.uint8), _CROSS, iterations=BAND)
            doubts = self._believe(band.ravel() > 0)
            best = doubts.chances.max((1, 2), initial=0)
            # Settling goes by levels, the lower only when too few are left at the higher to make headway.
            sure = next((sure for sure in SURE if (best > sure).sum() > len(best) // 50), SURE[-1])
            if (best > sure).any():
                self._settle(doubts, np.flatnonzero(best > sure), bool(known.any()))
            # Each piece is taken up once at most, so growth ends.
            misfitting = self.seam_ratios().prod(1) < MISFITTING
            self.concerned |= misfitting
            loose = misfitting & ~kept
            self.settled.placements[loose] = -1
            kept |= loose
            if not (best > sure).any() and not loose.any():
                return doubts

    def reconsider(self) -> None:
        """Take up the pieces along every poor seam: a strip that slid by a cell fits itself, but not its neighbours."""
        self.settled.placements[self.seam_ratios().min(1) < POOR] = -1

    def with_hope(self, doubts: Doubts) -> Doubts:
        """The doubts that growth left, with some heed paid to seams far from anything settled."""
        if len(doubts.pieces) < 2:
            return doubts
        hopeful = self._believe(np.ones(len(self.open), bool)).chances
        return Doubts(doubts.pieces, doubts.cells, doubts.chances + UNANCHORED * (hopeful - doubts.chances))

    def _holders(self) -> np.ndarray:
        """The piece settled in each cell or -1, and a last -1 for beyond the border."""
        holders, pieces = np.full(len(self.open) + 1, -1), np.flatnonzero(self.settled.placements >= 0)
        holders[self.settled.placements[pieces] // 4] = pieces
        return holders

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

    def _believe(self, band: np.ndarray) -> Doubts:
        """The chances of the pieces in doubt, given the settled ones, with seams counting within the band."""
        pieces, cells = (
            np.flatnonzero(self.settled.placements < 0),
            np.flatnonzero(self.open & (self._holders()[:-1] < 0)),
        )
        odds = self.odds(pieces, cells)
        if not odds.size:
            return Doubts(pieces, cells, odds)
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
        candidates = Candidates(pieces[piece], cells[cell], turn, listed_odds / elsewhere[piece] / others[cell])
        near = np.where(band & np.append(band, False)[self.beside], self.beside, len(band))
        chances = pass_beliefs(candidates, self.seams, near, PASSES)
        piece_left = np.maximum(1 - np.bincount(piece, chances, len(pieces)), 1e-9) / elsewhere
        odds *= piece_left.astype(np.float32)[:, None, None]
        odds *= room.repeat(4).reshape(-1, 4)
        odds[piece, cell, turn] = chances
        return Doubts(pieces, cells, odds)


def settle(odds: np.ndarray, seams: Seams, built_sides: BuiltSides, tick: Tick) -> Settled:
    """What the photos alone settle, before any move."""
    ratios = SeamRatios.among(seams.kinds, seams.mates, seams.ratios, seams.others, np.arange(len(seams.kinds)))
    growth = Growth(partial(against_stray, odds), ratios, built_sides.open, Settled.none(len(odds)), built_sides.sides)
    growth.grow(np.zeros(len(odds), bool), [], tick)
    growth.reconsider()
    growth.grow(np.zeros(len(odds), bool), [], tick)
    return growth.settled
