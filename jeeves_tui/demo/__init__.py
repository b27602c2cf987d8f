"""Paints, cuts and scatters the demo puzzle."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from jeeves_tui.demo.brush import rgb
from jeeves_tui.demo.countryside import SEED, paint_countryside
from jeeves_tui.demo.cutting import Cell, cut_pieces
from jeeves_tui.demo.round_cut import cut_disc
from jeeves_tui.demo.table import LID, Answer, Corners, bare_table, lay_piece, middle_of, photograph_lid, scatter_pieces
from jeeves_tui.progress import Progress, unwatched

__all__ = [
    "Answer",
    "Demo",
    "bare_table",
    "cut_disc",
    "cut_pieces",
    "lay_piece",
    "make_demo",
    "make_round_demo",
    "middle_of",
    "paint_countryside",
    "paint_round",
    "photograph_lid",
    "save_photo",
    "scatter_pieces",
]

CELL_PIXELS = 96  # about what a phone gives a piece when it takes in a whole tray
PIECES_A_PHOTO = 54  # fills a 4:3 photo with nine columns and six rows
JPEG_QUALITY = 92  # per cent, as phones save


@dataclass(frozen=True)
class Demo:
    """The photos that a puzzler would have taken, and the right answers."""

    box: Path
    photos: list[Path]
    rows: int
    cols: int
    corners: Corners
    answers: list[Answer]


def make_demo(
    folder: Path,
    rows: int = 10,
    cols: int = 15,
    seed: int = SEED,
    progress: Progress = unwatched,
    plain_sky: bool = False,
) -> Demo:
    """Write the demo's photos into `folder`. The same arguments give the same puzzle."""
    folder.mkdir(parents=True, exist_ok=True)
    progress("Painting the picture", 0)
    width, height = cols * CELL_PIXELS, rows * CELL_PIXELS
    picture = paint_countryside(width, height, seed, plain_sky)

    progress("Photographing the box", 0.4)
    lid, corners = photograph_lid(picture, f"SUMMER EVENING   {rows * cols} pieces", seed)
    box = save_photo(folder / "box.jpg", lid)

    photos, answers = _scattered(folder, picture, cut_pieces(width, height, rows, cols, seed), seed, progress)
    return Demo(box, photos, rows, cols, corners, answers)


def paint_round(count: int, seed: int = SEED) -> np.ndarray:
    """A square that holds a disc of so many pieces."""
    side = round(CELL_PIXELS * np.sqrt(4 * count / np.pi))
    return paint_countryside(side * 3 // 2, side, seed)[:, side // 4 : side // 4 + side].copy()


def make_round_demo(folder: Path, count: int = 100, seed: int = SEED, progress: Progress = unwatched) -> Demo:
    """The same for a round puzzle with a free cut. Its rows and columns, and its answers', are the picture's pixels."""
    folder.mkdir(parents=True, exist_ok=True)
    progress("Painting the picture", 0)
    side = len(picture := paint_round(count, seed))

    progress("Photographing the box", 0.4)
    disc = cv2.circle(np.zeros((side, side), np.uint8), (side // 2, side // 2), side // 2, 1, -1)
    printed = cv2.copyTo(picture, disc, np.full_like(picture, rgb(LID)))
    lid, corners = photograph_lid(printed, f"SUMMER EVENING   {count} pieces", seed)
    photos, answers = _scattered(folder, picture, cut_disc(side, count, seed), seed, progress)
    return Demo(save_photo(folder / "box.jpg", lid), photos, side, side, corners, answers)


def _scattered(
    folder: Path, picture: np.ndarray, outlines: dict[Cell, np.ndarray], seed: int, progress: Progress
) -> tuple[list[Path], list[Answer]]:
    cells = list(outlines)
    handfuls = np.array_split(np.random.default_rng(seed).permutation(len(cells)), -(-len(cells) // PIECES_A_PHOTO))
    photos, answers = [], []
    for photo, handful in enumerate(handfuls):
        progress("Scattering the pieces", 0.5 + 0.5 * photo / len(handfuls))
        table, lying = scatter_pieces(picture, outlines, [cells[index] for index in handful], seed + photo, photo)
        photos.append(save_photo(folder / f"pieces-{photo + 1:02}.jpg", table))
        answers += lying
    return photos, answers


def save_photo(path: Path, pixels: np.ndarray) -> Path:
    """Write RGB pixels as a JPEG."""
    _, encoded = cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
    path.write_bytes(encoded.tobytes())
    return path
