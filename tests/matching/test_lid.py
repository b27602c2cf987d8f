import numpy as np

from jeeves_tui.matching.lid import ROWS_AT_ONCE, Lid, layers_of


def test_the_layers_show_no_join_between_their_batches_of_rows():
    rng = np.random.default_rng(0)
    flat = rng.integers(0, 256, (2 * ROWS_AT_ONCE + 32, 160, 3), np.uint8)
    art = rng.random(flat.shape[:2]) < 0.9
    assert np.abs(Lid(flat, art).layers - layers_of(flat, art)).max() < 1e-3
