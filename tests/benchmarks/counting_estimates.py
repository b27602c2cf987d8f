"""Measure the estimates against their targets, cache off and compilation aside. Exits 1 if one is missed.

    python -m tests.benchmarks.counting_estimates EXACT.json [--only PART...]

EXACT.json holds exact counts by grid. The output is the estimates in docs/results.md, in about seven minutes.
"""

import argparse
import json
import math
import statistics
import sys
import threading
import time
from contextlib import suppress
from fractions import Fraction
from itertools import product, zip_longest
from pathlib import Path

from jeeves_tui.counting import exact, islands, verdict
from jeeves_tui.counting.board import Board
from jeeves_tui.counting.survey import named_seeds, survey
from jeeves_tui.progress import Stopped, unwatched
from tests.counting import trees
from tests.counting.shorthand import counted_border_first, sharpen

COVERAGE = 0.9
MINUTE = 60
# log10 and one standard error, from a separate implementation: connected, corner, four corners, centre.
REFERENCE = {
    (20, 25): [(952.72, 0.13), (932.41, 0.25), (948.54, 0.04), (951.52, 0.06)],
    (27, 38): [(2256.89, 0.38), (2226.10, 0.14), (2249.79, 0.08), (2255.57, 0.09)],
}


class Clock:
    def __init__(self):
        self.wall, self.cpu = time.perf_counter(), time.process_time()

    def read(self):
        """Seconds on the clock, and on all cores together."""
        return time.perf_counter() - self.wall, time.process_time() - self.cpu

    def __str__(self):
        return "{:.2f} s ({:.2f} s of CPU)".format(*self.read())


def board_of(grid):
    return Board(*map(int, grid.split("x")))


def moments(known):
    grids = [grid for grid in known if known[grid].get("A")]
    wrong = [
        grid
        for grid in grids
        if islands.moments(board_of(grid)) != (Fraction(known[grid]["mean_k"]), Fraction(known[grid]["var_k"]))
    ]
    yield not wrong, f"mean and variance: {len(grids) - len(wrong)} of {len(grids)} grids agree"
    shares = [int(orders) / math.factorial(49) for orders in known["7x7"]["A"]]
    worst = max(abs(a - b) for a, b in zip_longest(shares, islands.sampled(Board(7, 7), unwatched), fillvalue=0))
    yield worst < 0.01, f"7x7 sampled: the worst share is off by {worst:.4f}"
    for name, work in ("moments", islands.moments), ("sampled", lambda board: islands.sampled(board, unwatched)):
        board, clock = Board(60, 100), Clock()
        work(board)
        yield None, f"60x100 {name}: {clock}"


def listed(known, *grids):
    for grid in grids:
        board = board_of(grid)
        yield board, None, int(known[grid]["sigma"])
        for name, seeds in named_seeds(board).items():
            yield board, seeds, int(known[grid]["tau"][name])


def counted(board, *own):
    yield board, None, exact.by_extra_islands(board, cached=False)[0]
    for seeds in (*named_seeds(board).values(), *own):
        yield board, seeds, exact.from_seeds(board, seeds, cached=False)


def loopless(board):
    yield board, None, trees.connected_orders(board)
    for seeds in board.corner, board.centre:
        yield board, seeds, trees.orders_from(board, seeds[0])


def every_grid(known):
    """What `jeeves count --estimate --time-limit 0.5` gives. A figure without a bar counts as a miss."""
    listed, borders = [], []
    for grid, values in known.items():
        board = board_of(grid)
        *_, last = survey(board, (), unwatched, seconds=0.5, estimate=True, cached=False)
        listed += [(last.counts[None], int(values["sigma"]))]
        listed += [(last.counts[seeds], int(values["tau"][name])) for name, seeds in named_seeds(board).items()]
        if board.frame != board:
            borders.append((last.border_first.orders, counted_border_first(board).orders))
    for name, pairs in ("the file's values", listed), ("border first", borders):
        bars = [bar for (_, bar), _ in pairs if bar]
        covered = sum(abs(log - math.log10(count)) <= bar for (log, bar), count in pairs if bar)
        yield (
            covered >= COVERAGE * len(pairs),
            f"{name}: {len(bars)} of {len(pairs)} have a bar, {covered} cover, median {statistics.median(bars):.3f}",
        )


def coverage(known):
    """Both the first bar that an estimate shows, which is the boldest, and its last."""
    ring = Board(6, 6, frozenset({(2, 2), (2, 3), (3, 2), (3, 3)}))
    pierced = Board(5, 6, frozenset({(0, 0), (1, 3), (3, 1), (4, 4)}))
    groups = [  # with the seconds for each estimate, and how often it is repeated
        ("6x6, 6x7, 7x7, 5x9, 4x12", listed(known, "6x6", "6x7", "7x7", "5x9", "4x12"), 0.2, 3),
        ("holes, own seeds", [*counted(ring, [(0, 1), (4, 4)]), *counted(pierced, [(2, 2), (2, 3), (4, 0)])], 0.2, 3),
        ("3x30", listed(known, "3x30"), 0.5, 10),
        ("2x100", counted(Board(2, 100)), 1, 10),
        ("1x1000", loopless(Board(1, 1000)), 2, 4),
        ("15x25 comb", loopless(trees.comb(15, 25)), 2, 6),
    ]
    yield (
        None,
        "| boards | seconds each | CPU seconds | estimates | with a bar | first covers | last covers | median bar |",
    )
    for name, cases, seconds, repeats in groups:
        cases, firsts, lasts, bars = list(cases) * repeats, 0, 0, []
        clock = Clock()
        for board, seeds, count in cases:
            if shown := [one for one in sharpen(board, seeds, seconds=seconds, cached=False) if one.plus_minus]:
                firsts += abs(shown[0].log10 - math.log10(count)) <= shown[0].plus_minus
                lasts += abs(shown[-1].log10 - math.log10(count)) <= shown[-1].plus_minus
                bars.append(shown[-1].plus_minus)
        cpu, median = clock.read()[1] / len(cases), statistics.median(bars or [math.inf])
        yield (
            bool(bars) and min(firsts, lasts) >= COVERAGE * len(bars),
            f"| {name} | {seconds} | {cpu:.1f} | {len(cases)} | {len(bars)} | {firsts} | {lasts} | {median:.2f} |",
        )


def real_sizes(known):
    """What `jeeves count --time-limit 60` gives, and from when on it has an answer."""
    yield None, "| grid | answer from | connected | one corner | four corners | centre | border first |"
    for size in (20, 25), (25, 40), (27, 38), (40, 50):
        board = Board(*size)
        last, since = answered(board, MINUTE)
        found = [last.counts[None], *map(last.count, named_seeds(board).values())]
        shown = [*found, last.border_first.orders]
        cells = [f"{log:.2f} ± {bar:.2f}" if bar else f"{log:.0f}, no bar" for log, bar in shown]
        yield bool(since), f"| {board.rows}x{board.cols} | {since} | {' | '.join(cells)} |"
        if size in REFERENCE:
            pairs = zip(found, REFERENCE[size], strict=True)
            agree = all(bar and abs(log - other) <= math.hypot(bar, 3 * error) for (log, bar), (other, error) in pairs)
            yield agree, "within both bars of the reference"


def other_shapes(known):
    """The answer within half a minute, upright and with holes."""
    window = frozenset(product(range(9, 16), range(15, 25)))
    scattered = frozenset({(0, 1), (0, 20), (5, 5), (12, 19), (13, 0), (18, 30), (24, 39)})
    for board in Board(40, 25), Board(25, 40, window), Board(25, 40, scattered):
        last, since = answered(board, MINUTE / 2)
        said = verdict.answer(board, last.counts[board.centre], last.counts[board.four_corners])
        yield bool(since), f"{board.rows}x{board.cols}, {len(board.holes)} holes, from {since}: {said}"
        yield None, f"  {verdict.beside_centre('Border first', last.border_first.orders, last.counts[board.centre])}"


def answered(board, seconds):
    """The last survey, and the time since which the bars of the centre and four corners have stayed apart."""
    clock, since = Clock(), None
    for last in survey(board, (), unwatched, seconds=seconds, estimate=False, cached=False):
        apart = verdict.apart(last.counts[board.centre], last.counts[board.four_corners])
        since = (since or str(clock)) if apart else None
    return last, since


def stopping(known):
    def stop_later(doing, done):
        if clock.read()[0] > 2:
            raise Stopped

    clock = Clock()
    with suppress(Stopped):
        list(sharpen(Board(60, 100), None, stop_later, cached=False))
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        thread.join()
    late = clock.read()[0] - 2
    yield late < 0.5, f"60x100: all work ends {late:.2f} s after a stop"


def main():
    parts = {part.__name__: part for part in (moments, stopping, every_grid, coverage, real_sizes, other_shapes)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("exact", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    known = {grid: values for grid, values in json.loads(arguments.exact.read_text()).items() if grid[0] != "_"}
    clock = Clock()
    next(sharpen(Board(3, 3), None, cached=False))
    print(f"     compiling or loading: {clock}")
    missed = False
    for name in arguments.only:
        for met, line in parts[name](known):
            print(f"{'' if met is None else 'ok' if met else 'MISS':4} {line}", flush=True)
            missed |= met is not None and not met
    return missed


if __name__ == "__main__":
    sys.exit(main())
