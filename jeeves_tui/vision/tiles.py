"""Digital tile puzzles: a picture cut into a gapless grid of rectangles."""

from collections.abc import Sequence

import cv2
import numpy as np

MOST_OBLONG = 2  # a tile's longer side over its shorter, up to which it is read as it is
SQUARED_SIDE = 64  # pixels: twice what the matcher keeps


def tile_outlines(picture: np.ndarray, rows: int, cols: int) -> list[np.ndarray]:
    """Each tile's four corners, clockwise from its top left, in reading order."""
    height, width = picture.shape[:2]
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    return [np.add(square, (col, row)) * (width / cols, height / rows) for row, col in np.ndindex(rows, cols)]


def unstretched(picture: np.ndarray, outlines: Sequence[np.ndarray]) -> tuple[np.ndarray, Sequence[np.ndarray]]:
    """The picture and its tiles, resized to make them square if they are strips."""
    tile = np.ptp(outlines[0], axis=0)
    if tile.max() <= MOST_OBLONG * tile.min():
        return picture, outlines
    scale = SQUARED_SIDE / tile
    size = np.rint(picture.shape[1::-1] * scale).astype(int).tolist()
    # Shrunk first, since OpenCV averages only when neither axis grows.
    narrowed = cv2.resize(picture, np.minimum(size, picture.shape[1::-1]).tolist(), interpolation=cv2.INTER_AREA)
    return cv2.resize(narrowed, size), [outline * scale for outline in outlines]


def cut(picture: np.ndarray, rows: int, cols: int, size: tuple[float, float]) -> np.ndarray:
    """The tiles as (rows * cols, height, width, 3), from the picture resized to about this width and height.

    It is resized to a multiple of the grid, because dropping the remainder would shift each cell more than the last.
    """
    width, height = max(1, round(size[0] / cols)), max(1, round(size[1] / rows))
    shrinking = width * cols * height * rows <= picture.shape[0] * picture.shape[1]
    # Lanczos, where a few pixels are added, because the other filters soften the picture.
    interpolation = cv2.INTER_AREA if shrinking else cv2.INTER_LANCZOS4
    fitted = cv2.resize(picture, (width * cols, height * rows), interpolation=interpolation)
    return fitted.reshape(rows, height, cols, width, 3).swapaxes(1, 2).reshape(-1, height, width, 3)


def shuffle(picture: np.ndarray, rows: int, cols: int, seed: int) -> tuple[np.ndarray, list[tuple[int, int]]]:
    """The picture with its tiles shuffled, and the cell where each of them belongs, in reading order."""
    tiles = cut(picture, rows, cols, (picture.shape[1], picture.shape[0]))
    order = np.random.default_rng(seed).permutation(rows * cols)
    height, width = tiles.shape[1:3]
    shuffled = tiles[order].reshape(rows, cols, height, width, 3).swapaxes(1, 2).reshape(rows * height, -1, 3)
    return shuffled, [divmod(home, cols) for home in order.tolist()]
