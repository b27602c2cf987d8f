"""The fast search: it solves a puzzle, proves that nothing fits, or counts the solutions."""

import importlib
import math
import os
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import cache

import numpy as np

from jeeves_tui.edge_puzzle.puzzle import Board, Puzzle
from jeeves_tui.edge_puzzle.search.faces import Faces
from jeeves_tui.edge_puzzle.search.workers import Report, Workers

__all__ = ["Report", "search"]

WATCH_EVERY = 0.05  # seconds between reports, and so the longest that a wish to stop goes unheard


def search(
    puzzle: Puzzle,
    *,
    keep: Board | None = None,
    count: bool = False,
    seconds: float | None = None,
    watch: Callable[[Report], None] | None = None,
    cores: int | None = None,
    seed: int = 0,
    most: int | None = None,
) -> Report:
    """Find a solution that leaves the pieces of `keep` as they lie, or count them, up to `most` solutions.

    With no solution the outcome is "impossible", also when counting. `seconds` leaves out compilation.
    `watch` is called from the calling thread, at least once, and stops the search by raising Stopped.
    """
    keep = keep or puzzle.empty
    watch = watch or (lambda report: None)
    while not wait([_compilation()], WATCH_EVERY).done:
        watch(Report("running", keep))
    _compilation().result()
    watch(Report("running", keep))

    start = time.monotonic()
    deadline = math.inf if seconds is None else start + seconds
    cores = cores or _cores()
    random = np.random.default_rng(abs(seed))
    workers = Workers(Faces(puzzle, keep, count), count, most, cores, random)
    workers.slice()  # most small puzzles end here, without threads and with the same answer every time
    if not workers.over.is_set():
        with ThreadPoolExecutor(cores, "search") as pool:
            try:
                running = [pool.submit(workers.work, own) for own in random.spawn(cores)]
                while (left := deadline - time.monotonic()) > 0 and not workers.over.wait(min(left, WATCH_EVERY)):
                    watch(workers.report(time.monotonic() - start))
            finally:
                workers.over.set()
        for worker in running:
            worker.result()
    report = workers.report(time.monotonic() - start)
    return replace(report, outcome="timed_out") if report.outcome == "running" else report


@cache
def _compilation() -> Future:
    """Compiles on a thread of its own, which a stopped search leaves running for the next."""
    pool = ThreadPoolExecutor(1, "compile")
    compiled = pool.submit(importlib.import_module, f"{__name__}.compiled")
    pool.shutdown(wait=False)
    return compiled


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
