"""Estimates of sigma and tau that sharpen as time goes on, for boards too large to count."""

import math
import queue
import statistics
import threading
import time
from collections.abc import Generator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from jeeves_tui.counting import cache
from jeeves_tui.counting.board import Board, Seeds, Start
from jeeves_tui.counting.error_bars import FINEST, Estimate, Run, pooled
from jeeves_tui.counting.methods.cores import available
from jeeves_tui.progress import Progress, Stopped

if TYPE_CHECKING:
    from jeeves_tui.counting.annealing import Annealing

FIRST_STEPS = 30  # in the first run, which takes a twentieth of a second on the largest board
GROWTH = 2 ** (1 / 8)  # from each run to the next, so that about 16 are pooled
FAST_GROWTH = 2 ** (1 / 2)  # the growth while runs are far too short to give a bar
SCATTERED = 2.5  # decades between the latest runs that show them to be far too short
SHARP = 0.005  # decades, about 1%: nothing shown would change with more work
FAVOUR = 3  # times the work that the centre and four corners get, since the verdict waits for them alone
FAVOURED_FROM = 100  # steps: shorter runs cost little, and are enough for every bar on a small board
MOST_CORES = 4  # more runs at once would only be more short ones
LOOK = 0.05  # seconds between reports of progress


def sharpen(
    board: Board, starts: Sequence[Start], progress: Progress, *, seconds: float, cached: bool = True
) -> Generator[list[Estimate], None, None]:
    """Ever better estimates, one for each start, beginning with what the cache holds.

    It ends when every bar is within SHARP, or after `seconds`, though not before each start has a figure.
    The work stops when `progress` raises or the iterator is closed, and finished runs stay in the cache.
    """
    began = time.monotonic()
    chosen = [_question(board, start) for start in starts]
    figures = {question: _Figure(*question, cached) for question in chosen}
    cores = min(available(), MOST_CORES)
    finished: queue.SimpleQueue[tuple[_Figure, Run | Exception]] = queue.SimpleQueue()
    over = threading.Event()
    running, fresh = 0, True
    try:
        while True:
            known = [estimate for question in chosen if (estimate := figures[question].estimate)]
            if fresh and len(known) == len(chosen):
                yield known
            if not any(figure.annealing for figure in figures.values()):  # compiling uses at most half the time
                began = max(began, time.monotonic() - seconds / 2)
            spent = time.monotonic() - began
            blunt = [figure for figure in figures.values() if figure.bar > SHARP]
            if not blunt or (spent >= seconds and len(known) == len(chosen)):
                return
            while running < cores and (ready := [one for one in blunt if one.next_seconds <= max(0, seconds - spent)]):
                min(ready, key=lambda figure: figure.claim).start(finished, over)
                running += 1
            if not running:
                return
            progress("Estimating", min(spent / seconds, 1) if seconds else 1)
            fresh = False
            with suppress(queue.Empty):
                figure, run = finished.get(timeout=LOOK)
                if isinstance(run, Exception):
                    raise run
                figure.add(run)
                running, fresh = running - 1, True
    finally:
        over.set()


def seconds_spent(board: Board, starts: Sequence[Start]) -> float:
    """The work that the cache holds for these starts, in seconds on one core."""
    chosen = {_question(board, start) for start in starts}
    return sum(run.seconds for question in chosen for run in cache.load_runs(*question))


def _question(board: Board, start: Start) -> tuple[Board, Seeds | None]:
    if start is None or isinstance(start, Board):
        return start or board, None
    return board, board.checked(start)


class _Figure:
    """One count, and its runs so far."""

    def __init__(self, board: Board, seeds: Seeds | None, cached: bool) -> None:
        self.board, self.seeds, self.cached = board, seeds, cached
        self.runs = cache.load_runs(board, seeds) if cached else []
        self.estimate = pooled(self.runs) if self.runs else None
        if len(board.cells) == (placed := len(seeds) if seeds else 1):  # nothing is left to anneal
            self.estimate = Estimate(math.lgamma(placed + 1) / math.log(10), FINEST)
        self._longest = max((run.steps for run in self.runs), default=0)  # runs under way included
        self.annealing: Annealing | None = None
        self._decides = seeds in (board.centre, board.four_corners)
        self._preparing = threading.Lock()

    @property
    def bar(self) -> float:
        return (self.estimate and self.estimate.plus_minus) or math.inf

    @property
    def claim(self) -> float:
        """Lowest for the figure that should run next: wide bars get more of the time, but never all of it."""
        favour = FAVOUR if self._decides and self._longest > FAVOURED_FROM else 1
        return self._longest / min(self.bar, 1) / favour

    @property
    def next_steps(self) -> int:
        latest = [run.log10 for run in self.runs[-4:]]
        scattered = len(latest) > 1 and statistics.stdev(latest) > SCATTERED
        return max(FIRST_STEPS, math.ceil(self._longest * (FAST_GROWTH if scattered else GROWTH)))

    @property
    def next_seconds(self) -> float:
        """How long the next run should take. One that cannot end in time is not worth starting."""
        return self.next_steps * self.runs[-1].seconds / self.runs[-1].steps if self.runs else 0

    def start(self, finished: "queue.SimpleQueue[tuple[_Figure, Run | Exception]]", over: threading.Event) -> None:
        """Begin a run in a thread that quitting does not wait for, since compiling cannot be interrupted."""
        steps = self._longest = self.next_steps

        def look(done: float) -> None:
            if over.is_set():
                raise Stopped

        def work() -> None:
            try:
                annealing, random = self._prepared(), np.random.default_rng()
                began = time.thread_time()
                finished.put((self, Run(steps, annealing.run(steps, random, look), time.thread_time() - began)))
            except Exception as error:
                finished.put((self, error))

        threading.Thread(target=work, name="annealing", daemon=True).start()

    def add(self, run: Run) -> None:
        self.runs.append(run)
        self.estimate = pooled(self.runs)
        if self.cached:
            cache.save_runs(self.board, self.seeds, self.runs)

    def _prepared(self) -> "Annealing":
        from jeeves_tui.counting.annealing import Annealing

        with self._preparing:
            self.annealing = self.annealing or Annealing(self.board, self.seeds)
            return self.annealing
