"""A board's figures under every strategy: counted where they can be, and estimated where not."""

import math
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from jeeves_tui.counting import border_first, estimates, exact, islands
from jeeves_tui.counting.board import Board, Cell, Seeds, Start
from jeeves_tui.counting.error_bars import Estimate
from jeeves_tui.counting.wording import Count, log10, number, power, unordered
from jeeves_tui.errors import InputError
from jeeves_tui.progress import Progress, stretch

GLANCE = 4  # seconds that estimates always get, which bring a small board's to a few per cent
PATIENCE = 40  # seconds after which estimates are given as they stand: under a minute, with compiling
USEFUL = 0.3  # decades, a factor of two: a bar that is not worth waiting to narrow


class Strategy(NamedTuple):
    """A way to start, with its counts once they are known."""

    seeds: Seeds
    orders: Count | None
    unordered: Count | None  # without the seeds' own orders


@dataclass
class Survey:
    """What is known of one board so far."""

    board: Board
    counts: dict[Start, Count] = field(default_factory=dict)
    by_islands: Sequence[int] = ()  # A_k, where it can be counted
    shares: Sequence[float] = ()  # of all orders by k: sampled, until `by_islands` is known

    def count(self, seeds: Seeds | None, seed_orders: bool = True) -> Count | None:
        """With the seeds' own s! orders, or without."""
        count = self.counts.get(seeds)
        return count if count is None or seeds is None or seed_orders else unordered(count, len(seeds))

    @property
    def border_first(self) -> border_first.BorderFirst | None:
        return border_first.of(self.board, self.counts)

    def strategies(self, own: Iterable[Cell]) -> dict[str, Strategy]:
        """By their keys in an export."""
        found = {
            key: Strategy(seeds, self.count(seeds), self.count(seeds, seed_orders=False))
            for key, seeds in named_seeds(self.board, own).items()
        }
        if border := self.border_first:
            found["border_first"] = Strategy(self.board.frame.cells, *border)
        return found

    @property
    def log_total(self) -> float:
        """log10 of n!"""
        return math.log10(math.factorial(len(self.board.cells)))

    def connected_share(self) -> str:
        """A sentence without its full stop, once sigma is known."""
        sigma = self.counts[None]
        rarity = self.log_total - log10(sigma)
        if rarity <= 0:
            return "Every order stays connected"
        one_in = power(rarity) if isinstance(sigma, int) else number(sigma._replace(log10=rarity))
        return f"One order in {one_in} stays connected"

    def count_exactly(self, start: Start, progress: Progress, cached: bool = True) -> None:
        """Unless it is past the limits of counting. For sigma of the whole board, every A_k is counted."""
        with suppress(InputError):
            if isinstance(start, tuple):
                self.counts[start] = exact.from_seeds(self.board, start, progress, cached=cached)
            elif start:
                self.counts[start] = exact.by_extra_islands(start, progress, cached=cached)[0]
            else:
                counts = exact.by_extra_islands(self.board, progress, cached=cached)
                total = sum(counts)
                self.shares = [count / total for count in counts]
                self.by_islands, self.counts[None] = counts, counts[0]

    def uncounted(self, starts: Iterable[Start]) -> list[Start]:
        return [start for start in starts if not isinstance(self.counts.get(start), int)]


def named_seeds(board: Board, own: Iterable[Cell] = ()) -> dict[str, Seeds]:
    usual = {"corner": board.corner, "four_corners": board.four_corners, "centre": board.centre}
    return usual | ({"own": seeds} if (seeds := tuple(sorted(own))) else {})


def survey(
    board: Board, own: Seeds, progress: Progress, *, seconds: float | None, estimate: bool, cached: bool
) -> Iterator[Survey]:
    """A whole survey, again each time that its estimates sharpen. With `estimate`, nothing is counted.

    Given `seconds`, counting gets up to half of them and estimating the rest.
    """
    began, found = time.monotonic(), Survey(board)
    # More seeds are quicker to count from, so they go first in case the time runs out.
    by_size = sorted(named_seeds(board, own).values(), key=len, reverse=True)
    starts: list[Start] = [*dict.fromkeys(start for start in (*border_first.starts(board), *by_size) if start), None]

    def in_time(doing: str, done: float) -> None:
        progress(doing, done)
        if seconds is not None and time.monotonic() > began + seconds / 2:
            raise TimeoutError

    for at, start in enumerate([] if estimate else starts):
        with suppress(TimeoutError):  # the next may still be in the cache
            found.count_exactly(start, stretch(in_time, at / len(starts), (at + 1) / len(starts)), cached)
    found.shares = found.shares or islands.sampled(board, progress)

    left = None if seconds is None else max(0, began + seconds - time.monotonic())
    missing = found.uncounted(starts)
    with closing(_estimated(board, missing, progress, left, cached)) as better:
        for figures in better:
            found.counts.update(zip(missing, figures, strict=True))
            yield found


def _estimated(
    board: Board, starts: list[Start], progress: Progress, seconds: float | None, cached: bool
) -> Generator[list[Estimate], None, None]:
    """Estimates for as long as was asked, or else until they are useful. A wait is not made twice."""
    if seconds is not None:
        yield from estimates.sharpen(board, starts, progress, seconds=seconds, cached=cached)
        return
    began = time.monotonic()
    earlier = estimates.seconds_spent(board, starts) if cached else 0
    patience = 0 if earlier > PATIENCE / 2 else PATIENCE
    with closing(estimates.sharpen(board, starts, progress, seconds=patience, cached=cached)) as better:
        for found in better:
            yield found
            useful = all((one.plus_minus or math.inf) <= USEFUL for one in found)
            if useful and (earlier > GLANCE / 4 or time.monotonic() - began > GLANCE):
                return
