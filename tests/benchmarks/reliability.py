"""Compare the chance that first hints claim with the share that are right, over labelled sets.

    python -m tests.benchmarks.reliability SET[=RxC]...

A set with a grid after it is asked with that grid in place of its own. The command is $JEEVES, or else jeeves.
"""

import json
import os
import shlex
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

BANDS = 0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 1


def first_hints(folder, grid):
    """The chance of each labelled piece's first hint, and whether it is right."""
    truth = json.loads((folder / "truth.json").read_text())
    for photos in [truth["photos"]] if truth["together"] else [[photo] for photo in truth["photos"]]:
        files = [str(folder / name) for name in (truth["reference"], *(photo["file"] for photo in photos))]
        corners = ",".join(str(number) for corner in truth["reference_corners"] for number in corner)
        options = "--top", "5", "--grid", grid or f"{truth['rows']}x{truth['cols']}", f"--corners={corners}", "--json"
        command = [*shlex.split(os.environ.get("JEEVES", "jeeves")), "hint", *files, *options]
        for piece in json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["pieces"]:
            hint = piece["hints"][0]
            for seen in piece["sightings"]:
                outline = np.float32(seen["outline"])
                for label in photos[seen["photo"] - 1].get("pieces", ()):
                    if "row" in label and cv2.pointPolygonTest(outline, (label["x"], label["y"]), False) > 0:
                        yield hint["chance"], (hint["row"], hint["col"]) == (label["row"], label["col"])


def main():
    sets = [argument.partition("=") for argument in sys.argv[1:]]
    chances, right = np.array([one for folder, _, grid in sets for one in first_hints(Path(folder), grid)]).T
    print("| chance | first hints | claimed | right |\n|---|---|---|---|")
    for low, high in pairwise(BANDS):
        if (band := (low <= chances) & (chances < high)).any():
            print(f"| {low} to {high} | {band.sum():,} | {chances[band].mean():.3f} | {right[band].mean():.3f} |")


if __name__ == "__main__":
    main()
