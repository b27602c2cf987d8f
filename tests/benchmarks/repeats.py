"""Add all of a labelled set's photos to one session, and count the pieces and the wrong merges.

    python tests/benchmarks/repeats.py [--one-by-one] SET...

A SET is a folder with truth.json: the box, the grid, and for each photo the x, y, row and col of its pieces.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

import cv2
import numpy as np

from jeeves_tui.assistant import Assistant, Grid


def labelled_cells(assistant, photos):
    """The cell of each sighting that a label points at."""
    cells = {}
    sightings = [seen for piece in assistant.state.pieces.values() for seen in piece.sightings]
    for number, photo in enumerate(photos):
        outlines = {seen: np.float32(assistant.outline(seen)) for seen in sightings if seen.photo == number}
        for label in photo["pieces"]:
            depths = {seen: cv2.pointPolygonTest(one, (label["x"], label["y"]), True) for seen, one in outlines.items()}
            nearest = max(depths, key=depths.get)
            if depths[nearest] > -0.15 * np.ptp(outlines[nearest], axis=0).max():  # a label may lie in a blank
                cells[nearest] = label["row"], label["col"]
    return cells


def score(folder, one_by_one):
    truth = json.loads((folder / "truth.json").read_text())
    paths, grid = [folder / photo["file"] for photo in truth["photos"]], Grid(truth["rows"], truth["cols"])
    first = 1 if one_by_one else len(paths)
    corners = truth["reference_corners"]
    assistant = Assistant.create(folder.name, folder / truth["reference"], paths[:first], grid, corners)
    for path in paths[first:]:
        assistant.add_photos([path])
    state, cells = assistant.state, labelled_cells(assistant, truth["photos"])
    joined = [{cells[seen] for seen in piece.sightings if seen in cells} for piece in state.pieces.values()]
    return (
        f"{folder.name:14} {len(state.pieces) + len(state.aliases):9} {len(state.pieces):6}"
        f" {len(set(cells.values())):14} {joined.count(set()):10} {sum(len(one) > 1 for one in joined):12}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--one-by-one", action="store_true", help="add each photo as a move of its own")
    options = parser.parse_args()
    print("set            sightings pieces labelled cells unlabelled wrong merges")
    for folder in options.sets:
        with tempfile.TemporaryDirectory() as home:
            os.environ["JEEVES_HOME"] = home
            print(score(folder, options.one_by_one), flush=True)


if __name__ == "__main__":
    main()
