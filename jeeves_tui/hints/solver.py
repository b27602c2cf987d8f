"""From the evidence and the state of play to ranked hints, with one piece at most assigned to each cell."""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from jeeves_tui.hints.beliefs import WRONG_KIND, Candidates, Fits, pass_beliefs
from jeeves_tui.hints.evidence import Evidence
from jeeves_tui.hints.hint import Hint, Piece, Table
from jeeves_tui.progress import Progress, stretch, unwatched

STRAY = 0.003  # chance that a piece is from another puzzle, a false find or an unnoticed repeat
CERTAIN = 1e20  # odds of a placed piece
FAINT = 1e-5  # chance under which a way to lay a piece is left off its shortlist
SHORTLISTS = 120_000  # candidates in all, to bound the time of a pass
SURE = 0.98  # chance from which a piece gives up its claim on other cells in the next round
ROUNDS, PASSES = 3, 30


def _quarters_between(evidence: Evidence, sighting: int, lead: int) -> int:
    """How many quarter turns more than `lead` another sighting of the same piece needs."""
    mine, theirs = (evidence.odds[one].astype(np.float32) for one in (lead, sighting))
    return int(np.argmax([(mine + np.roll(theirs, -turn, 2)).max() for turn in range(4)]))


class _Puzzle:
    """The evidence by piece, each seen as in its clearest sighting, less what the user has ruled out."""

    def __init__(self, evidence: Evidence, table: Table) -> None:
        self.rows, self.cols = evidence.odds.shape[1:3]
        self.leads = np.array([min(piece.sightings, key=evidence.misfits.__getitem__) for piece in table.pieces])
        self.tilts = evidence.tilts[self.leads]
        odds = evidence.odds[self.leads].astype(np.float32)
        for number, piece in enumerate(table.pieces):
            if len(piece.sightings) > 1:
                turns = [_quarters_between(evidence, one, self.leads[number]) for one in piece.sightings]
                views = [
                    np.roll(evidence.odds[one], -turn, 2) for one, turn in zip(piece.sightings, turns, strict=True)
                ]
                odds[number] = np.mean(views, 0, np.float32)
                self.tilts[number] = evidence.tilts[piece.sightings[-1]] + 90 * turns[-1]
        np.exp(np.clip(odds, -40, 30, out=odds), out=odds)
        odds /= np.float32(4 * self.rows * self.cols * STRAY)
        self.fits = self._fits(evidence)
        self._rule_out(odds, table)
        self.odds = odds.reshape(len(odds), -1, 4)

    def _fits(self, evidence: Evidence) -> Fits:
        sides = (4 * self.leads[:, None] + np.arange(4)).ravel()
        renumbered = np.full(len(evidence.kinds), -1)
        renumbered[sides] = np.arange(len(sides))
        mates, others = renumbered[evidence.mates[sides]], np.sqrt(evidence.others[sides])
        beyond = evidence.worths[sides] - others[:, None] * others[mates]
        listed = (mates >= 0) & (beyond > 0.1)
        pairs = sparse.csr_array((beyond[listed], (listed.nonzero()[0], mates[listed])), shape=(len(sides),) * 2)
        return Fits(evidence.kinds[sides], others, pairs.maximum(pairs.T).tocsr())

    def _rule_out(self, odds: np.ndarray, table: Table) -> None:
        kinds = self.fits.kinds.reshape(-1, 4)
        for ((row, col), side), kind in table.sides.items():
            odds[:, row, col] *= np.where(kinds[:, (side - np.arange(4)) % 4] == kind, 1, WRONG_KIND / 10)
        placed = {
            number: self._laid(number, piece, odds[number][piece.placed])
            for number, piece in enumerate(table.pieces)
            if piece.placed
        }
        taken = [*table.closed, *(piece.placed for piece in table.pieces if piece.placed)]
        if taken:
            odds[:, *np.transpose(taken)] = 0
        for number, piece in enumerate(table.pieces):
            if piece.placed:
                odds[number] = 0
                odds[number][piece.placed] = placed[number]
            else:
                for cell in piece.rejected:
                    odds[number][cell] = 0

    def _laid(self, number: int, piece: Piece, by_turn: np.ndarray) -> np.ndarray:
        """A placed piece's odds by turn. The user vouches for the cell, but seldom checks the turn."""
        shares = by_turn / by_turn.sum() + 1e-4
        if piece.turn is not None:
            shares[round((piece.turn - self.tilts[number]) / 90) % 4] += 1
        return CERTAIN * shares


def _room(by_cell: np.ndarray, free: np.ndarray) -> np.ndarray:
    """How much of each cell is left to one of these pieces, once all have had their share (Sinkhorn scaling)."""
    room = free.astype(np.float32)
    for _ in range(20):
        room = (free / (1 + (1 / (1 + by_cell @ room)) @ by_cell)).astype(np.float32)
    return room


def _shortlist(odds: np.ndarray, pieces: np.ndarray, free: np.ndarray) -> np.ndarray:
    """The likeliest ways to lay these pieces, as flat indices into `odds`."""
    odds = odds[pieces]
    by_cell = odds[..., 0] + odds[..., 1] + odds[..., 2] + odds[..., 3]
    # A contested cell is dear, but must stay on the list of each piece that likes it much better than any other.
    room = _room(by_cell, free)
    shares = by_cell * room
    shares /= shares.sum(1, keepdims=True) + 1e-30
    piece, cell = np.nonzero(shares > FAINT)
    chances = odds[piece, cell] * (shares[piece, cell] / by_cell[piece, cell])[:, None]
    cut = FAINT if chances.size <= SHORTLISTS else max(FAINT, np.partition(chances.ravel(), -SHORTLISTS)[-SHORTLISTS])
    way, turn = np.nonzero(chances > cut)
    return (pieces[piece[way]] * odds.shape[1] + cell[way]) * 4 + turn


def _believe(puzzle: _Puzzle, progress: Progress) -> tuple[Candidates, np.ndarray]:
    """Rounds of belief passing. The pieces that stay in doubt get fresh shortlists from the cells that are left."""
    count, cell_count = puzzle.odds.shape[:2]
    doubtful, free, kept = np.arange(count), np.ones(cell_count), np.zeros(0, int)
    for number in range(ROUNDS):
        ways = np.union1d(kept, _shortlist(puzzle.odds, doubtful, free))
        pieces, cells, turns = np.unravel_index(ways, puzzle.odds.shape)
        candidates = Candidates(pieces, cells, turns, puzzle.odds.ravel()[ways].astype(float))
        if not len(ways):
            return candidates, np.zeros(0)
        part = stretch(progress, number / ROUNDS, (number + 1) / ROUNDS)
        grid = puzzle.rows, puzzle.cols
        chances = pass_beliefs(candidates, puzzle.fits, grid, PASSES, partial(part, "Solving"))
        sure = chances > SURE
        still = np.setdiff1d(np.arange(count), pieces[sure])
        if len(still) in (0, len(doubtful)):
            break
        doubtful, kept = still, ways[chances > 1e-3]
        free = np.ones(cell_count)
        free[cells[sure]] = 1e-4
    return candidates, chances


def _assign(chances: sparse.csr_array, odds: np.ndarray) -> np.ndarray:
    """Each piece's cell, or -1: the assignment with the most pieces expected right."""
    count, cell_count = chances.shape
    costs = chances.copy()
    costs.data = 2 - costs.data - 0.01 * np.log(costs.data + 1e-12)
    unassigned = 2.3 * sparse.eye_array(count)
    cells = min_weight_full_bipartite_matching(sparse.hstack([costs, unassigned], "csr"))[1]
    left = np.flatnonzero(cells >= cell_count)
    cells[left] = -1
    empty = np.setdiff1d(np.arange(cell_count), cells)
    by_cell = odds[left][:, empty].max(2, initial=0).astype(float)
    for one, cell in zip(*linear_sum_assignment(-np.log(by_cell + 1e-300)), strict=True):
        if by_cell[one, cell] > 0:
            cells[left[one]] = empty[cell]
    return cells


def solve(evidence: Evidence, table: Table, top: int, progress: Progress = unwatched) -> list[list[Hint]]:
    """Up to `top` hints for each of the table's pieces, the assigned cell first; none for a placed piece."""
    if not table.pieces:
        return []
    puzzle = _Puzzle(evidence, table)
    candidates, chances = _believe(puzzle, progress)
    by_cell = sparse.csr_array((chances, (candidates.pieces, candidates.cells)), shape=puzzle.odds.shape[:2])
    assigned = _assign(by_cell, puzzle.odds)
    starts = np.searchsorted(candidates.pieces, np.arange(len(table.pieces) + 1))
    hints: list[list[Hint]] = []
    for number, piece in enumerate(table.pieces):
        hints.append([])
        if piece.placed:
            continue
        own = np.s_[starts[number] : starts[number + 1]]
        # Cells off the shortlist follow in the order of the picture's odds, with next to no chance.
        ways = puzzle.odds[number].astype(float) * (1e-9 / (puzzle.odds[number].max() + 1e-30))
        ways[candidates.cells[own], candidates.turns[own]] += chances[own]
        totals = ways @ np.ones(4)
        best = np.argpartition(-totals, min(top, len(totals)) - 1)[:top]
        ranked = sorted({*best.tolist(), assigned[number]} - {-1}, key=lambda c: (c != assigned[number], -totals[c], c))
        for cell in ranked[:top]:
            if totals[cell] > 0:
                row, col = divmod(int(cell), puzzle.cols)
                turn = (puzzle.tilts[number] + 90 * ways[cell].argmax()) % 360
                hints[-1].append(Hint(row, col, float(turn), min(float(totals[cell]), 1.0)))
    return hints
