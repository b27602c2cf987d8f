"""The round puzzle of `conftest.round_demo`, for more photos of it and for its answers."""

from functools import cache

import cv2
import numpy as np

from jeeves_tui.demo import cut_disc, middle_of, paint_round, save_photo, scatter_pieces
from jeeves_tui.demo.countryside import SEED
from tests.puzzles import Puzzle

COUNT = 30


@cache
def disc():
    picture = paint_round(COUNT)
    return Puzzle(1, 1, picture, cut_disc(len(picture), COUNT, SEED))


def key_of(demo, outline, photo=0):
    """The key in `disc().outlines` of the piece that has this outline in one of the demo's photos."""
    lying = [one for one in demo.answers if one.photo == photo]
    answer = min(lying, key=lambda one: np.hypot(*(outline.mean(0) - (one.x, one.y))))
    return answer.row, answer.col


def keys(assistant, demo):
    return {name: key_of(demo, assistant.outline(piece.sightings[0])) for name, piece in assistant.state.pieces.items()}


def miss(demo, key, at):
    """Widths of a piece between a pixel of the box photo and where this piece's middle belongs."""
    square = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * demo.rows
    to_picture = cv2.getPerspectiveTransform(np.float32(demo.corners), square)
    way = cv2.perspectiveTransform(np.float32([[at]]), to_picture)[0, 0] - middle_of(disc().outlines[key])
    return np.hypot(*way) / (demo.rows * np.sqrt(np.pi / 4 / COUNT))


def photograph(path, some, seed=5, zoom=1):
    photo, answers = scatter_pieces(disc().picture, disc().outlines, some, seed)
    return save_photo(path, cv2.resize(photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)), answers
