"""What there is to solve: the evidence gathered by piece, less what the user's moves rule out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import cv2
import numpy as np

from jeeves_tui.matching.board import Anchors, Settled, beside
from jeeves_tui.matching.grid.evidence import Evidence
from jeeves_tui.matching.grid.odds import STEP, by_likeness
from jeeves_tui.matching.grid.sides.loops import believable_pairs
from jeeves_tui.matching.grid.sides.seams import meetings
from jeeves_tui.parallel import share_cores, unticked
from jeeves_tui.solver.grid.arrangements import Pair, joined_sides
from jeeves_tui.solver.grid.cell_odds import CellOdds
from jeeves_tui.solver.grid.growth import Growth
from jeeves_tui.solver.grid.leads import Leads
from jeeves_tui.solver.grid.seam_ratios import WRONG_KIND, SeamRatios
from jeeves_tui.solver.grid.twins import find_twins

Cell = tuple[int, int]

CLEAR_TURN = 3.0  # log odds by which a placed piece must suit one turn best to be taken as lying so
# Pairs of sides that meet in closed loops, from which a die is well known: in all, or for each of a few pieces.
ENOUGH_PAIRS, PAIRS_EACH = 100, 1.5
# Until then the odds of a vague piece's place count only to a power, and to this one where no loop closes. Among a few
# worn pieces a stranger often fits better than the mate, and beliefs that go round the loops make that seem certain.
UNTAUGHT = 0.3
NEAREST, SHAKIEST = 60, 40  # pieces taken up from the patches that moves contradict; more would make a move slow


class PieceFacts(NamedTuple):
    """A piece and what the user has said of it."""

    sightings: tuple[int, ...]  # oldest first, counted through all the photos in order
    placed: Cell | None = None
    turn: float | None = None  # as in Hint, where it is placed and the turn is known
    rejected: frozenset[Cell] = frozenset()


@dataclass(frozen=True)
class Facts:
    """All that the user has said."""

    pieces: Sequence[PieceFacts]
    closed: frozenset[Cell] = frozenset()  # built or lost, so that no loose piece goes there
    # The shape that an open cell's piece must have on a side (0 top, 1 right, 2 bottom, 3 left): 1 tab, -1 blank.
    sides: Mapping[tuple[Cell, int], int] = field(default_factory=dict)
    joins: Mapping[tuple[int, int], bool] = field(default_factory=dict)  # whether two pieces fit, the lower first


def _turned(odds: np.ndarray, quarters: int) -> np.ndarray:
    return odds.take((np.arange(4) + quarters) % 4, 1)


def _quarters_between(evidence: Evidence, sighting: int, lead: int) -> int:
    """How many quarter turns more than `lead` another sighting of the same piece needs.

    Print says so by suiting the same cell. A plain piece has only its sides, which fit the same mates in any photo.
    """
    cells, seams = evidence.likeliest[[lead, sighting]].ravel(), evidence.seams
    mine, theirs = (evidence.odds[one, cells].astype(np.int16) for one in (lead, sighting))

    def log_odds(turn: int) -> float:
        sides, others = 4 * lead + np.arange(4), 4 * sighting + (np.arange(4) - turn) % 4
        shared = seams.mates[sides][:, :, None] == seams.mates[others][:, None]
        fits = (shared * np.minimum(seams.ratios[sides][:, :, None], seams.ratios[others][:, None])).max((1, 2))
        by_cut = np.where(seams.kinds[sides] == seams.kinds[others], np.log1p(fits), np.log(WRONG_KIND)).sum()
        return STEP * (mine + _turned(theirs, turn)).max() + by_cut

    return max(range(4), key=log_odds)


def _vague_power(evidence: Evidence) -> float:
    """As far as closed loops have proved the seams. It matters only in a small puzzle with plain pieces."""
    if evidence.odds.shape[1] > ENOUGH_PAIRS or evidence.vague.sum() < 2:
        return 1
    pieces, seams = len(evidence.odds), evidence.seams
    taught = len(believable_pairs(seams.mates, seams.ratios, pieces)) / min(PAIRS_EACH * pieces, ENOUGH_PAIRS)
    return UNTAUGHT + (1 - UNTAUGHT) * min(taught, 1)


class PieceEvidence:
    """Each piece as in its clearest sighting, with the odds of all its sightings together."""

    def __init__(self, evidence: Evidence, pieces: Sequence[PieceFacts]) -> None:
        share_cores()
        self.evidence, self.sightings = evidence, [piece.sightings for piece in pieces]
        among = Leads(evidence, self.sightings)
        self.leads = leads = among.sightings
        self.tilts, self.packed = evidence.tilts[leads], evidence.odds[leads]
        self.frames, self.vague = evidence.frames[leads], evidence.vague[leads]
        for number, sightings in enumerate(self.sightings):
            if len(sightings) > 1:
                turns = {one: _quarters_between(evidence, one, leads[number]) for one in sightings}
                views = [_turned(evidence.odds[one], turn) for one, turn in turns.items()]
                self.packed[number] = np.mean(views, 0, np.float32).round()
                self.tilts[number] = evidence.tilts[sightings[-1]] + 90 * turns[sightings[-1]]
        self.likeliest = by_likeness(self.packed, np.arange(len(leads)), evidence.likeliest[leads])
        self.seams, self.built_sides = among.seams, among.built_sides
        self.powers = np.where(self.vague, _vague_power(evidence), 1)  # by piece, for its odds
        self.twins = find_twins(evidence, leads)
        # Close-ups have had no turn yet, and the user may have merged or parted pieces.
        self.guesses = evidence.settled[leads]
        odds = CellOdds(self.packed, self.frames, self.vague, evidence.grid)
        growth = Growth(odds, self.seams, evidence.built_sides.open, self.guesses, self.built_sides, among.joined)
        if evidence.grid_known:
            growth.grow(unticked)
        self._given: tuple[Mapping[Pair, bool], SeamRatios] = {}, self.seams

    @property
    def known_grid(self) -> tuple[int, int] | None:
        return self.evidence.grid if self.evidence.grid_known else None

    def met(self, settled: Settled) -> np.ndarray:
        """For each side, the one that it meets among these settled pieces, or -1."""
        cols, met = self.evidence.grid[1], np.full(len(self.seams.kinds), -1)
        sides = meetings(Anchors.at(settled.placements, cols), cols)
        met[sides] = sides[:, ::-1]
        return met

    def seams_given(self, joins: Mapping[Pair, bool]) -> SeamRatios:
        """The last answer is kept, since most moves leave the joins as they were."""
        said, seams = self._given
        if joins != said:
            sides = joined_sides(joins, self.seams, self.met(self.guesses), self.known_grid)
            seams = self.seams.with_joins({pair: sides.get(pair) for pair in joins})
            self._given = dict(joins), seams
        return seams

    def suits(self, evidence: Evidence, pieces: Sequence[PieceFacts]) -> bool:
        return evidence is self.evidence and [piece.sightings for piece in pieces] == self.sightings


class Problem:
    """The evidence by piece, less what the user has ruled out."""

    def __init__(self, by_piece: PieceEvidence, facts: Facts) -> None:
        self.by_piece, self.facts = by_piece, facts
        self.grid, self.any_way_up = by_piece.evidence.grid, not by_piece.evidence.has_picture
        self.tilts, self.packed, self.seams = by_piece.tilts, by_piece.packed, by_piece.seams_given(facts.joins)
        self.confirmed = np.array([pair for pair, fits in facts.joins.items() if fits], int).reshape(-1, 2)
        self.placed = np.array([piece.placed is not None for piece in facts.pieces])
        self.rejected = np.zeros(self.packed.shape[:2], bool)
        for number, piece in enumerate(facts.pieces):
            if piece.rejected:
                self.rejected[number, [self.number(cell) for cell in piece.rejected]] = True
        self.open = np.ones(self.packed.shape[1], bool)
        self.open[[self.number(cell) for cell in facts.closed]] = False
        self.gaps = self._gaps()
        self.cells = np.array([self.number(piece.placed) if piece.placed else -1 for piece in facts.pieces])
        self.guesses = self._turned_to_suit(by_piece.guesses) if self.any_way_up else by_piece.guesses

    def number(self, cell: tuple[int, int]) -> int:
        return cell[0] * self.grid[1] + cell[1]

    def _gaps(self) -> dict[int, np.ndarray]:
        """For each open cell with a known side, the (pieces, turns) likelihood ratio of laying each piece there."""
        kinds, gaps = self.seams.kinds[: 4 * len(self.tilts)].reshape(-1, 4), dict[int, np.ndarray]()
        for (cell, side), kind in self.facts.sides.items():
            ratios = np.where(kinds == kind, 2, WRONG_KIND / 10)[:, (side - np.arange(4)) % 4]
            gaps[self.number(cell)] = gaps.get(self.number(cell), 1) * ratios
        return gaps

    def _turned_to_suit(self, guesses: Settled) -> Settled:
        """With no picture the guesses may be any way up, and the user's moves say which."""
        (rows, cols), (cells, turns) = self.grid, np.divmod(guesses.placements, 4)
        numbers, options = np.arange(rows * cols).reshape(rows, cols), []
        for quarters in range(0, 4, 1 if rows == cols else 2):
            moved = np.rot90(numbers, quarters).ravel()[cells]
            options.append(np.where(cells >= 0, 4 * moved + (turns + quarters) % 4, -1))

        laid = np.array([self._laid(number, -1) if placed else -1 for number, placed in enumerate(self.placed)])

        def agreeing(placements: np.ndarray) -> int:
            return int(np.where(laid >= 0, placements == laid, self.placed & (placements // 4 == self.cells)).sum())

        best = max(options, key=lambda one: agreeing(one) - (~self.open[one[cells >= 0] // 4]).sum())
        # Pieces that were placed and are not among the guesses say which way is up only by their seams.
        return replace(guesses, placements=best) if agreeing(best) or not self.placed.any() else Settled.none(len(best))

    def _laid(self, number: int, guess: int) -> int:
        """A placed piece's placement, or -1 if neither the user nor its print says how it lies."""
        piece, cell = self.facts.pieces[number], int(self.cells[number])
        if piece.turn is not None:
            return 4 * cell + round((piece.turn - self.tilts[number]) / 90) % 4
        if guess // 4 == cell:
            return guess
        second, best = np.sort(self.packed[number, cell].astype(int))[-2:]
        return 4 * cell + int(self.packed[number, cell].argmax()) if STEP * (best - second) > CLEAR_TURN else -1

    def settled(self) -> Settled:
        """What the photos alone settled, less all that the user's moves call into doubt, plus the placed pieces."""
        settled = self.guesses[np.arange(len(self.tilts))]
        guesses, cells, laid = settled.placements.copy(), settled.placements // 4, np.flatnonzero(self.placed)
        settled.placements[laid] = [self._laid(number, guesses[number]) for number in laid.tolist()]
        denied = np.isin(cells, self.cells[laid]) | ~self.open[cells] | self.rejected[np.arange(len(cells)), cells]
        for number in np.flatnonzero(np.isin(cells, list(self.gaps))):
            denied[number] |= self.gaps[cells[number]][number, guesses[number] % 4] < 1
        where = np.where(self.placed, self.cells, cells)
        for pair, fits in self.facts.joins.items():
            (row, other_row), (col, other_col) = np.divmod(both := where[list(pair)], self.grid[1])
            denied[list(pair)] |= fits != (both.min() >= 0 and abs(row - other_row) + abs(col - other_col) == 1)
        denied = (guesses >= 0) & np.where(self.placed, self.cells != cells, denied)
        settled.placements[self._in_doubt(denied) & ~self.placed] = -1
        return settled

    def _in_doubt(self, denied: np.ndarray) -> np.ndarray:
        """The denied pieces, and those that may have grown from them or into them."""
        guesses = self.guesses
        if not denied.any():
            return denied
        cells, grown = guesses.placements // 4, (guesses.placements >= 0) & guesses.grown
        suspect, wrong = np.zeros((2, *self.grid), np.uint8)
        suspect.flat[cells[denied | grown]] = wrong.flat[cells[denied]] = True
        patches = np.where(denied | grown, cv2.connectedComponents(suspect, connectivity=4)[1].flat[cells], 0)
        against, in_favour = (np.bincount(patches, some)[patches] for some in (denied, grown & self.placed & ~denied))
        touched = np.flatnonzero((against > 0) & ~denied & ~self.placed)
        apart = cv2.distanceTransform(1 - wrong, cv2.DIST_L2, cv2.DIST_MASK_PRECISE).flat[cells[touched]]
        # A patch that the moves mostly contradict has probably slid as a whole.
        doubtful = denied | (against > in_favour + 1)
        doubtful[touched[np.argsort(apart, kind="stable")[:NEAREST]]] = True
        doubtful[touched[np.argsort(guesses.chances[touched], kind="stable")[:SHAKIEST]]] = True
        return doubtful

    def growth(self) -> Growth:
        settled = self.settled()
        pinned = {
            piece: int(self.cells[piece]) for piece in np.flatnonzero(self.placed & (settled.placements < 0)).tolist()
        }
        odds = CellOdds(
            self.packed, self.by_piece.frames, self.by_piece.vague, self.grid, self.rejected, self.gaps, pinned
        )
        board, built_sides = self.open.reshape(self.grid), self.built_sides()
        return Growth(odds, self.seams, board, settled, built_sides, self.confirmed, self.any_way_up, self.placed)

    def built_sides(self) -> np.ndarray:
        """The built sides that still face a gap. A side entered by hand overrules the photo."""
        facing = (self.by_piece.built_sides >= 0) & ~np.append(self.open, True)[beside(*self.grid)]
        for (cell, side), kind in self.facts.sides.items():
            built = self.by_piece.built_sides[side, self.number(cell)]
            facing[side, self.number(cell)] &= self.seams.kinds[built] == -kind
        return np.where(facing, self.by_piece.built_sides, -1)
