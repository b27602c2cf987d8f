"""Match pieces to the lid's picture: sweep, look closer at the likeliest places, and learn from the clear ones."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from jeeves_tui.hints.anchors import Anchors
from jeeves_tui.hints.closer import Inspection, Print
from jeeves_tui.hints.colour import Colours, colour_odds
from jeeves_tui.hints.frame import frame_odds
from jeeves_tui.hints.lid import Lid
from jeeves_tui.hints.looks import Looks
from jeeves_tui.hints.sweep import body_colours, sweep

UNLIKE_LID = 0.03  # chance that a piece's cell is under a logo or glare, where the lid says nothing of it
CLEAR = 0.9  # chance from which a piece is an anchor
PRINTS_AT_HAND = 1100  # at about 70 kB each
THOROUGH_FROM = 24  # places in the last round, from which the pieces are few enough for a thorough look too
SETTLED = 0.995  # chance from which a piece gets no further look

_NEIGHBOURS = (np.arange(-1, 2) + 1j * np.arange(-1, 2)[:, None]).ravel()


def _best(values: np.ndarray, count: int) -> np.ndarray:
    return np.argpartition(-values, min(count, len(values)) - 1)[:count]


class Matching:
    """Log odds for every piece, cell and turn, which sharpen with each round of closer looks."""

    def __init__(self, lid: Lid, looks: Looks, photos: np.ndarray, cell_oblong: float, slip: float) -> None:
        self.lid, self.looks, self.photos, self.cell_oblong, self.slip = lid, looks, photos, cell_oblong, slip
        self.colours = Colours(*body_colours(lid, looks.patches))
        self.centres = lid.centres
        self.tried = [np.zeros(0, int) for _ in range(len(looks))]  # as cell * 4 + turn
        self.inspections: dict[int, Inspection] = {}
        self.anchors = Anchors(*4 * [np.zeros(0, int)])
        self.chances = np.zeros(len(looks))
        self._clear: dict[int, tuple[int, int, int, complex]] = {}  # by piece, as the fields of Anchors
        self._print = lru_cache(PRINTS_AT_HAND)(lambda piece: Print(looks.patches[piece], looks.misfits[piece]))

    def run(self, reach: int, rounds: list[int], tick: Callable[[float], None]) -> "Matching":
        """Each round looks closer at that many more places for each piece still in doubt."""
        self.sweep = sweep(self.lid, self.looks.patches, reach, lambda done: tick(done / 2))
        self.fits = self.sweep.fits.copy()
        self.learn_from(self.anchors)
        for number, count in enumerate(rounds):
            for piece in np.flatnonzero(self.chances < SETTLED).tolist():
                tick(0.5 + (number + piece / len(self.looks)) / len(rounds) / 2)
                self._look_closer(piece, count)
                if number + 1 == len(rounds) and count >= THOROUGH_FROM and piece in self.inspections:
                    self._look_thoroughly(piece, count // 8)
                self._judge(piece)
            self.learn_from(
                Anchors(*map(np.array, zip(*self._clear.values(), strict=True))) if self._clear else self.anchors
            )
        self._print.cache_clear()
        return self

    def odds(self, piece: int) -> np.ndarray:
        """(cells, turns) log odds against a cell and turn taken at random."""
        return np.log(self._plain_odds(piece) + np.float32(1e-35))

    def _plain_odds(self, piece: int) -> np.ndarray:
        picture = np.exp(np.clip(self.fits[piece] + self.by_colour[piece][:, None], -30, 60))
        return (picture + np.float32(UNLIKE_LID)) * np.exp(self.by_frame[piece])

    def learn_from(self, anchors: Anchors) -> None:
        self.anchors, grid = anchors, (self.lid.rows, self.lid.cols)
        self.by_frame = frame_odds(self.looks, *grid, self.cell_oblong, self.anchors)
        self.by_colour = colour_odds(self.looks, self.photos, self.colours, grid, self.anchors, self.slip)

    def off_centre(self, misses: np.ndarray) -> np.ndarray:
        """Log odds of a piece's middle lying this far from its cell's."""
        return -3 * np.log1p(np.abs(misses) ** 2 / (4 * (self.slip**2 + 0.05**2)))

    def _look_closer(self, piece: int, count: int) -> None:
        rough = self.sweep.fits[piece].ravel()
        promise = rough + (self.by_colour[piece][:, None] + self.by_frame[piece]).ravel()
        promise[self.tried[piece]] = -np.inf
        # Colour can mislead, so some places go on the list for their pattern alone.
        by_pattern = _best(np.where(promise > -20, rough, -np.inf), count // 3 + 1)
        promise[by_pattern] += 100
        fresh = _best(promise, count)
        fresh = fresh[promise[fresh] > -50]
        if not len(fresh):
            return
        starts = self.centres[fresh // 4] + self.sweep.offsets[self.sweep.shifts[piece].ravel()[fresh]]
        seen = self._print(piece).inspect(self.lid, starts, fresh % 4)
        if earlier := self.inspections.get(piece):
            places, measures = np.append(earlier.places, seen.places), np.vstack([earlier.measures, seen.measures])
            seen = Inspection(places, measures, seen.detail)
        self.inspections[piece], self.tried[piece] = seen, np.append(self.tried[piece], fresh)
        self._score(piece)

    def _look_thoroughly(self, piece: int, count: int) -> None:
        seen, tried = self.inspections[piece], self.tried[piece]
        best = np.union1d(_best(seen.fits, count), _best(self.sweep.fits[piece].ravel()[tried], count // 2))
        again = self._print(piece).inspect_thoroughly(self.lid, seen.places[best], tried[best] % 4)
        better = again.fits > seen.fits[best]
        seen.places[best[better]], seen.measures[best[better]] = again.places[better], again.measures[better]
        self._score(piece)

    def _score(self, piece: int) -> None:
        seen, tried, rough = self.inspections[piece], self.tried[piece], self.sweep.fits[piece].ravel()
        # Places that got no closer look are taken to fare as the ordinary ones among those that did.
        close = seen.fits
        gains = close + self.off_centre(seen.places - self.centres[tried // 4]) - rough[tried]
        fits = rough + np.float32(np.sort(gains)[(len(gains) - 1) // 2])
        fits[tried] = -50
        # Where the grid may be off, a likeness also speaks for the cells next to it.
        middles = self.centres[tried // 4, None] + _NEIGHBOURS
        row, col = middles.imag.astype(int), middles.real.astype(int)
        inside = (middles.real > 0) & (middles.imag > 0) & (row < self.lid.rows) & (col < self.lid.cols)
        spread = close[:, None] + self.off_centre(seen.places[:, None] - middles)
        np.maximum.at(fits, ((row * self.lid.cols + col) * 4 + tried[:, None] % 4)[inside], spread[inside])
        self.fits[piece] = fits.reshape(-1, 4)

    def _judge(self, piece: int) -> None:
        """Find how sure the piece is of its best place, give or take a cell, and whether that makes it an anchor."""
        self._clear.pop(piece, None)
        if seen := self.inspections.get(piece):
            odds, tried = self._plain_odds(piece), self.tried[piece]
            cell, turn = divmod(int(odds.argmax()), 4)
            near = np.abs(self.centres - self.centres[cell]) < 1.5
            self.chances[piece] = odds[near, turn].sum() / odds.sum()
            fits = np.where(near[tried // 4] & (tried % 4 == turn), seen.fits, -np.inf)
            if self.chances[piece] > CLEAR and fits.max() > 0:
                self._clear[piece] = piece, cell, turn, seen.places[fits.argmax()]
