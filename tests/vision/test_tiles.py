import numpy as np

from jeeves_tui.vision.tiles import cut, shuffle, tile_outlines

PICTURE = np.random.default_rng(0).integers(0, 256, (30, 80, 3), np.uint8)


def test_outlines_go_clockwise_from_the_top_left_and_reach_the_far_corner():
    outlines = tile_outlines(PICTURE, 4, 5)
    assert outlines[1].tolist() == [[16, 0], [32, 0], [32, 7.5], [16, 7.5]]
    assert outlines[-1][2].tolist() == [80, 30]


def test_the_key_puts_a_shuffled_picture_together_again():
    shuffled, homes = shuffle(PICTURE, 3, 4, seed=1)
    assert sorted(homes) == list(np.ndindex(3, 4)) != homes
    for tile, (row, col) in zip(cut(shuffled, 3, 4, (80, 30)), homes, strict=True):
        assert np.array_equal(tile, PICTURE[10 * row : 10 * row + 10, 20 * col : 20 * col + 20])


def test_the_seed_decides_the_shuffle():
    assert shuffle(PICTURE, 3, 4, 1)[1] == shuffle(PICTURE, 3, 4, 1)[1] != shuffle(PICTURE, 3, 4, 2)[1]


def test_no_remainder_is_dropped():
    picture = np.zeros((600, 600, 3), np.uint8)
    picture[-10:, -10:] = 255
    assert cut(picture, 27, 38, (600, 600))[-1, -1, -1].min() == 255
