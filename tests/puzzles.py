"""Small painted puzzles with known answers, for the tests of vision and hints."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from jeeves_tui.demo import cut_pieces, lay_piece, middle_of, paint_countryside, scatter_pieces
from jeeves_tui.matching.grid.evidence import Box
from jeeves_tui.matching.grid.features import describe_pieces
from jeeves_tui.solver.grid.hints import HintMaker, ranked_hints
from jeeves_tui.solver.grid.problem import Facts, PieceEvidence, PieceFacts
from jeeves_tui.solver.grid.solution import Solution
from jeeves_tui.solver.grid.study import compute_evidence
from jeeves_tui.vision.pieces.finder import find_pieces

CELL = 72


@dataclass(frozen=True, eq=False)
class Puzzle:
    rows: int
    cols: int
    picture: np.ndarray
    outlines: dict

    @property
    def corners(self):
        return np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float) * self.picture.shape[1::-1]

    def photograph(self, cells=None, seed=0):
        """A photo of these cells' pieces, the outlines found in it, and the answer for each."""
        photo, answers = scatter_pieces(self.picture, self.outlines, list(cells or self.outlines), seed)
        outlines = find_pieces(photo).outlines
        return photo, outlines, [nearest(answers, outline) for outline in outlines]

    def evidence(self, *shots, box=None, corners=None, built=()):
        features = [describe_pieces(photo, outlines) for photo, outlines, _ in shots]
        box, corners = self.picture if box is None else box, self.corners if corners is None else corners
        return compute_evidence(Box(box, corners), (self.rows, self.cols), features, built=built)


@cache
def painted(rows=6, cols=8, plain_rows=0, seed=1):
    """The countryside, with its top rows a featureless blue if asked."""
    picture = paint_countryside(cols * CELL, rows * CELL, seed).copy()
    if plain_rows:
        picture[: int((plain_rows + 0.35) * CELL)] = (110, 160, 225)
    return Puzzle(rows, cols, picture, cut_pieces(cols * CELL, rows * CELL, rows, cols, seed))


@cache
def patterned(seed, rows=6, cols=8):
    """Every piece has strong print."""
    cut = painted(rows, cols)
    blots = np.random.default_rng(seed).integers(0, 256, (5 * rows, 5 * cols, 3), np.uint8)
    return Puzzle(rows, cols, cv2.resize(blots, cut.picture.shape[1::-1], interpolation=cv2.INTER_CUBIC), cut.outlines)


def lay_block(table, puzzle, cells, x, y, turn):
    """Draw these cells' pieces, joined, around a place. Returns the outline of each as it lies."""
    middle = np.mean([middle_of(puzzle.outlines[cell]) for cell in cells], 0)
    turning = cv2.getRotationMatrix2D((0, 0), turn, 1)[:, :2].T
    laid = {cell: (puzzle.outlines[cell] - middle) @ turning + (x, y) for cell in cells}
    for cell, outline in laid.items():
        lay_piece(table, puzzle.picture, puzzle.outlines[cell], *middle_of(outline), turn)
    return laid


def nearest(answers, outline):
    return min(answers, key=lambda answer: np.hypot(*(middle_of(outline) - (answer.x, answer.y))))


def loose(count):
    return [PieceFacts((number,)) for number in range(count)]


def solved(evidence, facts):
    return Solution(PieceEvidence(evidence, facts.pieces), facts)


def solve(evidence, facts, top):
    """Each piece's hints."""
    return ranked_hints(solved(evidence, facts), top, HintMaker())


def first_hints(evidence):
    return [hints[0] for hints in solve(evidence, Facts(loose(len(evidence.tilts))), 1)]


def cell_of(thing):
    return thing.row, thing.col


def share_right(hints, answers):
    return np.mean([cell_of(hint) == cell_of(answer) for hint, answer in zip(hints, answers, strict=True)])
