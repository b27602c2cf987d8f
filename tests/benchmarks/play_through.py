"""A scripted player takes the surest hint, places it if it is right and rejects it if not, until the puzzle is done.

    python -m tests.benchmarks.play_through SET...

A SET is a folder with a truth.json that labels every piece. Also times each move, from the move to the new hints.
"""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path

import numpy as np

from jeeves_tui.assistant import Assistant, Grid
from tests.benchmarks.repeats import labelled_cells


def play(folder):
    truth = json.loads((folder / "truth.json").read_text())
    photos = [folder / photo["file"] for photo in truth["photos"]]
    assistant = Assistant.create("Play", folder / truth["reference"], photos, Grid(truth["rows"], truth["cols"]))
    homes = {seen.id: (row - 1, col - 1) for seen, (row, col) in labelled_cells(assistant, truth["photos"]).items()}
    advice, seconds = assistant.hints(), []
    while firsts := {piece: hints[0] for piece, hints in advice.hints.items() if hints and piece in homes}:
        piece = max(firsts, key=lambda piece: firsts[piece].chance)
        hint, started = firsts[piece], time.perf_counter()
        if (hint.row, hint.col) == homes[piece]:
            assistant.place(piece, homes[piece], hint.turn)
        else:
            assistant.reject(piece, (hint.row, hint.col))
        advice = assistant.hints()
        seconds.append(time.perf_counter() - started)
    pieces = sum(len(photo["pieces"]) for photo in truth["photos"])
    return (
        f"{folder.name}: placed {len(assistant.state.board)} of {pieces} in {len(seconds)} tries, "
        f"{len(seconds) / pieces:.3f} a piece; 95% of moves within {1000 * np.percentile(seconds, 95):.0f} ms"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path)
    for folder in parser.parse_args().sets:
        with tempfile.TemporaryDirectory() as home:
            os.environ["JEEVES_HOME"] = home
            print(play(folder), flush=True)


if __name__ == "__main__":
    main()
