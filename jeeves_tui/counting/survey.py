"""A board's figures under every strategy: counted where they can be, and estimated where not."""

import math
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass

from jeeves_tui.counting import border_first, estimates, exact, islands
from jeeves_tui.counting.board import Board, Seeds, Start
from jeeves_tui.counting.border_first import BorderFirst
from jeeves_tui.counting.wording import Count
from jeeves_tui.errors import InputError
from jeeves_tui.progress import Progress, stretch, unwatched

GLANCE = 4  # seconds that estimates always get, which bring a small board's to a few per cent
PATIENCE = 40  # seconds after which estimates are given as they stand: under a minute, with compiling
USEFUL = 0.3  # decades, a factor of two: a bar that is not worth waiting to narrow


@dataclass(frozen=True)
class Survey:
    board: Board
    connected: Count
    seeds: Mapping[str, Seeds]
    from_seeds: Mapping[str, Count]  # by the names in `seeds`, with the seeds' own orders
    border_first: BorderFirst | None  # None in an export made before it is known
    by_extra_islands: list[int] | None  # None where they cannot be counted
    shares: list[float]  # of all orders, by extra islands: sampled where they cannot be counted

    @property
    def counts(self) -> list[Count]:
        return [self.connected, *self.from_seeds.values(), *(self.border_first or ())]

    @property
    def exact(self) -> bool:
        return all(isinstance(count, int) for count in self.counts)


def usual_seeds(board: Board) -> dict[str, Seeds]:
    return {"corner": board.corner, "four_corners": board.four_corners, "centre": board.centre}


def survey(
    board: Board,
    seeds: Mapping[str, Seeds],
    progress: Progress = unwatched,
    *,
    seconds: float | None = None,
    estimate: bool = False,
    cached: bool = True,
) -> Iterator[Survey]:
    """One survey if all can be counted, or else ever better ones. With `estimate`, nothing is counted.

    Given `seconds`, counting gets up to half of them and estimating the rest.
    """
    began = time.monotonic()
    seeds = {name: board.checked(cells) for name, cells in seeds.items()}
    # More seeds are quicker to count from, so they go first in case the time runs out.
    by_size = sorted(seeds.values(), key=len, reverse=True)
    starts: list[Start] = [*dict.fromkeys(start for start in (*border_first.starts(board), *by_size) if start), None]

    def in_time(doing: str, done: float) -> None:
        progress(doing, done)
        if seconds is not None and time.monotonic() > began + seconds / 2:
            raise TimeoutError

    counts: dict[Start, Count] = {}
    by_islands = None
    for at, start in enumerate([] if estimate else starts):
        part = stretch(in_time, at / len(starts), (at + 1) / len(starts))
        with suppress(TimeoutError, InputError):  # past the time, or past the limits of counting
            if start:
                counts[start] = exact.from_start(board, start, part, cached=cached)
            else:
                by_islands = exact.by_extra_islands(board, part, cached=cached)
                counts[None] = by_islands[0]
    total = math.factorial(len(board.cells))
    shares = [orders / total for orders in by_islands] if by_islands else islands.sampled(board, progress)

    left = None if seconds is None else max(0, began + seconds - time.monotonic())
    missing = [start for start in starts if start not in counts]
    with closing(_estimated(board, missing, progress, left, cached)) as better:
        for found in better:
            counts.update(zip(missing, found, strict=True))
            from_seeds = {name: counts[cells] for name, cells in seeds.items()}
            yield Survey(board, counts[None], seeds, from_seeds, border_first.of(board, counts), by_islands, shares)


def _estimated(
    board: Board, starts: list[Start], progress: Progress, seconds: float | None, cached: bool
) -> Generator[list[estimates.Estimate], None, None]:
    """Estimates for as long as was asked, or else until they are useful. A wait is not made twice."""
    if seconds is not None:
        yield from estimates.sharpen_all(board, starts, progress, seconds=seconds, cached=cached)
        return
    began = time.monotonic()
    earlier = estimates.seconds_spent(board, starts) if cached else 0
    patience = 0 if earlier > PATIENCE / 2 else PATIENCE
    with closing(estimates.sharpen_all(board, starts, progress, seconds=patience, cached=cached)) as better:
        for found in better:
            yield found
            useful = all((one.plus_minus or math.inf) <= USEFUL for one in found)
            if useful and (earlier > GLANCE / 4 or time.monotonic() - began > GLANCE):
                return
