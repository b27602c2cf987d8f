"""Joins can show that a grid is right where print cannot, as under a wide sky or on a gradient."""

import numpy as np

from jeeves_tui.matching.board import Anchors, borders, upright
from jeeves_tui.matching.grid.sides.seams import Seams, meetings
from jeeves_tui.matching.in_place import HELD, Clustered
from jeeves_tui.vision.pieces.shape import FLAT

ON_EACH_BORDER = 2  # flat sides that show a border, since one may be mis-traced


def reach_all_borders(laid: Anchors, by_print: Anchors | None, seams: Seams, grid: tuple[int, int]) -> bool:
    """Whether good seams lead to flat sides all round: from the pieces placed by print, or else from each other.

    `by_print` is None with no picture. Then seams alone have laid the pieces, so a fair one is as good as any.
    """
    if not len(laid):
        return False
    sides = meetings(laid, grid[1])
    logs = np.log(seams.of_pairs(sides))
    pairs = np.searchsorted(laid.pieces, sides // 4)
    clusters = Clustered(len(laid), pairs, logs + HELD * (by_print is None))
    held = np.isin(clusters.labels, clusters.labels[np.isin(laid.pieces, by_print.pieces if by_print else [])])
    held = held if held.any() else clusters.labels == clusters.sizes.argmax()
    flat = upright(seams.kinds[4 * laid.pieces[:, None] + np.arange(4)], laid.turns) == FLAT
    return bool(((flat & borders(*grid)[laid.cells])[held].sum(0) >= ON_EACH_BORDER).all())
