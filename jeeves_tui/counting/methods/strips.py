"""The rank method, for boards up to three pieces wide. Its work grows as a power of the length, not exponentially.

Cells are added in reading order. All that the later ones need to know of an order so far is where the last row's cells
rank in it, and which of them still start an island. Holes and seeds are ranked too, as cells that touch nothing.
"""

import threading
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from itertools import pairwise
from math import ceil, factorial, lgamma, log, prod

import numpy as np

from jeeves_tui.counting.board import Board, Cell
from jeeves_tui.counting.methods import cores, residues
from jeeves_tui.counting.methods.network import most_islands, turned
from jeeves_tui.progress import Progress

WIDEST = 3  # cells: one more, and the table of a 4x13 board would not fit in 1 GB
SLICE = 1_000_000  # combinations of ranks between looks at the stop signal: about 10 ms
MOST_BYTES = 700_000_000  # of tables on all cores together, which keeps the whole process under 1 GB


class Strip:
    """A board stood on its short side, with any seeds."""

    def __init__(self, board: Board, seeds: Sequence[Cell] = ()) -> None:
        upright = min(turned(board.cells), key=lambda image: max(col for _, col in image))
        self.width = max(col for _, col in upright) + 1
        self.size = (max(row for row, _ in upright) + 1) * self.width
        number = {cell: row * self.width + col for cell, (row, col) in zip(board.cells, upright, strict=True)}
        self.near = {number[cell]: {number[other] for other in board.neighbours(cell)} for cell in board.cells}
        self.seeds = {number[seed] for seed in seeds}
        self.points = range(1) if seeds else residues.points(most_islands(self.near))
        # An entry of the table is at most 4 moduli, and a sum along the strip, weighted by z, must fit in 63 bits.
        self.moduli_below = 2**61 // (self.size * (self.points.stop + 1))

    @property
    def work(self) -> float:
        """The combinations of ranks and flags that the count goes through."""
        moduli = ceil(lgamma(self.size + 1) / log(self.moduli_below))
        ranks = self.size ** (self.width + 1) / (self.width + 1)
        return len(self.points) * moduli * 2**self.width * ranks

    def counts(self, progress: Progress) -> list[int]:
        """Orders of the unplaced pieces by islands started: without seeds for every number, with them for none."""
        moduli = residues.moduli(self.size, self.moduli_below)
        found = self._sums([(z, modulus) for z in self.points for modulus in moduli], progress)
        sums = residues.combine(found, moduli)
        if not self.seeds:
            sums = residues.coefficients([0, factorial(self.size), *sums], prod(moduli))
        idle = factorial(self.size) // factorial(len(self.near) - len(self.seeds))  # ways to rank holes and seeds
        return [count // idle for count in sums]

    def _cells(self) -> np.ndarray:
        """For each cell, whether it could start an island, touches the one above, and touches the one before."""
        cells = np.zeros((self.size, 3), bool)
        for cell in self.near.keys() - self.seeds:
            near = self.near[cell] - self.seeds
            cells[cell] = near == self.near[cell], cell - self.width in near, self.width > 1 and cell - 1 in near
        return cells

    def _sums(self, wanted: list[tuple[int, int]], progress: Progress) -> list[int]:
        """The weighted sum, for each z and modulus."""
        kernels = cores.kernels("strips_compiled", progress)
        cells = self._cells()
        effort = np.cumsum(np.arange(self.size) ** self.width)
        stops = [*np.flatnonzero(np.diff(effort // SLICE)).tolist(), self.size]
        shape = 2, 1 << self.width, self.size**self.width
        waiting, over = iter(wanted), threading.Event()
        sums: dict[tuple[int, int], int] = {}

        def work() -> None:
            tables = np.empty(shape, np.int64)
            for z, modulus in waiting:
                live = np.zeros(shape[:2], bool)
                # The first cell is laid. The cells that the table expects before it share its rank, and touch nothing.
                live[1, int(cells[0, 0])] = tables[1, int(cells[0, 0]), 0] = 1
                for start, stop in pairwise([1, *stops]):
                    if over.is_set():
                        return
                    kernels.lay(tables, live, cells, self.width, z, modulus, start, stop)
                sums[z, modulus] = sum(
                    z ** row.bit_count() * sum(tables[self.size & 1, row].reshape(-1, self.size).sum(1).tolist())
                    for row in np.flatnonzero(live[self.size & 1]).tolist()
                )

        threads = max(1, min(cores.available(), len(wanted), MOST_BYTES // (8 * prod(shape))))
        with ThreadPoolExecutor(threads, "count") as pool:
            try:
                running = {pool.submit(work) for _ in range(threads)}
                while running:
                    progress("Counting", len(sums) / max(1, len(wanted)))
                    ended, running = wait(running, cores.WATCH_EVERY, FIRST_EXCEPTION)
                    for thread in ended:
                        thread.result()
            finally:
                over.set()
        return [sums[task] for task in wanted]
