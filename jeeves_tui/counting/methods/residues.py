"""Huge counts from machine words: the weighted sum is found for several moduli and values of z, then put together."""

from collections.abc import Sequence
from itertools import pairwise
from math import factorial, gcd, prod


def moduli(pieces: int, below: int) -> list[int]:
    """Coprime moduli that between them tell apart all counts up to pieces!, and allow division by 1 to `pieces`."""
    orders = factorial(pieces)
    chosen, product = [], 1
    while product <= orders:
        below -= 1
        if gcd(below, orders % below * (product % below)) == 1:
            chosen.append(below)
            product *= below
    return chosen


def points(most_islands: int) -> range:
    """The values of z at which a count without seeds is needed. At 0 the sum is 0, and at 1 it is every order."""
    return range(2, most_islands + 1)


def combine(residues: Sequence[int], moduli: Sequence[int]) -> list[int]:
    """The number that each run of residues stands for, by the Chinese remainder theorem. A run has one a modulus."""
    product = prod(moduli)
    units = [product // modulus * pow(product // modulus, -1, modulus) for modulus in moduli]
    runs = (residues[at : at + len(moduli)] for at in range(0, len(residues), len(moduli)))
    return [sum(residue * unit for residue, unit in zip(run, units, strict=True)) % product for run in runs]


def coefficients(values: Sequence[int], modulus: int) -> list[int]:
    """The polynomial with these values at 0, 1, 2..., lowest power first and without trailing zeros."""
    differences: list[int] = []
    while values:
        differences.append(values[0] * pow(factorial(len(differences)), -1, modulus) % modulus)
        values = [after - before for before, after in pairwise(values)]
    found: list[int] = []
    for point, difference in reversed(list(enumerate(differences))):  # Newton's form, multiplied out
        found = [(low - point * high) % modulus for low, high in zip([difference, *found], [*found, 0], strict=True)]
    while not found[-1]:
        found.pop()
    return found
