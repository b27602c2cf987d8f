"""The work that the cores share, one complete search with fresh starts beside it, and the report of what it found."""

import itertools
import sys
import threading
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from jeeves_tui.edge_puzzle.puzzle import Board
from jeeves_tui.edge_puzzle.search.faces import Faces
from jeeves_tui.edge_puzzle.search.route import Route
from jeeves_tui.edge_puzzle.search.walk import Walk

Outcome = Literal["running", "solved", "impossible", "counted", "timed_out", "stopped"]

SLICE = 1_000_000  # placements between looks at the stop signal: 10 to 20 ms
RESTART = 8_000  # placements in the shortest fresh start: about as costly as setting it up
RESTART_SLICE = SLICE // 2  # placements of fresh starts after each slice, so a proof takes only half as long again
HOPEFUL = 10  # routes, about a second's worth, after which the puzzle seems tight and fresh starts get half as much
IDLE = 0.001  # seconds that a core without work waits before it asks again


@dataclass(frozen=True)
class Report:
    outcome: Outcome
    board: Board  # a solution, or the fullest board without a clash so far
    attempts: int = 0  # pieces laid; one that does not fit is never tried
    seconds: float = 0.0  # compilation aside
    solutions: int = 0  # layouts that look different
    distinct: int = 0  # the same, with turns of the whole board as one

    @property
    def placed(self) -> int:
        return len(self.board) - self.board.count(None)

    @property
    def rate(self) -> float:
        """Placements a second, on all cores together."""
        return self.attempts / self.seconds if self.seconds else 0.0


def luby() -> Iterator[int]:
    """1, 1, 2, 1, 1, 2, 4...: lengths of fresh starts that suit any puzzle (Luby, Sinclair and Zuckerman, 1993)."""
    run = length = 1
    while True:
        yield length
        run, length = (run + 1, 1) if run & -run == length else (run, 2 * length)


class Workers:
    def __init__(self, faces: Faces, count: bool, most: int | None, cores: int, random: np.random.Generator) -> None:
        self.faces, self.count, self.cores = faces, count, cores
        self.most = min(most or sys.maxsize, sys.maxsize) if count else 1
        self.over = threading.Event()
        self._lock = threading.Lock()
        self._waiting = deque([Walk(Route(faces, random), random)])
        self._open = 1  # walks of the complete search, waiting or under way
        self._hopeless = faces.hopeless()
        self._outcome: Outcome = "running"
        self._board, self._deepest = faces.keep, 0
        self._attempts = self._solutions = self._distinct = 0

    def report(self, seconds: float) -> Report:
        with self._lock:
            solutions = min(self._solutions, self.most)
            # A count cut short may have met only turns of a layout, and not yet the one that stands for them.
            distinct = min(solutions, max(self._distinct, -(-solutions // (len(self.faces.spins) + 1))))
            return Report(self._outcome, self._board, self._attempts, seconds, solutions, distinct)

    def work(self, random: np.random.Generator) -> None:
        """One core's part, until the search is over."""
        restarts = itertools.repeat(None) if self.count else self._restarts(random)
        try:
            while not self.over.is_set():
                if not self.slice():
                    self.over.wait(IDLE)
                elif not self.over.is_set():
                    next(restarts)
        finally:
            self.over.set()  # a failure here must not leave the others waiting

    def slice(self) -> bool:
        """Take the complete search a little further, if any part of it is waiting."""
        with self._lock:
            if not self._waiting:
                return False
            walk = self._waiting.popleft()
        self._advance(walk, SLICE)
        with self._lock:
            if walk.ended:
                self._open -= 1
            else:
                self._waiting.append(walk)
                # Spare walks let a core go straight on when its own ends.
                while self._open < 2 * self.cores and (other := walk.split()):
                    self._waiting.append(other)
                    self._open += 1
            if not self._open or self._hopeless:  # even a hopeless puzzle gets one slice, for a best board
                self._end()
        return True

    def _restarts(self, random: np.random.Generator) -> Iterator[None]:
        """Fresh starts, a slice at a time. A loose puzzle has many solutions, but an early mistake can hide them."""
        route, left = Route(self.faces, random), RESTART_SLICE
        slices, routes = 0, 1
        for length in luby():
            if slices >= routes:  # a route takes a third of a slice to lay out, so each is kept longer than the last
                route, slices, routes = Route(self.faces, random), 0, routes + 1
            walk, budget = Walk(route, random), length * RESTART
            while budget > 0:
                placements = self._advance(walk, min(budget, left))
                budget, left = budget - placements, left - placements
                if walk.ended:  # it has tried everything by itself
                    with self._lock:
                        self._end()
                if left <= 0 or self.over.is_set():
                    yield
                    left, slices = RESTART_SLICE // (1 if routes <= HOPEFUL else 2), slices + 1

    def _advance(self, walk: Walk, placements: int) -> int:
        wanted = max(1, -((self._solutions - self.most) // self.faces.multiplicity))
        made, solutions, distinct = walk.advance(placements, wanted)
        with self._lock:
            self._attempts += made
            self._solutions += solutions * self.faces.multiplicity
            self._distinct += distinct
            if walk.deepest > self._deepest:
                self._deepest = walk.deepest
                board = walk.route.board(walk.best[: walk.deepest])
                self._board = min(board, self._board, key=lambda one: one.count(None))
            if self._solutions >= self.most:
                self._end()
        return made

    def _end(self) -> None:
        self._outcome = "impossible" if not self._solutions else "counted" if self.count else "solved"
        self.over.set()
