"""The two loops of the component method. Importing this compiles them, or loads them from numba's cache."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from jeeves_tui.counting.methods.compiler import LANES, add_products, compiled, reduced

WORD = 64
index = np.uint64  # spares numba the check for a negative index, which would keep a loop from being vectorised
MIX = 0x1E3779B97F4A7C15  # an odd multiplier that spreads sets over the hash table


@compiled("UniTuple(i8, 3)(i8[::1], i8, i8[:, :, ::1], b1, i8[:, ::1], u1[::1], i4[::1], i8[::1], i4[::1], i8, i8, i8)")
def discover(
    near: np.ndarray,
    starters: int,
    views: np.ndarray,
    slides: bool,
    parts: np.ndarray,
    sizes: np.ndarray,
    slots: np.ndarray,
    starts: np.ndarray,
    recipes: np.ndarray,
    done: int,
    found: int,
    stop: int,
) -> tuple[int, int, int]:
    """Write the recipes of the parts from `done` to `stop`, adding the parts that they need.

    A row of `parts` is its pieces, then its key: its pieces and starters in the view where they are least.
    A recipe has an entry for each starter: (pieces covered) * WORD + (parts left), then those parts, largest last.
    Gives the parts done and found, and the length of the recipes.
    """
    end = starts[done]
    while done < min(found, stop):
        whole = parts[done, 0]
        untried = whole & starters
        while untried:
            covered = whole & near[trailing_zeros(untried)]  # type: ignore[call-arg]
            untried &= untried - 1
            rest = whole ^ covered
            head = end
            end += 1
            while rest & starters:
                part = waiting = rest & starters & -(rest & starters)
                size = 0
                while waiting:
                    piece = waiting & -waiting
                    # Two pieces that both touch seeds do not depend on each other.
                    fresh = near[trailing_zeros(piece)] & rest & ~part
                    fresh &= -1 if piece & starters else starters
                    part |= fresh
                    waiting ^= piece | fresh
                    size += 1
                rest ^= part
                key = starter_key = 0
                for view in range(len(views)):
                    seen = starters_seen = 0
                    for byte in range(8):
                        seen |= views[view, byte, part >> 8 * byte & 255]
                        starters_seen |= views[view, byte, (part & starters) >> 8 * byte & 255]
                    if slides:
                        shift = np.uint64(trailing_zeros(seen))
                        seen = np.int64(np.uint64(seen) >> shift)
                        starters_seen = np.int64(np.uint64(starters_seen) >> shift)
                    if view == 0 or seen < key or (seen == key and starters_seen < starter_key):
                        key, starter_key = seen, starters_seen
                mixed = key * MIX + starter_key
                slot = (mixed ^ mixed >> 29) * MIX >> 32 & len(slots) - 1
                while slots[slot] and (parts[slots[slot], 1] != key or parts[slots[slot], 2] != starter_key):
                    slot = slot + 1 & len(slots) - 1
                if not slots[slot]:
                    slots[slot], sizes[found] = found, size
                    parts[found, 0], parts[found, 1], parts[found, 2] = part, key, starter_key
                    found += 1
                recipes[end] = slots[slot]
                if end > head + 1 and sizes[recipes[end - 1]] > size:
                    recipes[end], recipes[end - 1] = recipes[end - 1], recipes[end]
                end += 1
            recipes[head] = end - head - 1
            while covered:
                recipes[head] += WORD
                covered &= covered - 1
        done += 1
        starts[done] = end
    return done, found, end


@compiled("none(i8[::1], u1[::1], i8[::1], i4[::1], i8[::1], i8[::1], i8[::1], i4[::1], i8)")
def evaluate(
    order: np.ndarray,
    sizes: np.ndarray,
    starts: np.ndarray,
    recipes: np.ndarray,
    places: np.ndarray,
    moduli: np.ndarray,
    factors: np.ndarray,
    table: np.ndarray,
    room: int,
) -> None:
    """Put these parts' polynomials in the table at their places. Those of all smaller parts must be there.

    The table, `moduli` and `factors` (which is -y / power) all run by power and then by lane. At `room` the table
    has a spare place, which no other core is using.
    """
    reciprocals = 1 / moduli
    spare = len(moduli)  # in `sums`, where products of smaller parts are summed
    sums = np.empty(2 * spare, np.int64)
    for part in order:
        length = (sizes[part] + 1) * LANES
        for each in range(length):
            sums[each] = 0
        at = starts[part]
        while at < starts[part + 1]:
            into, count = recipes[at] // WORD * LANES, recipes[at] % WORD
            if count == 0:
                for lane in range(LANES):
                    sums[into + lane] += 1
                at += 1
                continue
            first = places[recipes[at + 1]]
            reach = places[recipes[at + 1] + 1] - first
            if count == 1:
                for each in range(reach):
                    sums[index(into + each)] += table[index(first + each)]
            for factor in range(2, count + 1):
                other = places[recipes[at + factor]]
                others = places[recipes[at + factor] + 1] - other
                target = into if factor == count else spare
                for each in range(reach + others - LANES if factor < count else 0):
                    sums[index(spare + each)] = 0
                for power in range(0, reach, LANES):
                    for times in range(0, others, LANES):
                        add_products(sums, target + power + times, table, first + power, other + times)
                if factor < count:
                    first, reach = room, reach + others - LANES
                    for each in range(reach):
                        table[index(first + each)] = reduced(sums[index(spare + each)], moduli[each], reciprocals[each])
            at += count + 1
        own = places[part]
        for each in range(length):
            scaled = reduced(sums[each], moduli[each], reciprocals[each]) * factors[each]
            table[index(own + each)] = reduced(scaled, moduli[each], reciprocals[each])
        for lane in range(LANES):
            constant = 1
            for each in range(LANES + lane, length, LANES):
                constant -= table[index(own + each)]
            table[own + lane] = reduced(constant, moduli[lane], reciprocals[lane])
