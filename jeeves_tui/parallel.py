"""Array work in batches, and photos side by side, on several cores.

The batches, and so the results, are the same with any number of cores.
"""

import ctypes
import os
import platform
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache, partial
from threading import Event
from typing import Generic, TypeVar

import cv2
import numpy as np
from threadpoolctl import ThreadpoolController

from jeeves_tui.progress import Progress, Stopped

CORES = min(os.cpu_count() or 1, 4)  # more threads than this mostly wait for the interpreter
HALF_THE_CORES = max(CORES // 2, 1)  # for a library's own threads, as two photos are read at a time

Tick = Callable[[float], None]  # takes the share done, and may raise Stopped
Result = TypeVar("Result")
PHOTOS_AT_ONCE = 2  # photos: each takes hundreds of megabytes while it is searched
HEARTBEAT = 0.1  # seconds between reports of progress, which is also how soon a stop is noticed
Photo = TypeVar("Photo")


def unticked(done: float) -> None:
    """The tick of work too short to watch."""


@cache
def share_cores() -> None:
    """Keep the libraries' own threads few. Their jobs are small here, and the batches already fill the cores."""
    cv2.setNumThreads(HALF_THE_CORES)
    ThreadpoolController().limit(limits=1, user_api="blas")


def release_memory() -> None:
    """glibc keeps what threads have freed, half a gigabyte in a large puzzle, where no larger array can use it."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def in_batches(
    work: Callable[[np.ndarray], Result], items: np.ndarray, size: int, tick: Tick = unticked
) -> list[Result]:
    """The work's result for each run of `size` items. `tick` is only ever called from the calling thread."""
    share_cores()
    batches = [items[first : first + max(size, 1)] for first in range(0, len(items), max(size, 1))]
    tick(0)
    if len(batches) < 2:
        return [work(batch) for batch in batches]
    pool, results = ThreadPoolExecutor(CORES), list[Result]()
    try:
        for result in pool.map(work, batches):
            results.append(result)
            tick(len(results) / len(batches))
        return results
    finally:
        pool.shutdown(cancel_futures=True)


class Pending(Generic[Result]):
    """Work in another thread."""

    def __init__(self, job: Future[Result], wanted: Event) -> None:
        self.done, self._job, self._wanted = job.done, job, wanted

    def result(self, beat: Callable[[], object] = lambda: None) -> Result:
        """`beat` may raise Stopped."""
        self._wanted.set()
        while wait([self._job], HEARTBEAT).not_done:
            beat()
        return self._job.result()


@contextmanager
def meanwhile(work: Callable[[Progress], Result], delay: float | None = 0) -> Iterator[Pending[Result]]:
    """The work goes on unwatched, and is stopped when the block ends. It begins after the delay, or once wanted."""
    giving_up, wanted = Event(), Event()

    def report(doing: str, done: float) -> None:
        if giving_up.is_set():
            raise Stopped

    def begin() -> Result:
        wanted.wait(delay)
        report("", 0)
        return work(report)

    with ThreadPoolExecutor(1) as pool:
        try:
            yield Pending(pool.submit(begin), wanted)
        finally:
            giving_up.set()
            wanted.set()


def each_photo(photos: Sequence[Photo], work: Callable[[Photo, Progress], Result], progress: Progress) -> list[Result]:
    """The work's results in order. `progress` is only ever called from the calling thread."""
    share_cores()
    cv2.setNumThreads(CORES if len(photos) == 1 else HALF_THE_CORES)
    shares = [0.0] * len(photos)
    giving_up = Event()

    def report(number: int, doing: str, done: float) -> None:
        if giving_up.is_set():
            raise Stopped
        shares[number] = done

    def run(number: int) -> Result:
        report(number, "", 0)
        result = work(photos[number], partial(report, number))
        shares[number] = 1
        return result

    with ThreadPoolExecutor(PHOTOS_AT_ONCE) as pool:
        try:
            jobs = [pool.submit(run, number) for number in range(len(photos))]
            waiting = set(jobs)
            while waiting:
                doing = f"Reading photo {len(jobs) - len(waiting) + 1} of {len(jobs)}"
                progress(doing, sum(shares) / len(jobs))
                finished, waiting = wait(waiting, HEARTBEAT, FIRST_EXCEPTION)
                for job in sorted(finished, key=jobs.index):
                    job.result()
            return [job.result() for job in jobs]
        finally:
            cv2.setNumThreads(HALF_THE_CORES)
            giving_up.set()
