"""The component method, for any network.

Give the pieces independent uniform times, so that local minima start the islands. Let Z(F) be the mean weight of a set
of pieces F, where each local minimum before time t weighs z = y + 1. Conditioning on the latest chosen minimum v
removes N[v], which is v with its neighbours:

    dZ(F)/dt = y * (sum over v in F of (1 - t)^deg_F(v) * Z(F - N[v])),    Z(F) = 1 at t = 0

The sum wanted is n! Z at t = 1. Z is a polynomial in 1 - t, and multiplies over connected parts. The parts are found
once, up to symmetry; their polynomials are then worked out for each modulus and z, smallest first.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from math import factorial, prod
from typing import NamedTuple

import numpy as np

from jeeves_tui.counting.methods import cores, residues
from jeeves_tui.counting.methods.network import WORD, Network, bits, most_islands
from jeeves_tui.progress import Progress, stretch

MODULI_BELOW = 134_000_000  # just under 2^27, so that 2^11 products of residues can be summed in 64 bits
MOST_TERMS = 24_000_000  # in all parts' polynomials: about 1.3 GB, and a third more than any 7x7 board tried
MOST_PARTS = 1_500_000  # reached before MOST_TERMS only when parts are tiny
SLICE = 2_000  # parts between looks at the stop signal: about 10 ms
LEAST_SHARE = 200  # parts: fewer are done before another core would wake


class Parts(NamedTuple):
    """Every connected set that the recursion meets. The first is all the unplaced pieces."""

    sizes: np.ndarray
    starts: np.ndarray  # where each part's recipe begins, and where the last ends
    recipes: np.ndarray


def counts(network: Network, progress: Progress) -> list[int] | None:
    """Orders of the unplaced pieces by islands started: without seeds for every number, with them only for none.

    Gives None, within seconds, if the network breaks into too many parts.
    """
    finding = 0.5 if network.seeds else 0.1  # the share of the time that finding the parts takes
    parts = find_parts(network, stretch(progress, 0, finding))
    if parts is None:
        return None
    size = network.unplaced.bit_count()
    moduli = residues.moduli(size, MODULI_BELOW)
    points = range(1) if network.seeds else residues.points(most_islands(dict(enumerate(map(bits, network.near)))))
    means = _means(parts, [(z, modulus) for z in points for modulus in moduli], stretch(progress, finding, 1))
    sums = [mean * factorial(size) % prod(moduli) for mean in residues.combine(means, moduli)]
    return sums if network.seeds else residues.coefficients([0, factorial(size), *sums], prod(moduli))


def find_parts(network: Network, progress: Progress) -> Parts | None:
    kernels = cores.kernels("components_compiled", progress)
    # A slice may overshoot the limits. The room for that costs nothing, as memory is only taken when written.
    spare = SLICE * WORD * WORD
    parts = np.empty((MOST_PARTS + spare, 3), np.int64)
    sizes, starts = np.empty(len(parts), np.uint8), np.zeros(len(parts), np.int64)
    recipes = np.empty(4 * MOST_TERMS + spare, np.int32)
    slots = np.zeros(1 << MOST_PARTS.bit_length() + 1, np.int32)
    near, (unplaced, starters) = _words(network.near), _words((network.unplaced, network.starters))
    views = _view_tables(network)
    parts[0, 0], sizes[0] = unplaced, network.unplaced.bit_count()
    done, found, terms = 0, 1, 0
    while done < found:
        progress("Counting", done / (found + 10 * SLICE))  # the total is unknown until the end
        before = found
        done, found, length = kernels.discover(
            near, starters, views, network.slides, parts, sizes, slots, starts, recipes, done, found, done + SLICE
        )
        terms += int(sizes[before:found].sum()) + found - before
        if found > MOST_PARTS or terms > MOST_TERMS or length > len(recipes) - spare:
            return None
    return Parts(sizes[:found], starts[: found + 1], recipes[:length])


def _words(sets: tuple[int, ...]) -> np.ndarray:
    return np.array(sets, np.uint64).view(np.int64)


def _view_tables(network: Network) -> np.ndarray:
    """For each view, each byte of a set and each value of that byte: those pieces as the view numbers them."""
    views = np.array(network.views or [range(len(network.near))], np.int64)
    seen = np.zeros((len(views), WORD), np.int64)
    seen[:, : views.shape[1]] = 1 << views
    return seen.reshape(-1, 8, 8) @ (np.arange(256) >> np.arange(8)[:, None] & 1)


def _means(parts: Parts, wanted: list[tuple[int, int]], progress: Progress) -> list[int]:
    """The mean weight of an order, for each z and modulus."""
    kernels = cores.kernels("components_compiled", progress)
    lanes, helpers = kernels.LANES, cores.available() - 1
    places = np.concatenate([[0], np.cumsum(parts.sizes + 1, dtype=np.int64) * lanes])
    rooms = [places[-1] + core * places[1] for core in range(helpers + 2)]
    table = np.empty(rooms[-1], np.int32)
    rounds = list(_rounds(parts.sizes, helpers + 1))
    powers = range(1, int(parts.sizes[0]) + 1)
    means: list[int] = []
    with ThreadPoolExecutor(max(1, helpers), "count") as pool:
        for first in range(0, len(wanted), lanes):
            batch = wanted[first : first + lanes]
            filled = (batch * lanes)[:lanes]
            moduli = np.array([modulus for _, modulus in filled] * (len(powers) + 1), np.int64)
            factors = [0] * lanes + [(1 - z) * pow(power, -1, mod) % mod for power in powers for z, mod in filled]
            tables = (*parts, places, moduli, np.array(factors, np.int64), table)
            done = 0
            for own, *others in rounds:
                progress("Counting", (first + len(batch) * done / len(parts.sizes)) / len(wanted))
                helping = [pool.submit(kernels.evaluate, some, *tables, rooms[at]) for at, some in enumerate(others, 1)]
                kernels.evaluate(own, *tables, rooms[0])
                for helper in helping:
                    helper.result()
                done += len(own) + sum(map(len, others))
            means += table[: len(batch)].tolist()
    return means


def _rounds(sizes: np.ndarray, cores: int) -> Iterator[list[np.ndarray]]:
    """The parts, smallest first, with a share for each core. Parts of one size do not need each other."""
    for size in np.unique(sizes):
        alike = np.flatnonzero(sizes == size)
        for some in np.array_split(alike, -(-len(alike) // (SLICE * cores))):
            yield np.array_split(some, min(cores, 1 + len(some) // LEAST_SHARE))
