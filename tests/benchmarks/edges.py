"""Measure the edge-matching solvers against their targets, compilation aside. Exits 1 if one is missed.

    python -m tests.benchmarks.edges FOLDER

FOLDER holds the public instances pieces_*.txt and eternity_*.txt; docs/results.md says where they come from.
It also holds a file in each other format, as named in FORMATS.
"""

import argparse
import os
import random
import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path

from jeeves_tui.edge_puzzle.checker import clashes, is_legal, is_solved
from jeeves_tui.edge_puzzle.puzzle import FIRST
from jeeves_tui.edge_puzzle.search import search
from jeeves_tui.progress import Stopped
from tests.edge_puzzle import shorthand

DISTINCT = {"pieces_03x03": 4, "pieces_04x04": 9, "pieces_05x05": 4, "pieces_06x06": 65, "eternity_A": 1}
FORMATS = {  # solutions, and distinct ones
    "rows-first.txt": (1, 1),
    "halves.txt": (8, 2),
    "halves.csv": (8, 2),
    "letters.txt": (16, 4),
    "link.txt": (16, 4),
    "words.txt": (1, 1),
}
MEDIAN_SECONDS = {"pieces_07x07": 1, "eternity_B": 1, "pieces_08x07": 20, "eternity_C": 20}
SHUFFLES = 10
PATIENCE = 60  # seconds for one shuffle: well past every target, so a time-out cannot help the median
LEAST_RATE = 40e6  # placements a second on one core


def timed(puzzle, **options):
    """The report, with the seconds on the clock and those of all cores together."""
    wall, cpu = time.perf_counter(), time.process_time()
    report = search(puzzle, **options)
    return report, time.perf_counter() - wall, time.process_time() - cpu


def first_puzzle():
    step = next(shorthand.solutions(FIRST))
    labels = [FIRST.label(piece) for piece, _ in step.board]
    met = step.attempts == 111 and labels == [4, 5, 6, 7, 8, 9, 3, 1, 2] and is_solved(FIRST, step.board)
    yield met, f"first puzzle, plain: {step.attempts} attempts (111), ends on {labels}"
    for rules, target in ({}, 35), ({"frame": True}, 1), ({"turns": True}, 5320):
        puzzle = replace(FIRST, **rules)
        report = search(puzzle, count=True)
        met = report.solutions == target and is_solved(puzzle, report.board)
        yield met, f"first puzzle, {puzzle}: {report.solutions} solutions ({target})"


def counts(read):
    for name, target in DISTINCT.items():
        puzzle = read(name)
        report, wall, cpu = timed(puzzle, count=True)
        met = report.distinct == target and wall < 1 and is_solved(puzzle, report.board)
        yield (
            met,
            f"{name}: {report.distinct} distinct ({target}) of {report.solutions}, {wall:.3f} s (1), CPU {cpu:.3f} s",
        )


def formats(folder):
    for name, target in FORMATS.items():
        puzzle = shorthand.read(folder / name)
        report = search(puzzle, count=True)
        met = (report.solutions, report.distinct) == target and is_solved(puzzle, report.board)
        yield met, f"{name}, {puzzle}: {report.solutions} solutions, {report.distinct} distinct {target}"


def first_solutions(read):
    for name, target in MEDIAN_SECONDS.items():
        puzzle, runs, solved = read(name), [], 0
        for seed in range(SHUFFLES):
            shuffled = replace(puzzle, pieces=tuple(random.Random(seed).sample(puzzle.pieces, puzzle.cells)))
            report, wall, cpu = timed(shuffled, seconds=PATIENCE)
            solved += is_solved(shuffled, report.board)
            runs.append((wall, cpu, report.attempts))
        wall, cpu, attempts = map(statistics.median, zip(*runs, strict=True))
        figures = f"median {wall:.3f} s ({target}), CPU {cpu:.3f} s, {attempts:,.0f} placements"
        yield wall < target and solved == SHUFFLES, f"{name}: {figures}; slowest {max(runs)[0]:.2f} s, {solved} solved"


def out_of_reach(read):
    for name in "pieces_08x08", "pieces_10x10":
        puzzle = read(name)
        report, wall, cpu = timed(puzzle, seconds=3, cores=1)
        rate = report.attempts / wall
        figures = f"{rate / 1e6:.0f} million placements a second (40), {report.attempts / cpu / 1e6:.0f} by CPU time"
        sound = is_legal(puzzle, report.board) and not clashes(puzzle, report.board)
        laid = puzzle.cells - report.board.count(None)
        yield rate >= LEAST_RATE and sound, f"{name}, one core: {figures}; best board {laid} of {puzzle.cells}"

    def stop(report):
        if report.seconds > 1:
            raise Stopped(time.perf_counter(), report.rate)

    try:
        search(puzzle, watch=stop)
    except Stopped as stopped:
        asked, rate = stopped.args
        delay = time.perf_counter() - asked
        yield delay < 0.1, f"{name}, all cores: {rate / 1e6:.0f} million a second, stops in {delay * 1000:.0f} ms (100)"


def load():
    return f"{os.getloadavg()[0]:.1f}" if hasattr(os, "getloadavg") else "unknown"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder

    def read(name):
        return shorthand.read(folder / f"{name}.txt", "nswe" if name.startswith("eternity") else "nesw")

    print(f"{os.cpu_count()} cores, load average {load()}. Targets are in brackets.")
    print(f"Compiling, or loading from the cache: {timed(FIRST)[1]:.1f} s")
    missed = False
    for part in first_puzzle(), counts(read), formats(folder), first_solutions(read), out_of_reach(read):
        for met, line in part:
            print("ok    " if met else "MISSED", line, flush=True)
            missed |= not met
    print(f"Load average {load()}, this benchmark included.")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
