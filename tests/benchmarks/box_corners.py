"""Measure how near find_art comes to the true corners.

    python tests/benchmarks/box_corners.py PATH... [--draw FOLDER]

A path is a folder with a truth.json (rows, cols, reference, reference_corners), or a picture that is only the art.
The error is that of the worst corner, as a share of the art's longer side.
"""

import argparse
import json
import time
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from jeeves_tui.vision.box.art import find_art
from jeeves_tui.vision.box.quads import frame
from jeeves_tui.vision.photo import read_photo

PICTURE_ROWS = 20  # a bare picture has no grid of its own, so it gets square cells


def load(path: Path) -> tuple[np.ndarray, int, int, np.ndarray] | None:
    if not path.is_dir():
        photo = read_photo(path)
        return photo, PICTURE_ROWS, max(1, round(PICTURE_ROWS * photo.shape[1] / photo.shape[0])), frame(photo)
    truth = json.loads((path / "truth.json").read_text()) if (path / "truth.json").exists() else {}
    if not truth.get("reference"):
        return None
    return read_photo(path / truth["reference"]), truth["rows"], truth["cols"], np.array(truth["reference_corners"])


def draw(photo: np.ndarray, true: np.ndarray, found: np.ndarray, file: Path) -> None:
    drawn, pen = photo.copy(), 1 + max(photo.shape) // 800
    for corners, colour in ((true, (0, 255, 0)), (found, (255, 0, 255))):
        cv2.polylines(drawn, [np.int32(corners)], True, colour, pen)
        cv2.circle(drawn, np.int32(corners[0]).tolist(), 8 * pen, colour, pen)
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(drawn).save(file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--draw", type=Path, help="folder for pictures: true corners green, found ones magenta")
    args = parser.parse_args()
    print(f"{'box':26}{'error':>8}{'cells':>7}{'turns':>7}{'seconds':>9}")
    for path in args.paths:
        if (case := load(path)) is None:
            continue
        photo, rows, cols, true = case
        start = time.perf_counter()
        found = find_art(photo, rows, cols)
        seconds = time.perf_counter() - start
        miss, turns = min((np.linalg.norm(np.roll(found, k, axis=0) - true, axis=1).max(), k) for k in range(4))
        width, height = np.linalg.norm(true[1:3] - true[:2], axis=1)
        print(f"{path.stem:26}{miss / max(width, height):8.2%}{miss * cols / width:7.2f}{turns:7}{seconds:9.2f}")
        if args.draw:
            draw(photo, true, found, args.draw / f"{path.stem}.jpg")


if __name__ == "__main__":
    main()
