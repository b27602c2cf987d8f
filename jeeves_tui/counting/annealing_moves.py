"""The compiled loops of population annealing, which `annealing` explains. Importing this compiles them.

A particle is a row of `times` and a row of `caps` over the board, flattened with a margin of two empty cells.
A seed's time is 0 and an empty cell's is NEVER. The cap is NEVER for a piece that needs an earlier neighbour and 0 for
any other cell, so that taking a minimum with it does the work of a branch.
"""

import math
from typing import Any

import numba
import numpy as np

from jeeves_tui.counting.methods.compiler import compiled

NEVER = 1e300
NARROW = 1.5  # mean waits: a piece with less room than this is reflected, since a fresh time would seldom fit
EVEN = 0.7  # the effective share of particles below which they are resampled
DRAWS = 7  # random numbers for each piece in a step: one for its wait, and three in each of two sweeps

# Only `advance` is called from Python, and leaving out the others' wrappers shortens the compiling.
OPTIONS: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
loop = numba.njit(fastmath=True, error_model="numpy", **OPTIONS)


@loop
def _at(row: np.ndarray, cell: int) -> float:
    return row[np.uint64(cell)]  # unsigned, which spares the check for an index from the end


@loop
def _reached(times: np.ndarray, caps: np.ndarray, cell: int, ahead: int, aside: int) -> float:
    """When the neighbour at `cell + ahead` is first touched by a piece other than `cell`."""
    near = cell + ahead
    return min(min(_at(caps, near), _at(times, near + ahead)), min(_at(times, near - aside), _at(times, near + aside)))


@loop
def _touched(times: np.ndarray, cell: int, width: int) -> float:
    return min(min(_at(times, cell - 1), _at(times, cell + 1)), min(_at(times, cell - width), _at(times, cell + width)))


@loop
def _shift(
    times: np.ndarray, caps: np.ndarray, cells: np.ndarray, width: int, ease: float, waits: np.ndarray, luck: np.ndarray
) -> None:
    """Offer each piece a new time, after its first neighbour and before any neighbour that depends on it."""
    for at in range(len(cells)):
        cell = cells[at]
        left, right = _reached(times, caps, cell, -1, width), _reached(times, caps, cell, 1, width)
        up, down = _reached(times, caps, cell, -width, 1), _reached(times, caps, cell, width, 1)
        a, b, c, d = _at(times, cell - 1), _at(times, cell + 1), _at(times, cell - width), _at(times, cell + width)
        earliest = min(min(a, b), min(c, d))
        latest = min(
            min(a + NEVER * (a >= left), b + NEVER * (b >= right)), min(c + NEVER * (c >= up), d + NEVER * (d >= down))
        )
        old = _at(times, cell)
        narrow = latest - earliest < NARROW
        new = earliest + (latest - old if narrow else waits[at])
        gain = min(left, new) + min(right, new) + min(up, new) + min(down, new)
        gain -= min(left, old) + min(right, old) + min(up, old) + min(down, old)
        taken = (ease * gain - narrow * (new - old) + luck[at] > 0) & (new < latest) & (_at(caps, cell) > 0)
        times[np.uint64(cell)] = new if taken else old


@loop
def _swap(
    times: np.ndarray, caps: np.ndarray, cells: np.ndarray, width: int, ease: float, side: int, luck: np.ndarray
) -> None:
    """Offer each piece the time of the one below it and to one side. The two neighbours they share notice nothing."""
    for at in range(len(cells)):
        one = cells[at]
        other = one + width + side
        old, new = _at(times, one), _at(times, other)
        a, b = _reached(times, caps, one, -width, 1), _reached(times, caps, one, -side, width)
        c, d = _reached(times, caps, other, width, 1), _reached(times, caps, other, side, width)
        taken = min(_at(caps, one), _at(caps, other)) > 0
        taken &= (new > _touched(times, one, width)) & (old > _touched(times, other, width))
        taken &= (min(a, new) <= _at(times, one - width)) & (min(b, new) <= _at(times, one - side))
        taken &= (min(c, old) <= _at(times, other + width)) & (min(d, old) <= _at(times, other + side))
        gain = min(a, new) + min(b, new) + min(c, old) + min(d, old)
        gain -= min(a, old) + min(b, old) + min(c, new) + min(d, new)
        taken &= ease * gain + luck[at] > 0
        times[np.uint64(one)] = new if taken else old
        times[np.uint64(other)] = old if taken else new


@loop
def _sort(times: np.ndarray, cells: np.ndarray, order: np.ndarray, ends: np.ndarray) -> None:
    """Put the cells in order of time: into buckets, which leaves little for an insertion sort to do."""
    last = 0.0
    for cell in cells:
        last = max(last, _at(times, cell))
    scale = (len(ends) - 2) / last
    for bucket in range(len(ends)):
        ends[bucket] = 0
    for cell in cells:
        ends[np.uint32(_at(times, cell) * scale + 1)] += 1
    total = 0
    for bucket in range(len(ends)):
        total += ends[bucket]
        ends[bucket] = total
    for cell in cells:
        own = np.uint32(_at(times, cell) * scale)
        order[np.uint64(ends[own])] = cell
        ends[own] += 1
    for at in range(1, len(cells)):
        cell, to = order[at], at
        while to and _at(times, order[np.uint64(to - 1)]) > _at(times, cell):
            order[np.uint64(to)] = order[np.uint64(to - 1)]
            to -= 1
        order[np.uint64(to)] = cell


@loop
def _retime(
    times: np.ndarray,
    caps: np.ndarray,
    order: np.ndarray,
    width: int,
    before: float,
    level: float,
    waits: np.ndarray,
    untouched: np.ndarray,
) -> float:
    """Keep the order but draw its waits afresh at the new level. Gives the log of the change in its weight."""
    for cell in range(len(caps)):
        untouched[cell] = caps[cell] > 0
    frontier, now, change, banked = 0, 0.0, 1.0, 0.0
    for at in range(len(order)):
        cell = order[at]
        if _at(caps, cell):
            beyond = len(order) - at - frontier
            wait = 1 / (frontier + level * beyond)
            change *= (frontier + before * beyond) * wait
            if change < 1 / NEVER**0.5:
                change, banked = 1.0, banked + math.log(change)
            now += waits[at] * wait
            times[np.uint64(cell)] = now
            frontier -= 1
        for near in (cell - width, cell - 1, cell + 1, cell + width):
            frontier += untouched[np.uint64(near)]
            untouched[np.uint64(near)] = 0
    return banked + math.log(change)


@loop
def _resample(times: np.ndarray, caps: np.ndarray, weights: np.ndarray, offset: float) -> None:
    """If the weights have grown uneven, copy heavy particles over light ones and give all the mean weight."""
    particles = len(weights)
    top, total, squares = -NEVER, 0.0, 0.0
    for weight in weights:
        top = max(top, weight)
    for weight in weights:
        total += math.exp(weight - top)
        squares += math.exp(2 * (weight - top))
    if total * total >= EVEN * particles * squares:
        return
    copies = np.empty(particles, np.int64)
    for particle in range(particles):
        offset += particles * math.exp(weights[particle] - top) / total
        copies[particle] = int(offset)
        offset -= int(offset)
        weights[particle] = top + math.log(total / particles)
    for light in range(particles):
        for heavy in range(particles):
            if copies[light] == 0 and copies[heavy] > 1:
                copies[light], copies[heavy] = 1, copies[heavy] - 1
                for cell in range(times.shape[1]):
                    times[light, cell], caps[light, cell] = times[heavy, cell], caps[heavy, cell]


@compiled("void(f8[:, ::1], f8[:, ::1], f8[::1], i8[::1], i8, f8[::1], f8[::1], f8[::1], f8[:, :, ::1])")
def advance(
    times: np.ndarray,
    caps: np.ndarray,
    weights: np.ndarray,
    cells: np.ndarray,
    width: int,
    leanings: np.ndarray,
    degrees: np.ndarray,
    levels: np.ndarray,
    noise: np.ndarray,
) -> None:
    """Take every particle through the levels, adding to its log weight. With `leanings` the one seed may move.

    `noise` holds DRAWS rows of exponential numbers for each step. Each particle puts a row to a different use, which
    leaves its own chances exactly as they should be.
    """
    pieces = len(cells)
    order, ends = np.empty(pieces, np.int64), np.empty(3 * pieces, np.int64)
    untouched = np.empty(times.shape[1], np.int64)
    for step in range(len(levels) - 1):
        before, level, draws = levels[step], levels[step + 1], noise[step]
        for particle in range(len(times)):
            time, cap = times[particle], caps[particle]
            _sort(time, cells, order, ends)
            if len(leanings):
                first, second = order[0], order[1]
                odds = math.exp((1 - before) * (leanings[second] - leanings[first]))
                odds *= degrees[first] + before * (pieces - 1 - degrees[first])
                odds /= degrees[second] + before * (pieces - 1 - degrees[second])
                if draws[particle, pieces] < math.log(1 + odds):
                    order[0], order[1] = second, first
                    time[second], cap[second], cap[first] = 0.0, 0.0, NEVER
                weights[particle] -= (level - before) * leanings[order[0]]
            weights[particle] += _retime(time, cap, order, width, before, level, draws[particle], untouched)
            for side in range(-1, 2, 2):
                row = particle + (1 if side < 0 else 4)
                _shift(time, cap, cells, width, 1 - level, draws[row % DRAWS], draws[(row + 1) % DRAWS])
                _swap(time, cap, cells, width, 1 - level, side, draws[(row + 2) % DRAWS])
        _resample(times, caps, weights, math.exp(-draws[DRAWS - 1, pieces]))
