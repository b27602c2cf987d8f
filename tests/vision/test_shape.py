import math

import numpy as np
import pytest

from jeeves_tui.demo import cut_pieces
from jeeves_tui.vision.outline import as_complex, as_points
from jeeves_tui.vision.pieces.blobs import CLEAN
from jeeves_tui.vision.pieces.shape import FLAT, MOST_BENDS, read_shapes


@pytest.mark.parametrize("seed", range(4))
def test_corners_and_sides_are_read_at_any_angle_and_size(seed):
    rng = np.random.default_rng(seed)
    cell = 100 + 10 * seed + 100j
    kinds = {}
    for (row, col), outline in cut_pieces(int(4 * cell.real), 300, 3, 4, seed).items():
        pose = rng.uniform(0.3, 9) * np.exp(2j * np.pi * rng.random())
        (shape,) = read_shapes([as_points(as_complex(outline) * pose)[:: rng.choice([1, -1])]])
        corners = as_complex(shape.corners) / pose
        first = np.argmin(corners.real + corners.imag)
        true = (col + np.array([0, 1, 1, 0])) * cell.real + (row + np.array([0, 0, 1, 1])) * 100j
        assert np.abs(np.roll(corners, -first) - true).max() < 15
        kinds[row, col] = np.roll(shape.kinds, -first)
        assert (kinds[row, col] == FLAT).tolist() == [row == 0, col == 3, row == 2, col == 0]
    assert all(kinds[row, col][1] == -kinds[row, col + 1][3] for row in range(3) for col in range(3))


def test_a_rectangle_is_four_flat_sides_and_a_star_is_no_piece():
    box = np.array([(0, 0), (130, 0), (130, 100), (0, 100)], float)
    rectangle, star = read_shapes([box, as_points(np.exp(2j * np.pi * np.arange(14) / 14) * np.tile([100, 35], 7))])
    assert not rectangle.kinds.any()
    assert rectangle.misfit < 3 < CLEAN < star.misfit


def test_outlines_read_together_are_read_as_if_alone_with_every_choice_of_corners_judged(monkeypatch):
    rng = np.random.default_rng(0)
    pieces = [outline + rng.normal(0, 1, outline.shape) for outline in cut_pieces(700, 600, 6, 7, 0).values()]
    blots = [as_points(np.exp(2j * np.pi * np.arange(n) / n) * rng.uniform(40, 100, n)) for n in range(3, 24)]
    together = read_shapes(pieces + blots)
    monkeypatch.setattr("jeeves_tui.vision.pieces.shape.SQUAREST", math.comb(MOST_BENDS, 4) - 1)
    for outline, shape in zip(pieces + blots, together, strict=True):
        (alone,) = read_shapes([outline])
        assert shape.at.tolist() == alone.at.tolist()
        assert shape.misfit == pytest.approx(alone.misfit, rel=1e-3)
