"""Counts straight from the definitions, by going through orders one piece at a time."""

from collections import Counter
from functools import cache
from math import factorial

import networkx as nx


def graph_of(board):
    return nx.grid_2d_graph(board.rows, board.cols).subgraph(board.cells).copy()


def by_extra_islands(graph):
    islands = _islands(graph, ())
    return [islands[started] for started in range(1, max(islands) + 1)]


def from_seeds(graph, seeds):
    return factorial(len(seeds)) * _islands(graph, seeds)[0]


def border_first(graph, border):
    pieces, border, near = frozenset(graph), frozenset(border), {piece: set(graph[piece]) for piece in graph}

    @cache
    def after(placed):
        allowed = [piece for piece in border - placed or pieces - placed if not placed or placed & near[piece]]
        return 1 if placed == pieces else sum(after(placed | {piece}) for piece in allowed)

    return after(frozenset())


def _islands(graph, seeds):
    """How many orders of the other pieces start each number of islands."""
    pieces, near = frozenset(graph), {piece: set(graph[piece]) for piece in graph}

    @cache
    def after(placed):
        orders = Counter({0: 1} if placed == pieces else {})
        for piece in pieces - placed:
            for islands, count in after(placed | {piece}).items():
                orders[islands + placed.isdisjoint(near[piece])] += count
        return orders

    return after(frozenset(seeds))
