"""The compiled loops of population annealing, which `annealing` explains. Importing this compiles them.

`times` and `caps` cover the board, flattened with a margin of empty cells, and hold a lane for each particle. A cell is
named by the index of its first lane, so the next one is LANES further and the one below is `width` further.
A seed's time is 0 and an empty cell's is NEVER. The cap is NEVER for a piece that needs an earlier neighbour and 0 for
any other cell, so that taking a minimum with it does the work of a branch.

Each piece's noise is read from one place further on than the last's. The particles thus share their random numbers,
but each meets a number only once, which leaves its own chances exactly as they should be.
"""

import math
from typing import Any

import numba
import numpy as np

from jeeves_tui.counting.lanes import Lanes, anywhere, full, load, store, where, whole
from jeeves_tui.counting.methods.compiler import LANES, compiled

NEVER = 1e30
NARROW = 1.5  # mean waits: a piece with less room than this is reflected, since a fresh time would seldom fit
EVEN = 0.7  # the effective share of particles below which they are resampled
SWEEP_DRAWS = 3  # random numbers for each piece in a sweep: a wait, and the luck of two moves
SPARE = 2 * LANES  # random numbers in a row beyond one a piece: for the last piece's lanes, and for the particles
TAG_PARTS = 8  # a tag is a piece's number, plus one such part for each piece that it is the first to touch
LATER = 1 + 2**-22  # the least factor that is sure to change a float32
SOONEST = 1e-20  # mean waits: later than a seed, even if a wait comes out as 0
HUGE = 1e20  # a product that one more factor cannot take past the largest float32

# Only `advance` is called from Python, and leaving out the others' wrappers shortens the compiling.
OPTIONS: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
loop = numba.njit(error_model="numpy", **OPTIONS)


@loop
def _reached(times: np.ndarray, caps: np.ndarray, cell: int, ahead: int, aside: int) -> Lanes:
    """When the neighbour at `cell + ahead` is first touched by a piece other than `cell`."""
    near = cell + ahead
    beside = min(load(times, near - aside), load(times, near + aside))
    return min(min(load(caps, near), load(times, near + ahead)), beside)


@loop
def _touched(times: np.ndarray, cell: int, width: int) -> Lanes:
    beside = min(load(times, cell - LANES), load(times, cell + LANES))
    return min(beside, min(load(times, cell - width), load(times, cell + width)))


@loop
def _follows(time: Lanes, touched: Lanes) -> Lanes:
    """Whether a cell is touched in time. A seed's cap has it touched at 0, which must do."""
    return max(time, full(SOONEST)) > touched


@loop
def _shift(
    times: np.ndarray, caps: np.ndarray, cells: np.ndarray, width: int, ease: Lanes, waits: np.ndarray, luck: np.ndarray
) -> None:
    """Offer each piece a new time, after its first neighbour and before any neighbour that depends on it."""
    zero, never = full(0), full(NEVER)
    for at in range(len(cells)):
        cell = cells[at]
        left, right = _reached(times, caps, cell, -LANES, width), _reached(times, caps, cell, LANES, width)
        up, down = _reached(times, caps, cell, -width, LANES), _reached(times, caps, cell, width, LANES)
        a, b = load(times, cell - LANES), load(times, cell + LANES)
        c, d = load(times, cell - width), load(times, cell + width)
        earliest = min(min(a, b), min(c, d))
        latest = min(
            min(where(_follows(a, left), never, a), where(_follows(b, right), never, b)),
            min(where(_follows(c, up), never, c), where(_follows(d, down), never, d)),
        )
        old = load(times, cell)
        narrow = latest - earliest < full(NARROW)
        new = earliest + where(narrow, latest - old, load(waits, at))
        gain = min(left, new) + min(right, new) + (min(up, new) + min(down, new))
        loss = min(left, old) + min(right, old) + (min(up, old) + min(down, old))
        lucky = ease * (gain - loss) + load(luck, at) > where(narrow, new - old, zero)
        store(times, cell, where(lucky & (new > earliest) & (new < min(latest, load(caps, cell))), new, old))


@loop
def _swap(
    times: np.ndarray, caps: np.ndarray, cells: np.ndarray, width: int, ease: Lanes, side: int, luck: np.ndarray
) -> None:
    """Offer each piece the time of the one below it and to one side. The two neighbours they share notice nothing."""
    for at in range(len(cells)):
        one = cells[at]
        other = one + width + side
        old, new = load(times, one), load(times, other)
        a, b = _reached(times, caps, one, -width, LANES), _reached(times, caps, one, -side, width)
        c, d = _reached(times, caps, other, width, LANES), _reached(times, caps, other, side, width)
        gain = min(a, new) + min(b, new) + (min(c, old) + min(d, old))
        loss = min(a, old) + min(b, old) + (min(c, new) + min(d, new))
        taken = (
            (min(load(caps, one), load(caps, other)) > full(0))
            & (new > _touched(times, one, width))
            & (old > _touched(times, other, width))
            & _follows(load(times, one - width), min(a, new))
            & _follows(load(times, one - side), min(b, new))
            & _follows(load(times, other + width), min(c, old))
            & _follows(load(times, other + side), min(d, old))
            & (load(luck, at) > ease * (loss - gain))
        )
        store(times, one, where(taken, new, old))
        store(times, other, where(taken, old, new))


@loop
def _sort(keys: np.ndarray, tags: np.ndarray) -> None:
    """Batcher's merge exchange (Knuth 5.2.2 M), whose comparisons are the same in every lane. Tags go with keys."""
    count, top = len(keys) // LANES, 1
    while 2 * top < count:
        top *= 2
    run = top
    while run:
        reach, first, gap = top, 0, run
        while gap:
            for pair in range(count):
                at = pair + (pair & -run) + first  # every number whose bit `run` is that of `first`
                if at >= count - gap:
                    break
                low, high = at * LANES, (at + gap) * LANES
                a, b, tag_a, tag_b = load(keys, low), load(keys, high), load(tags, low), load(tags, high)
                store(keys, low, min(a, b))
                store(keys, high, max(a, b))
                store(tags, low, where(b < a, tag_b, tag_a))
                store(tags, high, where(b < a, tag_a, tag_b))
            gap, reach, first = reach - run, reach // 2, run
        run //= 2


@loop
def _count_firsts(times: np.ndarray, caps: np.ndarray, cells: np.ndarray, width: int, firsts: np.ndarray) -> None:
    """For each piece, how many others it is the first to touch. Of neighbours that tie, only one is first."""
    for cell in cells:
        store(firsts, cell, full(0))
    for cell in cells:
        touched, unclaimed = _touched(times, cell, width), min(load(caps, cell), full(1))
        for near in (cell - width, cell - LANES, cell + LANES, cell + width):
            claim = where(load(times, near) > touched, full(0), unclaimed)
            store(firsts, near, load(firsts, near) + claim)
            unclaimed = unclaimed - claim


@loop
def _retime(
    keys: np.ndarray, tags: np.ndarray, weights: np.ndarray, seeds: int, before: float, level: float, waits: np.ndarray
) -> None:
    """Keep each order but draw its waits afresh at the new level, and change its weight to suit."""
    pieces = len(keys) // LANES
    # `excess` is a product less 1, since its factors are too close to 1 for a float32.
    frontier = now = excess = full(0)
    for at in range(pieces):
        if at >= seeds:
            beyond = full(pieces - at) - frontier
            rise = full(level - before) * beyond / (frontier + full(before) * beyond)
            excess = excess + rise + excess * rise
            now = max(now + load(waits, at) / (frontier + full(level) * beyond), now * full(LATER) + full(SOONEST))
            frontier = frontier - full(1)
        if at == pieces - 1 or anywhere(excess > full(HUGE)):
            store(keys, at * LANES, excess)  # only to read it lane by lane
            for lane in range(LANES):
                weights[lane] -= math.log1p(np.float64(keys[at * LANES + lane]))
            excess = full(0)
        store(keys, at * LANES, now)
        tag = load(tags, at * LANES)
        frontier = frontier + (tag - whole(tag)) * full(TAG_PARTS)


@loop
def _move_first(
    times: np.ndarray,
    caps: np.ndarray,
    first: int,
    width: int,
    pieces: int,
    leanings: np.ndarray,
    degrees: np.ndarray,
    level: float,
    luck: float,
) -> int:
    """Offer one particle's first two pieces each other's turn. Gives the index of its first, in its own lane."""
    second = first - width
    for near in (first - LANES, first + LANES, first + width):
        second = near if times[near] < times[second] else second
    one, other = first // LANES, second // LANES
    odds = math.exp((1 - level) * (leanings[other] - leanings[one]))
    odds *= degrees[one] + level * (pieces - 1 - degrees[one])
    odds /= degrees[other] + level * (pieces - 1 - degrees[other])
    if luck >= math.log(1 + odds):
        return first
    times[first], caps[first] = times[second] / 2, NEVER  # still before any neighbour that tied with the second
    times[second], caps[second] = 0, 0
    return second


@loop
def _resample(times: np.ndarray, caps: np.ndarray, starts: np.ndarray, weights: np.ndarray, offset: float) -> None:
    """If the weights have grown uneven, copy heavy particles over light ones and give all the mean weight."""
    top, total, squares = -NEVER, 0.0, 0.0
    for weight in weights:
        top = max(top, weight)
    for weight in weights:
        total += math.exp(weight - top)
        squares += math.exp(2 * (weight - top))
    if total * total >= EVEN * LANES * squares:
        return
    copies = np.empty(LANES, np.int64)
    for lane in range(LANES):
        offset += LANES * math.exp(weights[lane] - top) / total
        copies[lane] = int(offset)
        offset -= int(offset)
        weights[lane] = top + math.log(total / LANES)
    for light in range(LANES):
        for heavy in range(LANES):
            if copies[light] == 0 and copies[heavy] > 1:
                copies[light], copies[heavy], starts[light] = 1, copies[heavy] - 1, starts[heavy]
                for cell in range(0, len(times), LANES):
                    times[cell + light], caps[cell + light] = times[cell + heavy], caps[cell + heavy]


@compiled("void(f4[::1], f4[::1], f8[::1], i8[::1], i8, i8, i8[::1], f8[::1], f8[::1], f4[::1], f4[:, :, ::1])")
def advance(
    times: np.ndarray,
    caps: np.ndarray,
    weights: np.ndarray,
    cells: np.ndarray,
    width: int,
    seeds: int,
    starts: np.ndarray,
    leanings: np.ndarray,
    degrees: np.ndarray,
    levels: np.ndarray,
    noise: np.ndarray,
) -> None:
    """Take every particle through the levels, adding to its log weight.

    With `leanings` the one seed may move, and `starts` holds its cell for each particle. `noise` has rows of
    exponential numbers for each step: one for the waits, and SWEEP_DRAWS for each sweep.
    """
    pieces = len(cells)
    keys, tags = np.empty(pieces * LANES, np.float32), np.empty(pieces * LANES, np.float32)
    firsts = np.zeros(len(times), np.float32)
    for step in range(len(levels) - 1):
        before, level, draws = levels[step], levels[step + 1], noise[step]
        for lane in range(LANES if len(leanings) else 0):
            luck = draws[1, pieces + LANES + lane]
            first = _move_first(times, caps, starts[lane] + lane, width, pieces, leanings, degrees, before, luck)
            starts[lane] = first - lane
            weights[lane] -= (level - before) * leanings[first // LANES]
        _count_firsts(times, caps, cells, width, firsts)
        for at in range(pieces):
            store(keys, at * LANES, load(times, cells[at]))
            store(tags, at * LANES, full(at) + load(firsts, cells[at]) / full(TAG_PARTS))
        _sort(keys, tags)
        _retime(keys, tags, weights, seeds, before, level, draws[0])
        for at in range(len(keys)):
            times[np.uint64(cells[np.uint32(tags[at])] + at % LANES)] = keys[at]
        _resample(times, caps, starts, weights, math.exp(-draws[0, pieces + LANES]))
        side = LANES if step % 2 else -LANES
        for row in range(1, len(draws), SWEEP_DRAWS):
            _shift(times, caps, cells, width, full(1 - level), draws[row], draws[row + 1])
            _swap(times, caps, cells, width, full(1 - level), side, draws[row + 2])
            side = -side
