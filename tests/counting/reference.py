"""The independent-set formula of Agrawal, Erturk and Louis (2026), as the reference for the fast methods.

It shares no code with them. Its work grows with the number of independent sets: 5.6 million on a 6x6 board.
"""

from fractions import Fraction
from math import comb, factorial

import networkx as nx


def ordering_polynomial(graph: nx.Graph) -> list[Fraction]:
    """P(x), lowest power first: the sum over independent sets I of x^|I| a(I) b(I) / n.

    N[I] is I with its neighbours, a(I) = n - |N[I]|, b(empty) = 1, and b(I) is the sum of b(I - v) / |N[I]|.
    """
    n = len(graph)
    bit = {piece: 1 << at for at, piece in enumerate(graph)}
    around = {bit[piece]: sum(bit[near] for near in {piece, *graph[piece]}) for piece in graph}

    terms = []
    sets = {0: (0, factorial(n))}  # those of one size, each with N[I] and with n! b(I), which is a whole number
    while sets:
        terms.append(Fraction(sum((n - covered.bit_count()) * b for covered, b in sets.values()), n * factorial(n)))
        sets = _one_larger(sets, around)
    return terms[:-1]  # the largest sets cover every piece, so their a(I) is 0


def by_extra_islands(graph: nx.Graph) -> list[int]:
    """A_k = n! P^(k)(-1) / k!, from k = 0."""
    terms = ordering_polynomial(graph)
    return [
        int(factorial(len(graph)) * sum(comb(j, k) * (-1) ** (j - k) * terms[j] for j in range(k, len(terms))))
        for k in range(len(terms))
    ]


def _one_larger(sets: dict[int, tuple[int, int]], around: dict[int, int]) -> dict[int, tuple[int, int]]:
    larger = {}
    for smaller, (covered, _) in sets.items():
        for piece, near in around.items():
            if piece > smaller and not piece & covered:  # each set is made once, by adding its highest piece
                chosen = rest = smaller | piece
                b = 0
                while rest:
                    b += sets[chosen ^ (rest & -rest)][1]
                    rest &= rest - 1
                larger[chosen] = covered | near, b // (covered | near).bit_count()
    return larger
