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
    return np.hypot(*way) / width()


def photograph(path, some, seed=5, zoom=1):
    photo, answers = scatter_pieces(disc().picture, disc().outlines, some, seed)
    return save_photo(path, cv2.resize(photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)), answers


def width():
    """Of a piece, in the picture's pixels."""
    return len(disc().picture) * np.sqrt(np.pi / 4 / COUNT)


def shared(one, other):
    """About how many pixels of cut two outlines have in common."""
    near = np.linalg.norm(one[:, None] - other, axis=2).min(1) < 4
    return np.linalg.norm(one - np.roll(one, 1, 0), axis=1)[near].sum()


def photograph_blocks(path, blocks, picture=None, outlines=None, seed=3, zoom=1):
    """Each list of keys lies joined."""
    picture, outlines = (disc().picture, disc().outlines) if picture is None else (picture, outlines)
    drawn = cv2.polylines(picture.copy(), [np.int32(one) for one in outlines.values()], True, (0, 0, 0), 1, cv2.LINE_AA)
    wholes = {}
    for block in blocks:
        mask = np.zeros(picture.shape[:2], np.uint8)
        for key in block:
            cv2.fillPoly(mask, [np.int32(np.rint(outlines[key]))], 1)
        whole = max(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)[::-1, 0]
        wholes[block[0]] = whole.astype(float) if len(block) > 1 else outlines[block[0]]
    photo, _ = scatter_pieces(cv2.addWeighted(picture, 0.7, drawn, 0.3, 0), wholes, list(wholes), seed)
    return save_photo(path, cv2.resize(photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC))


def blocks_of(sizes, outlines=None):
    """Lists of neighbours' keys, of these sizes."""
    outlines = outlines or disc().outlines
    left, blocks = list(outlines), []
    for size in sizes:
        blocks.append(block := [left.pop(0)])
        while len(block) < size:
            block.append(max(left, key=lambda key: sum(shared(outlines[key], outlines[one]) for one in block)))
            left.remove(block[-1])
    return blocks
