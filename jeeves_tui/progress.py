"""How long work says where it is, and how it is stopped."""

from collections.abc import Callable

# Called often with what is being done and the share done, from 0 to 1. It stops the work by raising Stopped.
Progress = Callable[[str, float], None]
SAVING = "Saving"  # said to a Progress as its last chance to stop a change


class Stopped(Exception):
    """The user no longer wants the result."""


def unwatched(doing: str, done: float) -> None:
    """The progress of work that nobody watches."""


def stretch(progress: Progress, start: float, end: float) -> Progress:
    """Progress for one part of a job, which takes it from `start` to `end`."""
    return lambda doing, done: progress(doing, start + (end - start) * done)
