"""Measure the exact counts against their targets, cache off and compilation aside. Exits 1 if one is missed.

    python -m tests.benchmarks.counting_exact EXACT_JSON [PART...]

EXACT_JSON maps "RxC" to "A" (a list, or null), "sigma", "tau" and "seeds" (both by the seeds' name), with counts as
decimal strings. The parts are small, speed, stopping, agreement and limits; all but the last run unless some are named.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path

from jeeves_tui.counting import exact
from jeeves_tui.counting.board import Board
from jeeves_tui.errors import InputError
from jeeves_tui.progress import Stopped

UNNOTICED = 0.5  # seconds for all of a board's counts
PROMPT = 0.25  # seconds from asking to stop until stopped
FIRST_RUN = """
import sys, time
from jeeves_tui.counting import exact
from jeeves_tui.counting.board import Board
board, began = Board(5, 5), time.perf_counter()
exact.by_extra_islands(board, cached=False)
for seeds in board.corner, board.four_corners, board.centre:
    exact.from_seeds(board, seeds, cached=False)
print(time.perf_counter() - began, "numba" in sys.modules)
"""


def timed(work, *arguments, **options):
    """The result, the seconds that passed, and the seconds of all cores."""
    wall, cpu = time.perf_counter(), time.process_time()
    return work(*arguments, **options), time.perf_counter() - wall, time.process_time() - cpu


def compile_all():
    for board in Board(5, 6), Board(2, 15):
        exact.by_extra_islands(board, cached=False)


def measured(board):
    compile_all()
    _, wall, cpu = timed(exact.by_extra_islands, board, cached=False)
    return wall, cpu, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 977)


def apart(work, *arguments):
    """In a process of its own, so that the peak of memory is its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def by_reference():
    import networkx as nx

    from tests.counting import reference

    return timed(reference.by_extra_islands, nx.grid_2d_graph(6, 6))


def small(known):
    seconds, numba = subprocess.check_output([sys.executable, "-c", FIRST_RUN], text=True).split()
    met = float(seconds) < UNNOTICED and numba == "False"
    yield met, f"5x5 and its three seedings on a first run: {float(seconds):.2f} s ({UNNOTICED}), numba loaded: {numba}"


def speed(known):
    runs = [timed(exact.by_extra_islands, Board(6, 6), cached=False) for _ in range(5)]
    wall, cpu = (statistics.median(run[at] for run in runs) for at in (1, 2))
    yield wall < 1, f"6x6: {wall:.2f} s (1), {cpu:.2f} s of CPU"
    counts, slow, slow_cpu = apart(by_reference)
    yield counts == runs[0][0], "6x6: the reference formula agrees"
    yield (
        slow / wall >= 30,
        f"6x6 by that: {slow:.1f} s, {slow / wall:.0f} times as long (30), {slow_cpu / cpu:.0f} in CPU",
    )
    wall, cpu, megabytes = apart(measured, Board(7, 7))
    yield wall < 60 and megabytes < 1000, f"7x7: {wall:.1f} s (60), {cpu:.1f} s of CPU, {megabytes:.0f} MB (1000)"


def stopping(known):
    for board in Board(7, 7), Board(3, 30), Board(2, 115):
        looks = [time.perf_counter()]

        def stop(doing, done, looks=looks):
            looks.append(time.perf_counter())
            if looks[-1] > looks[0] + 6:
                raise Stopped

        with suppress(Stopped):
            exact.by_extra_islands(board, stop, cached=False)
        delay = time.perf_counter() - looks[-1] + max(after - before for before, after in pairwise(looks))
        yield delay < PROMPT, f"{board.rows}x{board.cols} stops within {delay * 1000:.0f} ms ({PROMPT * 1000:.0f})"
    began = time.perf_counter()
    try:
        exact.by_extra_islands(Board(60, 100))
    except InputError as error:
        delay = time.perf_counter() - began
        yield delay < PROMPT, f"60x100 is refused in {delay * 1000:.0f} ms: {error}"


def agreement(known):
    wrong = []
    for grid, values in known.items():
        board = Board(*map(int, grid.split("x")))
        counts, wall, cpu = timed(exact.by_extra_islands, board, cached=False)
        right = str(counts[0]) == values["sigma"] and values["A"] in (None, list(map(str, counts)))
        seeded = 0
        for name, seeds in values["seeds"].items():
            count, seconds, _ = timed(exact.from_seeds, board, map(tuple, seeds), cached=False)
            right &= str(count) == values["tau"][name] and getattr(board, name) == tuple(map(tuple, seeds))
            seeded += seconds
        if not right:
            wrong.append(grid)
        if wall > 2 or not right:
            yield right, f"{grid}: {wall:.1f} s, {cpu:.1f} s of CPU; its three seedings {seeded:.1f} s"
    yield bool(known) and not wrong, f"{len(known) - len(wrong)} of {len(known)} grids agree in every digit"


def limits(known):
    for board in Board(5, 10), Board(7, 7, frozenset({(1, 2)})), Board(3, 30), Board(2, 115), Board(1, 883):
        wall, cpu, megabytes = apart(measured, board)
        name = f"{board.rows}x{board.cols}{' with a hole' * len(board.holes)}"
        yield None, f"{name}: {wall:.0f} s, {cpu:.0f} s of CPU, {megabytes:.0f} MB"


def main():
    parts = {part.__name__: part for part in (small, speed, stopping, agreement, limits)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("exact", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts)[:-1])
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - parts.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    known = {grid: values for grid, values in json.loads(arguments.exact.read_text()).items() if grid[0] != "_"}
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}. Targets are in brackets.")
    print(f"Compiling, or loading from the cache: {timed(compile_all)[1]:.1f} s")
    missed = False
    for name in arguments.parts:
        for met, line in parts[name](known):
            print({True: "ok    ", False: "MISSED", None: "      "}[met], line, flush=True)
            missed |= met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
