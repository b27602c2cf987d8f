"""Measure the reading of a part-built puzzle, and the hints for the 100 plainest pieces that are left.

    python -m tests.benchmarks.sky_left PICTURE... [--seed 0] [--keep FOLDER] [--draw FOLDER] [--no-hints]

Each picture gives two puzzles, one with a big gap and one with scattered gaps; sizes and tables take turns.
Columns: `grid` is the worst corner's error in cells; `cells` the share rightly read as built or open; `sides` the share
of the gaps' sides that were traced; `trace` their median distance from the true cut, in cells; `top1` the share of the
loose pieces whose first hint is right.
"""

import argparse
import time
import zlib
from pathlib import Path

import cv2
import numpy as np

from jeeves_tui.demo import cut_pieces, middle_of
from jeeves_tui.errors import PhotoError
from jeeves_tui.matching.grid.evidence import Box
from jeeves_tui.matching.grid.features import describe_pieces
from jeeves_tui.solver.grid.problem import Facts, PieceFacts
from jeeves_tui.solver.grid.study import compute_evidence
from jeeves_tui.vision.built import read_built
from jeeves_tui.vision.built.view import carried, from_above, grid_corners, to_pixels
from jeeves_tui.vision.outline import as_points
from jeeves_tui.vision.photo import read_photo
from jeeves_tui.vision.pieces.finder import find_pieces
from tests.benchmarks.sky_painter import TABLES, paint
from tests.built import lined_up, trace_errors
from tests.puzzles import solve

GRIDS = (19, 27), (25, 40)
TRACED = 0.04  # cells from the true cut, on average, within which a side counts as traced


def painted(picture, scattered, seed, keep):
    """A puzzle's name, the seed of its cut and its photos, which depend on no other picture."""
    seed += zlib.crc32(picture.stem.encode()) % 1000 + scattered
    (rows, cols), table = GRIDS[seed % 2], list(TABLES)[(seed // 2 + scattered) % len(TABLES)]
    name = f"{picture.stem}-{rows * cols}-{table}-{'scattered' if scattered else 'gap'}-{seed}"
    if keep and (keep / f"{name}.npz").exists():
        return name, seed, dict(np.load(keep / f"{name}.npz"))
    puzzle = paint(read_photo(picture), rows, cols, table, scattered, seed)
    if keep:
        keep.mkdir(parents=True, exist_ok=True)
        np.savez(keep / f"{name}.npz", **puzzle)
    return name, seed, puzzle


def draw(path, photo, to_grid, built, cell=48):
    """The photo from above, with a dot on each built cell, a ring on each open one, and the traced sides."""
    image = from_above(photo, to_grid, *built.cells.shape, cell).pixels
    for (row, col), state in np.ndenumerate(built.cells):
        spot = np.int32(carried(np.array([col, row]) + 0.5, to_pixels(cell))).tolist()
        if state >= 0:
            cv2.circle(image, spot, 5, (0, 255, 0) if state else (255, 0, 255), -1 if state else 2)
    for curve in carried(as_points(built.curves), to_pixels(cell)):
        cv2.polylines(image, [np.int32(curve * 16)], False, (255, 0, 0), 1, cv2.LINE_AA, 4)
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), image[..., ::-1])


def top1(puzzle, built):
    outlines = find_pieces(puzzle["tray"]).outlines
    features = [describe_pieces(puzzle["tray"], outlines)]
    evidence = compute_evidence(Box(puzzle["box"], puzzle["corners"]), built.cells.shape, features, built=[built])
    closed = frozenset(map(tuple, np.argwhere(built.cells == 1).tolist()))
    answers = solve(evidence, Facts([PieceFacts((number,)) for number in range(len(outlines))], closed), 1)
    right = set()
    for outline, answer in zip(outlines, answers, strict=True):
        piece = np.linalg.norm(puzzle["spots"] - middle_of(outline), axis=1).argmin()
        if answer and [answer[0].row, answer[0].col] == puzzle["cells"][piece].tolist():
            right.add(piece)
    return len(right) / len(puzzle["cells"])


def measure(name, seed, puzzle, args):
    left, started = puzzle["left"], time.perf_counter()
    rows, cols = left.shape
    photos = puzzle["standing"], puzzle["box"], puzzle["corners"], rows, cols
    try:
        to_grid = lined_up(*photos)
    except PhotoError:
        return np.nan, 0, 0, np.nan, 0, time.perf_counter() - started
    built = read_built(*photos, to_grid)
    seconds = time.perf_counter() - started
    if args.draw:
        draw(args.draw / f"{name}.png", puzzle["standing"], to_grid, built)
    corners, to_truth = grid_corners(rows, cols), puzzle["to_grid"] @ np.linalg.inv(to_grid)
    errors = trace_errors(built, cut_pieces(cols, rows, rows, cols, seed), to_truth)
    return (
        np.abs(carried(corners, to_truth) - corners).max(),
        (built.cells == ~left).mean(),
        (left.flat[built.gaps] & (errors < TRACED)).sum() / (np.diff(left, axis=0).sum() + np.diff(left, axis=1).sum()),
        np.median(errors) if len(errors) else np.nan,
        np.nan if args.no_hints else top1(puzzle, built),
        seconds,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pictures", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="folder that keeps the painted photos for the next run")
    parser.add_argument("--draw", type=Path, help="folder for drawings of what was read")
    parser.add_argument("--no-hints", action="store_true", help="leave out top1, the slow part")
    args = parser.parse_args()

    def show(name, figures):
        print(f"{name:48}", *(f"{figure:7.3f}" for figure in figures), flush=True)

    print(" " * 48, *(f"{title:>7}" for title in ("grid", "cells", "sides", "trace", "top1", "seconds")))
    results = []
    for picture in args.pictures:
        for scattered in (False, True):
            name, seed, puzzle = painted(picture, scattered, args.seed, args.keep)
            results.append(measure(name, seed, puzzle, args))
            show(name, results[-1])
    show("mean", np.ma.masked_invalid(results).mean(0).filled(np.nan))


if __name__ == "__main__":
    main()
