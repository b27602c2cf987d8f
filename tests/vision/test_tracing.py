import cv2
import numpy as np
import pytest

from jeeves_tui.demo import cut_pieces
from jeeves_tui.vision.outline import as_complex, as_points, evenly, outward
from jeeves_tui.vision.pieces import finder, look
from jeeves_tui.vision.pieces.shape import read_shapes
from jeeves_tui.vision.pieces.slant import unslanted
from jeeves_tui.vision.pieces.tracing import cut_into_sides, trace_finely, with_better_corners
from jeeves_tui.vision.pixels import scaled
from tests.puzzles import CELL, Puzzle, painted

SIDE, FINER = 90, 8
OUTLINES = cut_pieces(5 * SIDE, 5 * SIDE, 5, 5, 1)
PIECE = OUTLINES[2, 2] - SIDE


def drawn(outlines, print_, table):
    cover = np.zeros(np.multiply(print_.shape[:2], FINER), np.uint8)
    cv2.fillPoly(cover, [np.int32(np.rint(((one + 0.5) * FINER - 0.5) * 16)) for one in outlines], 255, shift=4)
    cover = cv2.resize(cover, print_.shape[1::-1], interpolation=cv2.INTER_AREA)[..., None] / 255
    return cv2.GaussianBlur(np.uint8(cover * print_ + (1 - cover) * table), (0, 0), 0.8)


def misses(ring):
    return np.abs([cv2.pointPolygonTest(np.float32(PIECE), point, True) for point in as_points(ring).tolist()])


@pytest.mark.parametrize("lower_half", [(240, 240, 240), (10, 10, 40)])
def test_a_rough_outline_moves_onto_the_edge_whether_the_print_is_lighter_or_darker(lower_half):
    print_ = np.full((3 * SIDE, 3 * SIDE, 3), 240)
    print_[3 * SIDE // 2 :] = lower_half
    rough = as_complex(evenly(PIECE))
    rough += outward(rough) * (1 + 1.2 * np.sin(np.arange(len(rough)) * np.pi / 20))
    ring = trace_finely(drawn([PIECE], print_, (120, 110, 90)), read_shapes([as_points(rough)]))[0]
    assert np.median(misses(rough)) > 0.9
    assert np.median(misses(ring)) < 0.2


def test_a_worn_corner_is_taken_where_its_sides_cross():
    sharp = read_shapes([PIECE])
    photo = cv2.medianBlur(drawn([PIECE], np.full((3 * SIDE, 3 * SIDE, 3), 240), 30), 7)
    rings, corners = trace_finely(photo, sharp), as_complex(sharp[0].corners)
    assert np.abs(rings.T - corners).min(0).mean() > 1.5
    assert np.abs(cut_into_sides(rings, corners[None])[0][0, :, 0] - corners).mean() < 1


@pytest.mark.parametrize("tilt", [(0, 0), (0.35, 0), (-0.2, 0.3)])
def test_the_slant_is_found_from_the_pieces_alone(tilt):
    rng = np.random.default_rng(0)
    middles, spins = rng.uniform(-900, 900, (80, 2)) @ (1, 1j), np.exp(2j * np.pi * rng.random(80))
    shapes = (np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) + rng.normal(0, 0.04, (80, 4, 2)) @ (1, 1j)) / 2
    table = middles[:, None] + 100 * spins[:, None] * shapes
    rays = np.dstack([as_points(table), np.zeros((80, 4))]) @ cv2.Rodrigues(np.array([*tilt, 0.0]))[0].T + (0, 0, 2800)
    seen = 3000 * as_complex(rays[..., :2]) / rays[..., 2] + 2000 + 1500j
    level = unslanted(seen, seen, (4000, 3000))
    errors = np.abs(level - np.roll(level, 1, 1)) / np.abs(shapes - np.roll(shapes, 1, 1)) - 1
    assert np.abs(errors).max() < 0.015


def test_plain_pieces_that_the_network_misses_are_found_by_their_colour(monkeypatch):
    apart = [outline + np.multiply(cell[::-1], 0.9 * SIDE) + SIDE for cell, outline in OUTLINES.items()]
    photo, real = drawn(apart, np.full((11 * SIDE, 11 * SIDE, 3), 235), 50), look.find_blobs
    monkeypatch.setattr(look, "find_blobs", lambda *args: [one for one in real(*args) if np.all(one.shape.kinds)][:6])
    assert len(finder.find_pieces(photo).outlines) == 25


def test_a_shadow_on_a_pale_table_is_no_part_of_a_plain_piece():
    apart = [outline + np.multiply(cell[::-1], 0.9 * SIDE) + SIDE for cell, outline in OUTLINES.items()]
    size = 11 * SIDE, 11 * SIDE, 3
    table = cv2.GaussianBlur(drawn([one + 4 for one in apart], np.full(size, 110), 210), (0, 0), 1.5)
    photo = drawn(apart, np.full(size, (145, 180, 235)), table)
    rings = trace_finely(photo, read_shapes(finder.find_pieces(photo).outlines))
    areas = [cv2.contourArea(np.float32(one)) for one in as_points(rings)]
    assert sum(areas) == pytest.approx(sum(cv2.contourArea(np.float32(one)) for one in apart), 0.02)


def test_busy_print_does_not_move_the_corners_of_small_pieces():
    cut, dots = painted(), np.random.default_rng(0).choice(np.uint8([10, 10, 240]), (60, 80, 1)).repeat(3, 2)
    puzzle = Puzzle(6, 8, cv2.resize(dots, cut.picture.shape[1::-1]), cut.outlines)
    small = scaled(puzzle.photograph(list(puzzle.outlines))[0], 24 / CELL)
    photo = cv2.imdecode(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 65])[1], cv2.IMREAD_COLOR)
    shapes = read_shapes(finder.find_pieces(photo).outlines)
    better = with_better_corners(shapes, trace_finely(photo, shapes))
    assert len(shapes) == 48
    assert sum(one is not other for one, other in zip(shapes, better, strict=True)) < 12
