"""The backtracking loop. Importing this compiles it, or loads it from numba's cache.

Each face has one bit, so those that fit a cell are the AND of four words: the colour above, the colour before, what the
rules allow, and what is unused. Heads and tails change only the tables.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from jeeves_tui.edge_puzzle.search.route import ONWARD, SLOT, STEP, WORD

BITS, SMALL = numba.uint64[::1], numba.uint32[:, ::1]
TABLES = numba.from_dtype(SLOT)[::1], BITS, BITS, BITS, BITS, numba.boolean[::1], SMALL, SMALL
WALK = numba.from_dtype(STEP)[::1], BITS, numba.uint32[::1], *[numba.uint64] * 3
SIGNATURE = (*TABLES, *WALK, numba.int64, numba.int64)
U = np.uint64  # unsigned, so that no index is checked for being negative
ONE = U(1)


def _compile(function: Callable[..., Any]) -> Callable[..., Any]:
    try:
        return numba.njit(SIGNATURE, nogil=True, cache=True)(function)
    except (RuntimeError, OSError):  # nowhere to write the cache
        return numba.njit(SIGNATURE, nogil=True)(function)


@_compile
def advance(
    slots: np.ndarray,
    allowed: np.ndarray,
    by_top: np.ndarray,
    beside: np.ndarray,
    toggles: np.ndarray,
    kept: np.ndarray,
    spun_from: np.ndarray,
    looks: np.ndarray,
    steps: np.ndarray,
    free: np.ndarray,
    best: np.ndarray,
    floor: np.uint64,
    here: np.uint64,
    deepest: np.uint64,
    budget: int,
    most: int,
) -> tuple[np.uint64, np.uint64, int, int, int]:
    """Go on for `budget` placements or `most` solutions. The arguments are a route's Tables, then a Walk.

    Gives the step reached (below `floor` when all is tried), the deepest, placements, solutions and distinct ones.
    It is one function with plain loops because that compiles soonest.
    """
    last, words = U(len(kept)), U(len(slots) // WORD)
    left, solutions, distinct = budget, 0, 0
    record = min(deepest + ONE, last)  # the first step at which the path is worth keeping
    while here >= floor and left > 0:
        step, ahead = steps[here], here + ONE
        fits = step.untried
        if fits == ONWARD:
            step.word += ONE
            fits = by_top[U(slots[steps[step.above].slot].bottom) * words + step.word]
            fits &= beside[U(steps[here - ONE].slot) * words + step.word] | step.opens_line
            step.untried = fits & allowed[here * words + step.word] & free[here * words + step.word]
            if not step.untried:
                here = step.back
            continue
        choice = fits & step.favoured
        choice = choice if choice else fits
        slot = step.slot = step.word * U(WORD) + trailing_zeros(choice)  # type: ignore[call-arg]
        fits = step.untried = fits ^ (choice & -choice)
        # Choosing by sums, where a branch would be guessed wrong half the time, is what makes the loop fast.
        back = max(step.back, here * U(fits != 0))
        left -= 1
        if here >= record:
            deepest, record = here, min(here + ONE, last)
            for at in range(here):
                best[at] = steps[at + 1].slot
            if here == last:
                # Of the turns of this layout that leave the kept pieces as they are, only the least is distinct.
                least = 1
                for spin in range(1, len(looks)):
                    order = 0
                    for at in range(last):
                        gap = np.int64(looks[spin, best[spun_from[spin, at]]]) - np.int64(looks[0, best[at]])
                        if gap and kept[at]:
                            order = 0
                            break
                        order = order or gap
                    if order < 0:
                        least = 0
                        break
                solutions += 1
                distinct += least
                here = back
                if solutions >= most:
                    break
                continue
        then = steps[ahead]
        above = slots[steps[then.above].slot]
        word, was, face = U(above.word), here * words, slot * words
        now = was + words
        follow = above.below & allowed[now + word] & (beside[face + word] | then.opens_line)
        follow &= free[was + word] ^ toggles[face + word]
        then.word, then.untried, then.back = word, follow, back
        here = max(back, ahead * U(follow != 0))
        for each in range(words):
            free[now + U(each)] = free[was + U(each)] ^ toggles[face + U(each)]
    return here, deepest, budget - left, solutions, distinct
