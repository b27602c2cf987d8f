"""Settle the clear pieces, then grow inward from them, a ring of cells at a time.

Seams count only near what is settled. Left to count everywhere, they join sky pieces into a perfect patch that is
sure of itself in the wrong place.
"""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from jeeves_tui.hints.beliefs import Candidates, beside, pass_beliefs
from jeeves_tui.hints.fits import Fits

SURE = (0.995, 0.97, 0.9)  # chances from which a piece is settled
BAND = 2  # cells from a settled piece within which seams count
SHORTLISTS = 30_000  # candidates in all, to bound the time of a round
FAINT = 3e-4  # chance under which a way to lay a piece is left off the shortlist
PASSES = 14
UNANCHORED = 0.6  # how far seams are believed when they lead to nothing settled
POOR = 0.2  # worth of one seam, under which it deserves a second thought
MISFITTING = 0.01  # worth of a settled piece's seams together, under which it is taken up again

_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))

# Odds against being a stray, (pieces, cells, turns), for some pieces and cells.
Odds = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Settled:
    """By piece."""

    ways: np.ndarray  # cell * 4 + turn, or -1 for a piece in doubt
    chances: np.ndarray
    grown: np.ndarray  # whether it took the seams to settle it

    @classmethod
    def none(cls, count: int) -> "Settled":
        return cls(np.full(count, -1), np.zeros(count), np.zeros(count, bool))

    def __getitem__(self, pieces: np.ndarray) -> "Settled":
        return Settled(self.ways[pieces], self.chances[pieces], self.grown[pieces])

    def __add__(self, more: "Settled") -> "Settled":
        return Settled(*map(np.append, vars(self).values(), vars(more).values()))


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
    def __init__(self, odds: Odds, fits: Fits, open_cells: np.ndarray, settled: Settled, rims: np.ndarray) -> None:
        """`open_cells` is a (rows, cols) mask, and `rims` as Rims.sides. `settled` is changed in place."""
        self.odds, self.fits, self.settled, self.rims = odds, fits, settled, rims
        self.grid, self.open = open_cells.shape, open_cells.ravel()
        self.beside = beside(*self.grid)
        # By side: the side that it last met, and their worth.
        self.seen_seams = np.full(len(fits.kinds), -1), np.zeros(len(fits.kinds))
        self.concerned = settled.ways < 0  # the pieces that were ever in doubt, or would be if not vouched for

    def grow(self, vouched: np.ndarray, footholds: list[int], tick: Callable[[float], None]) -> Doubts:
        """`vouched` pieces are never taken up again. Seams also count around the cells in `footholds`."""
        start, kept = max((self.settled.ways < 0).sum(), 1), vouched.copy()
        while True:
            tick(1 - min((self.settled.ways < 0).sum() / start, 1))
            known = self._holders()[:-1] >= 0
            known[footholds] = known[self.beside[self.rims >= 0]] = True
            band = cv2.dilate(known.reshape(self.grid).astype(np.uint8), _CROSS, iterations=BAND)
            doubts = self._believe(band.ravel() > 0)
            best = doubts.chances.max((1, 2), initial=0)
            # Settling goes by levels, the lower only when too few are left at the higher to make headway.
            sure = next((sure for sure in SURE if (best > sure).sum() > len(best) // 50), SURE[-1])
            if (best > sure).any():
                self._settle(doubts, np.flatnonzero(best > sure), bool(known.any()))
            # Each piece is taken up once at most, so growth ends.
            misfitting = self.seam_worths().prod(1) < MISFITTING
            self.concerned |= misfitting
            loose = misfitting & ~kept
            self.settled.ways[loose] = -1
            kept |= loose
            if not (best > sure).any() and not loose.any():
                return doubts

    def reconsider(self) -> None:
        """Take up the pieces along every poor seam: a strip that slid by a cell fits itself, but not its neighbours."""
        self.settled.ways[self.seam_worths().min(1) < POOR] = -1

    def with_hope(self, doubts: Doubts) -> Doubts:
        """The doubts that growth left, with some heed paid to seams far from anything settled."""
        if len(doubts.pieces) < 2:
            return doubts
        hopeful = self._believe(np.ones(len(self.open), bool)).chances
        return Doubts(doubts.pieces, doubts.cells, doubts.chances + UNANCHORED * (hopeful - doubts.chances))

    def _holders(self) -> np.ndarray:
        """The piece settled in each cell or -1, and a last -1 for beyond the border."""
        holders, pieces = np.full(len(self.open) + 1, -1), np.flatnonzero(self.settled.ways >= 0)
        holders[self.settled.ways[pieces] // 4] = pieces
        return holders

    def _shown(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each settled or built neighbour of the cells: which way it is, of which cell, and the side it shows."""
        neighbours = self._holders()[self.beside[:, cells]]
        facing = 4 * neighbours + ((np.arange(2, 6)[:, None] - self.settled.ways[neighbours]) & 3)
        sides = np.where(neighbours >= 0, facing, self.rims[:, cells])
        ways, which = np.nonzero(sides >= 0)
        return ways, which, sides[ways, which]

    def seam_worths(self) -> np.ndarray:
        """(pieces, ways) worth of each settled piece's seams; 1 where it has no neighbour."""
        worths, pieces = np.ones((len(self.settled.ways), 4)), np.flatnonzero(self.settled.ways >= 0)
        ways, which, theirs = self._shown(self.settled.ways[pieces] // 4)
        mine = pieces[which]
        sides = 4 * mine + ((ways - self.settled.ways[mine]) & 3)
        # Few seams are new in each round.
        met, their_worths = self.seen_seams
        new = met[sides] != theirs
        met[sides[new]], their_worths[sides[new]] = theirs[new], self.fits.of_pairs(sides[new], theirs[new])
        worths[mine, ways] = their_worths[sides]
        return worths

    def _settle(self, doubts: Doubts, which: np.ndarray, grown: bool) -> None:
        chances = doubts.chances[which].reshape(len(which), -1)
        cells, turns = np.divmod(chances.argmax(1), 4)
        first = np.unique(cells, return_index=True)[1]
        pieces = doubts.pieces[which[first]]
        self.settled.ways[pieces] = 4 * doubts.cells[cells[first]] + turns[first]
        self.settled.chances[pieces], self.settled.grown[pieces] = chances.max(1)[first], grown

    def _believe(self, band: np.ndarray) -> Doubts:
        """The chances of the pieces in doubt, given the settled ones, with seams counting within the band."""
        pieces, cells = np.flatnonzero(self.settled.ways < 0), np.flatnonzero(self.open & (self._holders()[:-1] < 0))
        odds = self.odds(pieces, cells)
        if not odds.size:
            return Doubts(pieces, cells, odds)
        ways, which, theirs = self._shown(cells)
        for way in range(4):
            facing, near = (4 * pieces[:, None] + (way - np.arange(4)) % 4).ravel(), which[ways == way]
            worths = self.fits.of_all(theirs[ways == way], facing).reshape(len(near), len(pieces), 4)
            worths = np.ascontiguousarray(_fours(worths).T).view(np.float32)
            worths *= _fours(odds).take(near, 1).view(np.float32)
            _fours(odds)[:, near] = worths.view("V16")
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
        chances = pass_beliefs(candidates, self.fits, near, PASSES)
        piece_left = np.maximum(1 - np.bincount(piece, chances, len(pieces)), 1e-9) / elsewhere
        odds *= piece_left.astype(np.float32)[:, None, None]
        odds *= room.repeat(4).reshape(-1, 4)
        odds[piece, cell, turn] = chances
        return Doubts(pieces, cells, odds)
