"""The paper's sum, with independent sets merged when they cover the same pieces. Plain Python, for small networks."""

from collections import defaultdict
from math import factorial

from jeeves_tui.counting.methods.network import Network, bits
from jeeves_tui.progress import Progress

MOST_PIECES = 25  # unplaced: with more, a grid is counted sooner by loading the compiled methods
MOST_SETS = 150_000  # about half a second of work; a 5x5 board has a fifth of this, but a star has millions


def counts(network: Network, progress: Progress) -> list[int] | None:
    """Orders of the unplaced pieces by islands started: without seeds for every number, with them only for none.

    Gives None if the network is too large for this method.
    """
    size = network.unplaced.bit_count()
    if size > MOST_PIECES:
        return None
    # No count exceeds size!, so with z a larger power of two the counts are the digits of one integer.
    digit = factorial(size).bit_length()
    total = _weighted(network, 0 if network.seeds else 1 << digit, progress)
    if total is None:
        return None
    return [total >> shift & (1 << digit) - 1 for shift in range(0, total.bit_length(), digit)]


def _weighted(network: Network, z: int, progress: Progress) -> int | None:
    size = network.unplaced.bit_count()
    starters = [(1 << piece, ~network.near[piece]) for piece in bits(network.starters)]
    layers: list[dict[int, int]] = [defaultdict(int) for _ in range(size + 1)]  # by the number of pieces uncovered
    layers[size][network.unplaced] = factorial(size)
    total = 0
    for left in range(size, -1, -1):
        progress("Counting", 1 - left / (size + 1))
        for uncovered, weight in layers[left].items():
            weight //= size - left or 1
            total += weight
            weight *= z - 1
            for rest in [uncovered & spared for piece, spared in starters if uncovered & piece]:
                layers[rest.bit_count()][rest] += weight
        if sum(map(len, layers)) > MOST_SETS:
            return None
    return total
