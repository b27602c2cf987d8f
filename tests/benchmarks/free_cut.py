"""Time a free cut in turns with a grid puzzle, and then its moves.

python -m tests.benchmarks.free_cut FREE_SET GRID_SET [TURNS]
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.benchmarks.against import MOVES, measure, python


def main():
    free, grid, turns = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), int([*sys.argv, 3][3])
    truth, tree = json.loads((free / "truth.json").read_text()), Path.cwd()
    puzzle = free / truth["reference"], *(free / one["file"] for one in truth["photos"]), "--pieces", truth["count"]
    with tempfile.TemporaryDirectory() as home:
        runs = [
            (
                measure(tree, grid, False)["cold, s"],
                *python(tree, home, "-m", "jeeves_tui", "hint", *puzzle, "--json")[:2],
            )
            for _ in range(turns)
        ]
        on_grid, seconds, memory = np.array(runs).T
        times = np.median(seconds / on_grid)
        print(f"cold: {np.median(seconds):.1f} s, {times:.2f} times the grid's, {memory.max():.2f} GB")
        python(tree, home, "-m", "jeeves_tui", "new", "Timed", *puzzle)
        median, mean = (1000 * float(word) for word in python(tree, home, "-c", MOVES)[2].split())
        print(f"a move: median {median:.0f} ms, mean {mean:.0f} ms")


if __name__ == "__main__":
    main()
