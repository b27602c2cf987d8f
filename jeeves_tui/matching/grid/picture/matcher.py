"""Match pieces to the lid's picture: sweep, look closer at the likeliest places, and learn from the clear ones.

Odds for all placements exist for only a few pieces at a time.
"""

from dataclasses import replace

import numpy as np

from jeeves_tui.matching.alignment import (
    BY_CHANCE,
    POSES,
    WEIGHTS,
    Alignment,
    Prints,
    align,
    align_thoroughly,
    by_fine_print,
)
from jeeves_tui.matching.board import Anchors
from jeeves_tui.matching.colour import ColourOdds, Colours
from jeeves_tui.matching.faces import PLAIN
from jeeves_tui.matching.grid.features import PieceFeatures
from jeeves_tui.matching.grid.odds import packed
from jeeves_tui.matching.grid.picture.frame import FrameOdds
from jeeves_tui.matching.grid.picture.sweep import UNIT, sweep
from jeeves_tui.matching.lid import Lid
from jeeves_tui.matching.patch import beyond_gradient
from jeeves_tui.parallel import Tick, in_batches

UNLIKE_LID = 0.03  # chance that a piece's cell is under a logo or glare, where the lid says nothing of it
# By a piece's misfit, how far its patch may give: the odder the cut, the further its corners are from the cell's.
GIVE = (0, 20), (0.035, 0.095)
RECOGNISED = 6.0  # log odds of a print that is plainly the lid's
CONVINCING = 9.0  # log odds that most detailed pieces pass on the right grid, and few at the wrong scale
PER_DETAIL = 3.0  # log odds that a piece reaches on its own lid, at least, for each unit of its detail
UNRECOGNISED = 0.03  # share of a puzzle's own detailed pieces that never match so well
ANCHOR = 0.9  # chance from which a piece is an anchor
EXACT = 0.98  # chance of one cell and turn, from which a wrong one is the lid's fault
FINE_BY_CHANCE = 1.0  # log odds that the fine print of a smooth piece usually stays under by its grain alone
FINE_PRINT = 3.0  # log odds from which it fixes a place
THOROUGH_FROM = 24  # places in the last round, from which the pieces are few enough for a thorough look too
THOROUGH_SHARE = 8  # of those places, one in so many gets it
TRIAL = [40]  # places in the one round of a few pieces that are only tried on some other lid
DIE_WANDER = 0.05  # cells between a piece's middle and its cell's, even on a perfect grid
RULED_OUT, IMPOSSIBLE, CERTAIN = -20, -50, 60  # log odds: not worth a look; and two bounds for single precision
FIRST = 1000  # log odds added to put a place at the head of a shortlist
SETTLED = 0.995  # chance from which a piece gets no further look
LOOKS_AT_ONCE, PLACEMENTS_AT_ONCE = 300, 250_000  # in a batch: large enough to hide Python, small enough for the cache

_NEIGHBOURS = (np.arange(-1, 2) + 1j * np.arange(-1, 2)[:, None]).ravel()


def _best(values: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's highest values."""
    return np.argpartition(values, -min(count, values.shape[1]), 1)[:, -count:]


def _rows(pieces: np.ndarray) -> np.ndarray:
    return np.arange(len(pieces))[:, None]


class Matcher:
    """Log odds for every piece, cell and turn, which sharpen with each round of closer looks.

    The first sightings may have been matched before, with the anchors given as `known`. Then only those from `first`
    on are matched, and `pieces` count from there. Anchors always count from the start.
    """

    def __init__(
        self,
        lid: Lid,
        features: PieceFeatures,
        photos: np.ndarray,
        cell_oblong: float,
        slip: float,
        first: int = 0,
        known: Anchors | None = None,
    ) -> None:
        self.lid, self.features, self.photos, self.cell_oblong, self.slip = lid, features, photos, cell_oblong, slip
        self.first, self.known, self.centres = first, known or Anchors.none(), lid.centres
        self._plain, self._smooth = (
            features.faces.plain[first:],
            beyond_gradient(features.faces.patches[first:]) < PLAIN,
        )
        self.plain_cells = 1 / (1 + (np.linalg.norm(lid.body_colours[1], axis=1) / PLAIN) ** 4)
        self.colours = Colours.on_grid(features.faces, photos, lid, slip)
        self.chances = np.zeros(len(features) - first)
        self._clear = np.full(len(self.chances), -1)  # an anchor's placement
        self._exact = np.zeros(len(self.chances))  # the chance of that very placement
        self._clear_places = np.zeros(len(self.chances), complex)

    def run(self, reach: int, rounds: list[int], tick: Tick, coarse: bool = False) -> "Matcher":
        """Each round looks closer at that many more places for each piece still in doubt."""
        self.reach = reach
        self.sweep = sweep(
            self.lid, self.features.faces.patches[self.first :], reach, lambda done: tick(done / 2), coarse
        )
        self.tried = np.full((len(self.chances), sum(rounds)), -1)  # the placements that got a closer look
        self.seen = Alignment(
            np.zeros(self.tried.shape, complex),
            np.zeros((*self.tried.shape, len(WEIGHTS)), np.float32),
            np.zeros((len(self.chances), len(BY_CHANCE))),
        )
        self.close = np.full(self.tried.shape, -np.inf)  # as seen.fits
        self.learn_from(self.known)
        prints = None
        for number in range(len(rounds)):
            if (self.chances >= SETTLED).all():
                break
            prints = self._round(prints, rounds, number, tick)
        self.sweep = replace(self.sweep, shifts=np.zeros(0, np.uint8))  # large, and only wanted for closer looks
        return self

    @property
    def best_fits(self) -> np.ndarray:
        """Each piece's log odds by its print, at the best place that got a closer look."""
        return np.nan_to_num(self.close.max(1), neginf=0)

    @property
    def clear_prints(self) -> Anchors:
        """The anchors of the last round whose print names their very cell."""
        pieces = np.flatnonzero((self._clear >= 0) & (self._exact > EXACT) & (self.best_fits > RECOGNISED))
        pieces = pieces[~self.features.faces.face_down[self.first + pieces]]
        cells, turns = np.divmod(self._clear[pieces], 4)
        return Anchors(self.first + pieces, cells, turns, self._clear_places[pieces])

    def learn_from(self, anchors: Anchors) -> None:
        self.anchors = anchors
        self.by_frame = FrameOdds(self.features, self.lid.grid, self.cell_oblong, anchors)
        self.by_colour = ColourOdds(self.colours, anchors[~self.features.faces.face_down[anchors.pieces]])

    def vague(self) -> np.ndarray:
        """Whether each piece has only its overall colour and gradient to go by."""
        best = self.seen.measures[np.arange(len(self.close)), self.close.argmax(1)]
        return self._smooth & (by_fine_print(best) < FINE_PRINT)

    def seam_colours(self) -> np.ndarray:
        """As FourSides.colours, but all in the lid's light."""
        return (self.features.sides.colours - self.by_colour.casts[:, None, None])[self.first :]

    def turn_over(self, backs: np.ndarray) -> None:
        """Take the sightings in this mask as face down. Their print then counts for nothing, so needs no new look."""
        self.features = self.features.turned_over(np.zeros_like(backs), backs | self.features.faces.face_down)
        self.learn_from(self.anchors[~backs[self.anchors.pieces]])

    def odds(self) -> np.ndarray:
        """(pieces, cells, turns) packed log odds against a cell and turn taken at random."""
        odds = np.empty((len(self.chances), len(self.centres), 4), np.int8)

        def pack(pieces: np.ndarray) -> None:
            colour, frame = self._priors(pieces)
            # A stray always looks a little like some cell, and that must not count once the others are taken.
            fits = self.best_fits[pieces]
            if (faint := fits < CONVINCING).any():
                some = self.features[self.first + pieces[faint]]
                faint[faint] = some.detailed() & (fits[faint] < np.maximum(RECOGNISED, PER_DETAIL * some.details()))
                colour[faint] += np.log(UNRECOGNISED)
            logs = np.log(self._odds(pieces, colour, frame) + np.finfo(np.float32).tiny)
            odds[pieces] = packed(logs.reshape(len(pieces), -1, 4))

        in_batches(pack, np.arange(len(odds)), PLACEMENTS_AT_ONCE // odds[0].size)
        return odds

    def off_centre(self, misses: np.ndarray) -> np.ndarray:
        """Log odds of a piece's middle lying this far from its cell's."""
        return -3 * np.log1p((misses.real**2 + misses.imag**2) / (4 * (self.slip**2 + DIE_WANDER**2)))

    def _round(self, held: Prints | None, rounds: list[int], number: int, tick: Tick) -> Prints:
        """Prints are large, so only those of the pieces still in doubt are `held` from one round to the next."""
        doubtful = np.flatnonzero(self.chances < SETTLED)
        count, start = rounds[number], sum(rounds[:number])
        thorough = count // THOROUGH_SHARE if number + 1 == len(rounds) and count >= THOROUGH_FROM else 0

        def look(rows: np.ndarray) -> Prints:
            pieces = doubtful[rows]
            prints = held.only(rows) if held else self._prints(self.first + pieces)
            colour, frame = self._priors(pieces)
            self._look_closer(pieces, prints, colour + frame, start, count)
            if thorough:
                self._look_from_middles(pieces, prints)
                self._look_thoroughly(pieces, prints, thorough)
            self._judge(pieces, self._odds(pieces, colour, frame))
            return prints.only(np.flatnonzero(self.chances[pieces] < SETTLED))

        size = min(LOOKS_AT_ONCE // max(count, thorough * len(POSES)), PLACEMENTS_AT_ONCE // (4 * len(self.centres)))
        left = in_batches(
            look,
            np.arange(len(doubtful)),
            size,
            lambda done: tick(0.5 + (number + done) / len(rounds) / 2),
        )
        if len(clear := np.flatnonzero(self._clear >= 0)):
            cells, turns = np.divmod(self._clear[clear], 4)
            self.learn_from(self.known + Anchors(self.first + clear, cells, turns, self._clear_places[clear]))
        return Prints.together(left)

    def _prints(self, sightings: np.ndarray) -> Prints:
        return Prints.of(
            self.features.faces.patches[sightings], np.interp(self.features.sides.misfits[sightings], *GIVE)
        )

    def _priors(self, pieces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(pieces, placements) log odds by overall colour, and by shape."""
        return self.by_colour.of(self.first + pieces).repeat(4, 1), self.by_frame.of(self.first + pieces)

    def _odds(self, pieces: np.ndarray, colour: np.ndarray, frame: np.ndarray) -> np.ndarray:
        picture = self._fits(pieces) + colour
        np.exp(np.clip(picture, IMPOSSIBLE, CERTAIN, out=picture), out=picture)
        # A smooth piece slides about in the closer look, which then picks among like cells by luck. So that look proves
        # no more than the fine print does.
        if (smooth := self._smooth[pieces]).any():
            fine = by_fine_print(self.seen.measures[pieces[smooth], self.close[pieces[smooth]].argmax(1)])
            picture[smooth] *= np.minimum(np.exp(fine) / picture[smooth].mean(1), 1)[:, None]
        # A plain piece has no print that could fail to match, whatever its rim and its glints make of the closer look.
        # So what the print leaves unexplained goes to the plain cells of its colour.
        if (plain := self._plain[pieces]).any():
            by_colour = np.exp(colour[plain])
            alike = by_colour * self.plain_cells.repeat(4) + np.float32(1e-30)
            unexplained = np.maximum(by_colour.mean(1) - picture[plain].mean(1), 0)
            picture[plain] += alike * (unexplained / alike.mean(1))[:, None]
        picture[self.features.faces.face_down[self.first + pieces]] = 1
        picture += np.float32(UNLIKE_LID)
        return np.multiply(picture, np.exp(frame), out=picture)

    def _look_closer(self, pieces: np.ndarray, prints: Prints, priors: np.ndarray, start: int, count: int) -> None:
        rough, rows, tried = self.sweep.fits(pieces), _rows(pieces), self.tried[pieces]
        promise = rough + priors
        promise[(tried >= 0).nonzero()[0], tried[tried >= 0]] = -np.inf
        # Colour can mislead, so some places go on the list for their pattern alone.
        promise[rows, _best(rough - np.float32(FIRST) * (promise <= RULED_OUT), count // 3 + 1)] += FIRST
        fresh = _best(promise, count)
        cells, turns = np.divmod(fresh, 4)
        starts = self.centres[cells] + self.sweep.offsets[self.sweep.shifts[pieces[:, None], fresh]]
        seen, possible = align(prints, self.lid, starts, turns), promise[rows, fresh] > IMPOSSIBLE
        slots = pieces[:, None], start + np.arange(fresh.shape[1])
        self.tried[slots], self.close[slots] = np.where(possible, fresh, -1), np.where(possible, seen.fits, -np.inf)
        self.seen.places[slots], self.seen.measures[slots] = seen.places, seen.measures
        self.seen.detail[pieces] = seen.detail

    def _look_thoroughly(self, pieces: np.ndarray, prints: Prints, count: int) -> None:
        tried, close = self.tried[pieces], self.close[pieces]
        # The best of the closer looks, and the best of the sweep in case alignment lost those.
        by_sweep = _best(np.where(tried >= 0, self.sweep.rough[pieces[:, None], tried], -np.inf), count // 2)
        close[_rows(pieces), by_sweep] += FIRST
        slots = pieces[:, None], _best(close, count + count // 3)
        turns = self.tried[slots] % 4
        self._keep_better(slots, align_thoroughly(prints, self.lid, self.seen.places[slots], turns))

    def _look_from_middles(self, pieces: np.ndarray, prints: Prints) -> None:
        """The sweep can slide a smooth piece further from the middle of its cell than alignment brings it back."""
        cells, turns = np.divmod(self.tried[pieces], 4)
        slots = pieces[:, None], np.indices(cells.shape)[1]
        self._keep_better(slots, align(prints, self.lid, self.centres[cells], turns))

    def _keep_better(self, slots: tuple[np.ndarray, np.ndarray], again: Alignment) -> None:
        better = (again.fits > self.close[slots]) & (self.tried[slots] >= 0)
        slots = slots[0][better.nonzero()[0], 0], slots[1][better]
        self.seen.places[slots], self.seen.measures[slots] = again.places[better], again.measures[better]
        self.close[slots] = again.fits[better]

    def _fits(self, pieces: np.ndarray) -> np.ndarray:
        """(pieces, placements) log odds from the print alone."""
        (rows, cols), tried = self.lid.grid, self.tried[pieces]
        looked, (cells, turns) = tried >= 0, np.divmod(tried, 4)
        places, close = self.seen.places[pieces], self.close[pieces]
        # Places that got no closer look are taken to fare as the ordinary ones among those that did.
        gains = close + self.off_centre(places - self.centres[cells]) - self.sweep.rough[pieces[:, None], tried] * UNIT
        usual = np.sort(gains, 1)[_rows(pieces), -(looked.sum(1, keepdims=True) // 2) - 1]
        fits = self.sweep.fits(pieces)
        fits += np.nan_to_num(usual, neginf=0).astype(np.float32)
        piece, turns, cells = looked.nonzero()[0], turns[looked], cells[looked]
        fits[piece, tried[looked]] = IMPOSSIBLE
        # Where the grid may be off, a likeness also speaks for the cells next to it.
        middles = self.centres[cells, None] + _NEIGHBOURS
        inside = (middles.real > 0) & (middles.imag > 0) & (middles.imag < rows) & (middles.real < cols)
        spread = close[looked, None] + self.off_centre(places[looked, None] - middles)
        placements = (
            4 * ((piece[:, None] * rows + middles.imag.astype(int)) * cols + middles.real.astype(int)) + turns[:, None]
        )
        np.maximum.at(fits.ravel(), placements[inside], spread[inside].astype(np.float32))
        return fits

    def _judge(self, pieces: np.ndarray, odds: np.ndarray) -> None:
        """Find how sure each piece is of its best place, give or take a cell, and whether that makes it an anchor."""
        placements = odds.argmax(1)
        cells, turns = np.divmod(placements, 4)
        row, col = np.divmod(cells, self.lid.grid[1])
        down, across = (
            np.abs(np.arange(size) - at[:, None]) < 2 for size, at in zip(self.lid.grid, (row, col), strict=True)
        )
        near = (down[:, :, None] & across[:, None]).reshape(len(pieces), -1)
        self.chances[pieces] = (odds.reshape(*near.shape, 4)[np.arange(len(pieces)), :, turns] * near).sum(
            1
        ) / odds.sum(1)
        self._exact[pieces] = odds.max(1) / odds.sum(1)
        tried_cells, tried_turns = np.divmod(self.tried[pieces], 4)
        fits = np.where(near[_rows(pieces), tried_cells] & (tried_turns == turns[:, None]), self.close[pieces], -np.inf)
        # A place that only colour chose would teach the colours their own errors.
        by_print = ~self._smooth[pieces] | (by_fine_print(self.seen.measures[pieces, fits.argmax(1)]) > FINE_BY_CHANCE)
        self._clear[pieces] = np.where((self.chances[pieces] > ANCHOR) & (fits.max(1) > 0) & by_print, placements, -1)
        self._clear_places[pieces] = self.seen.places[pieces, fits.argmax(1)]
