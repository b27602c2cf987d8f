"""Exact counts for any connected networkx graph. This is the public way to count from Python."""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from math import factorial

import networkx as nx

from jeeves_tui.counting import cache, exact
from jeeves_tui.counting.board import MOST_PIECES, Board, Cell
from jeeves_tui.counting.methods import components, covering
from jeeves_tui.counting.methods.network import WORD, Network
from jeeves_tui.errors import InputError
from jeeves_tui.progress import Progress, unwatched

__all__ = ["by_extra_islands", "from_seeds", "ordering_polynomial"]


def by_extra_islands(graph: nx.Graph, progress: Progress = unwatched, *, cached: bool = True) -> list[int]:
    """A_k, the orders in which k pieces besides the first touch no earlier piece, from k = 0. A_0 is sigma."""
    _check(graph)
    board, _ = _as_board(graph)
    if board and exact.can_count(board):
        return exact.by_extra_islands(board, progress, cached=cached)
    return _counts(graph, set(), progress, cached)[1:]


def from_seeds(
    graph: nx.Graph, seeds: Iterable[Hashable], progress: Progress = unwatched, *, cached: bool = True
) -> int:
    """Tau: the orders that place the seeds first, in any order, after which every piece touches an earlier one."""
    _check(graph)
    given = list(seeds)
    if not given:
        raise InputError("Choose at least one seed.")
    for seed in given:
        if seed not in graph:
            raise InputError(f"The seed {seed!r} is not a node of the graph.")
    board, cells = _as_board(graph)
    if board and exact.can_count(board):
        return exact.from_seeds(board, [cells[seed] for seed in given], progress, cached=cached)
    return factorial(len(set(given))) * _counts(graph, set(given), progress, cached)[0]


def ordering_polynomial(graph: nx.Graph, progress: Progress = unwatched, *, cached: bool = True) -> list[Fraction]:
    """The coefficients of the successive ordering polynomial P, lowest power first."""
    return exact.ordering_polynomial(by_extra_islands(graph, progress, cached=cached))


def _check(graph: nx.Graph) -> None:
    if not isinstance(graph, nx.Graph):
        raise InputError(f"Counting needs a networkx graph, not a {type(graph).__name__}.")
    if graph.is_directed():
        raise InputError("The graph is directed, but pieces touch both ways. Use graph.to_undirected().")
    if not graph:
        raise InputError("The graph has no nodes.")
    if len(graph) > MOST_PIECES:
        raise _too_large(graph)
    if not nx.is_connected(graph):
        raise InputError("The graph is not connected.")


def _too_large(graph: nx.Graph) -> InputError:
    return InputError(f"A graph of {len(graph):,} nodes is too large to count exactly. The limit is {WORD}.")


def _as_board(graph: nx.Graph) -> tuple[Board | None, dict[Hashable, Cell]]:
    """The board and each node's cell, if the graph is cut from `grid_2d_graph`. A board's shape saves much work."""
    if not all(isinstance(node, tuple) and list(map(type, node)) == [int, int] for node in graph):
        return None, {}
    top, left = map(min, zip(*graph, strict=True))
    cells = {(row, col): (row - top, col - left) for row, col in graph}
    rows, cols = (max(along) + 1 for along in zip(*cells.values(), strict=True))
    sides = {(row, col): {(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)} for row, col in graph}
    if rows * cols > WORD * WORD or any(set(graph[node]) != cells.keys() & near for node, near in sides.items()):
        return None, {}
    holes = {(row, col) for row in range(rows) for col in range(cols)} - set(cells.values())
    return Board(rows, cols, frozenset(holes)), {node: cells[node] for node in graph}


def _counts(graph: nx.Graph, seeds: set[Hashable], progress: Progress, cached: bool) -> list[int]:
    if len(graph) > WORD:
        raise _too_large(graph)
    bit = {node: 1 << at for at, node in enumerate(graph)}
    near = tuple(sum(bit[other] for other in {node, *graph[node]}) for node in graph)
    network = Network(near, sum(bit[seed] for seed in seeds))

    def count() -> list[int]:
        if counts := covering.counts(network, progress) or components.counts(network, progress):
            return counts
        raise InputError("This graph breaks into too many parts to count exactly in the memory allowed.")

    return cache.remembered(f"graph {near} from {network.seeds}", count) if cached else count()
