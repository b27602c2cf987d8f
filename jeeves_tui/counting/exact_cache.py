"""Exact counts on disk."""

from collections.abc import Callable

from jeeves_tui.counting import cache_files

VERSION = 1  # raise it when a question or an answer changes its meaning


def remembered(question: str, count: Callable[[], list[int]]) -> list[int]:
    """The answer kept for this question, or else a fresh count, which is then kept."""
    question = f"{VERSION} {question}"
    if (kept := cache_files.load("counts", question)) is not None:
        return [int(one, 16) for one in kept.split()]
    counts = count()
    # Python refuses to write very long integers in decimal.
    cache_files.save("counts", question, " ".join(map(hex, counts)).encode())
    return counts
