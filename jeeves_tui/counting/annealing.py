"""One run of population annealing, whose result is an unbiased estimate of a count of connected orders.

Before each piece of an order let f pieces touch the built part and u not yet. Weigh the order by the product of
1 / (f + L u). At level L = 0 that is its chance under growth at a random place on the frontier, so the weights add up
to 1. At L = 1 all orders weigh the same, so the weights add up to the count over (n - s)!. Eight orders, the particles,
are carried slowly from 0 to 1, and the change in their weights is the estimate. Simply multiplying the frontier's
sizes along grown orders comes out far too low, while its runs agree.

Importing this compiles the moves, or loads them from numba's cache.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy.sparse import block_diag, csgraph, csr_array
from scipy.special import logsumexp

from jeeves_tui.counting.annealing_moves import NEVER, SPARE, SWEEP_DRAWS, advance
from jeeves_tui.counting.board import Board, Cell
from jeeves_tui.counting.methods.compiler import LANES

SWEEPS = 4  # of moves in a step: these take as long as its sorting, and from 2 to 8 do about as well
EASING = 3  # the level is the share done to this power, as orders change most near 0; from 2 to 5 do about as well
SLICE = 30_000  # pieces times steps between looks at the stop signal: about 7 ms
MARGIN = 2  # empty cells round the board: a move looks at its neighbours' neighbours
PULL = 3.0  # log odds of being first for each step nearer the other pieces: 2 is exact on a row, and squares show 4
LANDMARKS = 300  # pieces from which distances are measured: enough to find the middle


class Annealing:
    """The runs for one board and one set of seeds, or for any first piece if there are none."""

    def __init__(self, board: Board, seeds: tuple[Cell, ...] | None) -> None:
        self.width = board.cols + MARGIN
        self.size = (board.rows + 3 * MARGIN) * self.width  # a swap looks further down than up
        self.cells = np.array([self._flat(cell) for cell in board.cells], dtype=np.int64)
        place = {cell: at for at, cell in enumerate(board.cells)}
        self.seeds = [place[seed] for seed in seeds or ()]
        links = np.array([(place[cell], place[near]) for cell in place for near in board.neighbours(cell)], np.int32).T
        self.graph = csr_array((np.ones(links.shape[1]), tuple(links)))
        self.copies = block_diag([self.graph] * LANES, format="csr")  # so that all particles are grown in one call
        self.degrees = np.zeros(self.size)
        self.degrees[self.cells] = np.bincount(links[0])
        self.leanings = np.zeros(0) if seeds else self._leanings()
        # Moves made one after another on cells far apart do not wait for each other's results.
        self.sweep = self.cells[np.argsort([(col + 2 * row) % 5 for row, col in board.cells], kind="stable")]

    def run(self, steps: int, random: np.random.Generator, look: Callable[[float], None]) -> float:
        """The log10 of one estimate. `look` is told the share done, and may raise to stop the run."""
        pieces, seeds = len(self.cells), len(self.seeds) or 1
        grown = np.full((self.size, LANES), NEVER, np.float32)
        grown[self.cells] = self._grown(random)
        times, starts = grown.ravel(), grown.argmin(axis=0) * LANES
        caps = np.where((times > 0) & (times < NEVER), NEVER, 0).astype(np.float32)
        weights = np.zeros(LANES)
        board = self.sweep * LANES, self.width * LANES, seeds, starts, self.leanings, self.degrees
        stride = SLICE // (pieces + SPARE)
        noise = np.empty((min(stride, steps), 1 + SWEEPS * SWEEP_DRAWS, pieces + SPARE), np.float32)
        for done in range(0, steps, stride):
            look(done / steps)
            levels = (np.arange(done, min(done + stride, steps) + 1) / steps) ** EASING
            _draw_exponentials(random, noise[: len(levels) - 1])
            advance(times, caps, weights, *board, levels.astype(np.float32), noise)
        orders = math.lgamma(pieces - seeds + 1) + math.lgamma(seeds + 1)
        return float(logsumexp(weights) - math.log(LANES) + orders) / math.log(10)

    def _flat(self, cell: Cell) -> int:
        return (cell[0] + MARGIN) * self.width + cell[1] + MARGIN

    def _grown(self, random: np.random.Generator) -> np.ndarray:
        """The pieces' turns in each particle at level 0: each follows its first neighbour after an exponential wait."""
        pieces = len(self.cells)
        seeds = self.seeds or random.choice(pieces, (LANES, 1), p=np.exp(self.leanings[self.cells]))
        graph = self.copies.copy()
        graph.data = random.standard_exponential(LANES * pieces)[graph.indices]
        times = csgraph.dijkstra(graph, indices=(pieces * np.arange(LANES)[:, None] + seeds).ravel(), min_only=True)
        turns = np.unique(times, return_inverse=True)[1]  # only the order is kept, and ranks cannot round to a tie
        return turns.reshape(LANES, pieces).T

    def _leanings(self) -> np.ndarray:
        """Each cell's log chance of being first at level 0, which the weights undo by level 1.

        Nearly all connected orders start near the middle, and a first piece would be slow to wander there.
        """
        landmarks = np.linspace(0, len(self.cells) - 1, min(LANDMARKS, len(self.cells))).astype(int)
        distances = csgraph.dijkstra(self.graph, indices=landmarks)
        pulls = -PULL * distances.mean(axis=0)
        leanings = np.zeros(self.size)
        leanings[self.cells] = pulls - logsumexp(pulls)
        return leanings


def _draw_exponentials(random: np.random.Generator, noise: np.ndarray) -> None:
    """Quicker than `standard_exponential`, which would take as long as the moves that it feeds."""
    random.random(dtype=np.float32, out=noise)
    np.subtract(1, noise, out=noise)
    np.log(noise, out=noise)
    np.negative(noise, out=noise)
