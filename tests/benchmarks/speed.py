"""Time the way from photos to hints, the moves and the close-ups, as docs/results.md describes.

    python -m tests.benchmarks.speed SET...

A SET is a folder with a truth.json that labels every piece. Peak memory is read as Linux reports it.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from jeeves_tui import storage
from jeeves_tui.assistant import Assistant
from jeeves_tui.demo import save_photo
from jeeves_tui.errors import MoveError
from jeeves_tui.hint import SURE
from tests.benchmarks.repeats import labelled_cells

MOVES = 200
# A careless player: one move in eight is a mistake, which contradicts the photos and so costs the most.
HABITS = {"place": 62, "reject": 10, "reject wrongly": 6, "place wrongly": 6, "lift": 4, "undo": 8, "redo": 4}
CLOSE_UPS = 5
PHONE = 4032, 3024


def jeeves(*arguments):
    """A fresh process's seconds, peak gigabytes and output."""
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "jeeves_tui", *map(str, arguments)], stdout=subprocess.PIPE) as run:
        output = run.stdout.read()
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit(f"jeeves {arguments[0]} failed")
    return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9, output


def decoding(paths):
    started = time.perf_counter()
    for path in paths:
        with Image.open(path) as image:
            image.load()
    return time.perf_counter() - started


def cold(pictures, grid):
    decode = decoding(pictures)
    print(f"  decoding the photos: {decode:.2f} s")
    for method in ([], ["--method", "classic"]):
        seconds, memory, _ = jeeves("hint", *pictures, "--grid", grid, "--json", *method)
        print(f"  {' '.join(['hint', *method])}: {seconds:.1f} s, {seconds / decode:.1f} decodings, {memory:.2f} GB")
    runs = jeeves("new", "Speed", *pictures, "--grid", grid), jeeves("show", "Speed", "--json")
    print(f"  new, then show: {sum(run[0] for run in runs):.1f} s, {max(run[1] for run in runs):.2f} GB")


def move(assistant, homes, rng):
    state, habit = assistant.state, rng.choices(list(HABITS), HABITS.values())[0]
    piece, other = rng.sample([piece for piece in homes if not state.pieces[piece].placed], 2)
    if habit in ("undo", "redo"):
        getattr(assistant, habit)()
    elif habit == "lift":
        assistant.lift(rng.choice([*state.board.values(), piece]))
    elif habit.startswith("place"):
        assistant.place(piece, homes[other if "wrongly" in habit else piece])
    else:
        assistant.reject(piece, homes[piece if "wrongly" in habit else other])


def moves(assistant, homes):
    rng, seconds = random.Random(0), []
    while len(seconds) < MOVES:
        started = time.perf_counter()
        with suppress(MoveError):
            move(assistant, homes, rng)
            assistant.hints()
            seconds.append(time.perf_counter() - started)
    middle, late, worst = 1000 * np.percentile(seconds, [50, 95, 100])
    print(f"  a move to its hints: median {middle:.0f} ms, 95% within {late:.0f} ms, at worst {worst:.0f} ms")


def close_ups(assistant, homes, folder):
    rng, seconds, right = random.Random(0), [], 0
    untouched = [
        name for name, piece in assistant.state.pieces.items() if name in homes and not (piece.placed or piece.rejected)
    ]
    for name in rng.sample([name for name in untouched if homes[name] not in assistant.state.board], CLOSE_UPS):
        seen = assistant.state.pieces[name].newest
        path = save_photo(folder / f"{name}.jpg", alone(assistant.photo(seen.photo), assistant.outline(seen)))
        assistant.remove(name)  # so that the close-up is all that is known of the piece
        assistant.hints()
        started = time.perf_counter()
        piece = assistant.add_first_photo([path]).piece
        hint = assistant.hints().hints[piece][0]
        seconds.append(time.perf_counter() - started)
        right += (hint.row, hint.col) == homes[name]
    print(f"  a close-up to its hint: median {np.median(seconds):.2f} s, at worst {max(seconds):.2f} s; {right} right")


def alone(photo, outline):
    """One piece of a photo, enlarged to a phone's close-up, with its neighbours painted out."""
    near = cv2.dilate(cv2.fillPoly(np.zeros(photo.shape[:2], np.uint8), [np.int32(outline)], 1), None, iterations=5)
    table = np.median(photo[cv2.dilate(near, None) > near], 0)
    zoom = 0.4 * PHONE[1] / np.ptp(outline, axis=0).max()
    warp = np.c_[zoom * np.eye(2), np.divide(PHONE, 2) - zoom * outline.mean(0)]
    return cv2.warpAffine(
        np.uint8(np.where(near[..., None], photo, table)), warp, PHONE, borderMode=cv2.BORDER_REPLICATE
    )


def against_fresh(assistant):
    hints = assistant.hints().hints
    shutil.rmtree(storage.cache_folder())
    pieces = json.loads(jeeves("show", "Speed", "--json")[2])["pieces"]
    pairs = [(hints[piece["id"]][0], piece["hints"][0]) for piece in pieces if piece["hints"]]
    sure = [(kept, fresh) for kept, fresh in pairs if max(kept.chance, fresh["chance"]) >= SURE]
    same = sum((kept.row + 1, kept.col + 1) == (fresh["row"], fresh["col"]) for kept, fresh in sure)
    print(f"  sure first hints that a fresh solve shares: {same} of {len(sure)}")


def measure(folder, home):
    truth = json.loads((folder / "truth.json").read_text())
    print(folder.name)
    pictures = [folder / truth["reference"], *(folder / photo["file"] for photo in truth["photos"])]
    cold(pictures, f"{truth['rows']}x{truth['cols']}")
    assistant = Assistant.open("Speed")
    homes = {seen.id: (row - 1, col - 1) for seen, (row, col) in labelled_cells(assistant, truth["photos"]).items()}
    hints = assistant.hints().hints
    right = sum((hints[piece][0].row, hints[piece][0].col) == home for piece, home in homes.items())
    print(f"  first hints right: {right} of {sum(len(photo['pieces']) for photo in truth['photos'])}")
    moves(assistant, homes)
    close_ups(assistant, homes, home)
    against_fresh(assistant)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path)
    sets = parser.parse_args().sets
    print(f"jeeves --help: {np.median([jeeves('--help')[0] for _ in range(9)]):.2f} s")
    for folder in sets:
        with tempfile.TemporaryDirectory() as home:
            os.environ["JEEVES_HOME"] = home
            measure(folder, Path(home))


if __name__ == "__main__":
    main()
