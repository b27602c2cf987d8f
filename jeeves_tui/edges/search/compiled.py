"""The backtracking loop. Importing this compiles it, or loads it from numba's cache."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

SIGNATURE = (
    "UniTuple(i8, 5)(u4[::1], u4[::1], u8[:, ::1], u8[:, ::1], u8[:, ::1], u4[:, ::1], u4[:, ::1], u4[:, ::1], u4[::1],"
    " b1[::1], u4[:, ::1], u4[:, ::1], u4[::1], u4[::1], u8[::1], u8[::1], u4[::1], u4[::1], u8[::1], i8, i8, i8, i8, i8)"
)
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
    slots: np.ndarray,
    stock: np.ndarray,
    kept: np.ndarray,
    spun_from: np.ndarray,
    looks: np.ndarray,
    path: np.ndarray,
    word_at: np.ndarray,
    untried: np.ndarray,
    favoured: np.ndarray,
    best: np.ndarray,
    left_over: np.ndarray,
    free: np.ndarray,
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
    for word in range(len(free)):
        free[word] = ~np.uint64(0)
    for kind in range(len(stock)):
        left_over[kind] = stock[kind]
    for earlier in range(step):
        kind = shows[path[earlier], 2]
        left_over[kind] -= 1
        if left_over[kind] == 0:
            for turn in range(4):
                free[slots[kind, turn] >> 6] ^= ONE << np.uint64(slots[kind, turn] & 63)

    placements = solutions = distinct = 0
    here = np.uint32(step)
    word, fits = word_at[here], untried[here]
    while True:
        if fits:
            choice = fits & favoured[here] or fits
            slot = np.uint32(word * 64 + np.uint32(trailing_zeros(choice)))
            fits ^= choice & ~(choice - ONE)
            path[here], word_at[here], untried[here] = slot, word, fits
            placements += 1
            if here >= deepest:
                deepest = here + 1
                for earlier in range(deepest):
                    best[earlier] = path[earlier]
            if here + 1 < steps:
                kind = shows[slot, 2]
                left_over[kind] -= 1
                if left_over[kind] == 0:
                    for turn in range(4):
                        free[slots[kind, turn] >> 6] ^= ONE << np.uint64(slots[kind, turn] & 63)
                here = np.uint32(here + 1)
                top = shows[path[above[here]], 0]
                word = words[top, 0]
                fits = by_top[top, word] & by_left[shows[path[before[here]], 1], word]
                fits &= allowed[here, word] & free[word]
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
            if placements >= budget:
                break
        elif word < words[shows[path[above[here]], 0], 1]:
            word = np.uint32(word + 1)
            fits = by_top[shows[path[above[here]], 0], word] & by_left[shows[path[before[here]], 1], word]
            fits &= allowed[here, word] & free[word]
        elif here == floor:
            return floor - 1, deepest, placements, solutions, distinct
        else:
            here = np.uint32(here - 1)
            kind = shows[path[here], 2]
            if left_over[kind] == 0:
                for turn in range(4):
                    free[slots[kind, turn] >> 6] ^= ONE << np.uint64(slots[kind, turn] & 63)
            left_over[kind] += 1
            word, fits = word_at[here], untried[here]
    word_at[here], untried[here] = word, fits
    return np.int64(here), deepest, placements, solutions, distinct
