"""The demo's picture."""

import numpy as np

from jeeves_tui.demo.brush import Canvas
from jeeves_tui.demo.land import paint_land
from jeeves_tui.demo.sky import paint_sky

SEED = 1  # chosen by eye, for its clouds


def paint_countryside(width: int, height: int, seed: int = SEED) -> np.ndarray:
    """Countryside under a wide evening sky, as (height, width, 3) RGB. It is composed for about 3:2."""
    canvas = Canvas(width, height, np.random.default_rng(seed))
    paint_sky(canvas)
    paint_land(canvas)
    return canvas.pixels
