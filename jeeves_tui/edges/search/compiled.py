"""The backtracking loop. Importing this compiles it, or loads it from numba's cache."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from jeeves_tui.edges.search.route import BLOCK

TABLES = "u4[::1], u4[::1], u8[:, ::1], u8[:, ::1], u8[:, ::1], u4[:, ::1], u4[:, ::1], u8[:, ::1]"
SPINS = "b1[::1], u4[:, ::1], u4[:, ::1]"
WALK = "u4[::1], u4[::1], u8[::1], u8[::1], u8[:, ::1], u4[::1], u4[::1], i8, i8, i8"
SIGNATURE = f"UniTuple(i8, 5)({TABLES}, {SPINS}, {WALK}, i8, i8)"
ONE = np.uint64(1)


def _compile(function: Callable[..., Any]) -> Callable[..., Any]:
    try:
        return numba.njit(SIGNATURE, nogil=True, cache=True)(function)
    except (RuntimeError, OSError):  # nowhere to write the cache
        return numba.njit(SIGNATURE, nogil=True)(function)


@_compile
def advance(
    above: np.ndarray,
    before: np.ndarray,
    allowed: np.ndarray,
    by_top: np.ndarray,
    by_left: np.ndarray,
    words: np.ndarray,
    shows: np.ndarray,
    toggles: np.ndarray,
    kept: np.ndarray,
    spun_from: np.ndarray,
    looks: np.ndarray,
    path: np.ndarray,
    word_at: np.ndarray,
    untried: np.ndarray,
    favoured: np.ndarray,
    free: np.ndarray,
    best: np.ndarray,
    pending: np.ndarray,
    floor: int,
    step: int,
    deepest: int,
    budget: int,
    most: int,
) -> tuple[int, int, int, int, int]:
    """Go on for `budget` placements or `most` solutions. The arguments are a route's Tables, then a Walk.

    Gives the step reached (below `floor` when all is tried), the deepest, placements, solutions and distinct ones.
    It is one function with plain loops because that compiles soonest.
    """
    steps = len(above)
    placements = solutions = distinct = 0
    # The steps with something left to try. Moving the top of this stack by sums, where a branch would be guessed
    # wrong half the time, is what makes the loop fast.
    height = step - floor + 1
    for at in range(height):
        pending[at] = floor + at
    while height > 0 and placements < budget:
        height -= 1
        here = pending[np.uint64(height)]
        word, fits = word_at[here], untried[here]
        more = word < words[shows[path[above[here]], 0], 1]
        if fits:
            choice = fits & favoured[here]
            choice |= fits * np.uint64(choice == 0)
            slot = np.uint32(word * 64 + np.uint32(trailing_zeros(choice)))  # type: ignore[call-arg]
            fits ^= choice & ~(choice - ONE)
            path[here], untried[here] = slot, fits
            height += (fits != 0) | more
            placements += 1
            if here >= deepest:
                deepest = here + 1
                for earlier in range(deepest):
                    best[earlier] = path[earlier]
            if here + 1 < steps:
                ahead = np.uint32(here + 1)
                top = shows[path[above[ahead]], 0]
                first = words[top, 0]
                follow = by_top[top, first] & by_left[shows[path[before[ahead]], 1], first]
                follow &= allowed[ahead, first] & (free[here, first] ^ toggles[slot, first])
                for block in range(free.shape[1] // BLOCK):
                    for within in range(BLOCK):
                        each = np.uint64(block * BLOCK + within)
                        free[ahead, each] = free[here, each] ^ toggles[slot, each]
                word_at[ahead], untried[ahead] = first, follow
                pending[np.uint64(height)] = ahead
                height += (follow != 0) | (first < words[top, 1])
            else:
                # Of the turns of this layout that leave the kept pieces as they are, only the least is distinct.
                least = 1
                for spin in range(1, len(looks)):
                    order = 0
                    for at in range(steps):
                        gap = np.int64(looks[spin, path[spun_from[spin, at]]]) - np.int64(looks[0, path[at]])
                        if gap and kept[at]:
                            order = 0
                            break
                        order = order or gap
                    if order < 0:
                        least = 0
                        break
                solutions += 1
                distinct += least
                if solutions >= most:
                    break
        elif more:
            word = np.uint32(word + 1)
            fits = by_top[shows[path[above[here]], 0], word] & by_left[shows[path[before[here]], 1], word]
            word_at[here], untried[here] = word, fits & allowed[here, word] & free[here, word]
            height += 1
    step = floor - 1
    if height:
        step = pending[height - 1]
    return step, deepest, placements, solutions, distinct
