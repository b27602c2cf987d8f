"""Answers go to standard output; notes and progress go to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from jeeves_tui.errors import one_line
from jeeves_tui.progress import Progress, unwatched

PROGRESS_WIDTH = 60  # characters: room for any stage's name, and narrower than any terminal


def say(lines: Iterable[str]) -> None:
    for line in lines:
        print(one_line(line))
    sys.stdout.flush()  # now, while a closed pipe still ends the command quietly


def say_json(document: object) -> None:
    print(json.dumps(document, check_circular=False), flush=True)


def say_pieces(document: dict[str, object]) -> None:
    """As JSON. Pydantic writes the outlines six times as fast, but refuses a file's name that is not Unicode."""
    from pydantic import TypeAdapter

    rest = (f"{json.dumps(key)}: {json.dumps(value)}, " for key, value in document.items() if key != "pieces")
    print("{", *rest, '"pieces": ', TypeAdapter(object).dump_json(document["pieces"]).decode(), "}", sep="", flush=True)


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        print(one_line(note), file=sys.stderr)


def alarm(warnings: Iterable[str]) -> None:
    """For doubts about all the hints. Called after the answer is printed, so that they do not scroll away."""
    warn(f"WARNING: {warning}" for warning in warnings)


@contextmanager
def watching() -> Iterator[Progress]:
    """Progress on one line that is wiped afterwards, if a person is there to see it."""

    def show(line: str) -> None:
        print(f"\r{line:{PROGRESS_WIDTH}.{PROGRESS_WIDTH}}\r", end="", file=sys.stderr, flush=True)

    if not sys.stderr.isatty():
        yield unwatched
        return
    try:
        yield lambda doing, done: show(f"{done:4.0%} {doing}")
    finally:
        show("")
