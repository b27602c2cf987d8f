"""Compiled work on all cores, while the calling thread reports progress and stays ready to stop."""

import importlib
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from functools import cache
from types import ModuleType

from jeeves_tui.progress import Progress

WATCH_EVERY = 0.05  # seconds between reports of progress: too short to notice when stopping
MOST_BYTES = 700_000_000  # of tables on all cores together, which keeps the whole process under 1 GB

Job = Iterator[float]  # does a few milliseconds of work at each step, and gives the share of itself that is done


def available() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def kernels(name: str, progress: Progress) -> ModuleType:
    """A module of this package that compiles when imported."""
    loading = _loading(name)
    while not wait([loading], WATCH_EVERY).done:
        progress("Preparing", 0)
    return loading.result()


@cache
def _loading(name: str) -> Future[ModuleType]:
    """Compiles on a thread that a stopped count leaves running for the next, and that quitting does not wait for."""
    loaded: Future[ModuleType] = Future()

    def load() -> None:
        try:
            loaded.set_result(importlib.import_module(f"{__package__}.{name}"))
        except Exception as error:
            loaded.set_exception(error)

    threading.Thread(target=load, name="compile", daemon=True).start()
    return loaded


def share(
    tasks: Sequence[int], worker: Callable[[], Callable[[int], Job]], bytes_each: int, progress: Progress
) -> None:
    """Run a job for each task. A core calls `worker` once, to set up its tables and get its way of making jobs."""
    waiting = iter(tasks)
    done = dict.fromkeys(tasks, 0.0)
    over = threading.Event()

    def work() -> None:
        job = worker()
        for task in waiting:
            for reached in job(task):
                done[task] = reached
                if over.is_set():
                    return

    cores = max(1, min(available(), len(tasks), MOST_BYTES // bytes_each))
    with ThreadPoolExecutor(cores, "count") as pool:
        try:
            running = {pool.submit(work) for _ in range(cores)}
            while running:
                progress("Counting", sum(done.values()) / max(1, len(done)))
                ended, running = wait(running, WATCH_EVERY, FIRST_EXCEPTION)
                for core in ended:
                    core.result()
        finally:
            over.set()
