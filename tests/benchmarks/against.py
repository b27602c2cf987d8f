"""Time the working tree against an earlier commit, in turns, and print the ratios. Machines are too noisy for seconds.

    python -m tests.benchmarks.against COMMIT SET [--theirs SET] [--turns 3] [--moves] [--table]

A SET is a folder with a truth.json. With --theirs the commit gets another set, such as one with a box.
With --table, the time is from a photo to the end of `show`: the set's retake, or its first photo from the count.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

# Only the public Python names, so that it runs on any commit. One move in eight contradicts the photos.
MOVES = """
import random, sys, time
from jeeves_tui.assistant import Assistant
puzzle, rng, seconds = Assistant.open("Timed"), random.Random(0), []
hints = puzzle.hints().hints
for number, piece in enumerate(rng.sample(sorted(hints), 120)):
    if not hints[piece]:
        continue
    best, started = hints[piece][0], time.perf_counter()
    (puzzle.reject if number % 8 == 7 else puzzle.place)(piece, (best.row, best.col))
    hints = puzzle.hints().hints
    seconds.append(time.perf_counter() - started)
print(sorted(seconds)[len(seconds) // 2], sum(seconds) / len(seconds))
"""


def python(tree, home, *arguments):
    """A fresh process's seconds, peak gigabytes and output."""
    setting, started = os.environ | {"JEEVES_HOME": home, "PYTHONPATH": str(tree)}, time.perf_counter()
    with subprocess.Popen([sys.executable, *map(str, arguments)], cwd=tree, env=setting, stdout=subprocess.PIPE) as run:
        output = run.stdout.read()
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit(f"{arguments[:3]} failed in {tree}")
    return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9, output


def measure(tree, folder, moves):
    truth = json.loads((folder / "truth.json").read_text())
    box = folder / truth["reference"] if "reference" in truth else "--no-box"
    puzzle = box, *(folder / photo["file"] for photo in truth["photos"]), "--grid", f"{truth['rows']}x{truth['cols']}"
    with tempfile.TemporaryDirectory() as home:
        seconds, memory, _ = python(tree, home, "-m", "jeeves_tui", "hint", *puzzle, "--json")
        figures = {"cold, s": seconds, "peak, GB": memory}
        if moves:
            python(tree, home, "-m", "jeeves_tui", "new", "Timed", *puzzle)
            median, mean = (1000 * float(word) for word in python(tree, home, "-c", MOVES)[2].split())
            figures |= {"median move, ms": median, "mean move, ms": mean}
    return figures


def measure_table(tree, folder, _):
    truth = json.loads((folder / "truth.json").read_text())
    first, rows, cols = folder / truth["photos"][0]["file"], truth["rows"], truth["cols"]
    known = [first, "--grid", f"{rows}x{cols}"] if "retake" in truth else ["--pieces", rows * cols]
    photo = folder / truth["retake"]["file"] if "retake" in truth else first
    with tempfile.TemporaryDirectory() as home:
        python(tree, home, "-m", "jeeves_tui", "new", "Timed", folder / truth["reference"], *known)
        runs = [python(tree, home, "-m", "jeeves_tui", *one) for one in (("table", "Timed", photo), ("show", "Timed"))]
    started = time.perf_counter()
    Image.open(photo).load()
    return {"table, s": runs[0][0] + runs[1][0], "peak, GB": runs[0][1], "decoding, s": time.perf_counter() - started}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("commit")
    parser.add_argument("set", type=Path)
    parser.add_argument("--theirs", type=Path)
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--moves", action="store_true")
    parser.add_argument("--table", action="store_const", const=measure_table, default=measure, dest="measure")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as earlier:
        archive = subprocess.run(["git", "archive", given.commit, "jeeves_tui"], capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x", "-C", earlier], input=archive, check=True)
        trees = {earlier: (given.theirs or given.set).resolve(), Path.cwd(): given.set.resolve()}
        for tree in trees:
            python(tree, earlier, "-m", "compileall", "-q", "jeeves_tui")
        turns = [
            [given.measure(tree, folder, given.moves) for tree, folder in trees.items()] for _ in range(given.turns)
        ]
    for name in turns[0][0]:
        theirs, ours = np.array([[figures[name] for figures in turn] for turn in turns]).T
        ratios = " ".join(f"{ratio:.2f}" for ratio in ours / theirs)
        print(
            f"{name}: {np.median(theirs):.2f} to {np.median(ours):.2f}, ratio {np.median(ours / theirs):.2f} ({ratios})"
        )


if __name__ == "__main__":
    main()
