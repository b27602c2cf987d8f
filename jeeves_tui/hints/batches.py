"""Array work in batches, on several cores. The batches, and so the results, are the same on any machine."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import cv2
import numpy as np
from threadpoolctl import ThreadpoolController

CORES = min(os.cpu_count() or 1, 4)  # more threads than this mostly wait for the interpreter

Tick = Callable[[float], None]  # takes the share done, and may raise Stopped
Result = TypeVar("Result")


def unticked(done: float) -> None:
    """The tick of work too short to watch."""


@cache
def share_cores() -> None:
    """Keep the libraries' own threads few. Their jobs are small here, and the batches already fill the cores."""
    cv2.setNumThreads(max(CORES // 2, 1))
    ThreadpoolController().limit(limits=1, user_api="blas")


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
