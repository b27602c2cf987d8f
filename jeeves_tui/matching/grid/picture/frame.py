"""What a piece's shape alone says of its cell: flat sides lie on the border, and an oblong lies one way."""

import numpy as np

from jeeves_tui.matching.board import Anchors, borders, upright
from jeeves_tui.matching.grid.features import PieceFeatures
from jeeves_tui.matching.grid.odds import STEP
from jeeves_tui.vision.pieces.shape import FLAT_WITHIN

MISREAD, MOST_MISREAD = 0.002, 0.15  # chances that a side is read wrongly, on a clean outline and on the worst
CLEAN, WORSE = 8, 3  # misfit up to which an outline is clean, and for each factor of e in that chance beyond
FLAT_BLUR = 0.022  # sides of bulge, each way from the limit, over which a side goes from likely flat to likely not
FEW_FLATS = 0.2  # share of the border's sides, under which any that seem flat are mis-traced
SPARES = 0.05  # share by which a whole puzzle's pieces may differ from its cells
SEVERAL = 4  # anchors' sides on the border: fewer may all be wrong
TURNED = 0.01  # odds of each other turn of a tile against upright, until anchors tell better
OBLONG_SPREAD = 0.1  # log of width over height, among one puzzle's pieces, until anchors tell better
OBLONG_WEIGHT = 6  # anchors that this spread counts for
MEAN_TO_SPREAD, TAILS = 1.3, 5  # a Student's t: its scale over the mean miss, and its degrees of freedom
MANY = 20  # pieces, from which their own proportions are a better guess than the box's

_SIDE_BITS = 1 << np.arange(4)
_BORDERINGS = (np.arange(16)[:, None] & _SIDE_BITS > 0).astype(np.float32)  # the ways a cell's sides can be border


def borderings(rows: int, cols: int) -> np.ndarray:
    """For each cell, a number from 0 to 15 that says which of its sides are on the border."""
    return borders(rows, cols) @ _SIDE_BITS


def by_picture(odds: np.ndarray, frames: np.ndarray, laid: Anchors, grid: tuple[int, int]) -> np.ndarray:
    """The picture's part of the log odds of these pieces in their places. The arrays are as in Evidence."""
    by_frame = frames[laid.pieces, borderings(*grid)[laid.cells], laid.turns]
    return STEP * odds[laid.pieces, laid.cells, laid.turns] - by_frame


def flatness(features: PieceFeatures) -> np.ndarray:
    """(pieces, 4) chance that each side is flat. A half for tiles."""
    return np.where(
        features.sides.tiles[:, None], 0.5, (1 + np.tanh((FLAT_WITHIN - np.abs(features.sides.bulges)) / FLAT_BLUR)) / 2
    )


def upright_flatness(features: PieceFeatures, anchors: Anchors) -> np.ndarray:
    """The same for each anchor's top, right, bottom and left."""
    return upright(flatness(features)[anchors.pieces], anchors.turns)


def _borderless(features: PieceFeatures, on_border: np.ndarray, anchors: Anchors) -> bool:
    """Whether the pieces on the border have no flat sides: by their print, or since there is one for every cell."""
    flats = upright_flatness(features, anchors)[on_border[anchors.cells]]
    if len(flats) >= max(SEVERAL, len(anchors) * on_border.any(1).mean() / 3):
        return bool(flats.mean() < FEW_FLATS)
    all_here = abs(len(features) / len(on_border) - 1) < SPARES and not on_border.any(1).all()
    return all_here and bool(flatness(features).sum() < FEW_FLATS * on_border.sum())


def _border_odds(features: PieceFeatures, rows: int, cols: int, anchors: Anchors) -> np.ndarray:
    """(pieces, 16, turns) for each of _BORDERINGS."""
    flat, on_border = flatness(features), borders(rows, cols)
    inner = upright_flatness(features, anchors)[~on_border[anchors.cells]]
    misread = (MISREAD * np.exp(np.maximum(features.sides.misfits - CLEAN, 0) / WORSE)).clip(0, MOST_MISREAD)[:, None]
    # Some cuts have straight sides inside the puzzle too, and a plain rectangle has nothing else.
    flat_inside = np.maximum(misread, max(inner.sum() - 1, 0) / (len(inner) + 4))
    flat_inside = np.where((flat.sum(1, keepdims=True) > 2.5) & (min(rows, cols) > 1), 1 - misread, flat_inside)
    if_border = flat * (1 - misread) + (1 - flat) * misread
    if_inside = flat * flat_inside + (1 - flat) * (1 - flat_inside)
    gain = np.log(if_border / if_inside).astype(np.float32) * (not _borderless(features, on_border, anchors))
    return np.stack([np.roll(gain, turn, 1) @ _BORDERINGS.T for turn in range(4)], 2)


def usual_oblong(features: PieceFeatures, cell_oblong: float, anchors: Anchors) -> float:
    """The log of an upright piece's width over its height. The box's slanted cells give only a guess."""
    sizes = np.abs(features.faces.oblongs)
    guess = (
        np.sign(cell_oblong) * np.median(sizes)
        if len(sizes) > MANY and np.median(sizes) > OBLONG_SPREAD
        else cell_oblong
    )
    return float(np.median([*features.faces.oblongs[anchors.pieces] * (-1.0) ** anchors.turns, guess, guess]))


def _oblong_odds(features: PieceFeatures, cell_oblong: float, anchors: Anchors) -> np.ndarray:
    seen = features.faces.oblongs[anchors.pieces] * (-1.0) ** anchors.turns
    usual = usual_oblong(features, cell_oblong, anchors)
    spread = MEAN_TO_SPREAD * (np.abs(seen - usual).sum() + OBLONG_WEIGHT * OBLONG_SPREAD) / (len(seen) + OBLONG_WEIGHT)
    misses = (np.outer(features.faces.oblongs, [1, -1, 1, -1]) - usual) / spread
    return (-(TAILS + 1) / 2 * np.log1p(misses**2 / TAILS)).astype(np.float32)


class FrameOdds:
    """What the anchors teach of the shapes. Cells that have the same sides on the border share their odds.

    `table` is (pieces, 16, turns), by a cell's number from `borderings`.
    """

    def __init__(self, features: PieceFeatures, grid: tuple[int, int], cell_oblong: float, anchors: Anchors) -> None:
        odds = np.exp(_border_odds(features, *grid, anchors) + _oblong_odds(features, cell_oblong, anchors)[:, None])
        odds[features.sides.tiles, :, 1:] *= min((np.count_nonzero(anchors.turns) + TURNED) / (len(anchors) + 1), 1)
        self._borderings = borderings(*grid)
        usual = odds.mean(2) @ np.bincount(self._borderings, minlength=16) / len(self._borderings)
        self.table = np.log(odds / usual[:, None, None] + 1e-30).astype(np.float32)

    def of(self, pieces: np.ndarray) -> np.ndarray:
        """(pieces, placements) log odds, against a cell and turn taken at random."""
        return self.table[pieces].take(self._borderings, 1).reshape(len(pieces), -1)


class FrameMatcher:
    """In place of a Matcher where there is no picture, so that flat sides and proportions are all the evidence."""

    def __init__(
        self, features: PieceFeatures, grid: tuple[int, int], cell_oblong: float, anchors: Anchors, first: int = 0
    ) -> None:
        self.features, self._grid, self._cell_oblong, self._first = features, grid, cell_oblong, first
        self.learn_from(anchors)

    def learn_from(self, anchors: Anchors) -> None:
        self.anchors, self.by_frame = anchors, FrameOdds(self.features, self._grid, self._cell_oblong, anchors)

    def vague(self) -> np.ndarray:
        return np.zeros(len(self.features) - self._first, bool)

    def seam_colours(self) -> np.ndarray:
        return self.features.sides.colours[self._first :]

    def odds(self) -> np.ndarray:
        """As Matcher.odds."""
        table = np.clip(np.rint(self.by_frame.table[self._first :] / STEP), -128, 127).astype(np.int8)
        return table.take(borderings(*self._grid), 1)
