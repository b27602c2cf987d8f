"""How many cores there are, and compiling while the calling thread reports progress and stays ready to stop."""

import importlib
import os
import threading
from concurrent.futures import Future, wait
from functools import cache
from types import ModuleType

from jeeves_tui.progress import Progress

WATCH_EVERY = 0.05  # seconds between reports of progress: too short to notice when stopping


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
